"""The way back from a result to how its file was read."""

import streamlit as st

from mmhc_core import words
from pages.panels.shell import PAGES
from pages.panels.text import md
from pages.state.table import Table


def way_back(table: Table) -> None:
    data, reading = table.data, table.source.reading
    if table.source.example or table.source.network:
        return
    offers = len(data.origin.offers if data.origin else ()) + len(reading.offers if reading else ())
    left_out = [column.name for column in data.origin.columns if not column.included] if data.origin else []
    parts = [
        f"{words.count(offers, 'guess', 'guesses')} to check" * bool(offers),
        f"{words.count(len(left_out), 'column')} left out" * bool(left_out),
        words.count(len(data.notes), "note") * bool(data.notes),
    ]
    told = ", ".join(filter(None, parts)) or "every column is used as it is"
    st.page_link(
        PAGES / "data.py",
        label=f"**See how {md(table.source.title)} was read:** {told}",
        icon=":material/help:" if offers else ":material/table:",
    )
