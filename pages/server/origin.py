"""Turn away requests that other websites make from a visitor's browser.

Streamlit refuses them too, but only after asking an outside service for this computer's public address.
"""

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose


class SameOriginOnly:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, handler = Headers(raw=scope.get("headers", [])), self.app
        if "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host"):
            refusal = PlainTextResponse("Open the app by its own address.", 403)
            handler = WebSocketClose(1008) if scope["type"] == "websocket" else refusal
        await handler(scope, receive, send)
