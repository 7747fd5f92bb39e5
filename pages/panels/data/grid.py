"""The table of all columns: which are used, as what and under which names, one by one or many at once."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

import pandas as pd
import streamlit as st

from mmhc_core import words
from mmhc_core.data.dataset import Dataset
from mmhc_core.data.overview import KINDS
from mmhc_core.data.recipe import Recipe
from pages.panels import refusals
from pages.panels.controls import acting
from pages.panels.data import kinds
from pages.panels.data.cell_edits import CellEdits, Edits
from pages.panels.text import md
from pages.state.inputs import Change, Inputs
from pages.state.selections import Selections
from pages.state.table import Table

PLACE, ROWS, ROW_HEIGHT = "columns", 9, 30
EDITABLE = ("Include", "Name", "Kind")
KIND_NAMED = {name: kind for kind, name in KINDS.items()}


@dataclass
class _Grid:
    key: str = ""
    edits: CellEdits = field(default_factory=CellEdits)
    cleared: str = ""  # the edition of a table that shows no ticks, since none can be prepared without any


def column_grid(table: Table, overview: pd.DataFrame, change: Change, chosen: Selections) -> None:
    grid: _Grid = st.session_state.setdefault("column-grid", _Grid())
    if grid.cleared != table.edition:
        grid.cleared = ""

    def apply(edits: Edits) -> None:
        """Rows go by their source, as the table may have been read another way since it was drawn."""
        by_source = {(overview.at[row, "Column"], name): value for (row, name), value in edits.items()}
        sources = dict.fromkeys(source for source, _ in by_source)

        def edit(now: Inputs) -> Inputs:
            cells = by_source
            if grid.cleared == now.table.edition and any(name == "Include" for _, name in cells):
                cells = {(source, "Include"): False for source in now.names.sources} | cells
            recipe = edited(now.data, cells)
            if _leaves_nothing(now, recipe):
                grid.cleared = now.table.edition
                return now
            grid.cleared = ""
            return now.with_recipe(lambda _: recipe)

        change(f"the change to {words.listing(sources, 3)}", edit)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.subheader("Columns", anchor=False, width="content")
        search = st.text_input(
            "Search the columns",
            type="search",
            placeholder="Search names and labels",
            label_visibility="collapsed",
            live=True,
            width=230,
            key=f"column-search-{table.source.id}",
        )
        shown = matching(overview.assign(Include=False) if grid.cleared else overview, search)
        _for_all_shown(overview, shown, apply)
        used = f"{overview['Include'].sum():,} of {len(overview):,} in use"
        found = f"; {len(shown):,} found" * bool(search)
        st.caption("Tick the columns to keep." if grid.cleared else used + found)
    with st.container(key="column-messages"):
        refusals.show(PLACE, *(f"{PLACE}-{name}" for name in ("All", "None", "Only these")))
    _editor(grid, table, shown, apply, chosen)


def matching(overview: pd.DataFrame, search: str) -> pd.DataFrame:
    """The rows whose names or label hold one of the comma-separated texts.

    A text finds only its closest matches: Q1 finds Q1_a but not Q10, and in a list age does not find Usage.
    """
    terms = [re.escape(term) for part in search.casefold().split(",") if (term := part.strip())]
    if not terms:
        return overview
    texts = ["\n".join(row).casefold() for row in overview.filter(["Column", "Name", "Label"]).to_numpy()]
    found: set[int] = set()
    for term in terms:
        patterns = [f"(?m)^{term}$"] * ("," in search) + [rf"{term}(?!(?<=\d)\d)", term]
        hits = ([row for row, text in enumerate(texts) if re.search(each, text)] for each in patterns)
        found.update(next(filter(None, hits), ()))
    return overview.iloc[sorted(found)]


def edited(data: Dataset, cells: dict[tuple[str, str], object]) -> Recipe:
    """The recipe after edits to the overview, each under its source and the overview's column."""
    assert data.origin
    recipe, reports = data.origin.recipe, data.origin.columns
    positions = {report.source: position for position, report in enumerate(reports)}
    choices: dict[str, dict[str, object]] = {source: {} for source, _ in cells if source in positions}
    for (source, name), value in cells.items():
        if source not in positions:
            continue
        report = reports[positions[source]]
        if name == "Name":
            new, labelled = str(value or "").strip(), recipe.names == "labels" and report.label
            choices[source]["rename"] = new if new and (new != source or labelled) else None
        elif name == "Kind" and value:
            choices[source] |= kinds.as_kind(data, positions[source], KIND_NAMED[str(value)])
        elif name == "Kind":
            choices[source]["kind"] = None
        elif value is None or bool(value) != report.included:
            choices[source]["include"] = None if value is None else bool(value)
    return recipe.with_columns(choices)


