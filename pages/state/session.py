"""The tab that Streamlit is drawing, and the URL that leads back to it."""

import streamlit as st

from pages.server import visitors
from pages.state.address import address_of
from pages.state.inputs import Inputs
from pages.state.tabs import Browser, Tab


def tab() -> Tab:
    visitor = visitors.visitor(Browser)
    return visitor.belongings.tab(visitors.tab_name(), st.query_params.to_dict(), visitor.connected)


def write_url(inputs: Inputs, **more: str) -> None:
    """The player adds its step."""
    query = address_of(inputs)
    query |= more if query else {}
    if query != {name: text for name, text in st.query_params.items() if name != "step"}:
        st.query_params.from_dict(query)
