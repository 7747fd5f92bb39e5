"""The controls that put a query together."""

from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from mmhc_core import words
from mmhc_core.data.dataset import Dataset
from mmhc_core.errors import InputError
from mmhc_core.graph.dag import neighbours_of
from mmhc_core.model.fitter import checked, cuts_of
from mmhc_core.structure.run import Run
from pages.panels import refusals
from pages.panels.controls import acting, bound, remembered
from pages.panels.text import md
from pages.state.selections import INTERVENE, OBSERVE, Condition, Query, Selections, Setting

HELP = {
    OBSERVE: "Evidence: look only at the cases that have this level.",
    INTERVENE: "do(): give every case this level, whatever would have caused it.",
}


def said(setting: Setting) -> str:
    return " is ".join(setting)


def _listed(chosen: Selections, how: str, before: list[Setting], after: list[Setting]) -> None:
    for name, _ in set(before) - set(after):
        chosen.free(name)
    for name, level in after:
        if (name, level) not in before:
            chosen.fix(name, Condition(how, level))


def _can_be(data: Dataset, name: str, level: str) -> bool:
    with suppress(InputError):
        return bool(checked(data, {name: level}, None))
    return False


def clicked(chosen: Selections, data: Dataset, picked: dict[str, Any]) -> None:
    """A click on a level fixes it or lets it go; one on a card's name makes it the outcome."""
    name, level = picked.get("node", ""), picked.get("level")
    if name not in data.names:
        return
    if level is None:
        chosen.query_outcome = name
    elif chosen.conditions.get(name) == (chosen.click, level):
        chosen.free(name)
    elif level in data.levels[data.number(name)]:
        chosen.fix(name, Condition(chosen.click, level))


def _typed(chosen: Selections, data: Dataset, how: str) -> None:
    name, text = st.session_state["typed-number"], " ".join(st.session_state["typed-value"].split())
    checked(data, {name: text}, None)
    chosen.fix(name, Condition(how, text.removeprefix("=").strip()))


def typing(chosen: Selections, data: Dataset, outcome: str) -> None:
    """For a number at any value or range, not only those of its card."""
    if not (numbers := sorted(cuts_of(data), key=outcome.__eq__)):
        return
    with st.popover("Type a value"), st.form("typed", border=False):
        st.selectbox("Number", numbers, key="typed-number")
        st.text_input(
            "Value or range", key="typed-value", placeholder="40, or 30 to 50, or < 11", max_chars=60
        )
        refusals.show(*(f"typed-{how}" for how in HELP))
        with st.container(horizontal=True):
            for how, meaning in HELP.items():
                st.form_submit_button(how, help=meaning, **acting(f"typed-{how}", _typed, chosen, data, how))


def remove_last_button(chosen: Selections, query: Query) -> None:
    if fixed := [name for name in chosen.conditions if name in query.fixed]:
        st.button("Remove the last", type="primary", on_click=chosen.free, args=[fixed[-1]])


def _say_what_waits(chosen: Selections, waiting: list[Setting]) -> None:
    def forget() -> None:
        for name, _ in waiting:
            chosen.free(name)

    gone = words.listing(f"“{said(setting)}”" for setting in waiting)
    st.warning(md(f"The answer leaves out {gone}: the data no longer have that variable or level."))
    st.button("Forget it", key="forget-conditions", on_click=forget)


def ask(chosen: Selections, run: Run) -> Query:
    """The lists that hold the query. A condition on a variable or level that has gone waits for it."""
    data, names, linked = run.data, run.data.names, neighbours_of(run.arcs)
    usual = next((name for name in names[::-1] if name in linked), names[-1])
    usual = chosen.outcome if chosen.outcome and chosen.outcome in names else usual
    chosen.query_outcome = chosen.query_outcome or usual  # so that it does not change with the arcs
    outcome = st.selectbox("Outcome", names, **remembered(chosen, "query_outcome", names, usual))
    options = [(name, level) for name, levels in zip(names, data.levels, strict=True) for level in levels]
    fixed: dict[str, list[Setting]] = {how: [] for how in HELP}
    waiting: list[Setting] = []
    for name, (how, level) in chosen.conditions.items():
        if _can_be(data, name, level):
            fixed[how].append((name, level))
        else:
            waiting.append((name, level))
    for how, settings in fixed.items():
        st.multiselect(
            how,
            list(dict.fromkeys([*options, *settings])),
            format_func=said,
            placeholder="Choose, or click a level in the graph",
            help=HELP[how],
            select_all=False,
            **bound(f"conditions-{how}", settings, partial(_listed, chosen, how, list(settings))),
        )
    if waiting:
        _say_what_waits(chosen, waiting)
    return Query(outcome, tuple(fixed[OBSERVE]), tuple(fixed[INTERVENE]))
