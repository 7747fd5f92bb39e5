"""What was found, in plain words: the strongest links, what stands alone, and whether the network fits."""

import streamlit as st

from mmhc_core import words
from mmhc_core.analysis.summary import alone, worths
from pages.panels.effect.entry import effect_button
from pages.panels.network import fit, refinement
from pages.panels.network.canvas import Canvas, ask_why, signs
from pages.panels.text import md
from pages.state.view import View

LINKS_SHOWN = 5
MARKS = {1: ":blue[**+**]", -1: ":orange[**−**]", 0: "**~**", None: "**·**"}


def tool(view: View, canvas: Canvas) -> None:
    run = view.run
    canvas.on_pick = lambda picked: ask_why(view, *picked.get("edge", [picked.get("node"), None]))
    with st.container(key="summary", gap="xsmall"):
        if run.arcs:
            _links(view)
        if run.arcs and (unlinked := alone(run)):
            st.markdown(f"**Linked to nothing:** {md(words.listing(unlinked, 8))}.")
        if repeats := len(run.problem.sample.repeats):
            st.markdown(
                f"**Entered twice?** {words.count(repeats, 'row')} that repeat others were not scored."
            )
        fit.findings(view)
        if run.arcs and not run.knowledge.tiers and not view.truth:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.markdown("Arrows learned from the rows alone can point backwards.", width="stretch")
                tiers = view.chosen, "tool", "Knowledge"
                st.button("Say what came first", size="small", on_click=setattr, args=tiers)
        refinement.invite(view)
        effect_button(view, "Does one variable change another, and by how much?")


def _links(view: View) -> None:
    run, known = view.run, signs(view)
    st.markdown(
        "**The strongest links**",
        help="Each holds with the other arrows into the same variable held fixed. Going together is not "
        "proof of cause. Click any link in the graph to see its shape, and why it is there.",
    )
    lines = [
        f"{MARKS[known.arcs.get(arc)]} {md(known.trend(arc))}"
        for arc in list(view.memo("worths", lambda: worths(run)))[:LINKS_SHOWN]
    ]
    st.markdown("  \n".join(lines))
