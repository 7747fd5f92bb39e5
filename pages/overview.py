"""The first screen: a network being learned, a place for a file, and the examples."""

from contextlib import suppress

import streamlit as st

from pages.panels.data.opening import file_box, refused_file
from pages.panels.overview.gallery import gallery
from pages.panels.overview.hero import hero
from pages.panels.shell import PAGES, current_view
from pages.panels.text import md
from pages.state import session
from pages.state.view import NoRun

WAYS_IN = {
    "network": "Explore this network, and ask why",
    "mmpc": "Step through every decision",
}

tab = session.tab()
drawing, text = st.columns([3, 2], gap="medium")
with text:
    st.title("See what depends on what", anchor=False)
    st.write(
        "MMHC Explorer turns a table into a map of which variables depend directly on which "
        "(a Bayesian network), and shows every decision on the way."
    )
    with st.container(key="drop", gap="xsmall"):
        file_box(tab, "**Drop your own table here**")
    with st.container(gap="xxsmall"):
        for page, label in WAYS_IN.items():
            st.page_link(PAGES / f"{page}.py", label=f"**{label}**", icon=":material/arrow_forward:")
with st.container():
    refused_file(tab)
with drawing, suppress(NoRun):
    source = tab.study.inputs.source
    rows = "simulated rows" if source.network else "real rows" if source.example else "your table"
    st.markdown(f"**{md(source.title)}**, learned from {rows}")
    hero(current_view())
with st.container(key="gallery"):
    gallery(tab)
