"""The editor of a table's columns. Widgets show the recipe, and each edit is applied at once."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from mmhc_core.data.bins import default_bins
from mmhc_core.data.counts import possible_counts
from mmhc_core.data.limits import MAX_LEVELS
from mmhc_core.data.overview import detail, overview
from mmhc_core.data.prepare import columns_of
from pages.panels.controls import bound, remembered
from pages.panels.data.editor import Editor
from pages.panels.data.grid import column_grid
from pages.panels.data.one_column import one_column
from pages.state.inputs import Change
from pages.state.selections import Selections
from pages.state.table import Table

T = TypeVar("T")
CHOICES = {
    "numbers": (
        "Numbers",
        {"keep": "Use them as they are", "bins": "Cut them into bins"},
        "Bins lose information, and make ordered answers categories too. A column's own kind comes first.",
    ),
    "gaps": (
        "Missing cells",
        {"fill": "Fill them from the network", "level": "Make “missing” a level", "drop": "Drop the rows"},
        "Filling assumes that values are missing at random. If a gap says something, use a level.",
    ),
    "markers": (
        "Markers such as −99",
        {"missing": "Read them as missing", "keep": "Keep them as data"},
        "Numbers such as −1, −99 or 9999 that lie far outside a column's other values.",
    ),
    "names": (
        "Name the variables by",
        {"names": "The columns' names", "labels": "Their labels in the file"},
        "SPSS, Stata and SAS files, and some survey exports, describe each column with a label.",
    ),
}


def column_editor(table: Table, change: Change, chosen: Selections) -> None:
    data = table.data
    if data.origin is None:
        return
    editor, reports = Editor(table.recipe, change), data.origin.columns
    column_grid(table, _kept("overview", table.edition, lambda: overview(data)), change, chosen)
    titles = {
        each.source: each.source if each.name == each.source else f"{each.name} ({each.source})"
        for each in reports
    }
    with st.container(border=True):
        heading, kind = st.columns([3, 2])
        with heading:
            wiring = remembered(chosen, "column", list(titles), table.names.sources[0])
            source = st.selectbox("Edit one column", list(titles), format_func=titles.__getitem__, **wiring)
        position = list(titles).index(source)
        shown = _kept("detail", (table.edition, position), lambda: detail(data, position))
        one_column(editor, table, position, shown, heading, kind)
    st.subheader("For the whole table", anchor=False)
    _table_choices(editor, table)


def _kept(what: str, token: object, make: Callable[[], T]) -> T:
    slot = f"column-editor-{what}"
    if slot not in st.session_state or st.session_state[slot][0] != token:
        st.session_state[slot] = token, make()
    return st.session_state[slot][1]


def _table_choices(editor: Editor, table: Table) -> None:
    origin, recipe = table.data.origin, editor.recipe
    assert origin

    def put(name: str, value: Any) -> None:
        editor.apply(f"the change to the table's {name}", lambda now: replace(now, **{name: value}))

    def wired(name: str) -> dict[str, Any]:
        return bound(f"table-{name}", getattr(recipe, name), partial(put, name))

    def choice(name: str) -> None:
        label, options, about = CHOICES[name]
        st.selectbox(label, list(options), format_func=options.__getitem__, help=about, **wired(name))

    numbers, gaps, rest = st.columns(3)
    with numbers:
        choice("numbers")
        binned = recipe.numbers == "bins"
        st.number_input(
            "Bins for numbers" if binned else "Ranges for numbers",
            2,
            MAX_LEVELS,
            None,
            placeholder=f"Automatic: {default_bins(table.data.rows)}",
            help="Too few bins create false direct links; too many hide weak ones."
            if binned
            else "Queries by range and the exports that hold only categories use these. Learning does not.",
            **wired("bins"),
        )
    with gaps:
        choice("gaps")
        choice("markers")
    with rest:
        counts = _kept("counts", table.source.rows_read, lambda: possible_counts(columns_of(origin.table)))
        st.selectbox(
            "Each row stands for as many as",
            list(dict.fromkeys([*counts, *filter(None, [recipe.counts])])),
            None,
            placeholder="One",
            help="For a table of counts, such as one with a column Freq. Survey weights are not counts.",
            **wired("counts"),
        )
        if recipe.names == "labels" or any(report.label for report in origin.columns):
            choice("names")
