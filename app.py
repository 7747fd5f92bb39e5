"""MMHC Explorer. Start it with `mmhc`, or with `streamlit run app.py`."""

from functools import partial
from pathlib import Path
from types import ModuleType

import streamlit as st
from starlette.middleware import Middleware

from pages.server import origin, startup, visitors

SECTIONS = {
    "": {"overview": "Overview", "data": "Data", "network": "Network"},
    "Watch it learn": {"mmpc": "MMPC", "hill_climbing": "Hill climbing"},
    "Use the network": {"query": "Query", "stability": "Stability", "export": "Export"},
}
PAGES = {name: title for pages in SECTIONS.values() for name, title in pages.items()}


def shell() -> ModuleType:
    """Imported late, since it loads the engine."""
    with startup.IMPORTING:
        from pages.panels import shell

    return shell


def page(name: str) -> st.Page:
    file = Path(__file__).parent / "pages" / f"{name}.py"
    return st.Page(file, title=PAGES[name], url_path=name.replace("_", "-"), default=name == "overview")


def main() -> None:
    st.set_page_config(page_title="MMHC Explorer", layout="wide", initial_sidebar_state=270)
    pages = {section: list(map(page, names)) for section, names in SECTIONS.items()}
    shell().around(st.navigation(pages, position="top"))


app = st.App(
    main,
    lifespan=partial(startup.lifespan, shell),
    middleware=[Middleware(origin.SameOriginOnly), Middleware(visitors.IssueCookie)],
)
