"""The Network page's graph. Each tool says on a canvas how it should look."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from mmhc_core import words
from mmhc_core.analysis.bootstrap import Stability
from mmhc_core.analysis.summary import Signs, signs_of
from mmhc_core.graph.dag import Arc
from mmhc_core.views.pictures import picture
from mmhc_core.views.scene import encode
from mmhc_core.views.stability_charts import edge_details
from pages.panels import graph
from pages.panels.controls import remembered, variable_box
from pages.server.internals import Container
from pages.state.view import View

ALL_ARROWS = (
    "Off, a link has an arrowhead only if its direction is settled (a CPDAG). On, you see the one graph that "
    "the search ended with (a DAG), whose dashed arrows could as well point the other way."
)


@dataclass
class Canvas:
    edges: dict[Arc, str]
    below: Container  # the full width under the graph
    nodes: dict[str, str] = field(default_factory=dict)
    everyone: str = ""
    on_pick: Callable[[dict[str, Any]], object] | None = None


def toolbar(view: View) -> Container:
    """Returns the room that is left at its end."""
    run = view.run
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar"):
        st.markdown(
            f"**{words.count(len(run.arcs), 'link')}**",
            help=f"How well the network fits for its size (its score) is {run.score:,.3f}: the log of "
            f"{run.problem.score.label}, less a cost for each link. Higher is better, on the same rows.",
            width="stretch",
        )
        st.toggle("All arrows", help=ALL_ARROWS, **remembered(view.chosen, "all_arrows"))
        if view.places.untidied:
            st.button("Put back", help="Return to the places that you had dragged.", on_click=view.put_back)
        else:
            st.button("Tidy", help="Lay the current network out afresh.", on_click=view.tidy)
        return st.container(width="content")


def signs(view: View) -> Signs:
    return view.memo("signs", lambda: signs_of(view.run))


def ask_why(view: View, a: str, b: str | None) -> None:
    view.chosen.a, view.chosen.b, view.chosen.tool = a, b, "Why?"


def draw(view: View, canvas: Canvas, stability: Stability | None) -> None:
    details = edge_details(stability, view.run.arcs) if stability else {}
    scene = picture(view.run.data.names, canvas.edges, canvas.nodes, canvas.everyone, edge_details=details)
    height = f"max(400px, 100vh - {215 if view.inputs.source.example else 255}px)"
    graph.show(view, encode([scene], view.layout), "network", height=height, on_pick=canvas.on_pick)


def choose_pair(view: View, canvas: Canvas) -> Arc | None:
    """Two variables, from two lists or by clicking an edge or two nodes."""

    def pick(picked: dict[str, Any]) -> None:
        if "edge" in picked:
            view.chosen.a, view.chosen.b = picked["edge"]
        elif a not in (None, picked["node"]) and not b:
            view.chosen.b = picked["node"]
        else:
            view.chosen.a, view.chosen.b = picked["node"], None

    left, right = st.columns(2)
    with left:
        a = variable_box("First variable", view, "a", "Choose")
    with right:
        b = variable_box("Second variable", view, "b", "Choose")
    canvas.on_pick, canvas.nodes = pick, dict.fromkeys(filter(None, (a, b)), "chosen")
    if a and b and a != b:
        return a, b
    st.caption("Click a link or two variables in the graph, or choose them here.")
    return None
