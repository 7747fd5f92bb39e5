"""The answers to a query about its outcome: beside the rows, and as a ranking."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
import streamlit as st

from mmhc_core import words
from mmhc_core.analysis.kept import KeptQuery
from mmhc_core.graph.dag import Arc, neighbours_of, reach
from mmhc_core.model.conditions import are_dates
from mmhc_core.model.effects import Effects
from mmhc_core.model.network import Network
from mmhc_core.model.query import histogram, influence
from mmhc_core.model.statement import ASSUMPTIONS, Statement, statement
from mmhc_core.structure.knowledge import Knowledge
from mmhc_core.views.query_views import histogram_chart, ranking_chart
from pages.panels import refusals
from pages.panels.controls import acting, chart, table
from pages.panels.kept import keep_button
from pages.panels.query.fitting import network_of
from pages.panels.query.tables import percents
from pages.panels.text import md
from pages.state.selections import Query
from pages.state.tasks import STABILITY
from pages.state.view import View


def comparison(view: View, network: Network, query: Query) -> None:
    """Seeing beside doing, and beside the rows."""
    if query.outcome in query.fixed:
        st.info(f"The outcome, {md(query.outcome)}, is itself fixed. Choose another, or free it.")
        return
    found = view.memo(
        query, lambda: statement(view.run, query.outcome, dict(query.observed), dict(query.forced))
    )
    if found.contradicted:
        st.warning(md(found.contradiction))
        _offer_link(view, found)
    if found.do or not found.contradicted:
        st.markdown(md(found.expectation))
    if found.is_number:
        _histogram(view, network, query, found)
    shown = found.table
    labels = st.column_config.TextColumn(
        pinned=True, width=min(22 + 7 * int(shown[" "].str.len().max()), 160)
    )
    table(shown, 7, column_config={" ": labels})
    keep_button(view, KeptQuery(query.outcome, query.observed, query.forced))
    if query.fixed and not found.tally:
        st.warning(md(found.support))
    else:
        st.caption(
            md(found.support)
            or "Click a level of another variable to see how observing it, or setting it, changes this."
        )
    if found.undetermined:
        st.warning(md(found.undetermined))
    if query.fixed:
        st.caption(md(f"{found.no_path} {ASSUMPTIONS} {found.accuracy}"))
        _trust(view, list(found.do or found.evidence), found.effects)


def _require(view: View, arc: Arc) -> None:
    names = view.wanted.names
    parent, child = map(view.inputs.names.into(names), arc)

    def edit(known: Knowledge) -> Knowledge:
        return replace(known, require=(*known.require, (parent, child)))

    view.change(f"“Add {parent} → {child}”", lambda now: now.with_knowledge(edit, names))


def _offer_link(view: View, found: Statement) -> None:
    if not (missing := found.missing_link):
        st.caption("No one link that may be added would close the gap, so go by the rows.")
        return
    refusals.show("add-link-0", "add-link-1")
    with st.container(horizontal=True, gap="xsmall"):
        for number, arc in enumerate([missing.arc, missing.arc[::-1]][: 1 + missing.reversible]):
            st.button(
                f"{'or' if number else 'Add'} {md(words.arrows(arc))}",
                type="secondary" if number else "primary",
                help="Requires this arc and learns again; Undo takes it back. The rows do not settle its "
                "direction, and interventions follow the one that you choose.",
                **acting(f"add-link-{number}", _require, view, arc),
            )


def _histogram(view: View, network: Network, query: Query, found: Statement) -> None:
    """An intervention is drawn only where it has one answer."""
    outcome, doing = query.outcome, bool(found.do) and len(found.effects.answers) == 1
    evidence, do = (found.evidence, found.do) if doing else (query.fixed, {})
    bars = view.memo(
        ("histogram", query), lambda: histogram(network, outcome, evidence, do, 20, dict(query.baseline))
    )
    now = "Intervene" if doing else "Observe" if query.fixed else "Network"
    rows = found.tally.values if found.tally and not doing else None
    chart(histogram_chart(bars, outcome, now, rows, are_dates(network.levels[outcome])), "histogram", 170)


def _trust(view: View, forced: Sequence[str], found: Effects) -> None:
    """How firmly resampling backs the arrows that the intervention's answer turns on."""
    stability = view.status(STABILITY).current
    if not stability:
        st.caption("Resample on the Stability page to see here how firm these arrows are.")
        return
    contested = {arc for answer in found.answers for arc in answer.arcs}
    arcs: list[Arc] = [arc for arc in view.run.arcs if arc in contested or not set(arc).isdisjoint(forced)]
    if arcs:
        st.caption(f"How firm the arrows are, over {words.count(stability.resamples, 'resample')}:")
        rows = [(words.arrows(arc), *stability.of(*arc)) for arc in arcs]
        percents(pd.DataFrame(rows, columns=["Arc", "Strength", "This direction"]), 5)


def ranking(view: View, _: Network, query: Query) -> None:
    outcome, evidence = query.outcome, dict(query.observed)
    evidence.pop(outcome, None)
    if not (network := network_of(view, reach([outcome, *evidence], neighbours_of(view.run.arcs)))):
        return
    found = view.memo(("ranking", outcome, query.observed), lambda: influence(network, outcome, evidence))
    if not found["shift"].any():
        st.info(f"In this network, observing another variable would not move {md(outcome)}.")
        return
    chart(ranking_chart(found), "ranking", 270)
    st.caption(
        f"How much of the probability of {md(outcome)} would move if you also observed each variable. "
        f"This is association, not effect{'; interventions are left out' * bool(query.forced)}. "
        + md(found.attrs["note"])
    )
    percents(found.rename(columns=str.capitalize), 8)
