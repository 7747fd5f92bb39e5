"""Dragging a variable's levels into order, or outside its scale."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit_sortables import sort_items

from mmhc_core.data.order import is_no_answer
from mmhc_core.data.recipe import Column
from mmhc_core.data.variable import DECLARED_POINTS, MISSING, POOLED
from mmhc_core.errors import InputError
from pages.panels import refusals
from pages.panels.data.editor import Editor
from pages.state.sources import new_id

MOST_LEVELS = 40
PLACE = "column-order"
STYLE = Path(__file__).with_name("order.css").read_text()
Shelves = list[list[str]]  # the levels on the scale, and those outside it


@dataclass
class _Shown:
    """The component takes its levels only when it is mounted, so it gets a new key when they are wrong."""

    about: object
    shelves: Shelves
    key: str


def shelves_of(levels: tuple[str, ...], points: int, column: Column) -> Shelves:
    own = [level for level in levels if level != MISSING and not (column.pool and level == POOLED)]
    if points:
        scale = [level for level in own if level in levels[:points]]
    else:
        scale = [
            level for level in own if (level in column.order if column.order else not is_no_answer(level))
        ]
    return [scale, [level for level in own if level not in scale]]


def ordered(scale: list[str]) -> dict[str, Any]:
    if len(scale) < 2:
        raise InputError("Keep at least two levels on the scale.")
    return {"order": scale, "kind": "ordered" if len(scale) >= DECLARED_POINTS else "category"}


def level_order(editor: Editor, about: object, source: str, shelves: Shelves, is_ordered: bool) -> None:
    if not 2 <= sum(map(len, shelves)) <= MOST_LEVELS:
        return
    shown = st.session_state.get(PLACE)
    if not shown or (shown.about, shown.shelves) != ((about, source), shelves):
        shown = st.session_state[PLACE] = _Shown((about, source), shelves, f"{PLACE}-{new_id()}")
    st.caption(
        "Drag the levels into order." + ("" if is_ordered else " Three or more become an ordered answer.")
    )
    headers = "On the scale, lowest first", "Off the scale, such as “Don't know”"
    items = [{"header": header, "items": levels} for header, levels in zip(headers, shelves, strict=True)]
    dragged = [
        each["items"] for each in sort_items(items, multi_containers=True, custom_style=STYLE, key=shown.key)
    ]
    if dragged != shelves:
        shown.shelves = dragged
        refusals.attempt(PLACE, editor.apply_to, source, lambda _: ordered(dragged[0]))
        st.rerun()
    refusals.show(PLACE)
