"""Why is this edge here, and why is that one not?"""

import streamlit as st

from mmhc_core.analysis.explain import explain
from mmhc_core.views.pictures import along
from pages.panels.counts import show_test
from pages.panels.links import step_button
from pages.panels.network.canvas import Canvas, choose_pair
from pages.panels.network.knowledge import rule_buttons
from pages.panels.text import md
from pages.state.view import View


def tool(view: View, canvas: Canvas) -> None:
    run = view.run
    if not (pair := choose_pair(view, canvas)):
        return
    found = explain(run, *pair)
    with st.container(border=True, key="explanation"):
        st.markdown(f"**{md(found)}**")
        st.markdown("\n".join(f"- {md(sentence)}" for sentence in found.evidence))
        if found.step:
            step_button(view, found.step, "Watch this step", "watch-why")
    rule_buttons(view, *pair)
    if found.separating_set is not None:
        canvas.nodes |= dict.fromkeys(found.separating_set, "given")
        canvas.edges |= {} if found.present else {pair: "separated"}
    if found.cycle:
        canvas.edges |= along(found.cycle, zip(found.cycle, found.cycle[1:], strict=False), "cycle")
    if found.test:
        with canvas.below:
            show_test(run, *pair, found.given, found.test)
