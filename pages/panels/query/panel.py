"""What the network expects, given what is observed and what is set."""

import streamlit as st

from mmhc_core.errors import InputError
from mmhc_core.views.layout import WHOLE_UP_TO
from pages.panels.controls import switch
from pages.panels.query import answers, asking, cards, tables
from pages.panels.query.beliefs import beliefs
from pages.panels.query.fitting import network_of
from pages.panels.text import md
from pages.state.selections import Query
from pages.state.view import View

ANSWERS = {"Observe or intervene": answers.comparison, "What moves it most": answers.ranking}


def panel(view: View) -> None:
    drawing, side = st.columns([5, 4], gap="small")
    with side, st.container(gap="xsmall"):
        query = asking.ask(view.chosen, view.run)
    with drawing:
        shown = cards.toolbar(view, query)
        names = view.run.data.names if len(view.run.data.names) <= WHOLE_UP_TO else shown
        with st.container():
            network = network_of(view, names)
    if not network:
        return

    with side, st.container(gap="xsmall"):
        try:
            found, answered = beliefs(view, network, query, names), True
        except InputError as error:
            st.error(md(error))
            asking.remove_last_button(view.chosen, query)
            found, answered = beliefs(view, network, Query(query.outcome), names), False
        else:
            if found.note:
                st.info(md(found.note))
        panel_slot = st.container(gap="xsmall")
    with drawing:
        cards.draw(view, query, shown, found)
    if answered:
        with panel_slot:
            ANSWERS[switch("Show", view.chosen, "answer", list(ANSWERS))](view, network, query)
    tables.probabilities(view, network, query.outcome)
    if answered and query.fixed:
        tables.changes(found, query)
