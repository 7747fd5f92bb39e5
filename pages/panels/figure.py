"""A figure of what a player has on show, with its options and a preview."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from mmhc_core.files.export import FORMATS
from mmhc_core.files.figure import Figure, FigureOptions
from mmhc_core.views.layout import ACROSS, DOWN
from mmhc_core.views.palette import EDGES
from mmhc_core.views.weights import Weight, Weights
from pages.state.tasks import STABILITY
from pages.state.view import View

DIRECTIONS = {"As on screen": None, "Top to bottom": DOWN, "Left to right": ACROSS}
WIDTHS = {"As it comes": None, "One column, 85 mm": 85, "1½ columns, 120 mm": 120, "Two columns, 175 mm": 175}
OPEN = "open-figure"  # kept until it is dismissed, since a job that ends draws the page again
LEGIBLE = 6  # points


def figure_of(scene: str, seen: Mapping[str, Any], weights: Weights, view: View) -> Figure:
    """From an encoded scene, and the nodes and edges of it that the player reports as `seen`."""
    decoded = json.loads(scene)
    name = {node["id"]: node["title"] for node in decoded["nodes"]}
    edges, under = (
        {(name[a], name[b]): role for a, b, role, band in seen["edges"] if band == wanted}
        for wanted in (False, True)
    )
    stability, arcs = view.status(STABILITY).current, dict(weights.arcs)
    for edge in decoded["edges"]:
        arc = name[edge["from"]], name[edge["to"]]
        label = f"{stability.of(*arc)[0]:.0%}" if stability else ""
        arcs[arc] = Weight(edge["width"], edge["title"], label, arcs[arc].sign if arc in arcs else None)
    return Figure(
        [name[i] for i, *_ in sorted(seen["nodes"])],
        edges,
        {name[i]: (x, y) for i, _, x, y in seen["nodes"]},
        {name[i]: role for i, role, *_ in seen["nodes"]},
        replace(weights, arcs=arcs),
        tiers=view.run.knowledge.tiers,
        under=under,
        notes=dict(zip(name.values(), seen["notes"], strict=True)),
    )


@st.dialog("Download a figure", width="large", on_dismiss=lambda: st.session_state.pop(OPEN, None))
def offer(figure: Figure, stem: str) -> None:
    controls, preview = st.columns([1, 2], gap="medium")
    with controls:
        figure = replace(figure, options=_options(figure))
    with preview:
        with st.container(key="figure-preview"):
            st.image(figure.file("svg").decode())
        small = " That is too small to print: choose a wider figure, or another direction."
        st.caption(f"Names are set at {figure.text_size:.1f} pt.{small * bool(figure.text_size < LEGIBLE)}")
        with st.container(horizontal=True):
            for kind in ("svg", "png", "pdf"):
                each = FORMATS[kind]
                st.download_button(
                    each.label, partial(figure.file, kind), f"{stem}.{kind}", each.mime, f"figure-{kind}",
                    each.help, on_click="ignore", icon=":material/download:",
                )  # fmt: skip


def _options(figure: Figure) -> FigureOptions:
    weights = [figure.weights.arcs.get(arc) for arc, role in figure.edges.items() if EDGES[role].weighted]
    strong, signed = any(weights), any(weight and weight.sign for weight in weights)
    with st.container(gap="xsmall"):
        return FigureOptions(
            width_mm=WIDTHS[st.selectbox("Width", list(WIDTHS))],
            direction=DIRECTIONS[st.selectbox("Direction", list(DIRECTIONS))],
            highlight=st.multiselect("Highlight", figure.names, placeholder="No variable"),
            strengths=st.checkbox("Strengths as widths", strong, disabled=not strong),
            numbers=st.checkbox("Strengths as numbers", disabled=not strong),
            signs=st.checkbox("Signs", signed, disabled=not signed),
            greyscale=st.checkbox("Greyscale"),
            legend=st.checkbox("Legend", True),
        )
