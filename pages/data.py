"""The Data page: upload a file or look at an example, see what was done to it, and change that."""

import streamlit as st

from mmhc_core.data.read import SUFFIXES
from mmhc_core.files.networks import NETWORK_SUFFIXES
from pages.panels.data.columns import column_editor
from pages.panels.data.reading import reading_controls
from pages.panels.data.summary import preview, summary
from pages.panels.shell import PAGES
from pages.panels.upload import uploader
from pages.state import session

tab = session.tab()
inputs = tab.study.inputs
change = tab.study.changer(inputs)

left, right = st.columns([2, 3], gap="medium")
with left:
    uploader(
        "Upload a table, a known network to sample from, or a saved project",
        "upload",
        tab.open_file,
        f"Tables: {' '.join(SUFFIXES)}. Networks: {' '.join(NETWORK_SUFFIXES)}. Projects: .mmhc. "
        "The file stays on the computer that runs this app.",
    )
    st.caption("Or pick an example under Dataset in the sidebar.")
    st.page_link(PAGES / "network.py", label="**See the network**", icon=":material/arrow_forward:")
with right:
    summary(inputs.table)
with st.container():
    reading_controls(inputs.source, change)
column_editor(inputs.table, change, tab.chosen)
preview(inputs.data)
