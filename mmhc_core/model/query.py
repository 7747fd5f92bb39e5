"""What a network expects, given observations and interventions."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mmhc_core.errors import InputError
from mmhc_core.graph.separation import open_path
from mmhc_core.model.conditions import Assignment, Span, conditions
from mmhc_core.model.elimination import Scope
from mmhc_core.model.inference import infer
from mmhc_core.model.joint import Joint
from mmhc_core.rules import Rule

BARS = Rule(30, "Bars", "How many bars a histogram has at most.", int, 2, 500)
OUTER = 0.002  # of the probability at each end, which a histogram's outer bars take in
INFLUENCE_COLUMNS = ["variable", "shift", "largest shift", "level", "outcome level", "before", "after"]


@dataclass(frozen=True)
class Answer:
    distributions: dict[str, pd.Series]
    exact: bool
    note: str  # says how good a sampled answer is; with numbers, only if it is rough
    work: int = 0  # about the table cells touched, as in `elimination.MAX_WORK`


def posteriors(
    network: Joint,
    evidence: Assignment | None = None,
    do: Assignment | None = None,
    targets: Iterable[str] | None = None,
) -> Answer:
    """The distribution of each target (by default, every variable), observing `evidence` and setting `do`.

    >>> from mmhc_core.examples import EXAMPLES
    >>> asia = EXAMPLES["asia"].network
    >>> seen, forced = posteriors(asia, evidence={"lung": "yes"}), posteriors(asia, do={"lung": "yes"})
    >>> [round(float(answer.distributions["smoke"]["yes"]), 3) for answer in (seen, forced)]
    [0.909, 0.5]
    """
    asked = network.names if targets is None else [targets] if isinstance(targets, str) else targets
    names = [network.variable(name) for name in asked]
    observed, forced = conditions(network.levels, network.cuts, evidence, do)
    if not names:
        return Answer({}, True, "")
    found = infer(network, observed, forced, names)
    distributions = {
        name: pd.Series(found.joints[name], list(network.levels[name]), name=name) for name in names
    }
    for name in network.cuts.keys() & names:
        values, weights = found.samples[name].columns[name], found.samples[name].weights
        mean = float(values[0] + (values - values[0]) @ weights)  # exact for a value that is fixed
        distributions[name].attrs.update(mean=mean, sd=math.sqrt((values - mean) ** 2 @ weights))
    return Answer(distributions, not found.samples, found.note, found.work)


def histogram(
    network: Joint,
    name: str,
    evidence: Assignment | None = None,
    do: Assignment | None = None,
    bars: int = BARS.default,
    baseline: Assignment | None = None,
) -> pd.DataFrame:
    """A number's distribution in even bars, from "low" to "high": "before" and "now".

    Before, only the `baseline` is observed. A number with few different values has a bar for each, whose
    ends are the same.
    """
    name, bars = network.variable(name), BARS.check("bars", bars)
    network.regression(name)
    now = infer(network, *conditions(network.levels, network.cuts, evidence, do), [name]).samples[name]
    before = infer(network, *conditions(network.levels, network.cuts, baseline, None), [name]).samples[name]
    samples = {"before": before, "now": now}
    low = high = np.unique(np.concatenate([sample.columns[name] for sample in samples.values()]))
    if len(low) > bars:
        outer = [
            np.quantile(
                sample.columns[name], [OUTER, 1 - OUTER], method="inverted_cdf", weights=sample.weights
            )
            for sample in samples.values()
        ]
        edges = np.linspace(np.min(outer), np.max(outer), bars + 1)
        low, high = edges[:-1], edges[1:]
    shares = {
        when: np.bincount(np.searchsorted(low[1:], sample.columns[name], "right"), sample.weights, len(low))
        for when, sample in samples.items()
    }
    return pd.DataFrame({"low": low, "high": high, **shares})


def influence(network: Joint, outcome: str, evidence: Assignment | None = None) -> pd.DataFrame:
    """The unobserved variables, ranked by how far observing each would move the outcome.

    A move is the share of the outcome's probability that changes level (total variation distance).
    "shift" is its average over the variable's levels, weighted by how likely they are. "largest shift"
    comes at "level", where "outcome level" changes most, from "before" to "after". The frame's `attrs`
    hold "exact" and "note".

    >>> from mmhc_core.examples import EXAMPLES
    >>> list(influence(EXAMPLES["asia"].network, "lung")["variable"][:2])
    ['either', 'xray']
    """
    outcome, (observed, _) = (
        network.variable(outcome),
        conditions(network.levels, network.cuts, evidence, None),
    )
    if outcome in observed:
        raise InputError(f"{outcome!r} is observed, so nothing can move it. Take it out of the evidence.")
    others = [name for name in network.names if name != outcome and name not in observed]
    found = infer(network, observed, {}, [outcome, *others], (outcome,))
    joints = found.joints
    if network.models:  # sampling would give every variable a little influence
        # A number that is known only by its range blocks no path. It acts as if a child were observed.
        seen = {name: f"{name}\0" if isinstance(each, Span) else name for name, each in observed.items()}
        arcs = [*network.arcs, *(arc for arc in seen.items() if arc[0] != arc[1])]
        for name in others:
            if not open_path(arcs, name, outcome, seen.values()):
                joints[name] = np.outer(joints[name].sum(axis=1), joints[outcome])
    rows = [(name, *_shifts(joints[name], network.levels[name], network.levels[outcome])) for name in others]
    ranking = pd.DataFrame(rows, columns=INFLUENCE_COLUMNS)
    ranking = ranking.sort_values("shift", ascending=False, kind="stable", ignore_index=True)
    ranking.attrs.update(exact=not found.samples, note=found.note)
    return ranking


def _shifts(joint: np.ndarray, levels: Scope, outcome_levels: Scope) -> tuple[float | str, ...]:
    chance, before = joint.sum(axis=1), joint.sum(axis=0)
    possible = np.flatnonzero(chance)
    after = joint[possible] / chance[possible, None]
    moves = (np.abs(after - before).sum(axis=1) / 2).round(12)
    at = moves.argmax()
    changed = np.abs(after[at] - before).round(12).argmax()
    average = round(chance[possible] @ moves, 12)
    return (
        average,
        moves[at],
        levels[possible[at]],
        outcome_levels[changed],
        before[changed],
        after[at, changed],
    )
