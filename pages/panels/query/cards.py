"""The network as cards of bars, which can be clicked."""

from functools import partial

import numpy as np
import streamlit as st

from mmhc_core.graph.dag import neighbours_of
from mmhc_core.model.effects import bounds
from mmhc_core.model.fitter import cuts_of
from mmhc_core.views.layout import WHOLE_UP_TO, Layout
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

FEWEST = 4
LEGIBLE_SPAN = (900, 660)  # between the outermost cards' centres; a laptop draws that at about half size


def toolbar(view: View, query: Query) -> tuple[str, ...]:
    """Returns the variables that get a card."""
    names, chosen = view.run.data.names, view.chosen
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown("Click to", width="content")
        switch("Click a level to", chosen, "click", [OBSERVE, INTERVENE])
        typing(chosen, view.run.data, query.outcome)
        st.button("Clear", type="tertiary", on_click=chosen.free_all, disabled=not query.fixed)
        whole = len(names) <= NEAR or (
            len(names) <= WHOLE_UP_TO and st.toggle("All variables", **remembered(chosen, "all_cards"))
        )
    if whole:
        return names
    near = view.memo(("legible", query.outcome), lambda: _legible(view, query.outcome))
    return tuple(name for name in names if name in near or name in query.fixed)


def _layout(view: View, shown: tuple[str, ...]) -> Layout:
    data = view.run.data
    levels = {name: data.levels[data.number(name)] for name in shown}
    return view.memo(("cards", shown), lambda: card_layout(levels, view.run.arcs, cuts_of(data)))


def _legible(view: View, outcome: str) -> list[str]:
    """The outcome's neighbours, and as many of the next nearest as leave the cards large enough to read."""
    near = nearest(outcome, view.run.arcs)
    while len(near) > FEWEST and near[-1] not in neighbours_of(view.run.arcs)[outcome]:
        places = _layout(view, tuple(name for name in view.run.data.names if name in near))
        if (np.ptp(list(places.values()), axis=0) <= LEGIBLE_SPAN).all():
            break
        near.pop()
    return near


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
    on_pick = partial(clicked, view.chosen, run.data)
    graph.show_alone(
        encode([scene], _layout(view, shown)), "query", "max(420px, 100vh - 240px)", on_pick, view
    )
    st.caption(
        f"Bar: now. Line under it: before{' the intervention' * bool(query.baseline)}. "
        "Click a name to make it the outcome."
        + f" Shown: {len(shown)} of {total:,} variables." * (len(shown) < total)
        + " ≠: the matching rows say otherwise." * any(name in shown for name in found.contradicted)
        + " A range depends on undetermined arrows; “?” cannot be told." * bool(query.forced)
    )
