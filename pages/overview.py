"""The overview: a network already learned, what MMHC does, and where to start."""

import streamlit as st

from mmhc_core.views.pictures import arc_roles, picture, why_empty
from pages.panels import graph
from pages.panels.shell import PAGES, current_view
from pages.panels.text import md

WAYS_IN = {
    "mmpc": (
        "Teach it",
        "Step through every decision, ask the class, and open any number down to its counts.",
    ),
    "data": ("Analyse your data", "Upload a spreadsheet as it is, then ask what drives an outcome."),
    "network": ("Debug a structure", "Ask why an edge is there or missing, and put it right."),
}

drawing, text = st.columns([3, 2], gap="medium")
with text:
    st.title("MMHC Explorer")
    st.write(
        "Max-Min Hill-Climbing (MMHC) learns a Bayesian network, a map of which variables depend directly on "
        "which, from a table. First it uses independence tests to find each variable's likely neighbours "
        "(MMPC). Then it adds, deletes and reverses arrows among them for as long as the score improves "
        "(hill climbing)."
    )
    for page, (label, what) in WAYS_IN.items():
        with st.container(border=True, gap="xxsmall"):
            st.page_link(PAGES / f"{page}.py", label=f"**{label}**", icon=":material/arrow_forward:")
            st.write(what)
with drawing:
    view = current_view()
    run, source = view.run, view.inputs.source
    scene = graph.encoded(view, "plain", lambda: picture(run.data.names, arc_roles(run)))
    graph.show(view, scene, "overview", height="max(420px, 100vh - 190px)")
    teaches = source.example.teaches if source.example else "Learned from your data."
    st.markdown(f"**{md(source.title)}.** {md(teaches)} {'' if run.arcs else md(why_empty(run))}")
