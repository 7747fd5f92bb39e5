"""The controls that put a query together."""

from functools import partial
from typing import Any

import streamlit as st

from mmhc_core.graph.dag import neighbours_of
from mmhc_core.model.network import Network
from pages.panels.controls import bound, remembered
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


def clicked(chosen: Selections, network: Network, picked: dict[str, Any]) -> None:
    """A click on a level fixes it or lets it go; one on a card's name makes it the outcome."""
    name, level = picked.get("node", ""), picked.get("level")
    if name not in network.levels:
        return
    if level is None:
        chosen.query_outcome = name
    elif chosen.conditions.get(name) == (chosen.click, level):
        chosen.free(name)
    elif level in network.levels[name]:
        chosen.fix(name, Condition(chosen.click, level))


def remove_last_button(chosen: Selections, query: Query) -> None:
    if fixed := [name for name in chosen.conditions if name in query.fixed]:
        st.button("Remove the last", type="primary", on_click=chosen.free, args=[fixed[-1]])


def ask(chosen: Selections, network: Network) -> Query:
    """The lists that hold the query. A condition on a variable or level that has gone waits for it."""
    names, linked = network.names, neighbours_of(network.arcs)
    usual = next((name for name in names[::-1] if name in linked), names[-1])
    usual = chosen.outcome if chosen.outcome and chosen.outcome in names else usual
    chosen.query_outcome = chosen.query_outcome or usual  # so that it does not change with the arcs
    outcome = st.selectbox("Outcome", names, **remembered(chosen, "query_outcome", names, usual))
    options = [(name, level) for name in names for level in network.levels[name]]
    fixed: dict[str, list[Setting]] = {how: [] for how in HELP}
    for name, (how, level) in chosen.conditions.items():
        if level in network.levels.get(name, ()):
            fixed[how].append((name, level))
    for how, settings in fixed.items():
        st.multiselect(
            how,
            options,
            format_func=said,
            placeholder="Choose, or click a level in the graph",
            help=HELP[how],
            select_all=False,
            **bound(f"conditions-{how}", settings, partial(_listed, chosen, how, list(settings))),
        )
    return Query(outcome, tuple(fixed[OBSERVE]), tuple(fixed[INTERVENE]))
