"""What was done to the table, and its first rows."""

import numpy as np
import streamlit as st

from mmhc_core import words
from mmhc_core.data.dataset import Dataset
from pages.panels import controls
from pages.panels.text import md
from pages.state.table import Table

PREVIEW_ROWS, PREVIEW_COLUMNS, NOTES_SHOWN = 100, 60, 8


def summary(table: Table) -> None:
    data = table.data
    st.subheader(md(table.source.title), anchor=False)
    st.write(f"{words.count(data.rows, 'row')} and {words.count(len(data.names), 'variable')} are used.")
    if example := table.source.example:
        st.write(md(example.teaches))
        st.caption(md(f"Source: {example.source}. Licence: {example.licence}."))
    notes = list(data.notes[:500])
    if table.shelved:
        notes.append(
            f"Your choices for {words.listing(sorted(table.shelved))} do not fit the table as it is read "
            "now. They are kept for when they do."
        )
    if notes:
        with st.container(height=220 if len(notes) > NOTES_SHOWN else "content", border=False):
            st.markdown("\n".join(f"- {md(note)}" for note in notes))


def preview(data: Dataset) -> None:
    st.subheader("The prepared table", anchor=False)
    controls.table(data.take(np.arange(min(data.rows, PREVIEW_ROWS))).frame.iloc[:, :PREVIEW_COLUMNS])
    st.caption(f"The first {PREVIEW_ROWS} rows, and at most {PREVIEW_COLUMNS} columns. A blank is a gap.")
