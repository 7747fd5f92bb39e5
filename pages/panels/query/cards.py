"""The network as cards of bars, which can be clicked."""

from functools import partial

import streamlit as st

from mmhc_core.model.effects import bounds
from mmhc_core.model.fitter import cuts_of
from mmhc_core.views.layout import WHOLE_UP_TO
from mmhc_core.views.pictures import picture
from mmhc_core.views.query_views import (
    NEAR,
    card_bars,
    card_layout,
    card_lines,
    edge_roles,
    nearest,
    node_roles,
)
from mmhc_core.views.scene import encode
from pages.panels import graph
from pages.panels.controls import remembered, switch
from pages.panels.query.asking import clicked, typing
from pages.panels.query.beliefs import Beliefs
from pages.state.selections import INTERVENE, OBSERVE, Query
from pages.state.view import View


def toolbar(view: View, query: Query) -> tuple[str, ...]:
    """Returns the variables that get a card."""
    names, chosen = view.run.data.names, view.chosen
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Click a level to", width="content")
        switch("Click a level to", chosen, "click", [OBSERVE, INTERVENE])
        typing(chosen, view.run.data, query.outcome)
        st.button("Clear", on_click=chosen.free_all, disabled=not query.fixed)
        whole = len(names) <= NEAR or (
            len(names) <= WHOLE_UP_TO and st.toggle("All variables", **remembered(chosen, "all_cards"))
        )
    near = {*nearest(query.outcome, view.run.arcs), *query.fixed}
    return names if whole else tuple(name for name in names if name in near)


def draw(view: View, query: Query, shown: tuple[str, ...], found: Beliefs) -> None:
    run, total, before = view.run, len(view.run.data.names), found.before
    levels = {name: tuple(before[name].index) for name in shown}
    scene = picture(
        shown,
        edge_roles(run, shown, dict(query.forced)),
        node_roles(query.outcome, dict(query.observed), dict(query.forced)),
        bars={name: card_bars(before[name], bounds(found.now[name], len(levels[name]))) for name in shown},
        card_lines={name: card_lines(before[name], found.now[name], found.rows.get(name)) for name in shown},
    )
    layout = view.memo(("cards", shown), lambda: card_layout(levels, run.arcs, cuts_of(run.data)))
    on_pick = partial(clicked, view.chosen, run.data)
    graph.show_alone(encode([scene], layout), "query", "max(420px, 100vh - 240px)", on_pick, view)
    st.caption(
        f"Bar: now. Line under it: before{' the intervention' * bool(query.baseline)}. "
        "Click a name to make it the outcome."
        + f" Shown: {len(shown)} of {total:,} variables." * (len(shown) < total)
        + " ≠: the matching rows say otherwise." * any(name in shown for name in found.contradicted)
        + " A range depends on undetermined arrows; “?” cannot be told." * bool(query.forced)
    )
