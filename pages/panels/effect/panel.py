"""By how much one variable changes another, beside the graph that says what is adjusted for."""

from dataclasses import replace
from functools import partial

import streamlit as st

from mmhc_core.analysis.effect import effect
from mmhc_core.analysis.effect.question import Asked
from mmhc_core.analysis.effect.result import Effect
from mmhc_core.errors import InputError
from mmhc_core.structure.knowledge import Knowledge
from mmhc_core.views.effect_chart import curve_chart
from mmhc_core.views.effect_views import edge_roles, node_roles, path_table, reason_table
from mmhc_core.views.pictures import arc_roles, picture
from mmhc_core.views.scene import encode
from pages.panels import graph, refusals
from pages.panels.controls import acting, chart, table
from pages.panels.effect import asking
from pages.panels.kept import keep_button
from pages.panels.text import md
from pages.state.view import View


def _estimate(view: View, asked: Asked) -> Effect | str:
    try:
        with st.spinner("Estimating from the rows"):
            return effect(view.run, **vars(asked))
    except InputError as error:
        return str(error)


def panel(view: View) -> None:
    drawing, side = st.columns([6, 6], gap="medium")
    with side, st.container(gap="xsmall"):
        asked = asking.ask(view)
        adjusting = st.container(gap="xsmall")  # above the answer, so that what it changes is in sight
        with st.container(gap="xsmall"):
            found = view.memo(asked, partial(_estimate, view, asked))
            if isinstance(found, str):
                st.error(md(found))
            else:
                _answer(view, found)
        used = asked.adjust or () if isinstance(found, str) else found.adjusted_for
        with adjusting:
            asking.adjusters(view, asked, used)
    with drawing:
        run, nodes = view.run, {asked.exposure: "exposure", asked.outcome: "outcome"}
        roles = (
            (arc_roles(run), nodes) if isinstance(found, str) else (edge_roles(run, found), node_roles(found))
        )
        scene, pick = picture(run.data.names, *roles), partial(asking.clicked, view, asked, used)
        graph.show(
            view, encode([scene], view.layout), "effect", height="max(400px, 100vh - 215px)", on_pick=pick
        )
    if not isinstance(found, str):
        _reasons(view, found)


def _answer(view: View, found: Effect) -> None:
    st.markdown(f"**{md(found)}**" if len(found.answers) == 1 else md(found))
    for caution in found.cautions:
        st.warning(md(caution), icon=":material/warning:")
    if found.curve is not None:  # next to the sentence, since an average slope hides a bend
        chart(curve_chart(found), "effect-curve", 170)
    _which_first(view, found)
    st.table(found.table().map(md), hide_index=True, border="horizontal")
    st.caption(md(" ".join(found.notes)))
    keep_button(view, found.asked)


def _which_first(view: View, found: Effect) -> None:
    def settle(first: str, second: str) -> None:
        def edit(known: Knowledge) -> Knowledge:
            return replace(known, forbid=(*known.forbid, (second, first)))

        view.change(
            f"putting {first} before {second}", lambda now: now.with_knowledge(edit, view.inputs.names)
        )

    if pair := found.which_first:
        refusals.show("effect-first-0", "effect-first-1")
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown("Which came first?", help="Your answer forbids the other arrow. Undo takes it back.")
            for side, (first, second) in enumerate((pair, pair[::-1])):
                st.button(md(first), **acting(f"effect-first-{side}", settle, first, second))


def _reasons(view: View, found: Effect) -> None:
    if len(reasons := reason_table(found)):
        st.subheader("What is adjusted for, and why", anchor=False)
        table(reasons, 12)
    st.subheader("The shortest paths", anchor=False)
    if not found.paths:
        st.caption("No path joins the two in the network.")
        return
    st.table(path_table(found).map(md), hide_index=True, border="horizontal")
    if set(arc_roles(view.run).values()) - {"compelled"}:
        st.caption("Any undetermined link points here as the first answer has it.")
