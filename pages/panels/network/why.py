"""Why is this edge here, and why is that one not?"""

from contextlib import suppress

import streamlit as st

from mmhc_core import words
from mmhc_core.analysis.explain import explain
from mmhc_core.analysis.summary import shape_of, signs_of
from mmhc_core.errors import InputError
from mmhc_core.graph.dag import Arc
from mmhc_core.views.pictures import along
from mmhc_core.views.shape_chart import shape_chart
from pages.panels.controls import chart
from pages.panels.counts import show_test
from pages.panels.links import step_button
from pages.panels.network.canvas import Canvas, choose_pair, signs
from pages.panels.network.fit import contradiction_of
from pages.panels.network.knowledge import rule_buttons
from pages.panels.text import md
from pages.state.view import View


def tool(view: View, canvas: Canvas) -> None:
    run = view.run
    if not (pair := choose_pair(view, canvas)):
        return
    found = explain(run, *pair)
    with st.container(border=True, key="explanation"):
        st.markdown(f"**{md(found.headline)}** {md(found.sentence.removeprefix(found.headline))}")
        if found.arc:
            with suppress(InputError):  # a table too large to fit
                _shape(view, found.arc)
        if against := contradiction_of(view, pair):
            p = words.p_value(against.log_p)
            st.warning(md(f"Yet {against} (p = {p}), which the network does not allow for."))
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


def _shape(view: View, arc: Arc) -> None:
    run, (parent, child) = view.run, arc
    shape = view.memo(("shape", arc), lambda: shape_of(run, arc))
    figure = shape_chart(shape, child, run.data.kinds[run.data.number(child)] == "number")
    chart(figure, "shape", max(150, 80 + 22 * len(figure.data)))  # with room for the legend
    known = signs(view) if arc in signs(view).arcs else signs_of(run, [arc])
    others = [other for other, same in run.arcs if same == child and other != parent]
    held = f", with {words.listing(others, 3)} held fixed" if others else ""
    st.caption(md(f"In the fitted network, {known.trend(arc)}{held}."))