def _leaves_nothing(now: Inputs, recipe: Recipe) -> bool:
    earlier = now.table.recipe
    return all(recipe.column(source).include is False for source in now.names.sources) and all(
        recipe.column(source).include is False or recipe.column(source) == earlier.column(source)
        for source in {*recipe.columns, *earlier.columns}
    )


def _for_all_shown(overview: pd.DataFrame, shown: pd.DataFrame, apply: Callable[[Edits], None]) -> None:
    def cells(rows: Iterable[int], name: str, value: object) -> Edits:
        return {(row, name): value for row in rows}

    def make() -> None:
        apply(cells(shown.index[shown["Include"]], "Kind", st.session_state[f"{PLACE}-kind"]))

    usable = overview.loc[shown.index]
    everything = cells(usable.index[usable["Include"]], "Include", True)
    everything |= cells(usable.index[usable["Used as"] == "Left out: by choice"], "Include", None)
    buttons = {
        "All": ("Use the columns shown, except those that are no use, such as identifiers.", everything),
        "None": ("Leave out the columns shown.", cells(shown.index, "Include", False)),
        "Only these": (
            "Use the columns found, and no others. Search for several with commas between them.",
            cells(overview.index.difference(shown.index), "Include", False) | everything,
        ),
    }
    for label, (about, edits) in buttons.items():
        idle = shown.empty or (label == "Only these" and len(shown) == len(overview))
        st.button(label, help=about, disabled=idle, **acting(f"{PLACE}-{label}", apply, edits))
    st.menu_button(
        "Make them",
        list(KIND_NAMED),
        help="Set the kind of the columns shown that are in use.",
        disabled=not shown["Include"].any(),
        key=f"{PLACE}-kind",
        on_click=partial(refusals.attempt, PLACE, make),
    )


def _editor(
    grid: _Grid, table: Table, shown: pd.DataFrame, apply: Callable[[Edits], None], chosen: Selections
) -> None:
    key = f"{PLACE}-{hash((table.source.id, *shown.columns, *shown['Column']))}"
    if key != grid.key or key not in st.session_state:
        grid.key, grid.edits = key, CellEdits()
    edits = grid.edits

    def report() -> None:
        if news := edits.news(st.session_state[key]["edited_rows"]):
            refusals.attempt(PLACE, apply, {(shown.index[row], name): v for (row, name), v in news.items()})

    def open_column() -> None:
        chosen.column = shown["Column"].iloc[st.session_state[f"{key}-open"].row]
        st.toast(f"{md(chosen.column)} is shown under the table.", icon=":material/arrow_downward:")

    actual = shown.reset_index(drop=True).assign(Open=":material/tune:")
    first = ["Include", "Open", *(["Column"] if (shown["Column"] != shown["Name"]).any() else [])]
    config = st.column_config
    st.data_editor(
        edits.to_send(actual, refusals.stands_at(PLACE)),
        height=ROW_HEIGHT * min(len(table.data.origin.columns if table.data.origin else ()), ROWS) + 38,
        row_height=ROW_HEIGHT,
        hide_index=True,
        disabled=[name for name in shown.columns if name not in EDITABLE],
        column_order=[*first, *shown.columns.drop(["Include", "Column"])],
        column_config={
            "Include": config.CheckboxColumn("Use", width=65, pinned=True),
            "Open": config.ButtonColumn(
                "Edit",
                width=45,
                pinned=True,
                type="tertiary",
                help="Show it below.",
                on_click=open_column,
                key=f"{key}-open",
            ),
            "Column": config.TextColumn("In the file", width=120),
            "Name": config.TextColumn(width=170, help="Double-click a name to change it."),
            "Label": config.TextColumn(width=200),
            "Kind": config.SelectboxColumn(width=90, options=list(KIND_NAMED), help=kinds.ABOUT),
            "Used as": config.TextColumn(width=160),
            "Distribution": config.BarChartColumn(width=110, y_min=0, y_max=1, color="gray"),
            "Gaps": config.NumberColumn(width=55),
            "Levels": config.TextColumn(width=290),
        },
        placeholder="",
        key=key,
        on_change=report,
    )
