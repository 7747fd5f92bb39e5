"""Widgets that show a value kept elsewhere, and hand changes to a callback."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from mmhc_core.rules import Rule
from pages.panels import refusals
from pages.state.selections import Selections
from pages.state.view import View

Item = TypeVar("Item")
Listener = Callable[[Any], object]


def bound(key: str, value: Any, change: Listener) -> dict[str, Any]:
    """The keywords that tie the next widget to a value.

    If `change` refused, its message is drawn here, where the widget stood, and so is sure to be on screen.
    """
    refusals.show(key)
    if not (refusals.stands_at(key) and key in st.session_state):
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: refusals.attempt(key, change, st.session_state[key])}


def acting(key: str, action: Callable[..., object], *arguments: object) -> dict[str, Any]:
    """The same for a button. Buttons stand in rows, so the caller places the message with `refusals.show`."""
    return {"key": key, "on_click": partial(refusals.attempt, key, action, *arguments)}


def changed_list(now: Sequence[Item], before: Sequence[Item], after: Sequence[Item]) -> list[Item]:
    """Do to a list as it is now what a widget did to the one that it showed."""
    removed = set(before) - set(after)
    return list(
        dict.fromkeys([*(i for i in now if i not in removed), *(i for i in after if i not in before)])
    )


def remembered(
    chosen: Selections, name: str, among: Sequence[Any] | None = None, default: Any = ...
) -> dict[str, Any]:
    """The keywords that keep a widget's value in a field of the selections.

    While the value is not `among` the options, the widget shows the `default`, or else the first option.
    """
    value = getattr(chosen, name)
    if among is not None and isinstance(value, list):
        value = [each for each in value if each in among]
    elif among is not None and value not in among:
        value = among[0] if default is ... else default
    return bound(f"view-{name}", value, partial(setattr, chosen, name))


def switch(label: str, chosen: Selections, name: str, options: Sequence[str]) -> Any:
    wiring = remembered(chosen, name, options)
    return st.segmented_control(label, options, required=True, label_visibility="collapsed", **wiring)


def variable_box(label: str, view: View, name: str, placeholder: str | None = None) -> str | None:
    names = view.run.data.names
    return st.selectbox(
        label, names, None, placeholder=placeholder, **remembered(view.chosen, name, names, None)
    )


def ruled(key: str, rule: Rule, value: Any, change: Listener, stops: Sequence[Any] = ()) -> None:
    """The control for an option, with the label, help and range of its rule. `stops` make it a slider."""
    common = {"help": rule.help, **bound(key, value, change)}
    if stops:
        options = sorted({*stops, value}, key=lambda stop: sys.maxsize if stop is None else stop)
        st.select_slider(
            rule.label, options, format_func=lambda v: rule.none if v is None else f"{v:g}", **common
        )
    elif rule.choices:
        st.selectbox(rule.label, rule.choices, **common)
    elif rule.kind is bool:
        st.toggle(rule.label, **common)
    else:
        low, high = rule.kind(rule.low), rule.kind(rule.high)
        shown = "%d" if rule.kind is int else "%g"
        st.number_input(
            rule.label,
            low,
            high,
            None if rule.none else "min",
            rule.kind(1),
            shown,
            placeholder=rule.none,
            **common,
        )


def chart(figure: go.Figure, key: str, height: int, on_point: Listener | None = None) -> None:
    """A plotly chart without its toolbar. `on_point` hears of a clicked point."""

    def selected() -> None:
        if on_point and (points := st.session_state[key].selection.points):
            refusals.attempt(key, on_point, points[0])

    refusals.show(key)
    st.plotly_chart(
        figure,
        key=key,
        height=height,
        on_select=selected if on_point else "ignore",
        selection_mode="points",
        config={"displayModeBar": False},
    )


def table(frame: pd.DataFrame, rows: int = 8, **options: Any) -> Any:
    """A table with three significant digits, at most so many rows high."""
    config = {
        name: st.column_config.NumberColumn(format="%.2f" if column.abs().max() >= 999.5 else "%.3g")
        for name, column in frame.select_dtypes("float").items()
    }
    options.setdefault("column_config", config)
    return st.dataframe(
        frame,
        height=30 * min(max(len(frame), 1), rows) + 38,
        row_height=30,
        hide_index=True,
        placeholder="",
        **options,
    )
