"""Taking a file from the visitor."""

from collections.abc import Callable

import streamlit as st

from pages.panels import refusals
from pages.server.internals import drop_uploads


def uploader(label: str, place: str, use: Callable[[str, bytes], None], about: str | None = None) -> None:
    """`use` gets the file's name and content. The box is then empty again, so it never names a refused
    file, and no file is held twice."""
    key = f"{place}-{st.session_state.setdefault('uploads', 0)}"

    def take() -> None:
        if file := st.session_state[key]:
            st.session_state.uploads += 1
            drop_uploads()
            refusals.attempt(place, use, file.name, file.getvalue())

    st.file_uploader(label, key=key, on_change=take, help=about)
    refusals.show(place)
