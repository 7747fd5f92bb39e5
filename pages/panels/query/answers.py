"""The answers to a query: on the graph, for its outcome, as a ranking and as a probability table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

from mmhc_core import words
from mmhc_core.graph.dag import Arc
from mmhc_core.model.effects import Effects, effect_bounds, effects
from mmhc_core.model.fit import probability_table
from mmhc_core.model.network import Network
from mmhc_core.model.query import influence, posteriors
from mmhc_core.structure.run import Run
from mmhc_core.views.layout import WHOLE_UP_TO
from mmhc_core.views.query_views import ranking_chart
from pages.panels.controls import chart, table
from pages.panels.query.asking import said
from pages.panels.text import md
from pages.state.selections import Query, Setting
from pages.state.tasks import STABILITY
from pages.state.view import View

ASSUMPTIONS = (
    "An intervention's answer is an effect only if the arrows are causal and no common cause is missing from "
    "the table."
)
FEW_ROWS = 10
TABLE_ROWS = 2000
LEVELS_ACROSS = 3


@dataclass(frozen=True)
class Beliefs:
    """Some variables' distributions at the query's baseline, and their least and greatest values now."""

    before: dict[str, pd.Series]
    now: dict[str, np.ndarray]
    note: str


def beliefs(view: View, network: Network, query: Query, shown: tuple[str, ...]) -> Beliefs:
    run, names = view.run, network.names if len(network.names) <= WHOLE_UP_TO else shown
    before = view.memo(
        ("before", names, query.baseline), lambda: posteriors(network, dict(query.baseline), targets=names)
    )
    evidence, do = dict(query.observed), dict(query.forced)

    def work_out() -> Beliefs:
        if do:
            bounds, note = effect_bounds(
                run.data, run.arcs, run.settings.ess, names, do, evidence, run.knowledge.directs
            )
            return Beliefs(before.distributions, bounds, note)
        after = posteriors(network, evidence, targets=names) if evidence else before
        now = {name: np.array([each, each]) for name, each in after.distributions.items()}
        return Beliefs(before.distributions, now, after.note)

    return view.memo(("beliefs", names, query.observed, query.forced), work_out)


def _percents(frame: pd.DataFrame, rows: int) -> None:
    """A table whose fractions are probabilities."""
    shares, shown = list(frame.select_dtypes("float")), frame.copy()
    shown[shares] *= 100
    table(shown, rows, column_config=dict.fromkeys(shares, st.column_config.NumberColumn(format="%.1f%%")))


def _side_by_side(answers: dict[str, pd.Series]) -> None:
    """The answers as rows, or as columns if the outcome has many levels."""
    frame = pd.DataFrame(answers)
    frame = frame.T if len(frame) <= max(len(answers), LEVELS_ACROSS) else frame
    _percents(frame.reset_index(names=" "), 6)


def _said(settings: Sequence[Setting]) -> str:
    return md(words.listing(map(said, settings), 4))


def comparison(view: View, network: Network, query: Query) -> None:
    """Seeing beside doing. With no intervention chosen, it shows what setting the evidence would do."""
    run, outcome, fixed = view.run, query.outcome, query.fixed
    if outcome in fixed:
        st.info(
            f"The outcome, {md(outcome)}, is itself fixed. Choose another, or click its level to free it."
        )
        return
    columns = {"Before": posteriors(network, dict(query.baseline), targets=outcome).distributions[outcome]}
    if not fixed:
        _side_by_side(columns)
        st.caption("Click a level of another variable to see how observing it, or setting it, changes this.")
        return
    forced, given = (query.forced, query.observed) if query.forced else (query.observed, ())
    seen, found = view.memo(
        query,
        lambda: (
            posteriors(network, fixed, targets=outcome),
            effects(
                run.data,
                run.arcs,
                run.settings.ess,
                outcome,
                dict(forced),
                dict(given),
                run.knowledge.directs,
            ),
        ),
    )
    columns["Observe"] = seen.distributions[outcome]
    for number, answer in enumerate(found.answers, 1):
        columns["Intervene" if len(found.answers) == 1 else f"Intervene {number}"] = answer.distribution
    among = f", among cases where {_said(given)}" if given else ""
    st.markdown(f"**{md(outcome)}** if you observe, or make sure, that {_said(forced)}{among}:")
    _side_by_side(columns)
    _orientations(found)
    st.caption(f"{ASSUMPTIONS} {md(found.note or seen.note)}")
    _trust(view, [name for name, _ in forced], found)


def _orientations(found: Effects) -> None:
    if found.cannot_tell:
        st.warning(md(found.cannot_tell))
    elif len(found.answers) > 1:
        cases = [
            f"**{number}** if {md(words.listing(map(words.arrows, answer.arcs)))}"
            for number, answer in enumerate(found.answers, 1)
        ]
        st.warning(f"The effect depends on arrows that the data do not determine: {'; '.join(cases)}.")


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
        _percents(pd.DataFrame(rows, columns=["Arc", "Strength", "This direction"]), 5)


def ranking(view: View, network: Network, query: Query) -> None:
    outcome, evidence = query.outcome, dict(query.observed)
    evidence.pop(outcome, None)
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
    _percents(found.rename(columns=str.capitalize), 8)


def probabilities(run: Run, network: Network, name: str) -> None:
    st.subheader(f"Probability table of {md(name)}", anchor=False)
    rows, parents = probability_table(network, name), network.parents[name]
    unseen, total = rows.iloc[:, -1], len(rows)
    if total > TABLE_ROWS:
        rows = rows.nlargest(TABLE_ROWS, rows.columns[-2])
    rows = rows.reset_index(drop=not parents)
    _percents(rows, 12)
    given = f"for each combination of {md(words.listing(parents))}" if parents else "which has no parents"
    st.caption(
        f"The probabilities P of {md(name)}, {given}, and the counts n behind them, smoothed with α = "
        f"{words.number(run.settings.ess)}."
        + " A row with a gap counts as the network expects it to." * bool(run.data.gaps)
        + f" Shown: the {TABLE_ROWS:,} commonest of {total:,} combinations." * (total > TABLE_ROWS)
    )
    if unseen.any():
        st.warning(
            f"Never seen in the data, and so given equal chances: {unseen.sum():,} of {total:,} combinations."
        )


def support(run: Run, query: Query) -> None:
    """Smoothing leaves no probability at zero, so say when the data hardly hold what is asked about."""
    data, fixed = run.data, query.fixed
    matches = np.ones(data.rows, bool)
    for number, level in zip(data.numbers(fixed), fixed.values(), strict=True):
        matches &= data.codes[number] == data.levels[number].index(level)
    rows = int(matches.sum())
    if fixed and not rows:
        st.warning(
            "No row has this combination, so it may be impossible. The answers rest on smoothing and on the "
            "network's assumptions alone."
        )
    elif fixed:
        st.caption(f"Rows with this combination: {'only ' * (rows < FEW_ROWS)}{rows:,} of {data.rows:,}.")


def changes(found: Beliefs, query: Query) -> None:
    """Every variable's levels, before and now, with the variables that moved most first."""
    names = [name for name in found.now if name not in query.fixed]
    names.sort(key=lambda name: -np.abs(found.now[name] - found.before[name].to_numpy()).max().round(9))
    rows = [
        (name, level, before, *bounds)
        for name in names
        for (level, before), bounds in zip(found.before[name].items(), found.now[name].T, strict=True)
    ]
    frame = pd.DataFrame(rows, columns=["Variable", "Level", "Before", "Now, at least", "Now, at most"])
    if frame["Now, at least"].equals(frame["Now, at most"]):
        frame = frame.drop(columns="Now, at most").rename(columns={"Now, at least": "Now"})
    st.subheader("What moved", anchor=False)
    if query.baseline:
        st.caption(f"By the intervention, among cases where {_said(query.baseline)}.")
    _percents(frame, 12)
