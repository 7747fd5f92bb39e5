"""One column's picture, and every choice about it."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from mmhc_core.data.bins import default_bins, parse_cuts, quantile_cuts
from mmhc_core.data.cells import written
from mmhc_core.data.dataset import Dataset
from mmhc_core.data.limits import MAX_LEVELS
from mmhc_core.data.overview import KINDS, Detail
from mmhc_core.data.prepare import COUNTS
from mmhc_core.data.recipe import Column, ColumnReport
from mmhc_core.data.values import FEW, Values
from mmhc_core.data.variable import MISSING, POOLED, plain_variable
from mmhc_core.errors import InputError
from mmhc_core.views.column_chart import HEIGHT, histogram, level_chart
from pages.panels import refusals
from pages.panels.controls import acting, changed_list, chart
from pages.panels.data.editor import Editor
from pages.panels.data.kinds import ABOUT, UNBINNED, as_kind
from pages.panels.data.order import level_order, shelves_of
from pages.panels.text import md
from pages.server.internals import Container
from pages.state.table import Table

AUTOMATIC, QUANTILES, WIDTH, OWN, CATEGORIES = TREATMENTS = (
    "Automatic",
    "Bins of equal counts (quantiles)",
    "Bins of equal width",
    "Bins at my own cut points",
    "A level for each number",
)


def one_column(
    editor: Editor, table: Table, position: int, shown: Detail, picture: Container, controls: Container
) -> None:
    assert table.data.origin
    report = table.data.origin.columns[position]
    has_levels = report.included and report.kind != "number"
    with picture:
        _picture(table.data, report, shown)
        if has_levels and not report.binned:
            points = table.data.points[table.data.number(report.name)]
            shelves = shelves_of(shown.levels, points, editor.recipe.column(report.source))
            level_order(editor, table.source.id, report.source, shelves, report.kind == "ordered")
    with controls:
        editor.control(
            partial(st.segmented_control, options=list(KINDS), format_func=KINDS.__getitem__, required=True),
            "Kind",
            report.source,
            "kind",
            report.kind if report.included else None,
            lambda kind, _: as_kind(table.data, position, kind),
            help=ABOUT,
        )
        if shown.values.numbers is not None:
            _binning(editor, report, shown)
        _missing(editor, report.source, shown)
        _markers(editor, report.source, shown)
        if has_levels:
            _merging(editor, report.source, shown)
        if report.kind != "number":
            _levels(editor, report.source, shown)


def _picture(data: Dataset, report: ColumnReport, shown: Detail) -> None:
    if report.label not in ("", report.name):
        st.caption(md(report.label))
    if not report.included:
        advice = "" if report.reason in (COUNTS, "empty") else " Tick it in the table to put it back."
        st.info(f"{md(report.name)} is left out: {report.reason}.{advice}")
    if report.included and report.kind == "number":
        chart(histogram(Values(data.values[data.number(report.name)]), ()), "column-histogram", HEIGHT)
        return
    if shown.values.numbers is not None and (report.binned or not report.included):
        chart(histogram(shown.values, report.cuts), "column-histogram", HEIGHT)
    if shown.levels:
        chart(level_chart(shown.levels, shown.counts), "column-levels", HEIGHT)


def _markers(editor: Editor, source: str, shown: Detail) -> None:
    markers = editor.recipe.column(source).markers
    if markers or shown.values.numbers is not None:
        editor.control(
            st.checkbox,
            "Markers such as −99 are missing",
            source,
            "markers",
            (markers or editor.recipe.markers) == "missing",
            lambda on, _: {
                "markers": None if (new := "missing" if on else "keep") == editor.recipe.markers else new
            },
        )


def _missing(editor: Editor, source: str, shown: Detail) -> None:
    def choices(chosen: list[str], column: Column) -> dict[str, Any]:
        return {"missing": changed_list(list(map(written, column.missing)), missing, chosen)}

    values = shown.values
    numbers = values.distinct if not values.dates else values.distinct[:0]
    ends = numbers if len(numbers) <= FEW else numbers[[0, 1, -2, -1]]
    missing = [written(code) for code in editor.recipe.column(source).missing]
    editor.control(
        st.multiselect,
        "Values that mean missing",
        source,
        "missing",
        missing,
        choices,
        options=list(dict.fromkeys([*missing, *map(written, ends), *values.texts[:MAX_LEVELS]])),
        accept_new_options=True,
        placeholder="Choose or type one, such as -99",
    )


def _levels(editor: Editor, source: str, shown: Detail) -> None:
    column, everywhere = editor.recipe.column(source), editor.recipe.gaps == "level"
    label = f"Pool as “{POOLED}” the levels with fewer rows than"
    editor.control(st.number_input, label, source, "pool", column.pool, min_value=0)
    label, as_level = f"Make gaps the level “{MISSING}”", column.gaps_as_level or everywhere
    editor.control(st.checkbox, label, source, "gaps_as_level", as_level, disabled=everywhere)
    if shown.values.respelled or column.keep_case:
        editor.control(
            st.checkbox,
            "Upper and lower case are different levels",
            source,
            "keep_case",
            column.keep_case,
            lambda keep, _: {"keep_case": keep, "merge": {}, "order": ()},
        )


def _treatment(column: Column) -> str:
    if column.categories or column.cuts:
        return CATEGORIES if column.categories else OWN
    return WIDTH if column.method == "width" else QUANTILES if column.asks_for_bins else AUTOMATIC


def _binning(editor: Editor, report: ColumnReport, shown: Detail) -> None:
    source, column = report.source, editor.recipe.column(report.source)
    bins = len(report.cuts) + 1 if report.cuts else default_bins(len(shown.values.ascending))
    starts: dict[str, dict[str, Any]] = {
        AUTOMATIC: {},
        QUANTILES: {"bins": bins},
        WIDTH: {"bins": bins, "method": "width"},
        OWN: {"cuts": report.cuts or quantile_cuts(shown.values.ascending, bins)},
        CATEGORIES: {"categories": True},
    }
    treatment = _treatment(column)
    editor.control(
        st.selectbox,
        "Use the numbers as",
        source,
        "treatment",
        treatment,
        lambda chosen, now: UNBINNED | starts[chosen] | ({} if now.kind == "ordered" else {"kind": None}),
        options=[each for each in TREATMENTS if each != OWN or column.cuts or not shown.values.dates],
    )
    if treatment in (QUANTILES, WIDTH):
        editor.control(
            partial(st.number_input, min_value=2, max_value=MAX_LEVELS),
            "Bins",
            source,
            "bins",
            column.bins or bins,
            lambda count, _: {"bins": count, "labels": (), "merge": {}},
        )
    if treatment == OWN:
        about = "Each starts a bin: 18; 65 gives under 18, 18 to under 65, and 65 or more."
        cuts = "; ".join(map(written, column.cuts))
        parsed = partial(_new_cuts, shown.values.ascending)
        editor.control(st.text_input, "Cut points", source, "cuts", cuts, parsed, help=about)
    if report.binned:
        editor.control(
            st.text_input,
            "Labels of the bins",
            source,
            "labels",
            "; ".join(column.labels),
            lambda text, _: {"labels": _items(text), "merge": {}},
            placeholder="low; medium; high",
        )


def _items(text: str) -> list[str]:
    """Split at semicolons if there are any, so that an item may hold a comma, and else at commas."""
    return [item.strip() for item in text.split(";" if ";" in text else ",") if item.strip()]


def _new_cuts(ascending: np.ndarray, text: str, column: Column) -> dict[str, Any]:
    cuts = parse_cuts(text, (ascending[0], ascending[-1])) if len(ascending) else parse_cuts(text)
    return {"cuts": cuts, "labels": column.labels if len(cuts) == len(column.cuts) else (), "merge": {}}


def _unmerged(column: Column) -> dict[str, Any]:
    """The levels of a merged one take its place on the scale."""
    parts = ([old for old, new in column.merge.items() if new == level] or [level] for level in column.order)
    return {"merge": {}, "order": [level for part in parts for level in part]}


def _merging(editor: Editor, source: str, shown: Detail) -> None:
    drawn, key = editor.recipe.column(source), f"merge-{source}"

    def merged(column: Column) -> dict[str, Any]:
        chosen = st.session_state[f"{key}-levels"]
        if not chosen:
            raise InputError("Choose the levels to merge first.")
        name = st.session_state[f"{key}-name"].strip() or " or ".join(chosen)
        unmerged = plain_variable(source, shown.values, column, editor.recipe.bins).levels
        earlier = {old: name if new in chosen else new for old, new in column.merge.items()}
        order = [name if level in chosen and level not in unmerged else level for level in column.order]
        return {"merge": {level: name for level in chosen if level in unmerged} | earlier, "order": order}

    def merge() -> None:
        editor.apply_to(source, merged)
        st.session_state.update({f"{key}-levels": [], f"{key}-name": ""})

    added = {MISSING, POOLED} if drawn.pool else {MISSING}  # these arise after merging
    with st.form(key, border=False):
        st.multiselect(
            "Levels to merge or rename",
            [level for level in shown.levels if level not in added],
            key=f"{key}-levels",
        )
        st.text_input("Their new name", key=f"{key}-name")
        refusals.show(f"{key}-apply", f"{key}-undo")
        with st.container(horizontal=True):
            st.form_submit_button("Merge", **acting(f"{key}-apply", merge))
            st.form_submit_button(
                "Undo merges",
                disabled=not drawn.merge,
                **acting(f"{key}-undo", editor.apply_to, source, _unmerged),
            )
