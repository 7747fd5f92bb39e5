"""The Data page: upload a file or look at an example, see what was done to it, and change that."""

import streamlit as st

from pages.panels.data.columns import column_editor
from pages.panels.data.opening import file_box, refused_file
from pages.panels.data.reading import reading_controls
from pages.panels.data.summary import notes, preview, summary
from pages.panels.shell import PAGES
from pages.state import session

tab = session.tab()
inputs = tab.study.inputs
change = tab.study.changer(inputs)

left, right = st.columns([2, 3], gap="medium")
with left:
    file_box(tab, "Upload a table, a known network or a saved project")
    st.page_link(PAGES / "network.py", label="**See the network**", icon=":material/arrow_forward:")
with right:
    summary(inputs.table)
    notes(inputs.table, change)
with st.container(key="file-choices"):  # always present, so that the table of columns is not mounted again
    refused_file(tab)
    reading_controls(inputs.source, change)
column_editor(inputs.table, change, tab.chosen)
preview(inputs.data)
