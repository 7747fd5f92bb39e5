"""The Network page: the result, and the tools that explain it and put it right."""

import streamlit as st

from mmhc_core.errors import InputError
from mmhc_core.views.pictures import ARROWS_MEAN, arc_roles, arc_table, why_empty
from pages.panels.controls import switch, table
from pages.panels.network import comparison, independence, knowledge, outcome, refinement, why
from pages.panels.network.canvas import Canvas, draw, toolbar
from pages.panels.shell import current_view
from pages.panels.text import md
from pages.state.tasks import STABILITY

TOOLS = {
    "Why?": why.tool,
    "Compare": comparison.tool,
    "Outcome": outcome.tool,
    "Independence": independence.tool,
    "Knowledge": knowledge.tool,
}

view = current_view()
run, stability = view.run, view.status(STABILITY).current

drawing, side = st.columns([58, 42])
with drawing:
    refine_slot, picture_slot, meaning = toolbar(view), st.container(), st.empty()
plain = arc_roles(run, view.chosen.draw_as == "CPDAG")
canvas = Canvas(dict(plain), below=st.container())
with side:
    tool = switch("Tool", view.chosen, "tool", list(TOOLS))
    with st.container(key="report-empty"):
        if not run.arcs:
            st.info(md(why_empty(run)))
    invitation = st.container()
    with st.container():
        try:
            TOOLS[tool](view, canvas)
        except InputError as error:  # the graph is still drawn
            st.warning(md(error))
if plain.items() & canvas.edges.items():  # a comparison gives dashes another meaning
    meaning.caption(ARROWS_MEAN)
with picture_slot:
    draw(view, canvas, stability if tool == "Why?" else None)
st.subheader("Arcs", anchor=False)
table(arc_table(run, stability), rows=12)
refinement.offer(view, refine_slot, invitation)
