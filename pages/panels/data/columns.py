"""The editor of a table's columns. Widgets show the recipe, and each edit is applied at once."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from mmhc_core import words
from mmhc_core.data.bins import default_bins
from mmhc_core.data.cells import written
from mmhc_core.data.limits import MAX_LEVELS
from mmhc_core.data.overview import detail, overview
from mmhc_core.data.recipe import ColumnReport, Recipe
from pages.panels import refusals
from pages.panels.controls import acting, bound, remembered
from pages.panels.data.editor import Editor
from pages.panels.data.one_column import one_column
from pages.state.inputs import Change
from pages.state.selections import Selections
from pages.state.table import Table

T = TypeVar("T")
GAPS = {"fill": "Fill them from the network", "level": "Make “missing” a level", "drop": "Drop the rows"}


def column_editor(table: Table, change: Change, chosen: Selections) -> None:
    data = table.data
    if data.origin is None:
        return
    editor, reports = Editor(table.recipe, change), data.origin.columns
    with st.container():
        _offer_codes(editor, data.origin.suspects)
        refusals.show("codes", "columns")
    _overview(editor, table, reports)
    _table_choices(editor, len(data.origin.table))
    sources = [report.source for report in reports]
    position = sources.index(
        st.selectbox("Edit one column", sources, **remembered(chosen, "column", sources))
    )
    shown = _kept("detail", (table.edition, position), lambda: detail(data, position))
    one_column(editor, reports[position], shown)


def _kept(what: str, token: object, make: Callable[[], T]) -> T:
    slot = f"column-editor-{what}"
    if slot not in st.session_state or st.session_state[slot][0] != token:
        st.session_state[slot] = token, make()
    return st.session_state[slot][1]


def _overview(editor: Editor, table: Table, reports: tuple[ColumnReport, ...]) -> None:
    key = f"columns-{table.edition}-{refusals.times_forgotten('columns')}"

    def apply() -> None:
        rows = st.session_state[key]["edited_rows"]
        about = words.listing([reports[int(position)].source for position in rows], 3)
        editor.apply(f"the change to the column {about}", lambda now: edited(now, reports, rows))

    st.data_editor(
        _kept("overview", table.edition, lambda: overview(table.data)),
        hide_index=True,
        disabled=["Column", "Distribution", "Used as", "Gaps", "Levels"],
        column_config={
            "Name": st.column_config.TextColumn(help="Double-click a name to change it."),
            "Distribution": st.column_config.BarChartColumn(y_min=0, y_max=1, color="gray"),
        },
        placeholder="",
        key=key,
        on_change=partial(refusals.attempt, "columns", apply),
    )


def edited(
    recipe: Recipe, reports: tuple[ColumnReport, ...], rows: Mapping[Any, Mapping[str, Any]]
) -> Recipe:
    """The recipe after edits to the overview's cells."""
    for position, cells in rows.items():
        source = reports[int(position)].source
        if "Include" in cells:
            recipe = recipe.changed(source, include=bool(cells["Include"]))
        if "Name" in cells:
            name = (cells["Name"] or "").strip()
            recipe = recipe.changed(source, rename=name if name not in ("", source) else None)
    return recipe


def _offer_codes(editor: Editor, suspects: Mapping[str, tuple[float, ...]]) -> None:
    def declared(recipe: Recipe) -> Recipe:
        for source, codes in suspects.items():
            recipe = recipe.changed(source, missing=dict.fromkeys((*recipe.column(source).missing, *codes)))
        return recipe

    if found := words.listing([written(code) for code in sorted(set().union(*suspects.values()))]):
        st.button(
            f"Set {found} as missing in {words.count(len(suspects), 'column')}",
            type="primary",
            help="In the columns that the notes name. To undo it for one, use Edit one column.",
            **acting("codes", editor.apply, f"setting {found} as missing", declared),
        )


def _table_choices(editor: Editor, rows: int) -> None:
    def put(name: str, value: Any) -> None:
        editor.apply(f"the change to the table's {name}", lambda now: replace(now, **{name: value}))

    left, right = st.columns(2)
    with left:
        st.selectbox(
            "Missing cells",
            list(GAPS),
            format_func=GAPS.__getitem__,
            help="Filling assumes that values are missing at random. If a gap says something, use a level.",
            **bound("table-gaps", editor.recipe.gaps, partial(put, "gaps")),
        )
    with right:
        st.number_input(
            "Bins for numbers",
            2,
            MAX_LEVELS,
            None,
            placeholder=f"Automatic: {default_bins(rows)}",
            help="Too few bins create false direct links; too many hide weak ones.",
            **bound("table-bins", editor.recipe.bins, partial(put, "bins")),
        )
