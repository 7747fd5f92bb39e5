"""The Network page's graph. Each tool says on a canvas how it should look."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from mmhc_core import words
from mmhc_core.analysis.bootstrap import Stability
from mmhc_core.graph.dag import Arc
from mmhc_core.views.pictures import picture
from mmhc_core.views.scene import encode
from mmhc_core.views.stability_charts import edge_details
from pages.panels import graph
from pages.panels.controls import switch, variable_box
from pages.server.internals import Container
from pages.state.view import View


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
    with st.container(horizontal=True, vertical_alignment="center"):
        switch("Draw as", view.chosen, "draw_as", ["DAG", "CPDAG"])
        name = run.problem.score.label
        st.markdown(
            f"**{words.count(len(run.arcs), 'arc')}**, {name} **{words.number(run.score)}**",
            help=f"The score: the natural log of {name}, with the structure prior, is {run.score:,.3f}. "
            "Higher is better.",
        )
        st.button("Tidy", help="Lay the current network out afresh.", on_click=view.tidy)
        return st.container(width="content")


def draw(view: View, canvas: Canvas, stability: Stability | None) -> None:
    details = edge_details(stability, view.run.arcs) if stability else {}
    scene = picture(view.run.data.names, canvas.edges, canvas.nodes, canvas.everyone, edge_details=details)
    height = "max(420px, 100vh - 215px)"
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
        a = variable_box("First variable", view, "a")
    with right:
        b = variable_box("Second variable", view, "b")
    canvas.on_pick, canvas.nodes = pick, dict.fromkeys(filter(None, (a, b)), "chosen")
    if a and b and a != b:
        return a, b
    st.caption("Click an edge or two variables in the graph, or choose them here.")
    return None
