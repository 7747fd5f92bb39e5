"""MMHC Explorer. Start it with `mmhc`, or with `streamlit run app.py`."""

from functools import partial
from pathlib import Path
from types import ModuleType

import streamlit as st
from starlette.middleware import Middleware

from pages.server import origin, startup, visitors

PAGES = {
    "overview": "Overview",
    "data": "Data",
    "mmpc": "MMPC",
    "hill_climbing": "Hill climbing",
    "network": "Network",
    "stability": "Stability",
    "query": "Query",
    "export": "Export",
}


def shell() -> ModuleType:
    """Imported late, since it loads the engine."""
    with startup.IMPORTING:
        from pages.panels import shell

    return shell


def main() -> None:
    st.set_page_config(page_title="MMHC Explorer", layout="wide", initial_sidebar_state=270)
    folder = Path(__file__).parent / "pages"
    pages = [
        st.Page(
            folder / f"{name}.py", title=title, url_path=name.replace("_", "-"), default=name == "overview"
        )
        for name, title in PAGES.items()
    ]
    shell().around(st.navigation(pages, position="top"))


app = st.App(
    main,
    lifespan=partial(startup.lifespan, shell),
    middleware=[Middleware(origin.SameOriginOnly), Middleware(visitors.IssueCookie)],
)
