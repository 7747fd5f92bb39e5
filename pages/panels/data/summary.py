"""What was done to the table, the other readings on offer, and its first rows."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from mmhc_core import words
from mmhc_core.data.dataset import Dataset
from mmhc_core.data.offers import Offer
from pages.panels import controls, refusals
from pages.panels.text import md
from pages.state.inputs import Change
from pages.state.table import Table

PREVIEW_ROWS, PREVIEW_COLUMNS, MOST_NOTES, MOST_OFFERS = 100, 60, 500, 50
NOTES_HEIGHT = 190  # fixed, or each click in the table of columns would move it from under the pointer
NOTES_IN_SIGHT = 3


def summary(table: Table) -> None:
    data = table.data
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(md(table.source.title), anchor=False, width="content")
        st.caption(
            f"{words.count(data.rows, 'row')} and {words.count(len(data.names), 'variable')} are used."
            + f" Scroll for all {len(data.notes):,} notes." * (len(data.notes) > NOTES_IN_SIGHT)
        )


def notes(table: Table, change: Change) -> None:
    reading, origin = table.source.reading, table.data.origin
    offers = [
        *((offer, True) for offer in (reading.offers if reading else ())),
        *((offer, False) for offer in (origin.offers if origin else ())),
    ][:MOST_OFFERS]
    offered = {offer.sentence for offer, _ in offers}
    said = [note for note in table.data.notes if note not in offered][:MOST_NOTES]
    if shelved := sorted({*table.shelved, *filter(None, [table.shelved_counts])}):
        said.append(
            f"Your choices for {words.listing(shelved)} do not fit the table as it is read now. "
            "They are kept for when they do."
        )

    def take(offer: Offer, of_reading: bool) -> None:
        change(f"“{offer.label}”", lambda now: now.with_table(now.table.taking(offer, of_reading)))

    def take_back(way_back: Offer, of_reading: bool) -> None:
        what = f"taking back “{way_back.sentence}”"
        change(what, lambda now: now.with_table(now.table.after(way_back, of_reading)))

    with st.container(height=NOTES_HEIGHT, gap="xsmall", key="notes"):
        for number, (offer, way_back, of_reading) in enumerate(table.in_force):
            _beside(
                f"You chose “{offer.label}”.",
                way_back.label,
                f"taken-{number}",
                take_back,
                way_back,
                of_reading,
            )
        for number, (offer, of_reading) in enumerate(offers):
            _beside(offer.sentence, offer.label, f"offer-{number}", take, offer, of_reading)
        if example := table.source.example:
            st.write(md(example.teaches))
            st.caption(md(f"Source: {example.source}. Licence: {example.licence}."))
        if said:
            st.markdown("\n".join(f"- {md(note)}" for note in said))
        elif not (offers or example):
            st.write("Nothing was skipped, left out or changed.")


def _beside(sentence: str, label: str, key: str, action: Callable[..., None], *arguments: object) -> None:
    """The key holds the sentence, so that a second click cannot take the offer that has moved up."""
    key = f"{key}-{hash(sentence)}"
    text, button = st.columns([3, 2], vertical_alignment="center", gap="xsmall")
    text.markdown(md(sentence))
    button.button(md(label), width="stretch", wrap=True, **controls.acting(key, action, *arguments))
    refusals.show(key)


def preview(data: Dataset) -> None:
    st.subheader("The prepared table", anchor=False)
    rows = data.take(np.arange(min(data.rows, PREVIEW_ROWS))).frame.iloc[:, :PREVIEW_COLUMNS]
    unrounded = {name: st.column_config.NumberColumn(format="plain") for name in rows.select_dtypes("float")}
    controls.table(rows, column_config=unrounded)
    st.caption(f"The first {PREVIEW_ROWS} rows, and at most {PREVIEW_COLUMNS} columns. A blank is a gap.")
