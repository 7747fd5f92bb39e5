"""What the app needs of Streamlit and no public call gives. Check these when raising its upper bound."""

from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx

Container = DeltaGenerator  # what `st.container` returns


def session_id() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def close_if_abandoned(session: str) -> bool:
    """Left alone, Streamlit keeps an abandoned session until another ends, and its files for ever."""
    runtime = st.runtime.get_instance()
    abandoned = not runtime.is_active_session(session)
    if abandoned:
        runtime.close_session(session)
    return abandoned


def drop_uploads() -> None:
    """Once a file is read, Streamlit's copy is of no use, but it would keep every one for the session."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


def runtime_id() -> int:
    """Components are registered with a runtime, of which tests make many."""
    return id(st.runtime.get_instance()) if st.runtime.exists() else 0


@cache
def slow_modules() -> list[str]:
    """The parts of Streamlit's own front end that take most of a second to load when first needed."""
    static = Path(st.__file__).parent / "static"
    found = (path for part in ("DataFrame", "PlotlyChart") for path in static.glob(f"static/js/{part}.*.js"))
    return [f"/{path.relative_to(static).as_posix()}" for path in found]
