"""Keep a visitor's own data on the server for a while, so that reloading the tab does not lose it.

A browser is known by a random cookie that scripts cannot read and that never appears in a URL. What it
left behind is dropped some time after its last tab has closed.
"""

import asyncio
import ctypes
import gc
import os
import secrets
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pages.server import internals

COOKIE = "mmhc_visitor"
TIME_LIMIT = float(os.environ.get("MMHC_TIME_LIMIT", 0))  # seconds for one job; set on a shared server
KEEP_SECONDS = float(os.environ.get("MMHC_KEEP_SECONDS", 300 if TIME_LIMIT else 3600))
RECONNECT_SECONDS = min(KEEP_SECONDS, 110)  # under Streamlit's `server.disconnectedSessionTTL`


class IssueCookie:
    """ASGI middleware that gives each browser its cookie along with the first page."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if "text/html" in headers.get("content-type", ""):
                    cookie = f"{COOKIE}={secrets.token_urlsafe(32)}; Path=/; HttpOnly; SameSite=Lax"
                    headers.append("set-cookie", cookie)
            await send(message)

        is_new = scope["type"] == "http" and COOKIE not in HTTPConnection(scope).cookies
        await self.app(scope, receive, send_with_cookie if is_new else send)


class Belongings(Protocol):
    """What the app keeps for one browser."""

    def close_tab(self, name: str) -> None: ...

    def close(self) -> None: ...


Kept = TypeVar("Kept", bound=Belongings)


@dataclass
class Visitor(Generic[Kept]):
    token: str
    belongings: Kept
    connected: list[str] = field(default_factory=list)  # the names of its tabs
    farewell: threading.Timer | None = None


@dataclass(frozen=True)
class _Tab:
    visitor: Visitor
    name: str
    session: str  # Streamlit's id


_visitors: dict[str, Visitor] = {}
_lock = threading.Lock()


def _return_memory() -> None:
    """Arrow's allocator and glibc's both keep freed memory until they are asked for it."""
    import pyarrow

    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _forget(visitor: Visitor) -> None:
    with _lock:
        if visitor.connected or _visitors.get(visitor.token) is not visitor:
            return
        del _visitors[visitor.token]
    visitor.belongings.close()
    _return_memory()


def _close(left: _Tab) -> None:
    if internals.close_if_abandoned(left.session):
        left.visitor.belongings.close_tab(left.name)


def _leave(left: _Tab) -> None:
    visitor = left.visitor
    with suppress(RuntimeError):  # a server calls this on its event loop, the only place to close a session
        asyncio.get_running_loop().call_later(RECONNECT_SECONDS, _close, left)
    with _lock:
        visitor.connected.remove(left.name)
        if visitor.farewell:
            visitor.farewell.cancel()
        visitor.farewell = threading.Timer(KEEP_SECONDS + 0.5, _forget, [visitor])  # after `_close`
        visitor.farewell.daemon = True
        visitor.farewell.start()


@st.cache_resource(scope="session", on_release=_leave, show_spinner=False)
def _arrive(token: str, _make: Callable[[], Belongings]) -> _Tab:
    with _lock:
        visitor = _visitors.setdefault(token, Visitor(token, _make()))
        visitor.connected.append(tab_name())
    return _Tab(visitor, tab_name(), internals.session_id())


def tab_name() -> str:
    return st.session_state.setdefault("tab", secrets.token_urlsafe(32))


def visitor(make: Callable[[], Kept]) -> Visitor[Kept]:
    """This browser's visitor. `make` gives a new one its belongings."""
    cookie = st.context.cookies.get(COOKIE)
    return _arrive(cookie if isinstance(cookie, str) and len(cookie) >= 32 else tab_name(), make).visitor
