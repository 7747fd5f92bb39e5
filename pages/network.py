"""The Network page: the result, and the tools that explain it and put it right."""

import streamlit as st

from mmhc_core.errors import InputError
from mmhc_core.views.pictures import ARROWS_MEAN, arc_roles, arc_table, why_empty
from pages.panels.controls import switch, table
from pages.panels.network import comparison, independence, knowledge, outcome, refinement, summary, why
from pages.panels.network.canvas import Canvas, draw, signs, toolbar
from pages.panels.network.reading import way_back
from pages.panels.shell import current_view
from pages.panels.text import md
from pages.state import session
from pages.state.tasks import STABILITY

TOOLS = {
    "Summary": summary.tool,
    "Why?": why.tool,
    "Compare": comparison.tool,
    "Outcome": outcome.tool,
    "Independence": independence.tool,
    "Knowledge": knowledge.tool,
}

with st.container(key="report-reading"):
    way_back(session.tab().study.inputs.table)
view = current_view()
run, stability = view.run, view.status(STABILITY).current

drawing, side = st.columns([56, 44])
with drawing:
    with toolbar(view):
        refinement.weaker_button(view)
    picture_slot, meaning = st.container(), st.empty()
plain = arc_roles(run, view.chosen.all_arrows)
canvas = Canvas(dict(plain), below=st.container())
with side:
    with st.container():  # in which the tools wrap, where a column would cut them off
        tool = switch("Tool", view.chosen, "tool", list(TOOLS))
    with st.container(key="report-empty"):
        refinement.weaker_notice(view)
        if not run.arcs:
            st.info(md(why_empty(run)))
    with st.container():
        try:
            TOOLS[tool](view, canvas)
        except InputError as error:  # the graph is still drawn
            st.warning(md(error))
if plain.items() & canvas.edges.items():  # a comparison gives dashes another meaning
    meaning.caption(ARROWS_MEAN)
with picture_slot:
    draw(view, canvas, stability if tool in ("Summary", "Why?") else None)
st.subheader("All links", anchor=False)
table(arc_table(run, stability, signs(view)), rows=12)
