"""Whether the network fits: the pairs that contradict it, each with Why? and Add."""

import pandas as pd
import streamlit as st

from mmhc_core import words
from mmhc_core.analysis.check import METHOD, Contradiction, Fit, remedy
from mmhc_core.graph.dag import Arc, link
from mmhc_core.structure.facts import Result
from pages.panels import refusals
from pages.panels.controls import acting, table
from pages.panels.network.canvas import ask_why
from pages.panels.network.knowledge import require
from pages.panels.progress import watch
from pages.panels.text import md
from pages.state.tasks import CHECK
from pages.state.view import View

UNASKED = 2_000_000_000  # variables² × rows; a larger table is checked on request
SHOWN, LISTED = 3, 1_000


def findings(view: View) -> None:
    data = view.run.data
    if len(data.names) ** 2 * data.rows <= UNASKED:
        view.ensure(CHECK)
    status = view.status(CHECK, 0.5)
    if found := status.current:
        _contradictions(view, found)
    elif status.running and not status.running_outdated:
        watch(status.running, CHECK.name, view=view)
    else:
        st.markdown(f"**Does it fit?** {md(status.error or 'On a table of this size, that takes a while.')}")
        st.button("Check the network", help=METHOD, on_click=view.start, args=[CHECK])


def contradiction_of(view: View, pair: Arc) -> Contradiction | None:
    found = view.status(CHECK).current
    listed = found.contradictions if found else ()
    return next((each for each in listed if link(each.a, each.b) == link(*pair)), None)


def _contradictions(view: View, found: Fit) -> None:
    st.markdown(f"**Does it fit?** {md(found)}", help=METHOD)
    listed, result = found.contradictions[:LISTED], Result(view.run.result)
    for each in listed[:SHOWN]:
        _line(view, result, each, "")
    if rest := listed[SHOWN:]:
        with st.expander(f"The next {len(rest):,}"):
            rows = [(c.a, c.b, ", ".join(c.given), words.p_value(c.log_p)) for c in rest]
            frame, key = pd.DataFrame(rows, columns=["One", "Other", "Held fixed", "p"]), f"rest-{hash(rest)}"
            ticked = table(frame, 6, key=key, on_select="rerun", selection_mode="single-row").selection.rows
            for row in ticked:
                _line(view, result, rest[row], "ticked")
            st.caption("Tick one to ask why, or to add it.")


def _line(view: View, result: Result, found: Contradiction, place: str) -> None:
    pair, key = (found.a, found.b), f"{place}{view.run.data.numbers([found.a, found.b])}"
    arc = remedy(result, *pair)
    adding = (
        f"Require {words.arrows(arc)}, the allowed direction that scores best, and learn again. To choose "
        "the direction yourself, press Why?. Undo takes it back."
        if arc
        else "Each direction would close a loop or go against your knowledge."
    )
    refusals.show(f"add-{key}")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        st.markdown(f"{md(found)} :gray[(p\u00a0=\u00a0{words.p_value(found.log_p)})]", width="stretch")
        st.button("Why?", key=f"why-{key}", on_click=ask_why, args=[view, *pair], size="small")
        st.button(
            "Add", help=md(adding), disabled=not arc, size="small", **acting(f"add-{key}", require, view, arc)
        )
