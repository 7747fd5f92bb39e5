"""What the network expects, given what is observed and what is set."""

import streamlit as st

from mmhc_core.errors import InputError
from mmhc_core.model.fit import fit
from pages.panels.controls import switch
from pages.panels.query import answers, asking, cards
from pages.panels.text import md
from pages.state.selections import Query
from pages.state.view import View

ANSWERS = {"Observe or intervene": answers.comparison, "What moves it most": answers.ranking}


def panel(view: View) -> None:
    run = view.run
    network = view.memo("network", lambda: fit(run.data, run.arcs, run.settings.ess))
    drawing, side = st.columns([8, 5], gap="medium")
    with side, st.container(gap="xsmall"):
        query = asking.ask(view.chosen, network)
    with drawing:
        shown = cards.toolbar(view, network, query)

    with side, st.container(gap="xsmall"):
        try:
            found, answered = answers.beliefs(view, network, query, shown), True
        except InputError as error:
            st.error(md(error))
            asking.remove_last_button(view.chosen, query)
            found, answered = answers.beliefs(view, network, Query(query.outcome), shown), False
        else:
            answers.support(run, query)
            if found.note:
                st.info(md(found.note))
        panel_slot = st.container(gap="xsmall")
    with drawing:
        cards.draw(view, network, query, shown, found)
    if answered:
        with panel_slot:
            ANSWERS[switch("Show", view.chosen, "answer", list(ANSWERS))](view, network, query)
    answers.probabilities(run, network, query.outcome)
    if answered and query.fixed:
        answers.changes(found, query)
