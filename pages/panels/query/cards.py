"""The network as cards of bars, which can be clicked."""

from functools import partial

import streamlit as st

from mmhc_core.model.network import Network
from mmhc_core.views.layout import WHOLE_UP_TO
from mmhc_core.views.pictures import picture
from mmhc_core.views.query_views import NEAR, card_bars, card_layout, edge_roles, nearest, node_roles
from mmhc_core.views.scene import encode
from pages.panels import graph
from pages.panels.controls import remembered, switch
from pages.panels.query.answers import Beliefs
from pages.panels.query.asking import clicked
from pages.state.selections import INTERVENE, OBSERVE, Query
from pages.state.view import View


def toolbar(view: View, network: Network, query: Query) -> tuple[str, ...]:
    """Returns the variables that get a card."""
    names, chosen = network.names, view.chosen
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Click a level to", width="content")
        switch("Click a level to", chosen, "click", [OBSERVE, INTERVENE])
        st.button("Clear", on_click=chosen.free_all, disabled=not query.fixed)
        whole = len(names) <= NEAR or (
            len(names) <= WHOLE_UP_TO and st.toggle("All variables", **remembered(chosen, "all_cards"))
        )
    near = {*nearest(query.outcome, view.run.arcs), *query.fixed}
    return names if whole else tuple(name for name in names if name in near)


def draw(view: View, network: Network, query: Query, shown: tuple[str, ...], found: Beliefs) -> None:
    run, total = view.run, len(network.names)
    levels = {name: network.levels[name] for name in shown}
    scene = picture(
        shown,
        edge_roles(run, shown, dict(query.forced)),
        node_roles(query.outcome, dict(query.observed), dict(query.forced)),
        bars={name: card_bars(found.before[name], found.now[name]) for name in shown},
    )
    encoded = encode([scene], view.memo(("cards", shown), lambda: card_layout(levels, run.arcs)))
    graph.show_alone(encoded, "query", "max(420px, 100vh - 195px)", partial(clicked, view.chosen, network))
    st.caption(
        f"Bar: now. Line under it: before{' the intervention' * bool(query.baseline)}. "
        "Click a name to make it the outcome."
        + f" Shown: {len(shown)} of {total:,} variables." * (len(shown) < total)
        + " A range depends on undetermined arrows; “?” cannot be told." * bool(query.forced)
    )
