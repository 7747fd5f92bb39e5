"""What a network expects, given observations and interventions.

An intervention cuts the arcs into its variable and fixes its level. Only the ancestors of what is asked
about or observed matter, so the rest is dropped. What remains is solved exactly if its cliques are small
enough, and otherwise sampled by likelihood weighting with a fixed seed.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mmhc_core import words
from mmhc_core.errors import InputError
from mmhc_core.graph.dag import reach
from mmhc_core.model.elimination import Scope, eliminate, plan
from mmhc_core.model.joint import Assignment, Joint
from mmhc_core.model.sampling import forward_sample
from mmhc_core.stats.cells import cells

SAMPLING_WORK = 80_000_000  # rows × (variables + arcs), which takes under a second
VARIABLE_WORK = 10_000  # handling a variable takes as long as this many cells
MOST_SAMPLES = 200_000
FEW_SAMPLES = 100  # an estimate worth fewer rows than this is called unreliable
INFLUENCE_COLUMNS = ["variable", "shift", "largest shift", "level", "outcome level", "before", "after"]

Levels = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Answer:
    distributions: dict[str, pd.Series]
    exact: bool
    note: str  # empty when exact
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
    observed, forced = conditions(network.levels, evidence, do)
    found, note, work = _infer(network, observed, forced, names) if names else ({}, "", 0)
    distributions = {name: pd.Series(found[name], list(network.levels[name]), name=name) for name in names}
    return Answer(distributions, exact=not note, note=note, work=work)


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
    outcome, (observed, _) = network.variable(outcome), conditions(network.levels, evidence, None)
    if outcome in observed:
        raise InputError(f"{outcome!r} is observed, so nothing can move it. Take it out of the evidence.")
    others = [name for name in network.names if name != outcome and name not in observed]
    joints, note, _ = _infer(network, observed, {}, [outcome, *others], (outcome,))
    rows = [(name, *_shifts(joints[name], network.levels[name], network.levels[outcome])) for name in others]
    ranking = pd.DataFrame(rows, columns=INFLUENCE_COLUMNS)
    ranking = ranking.sort_values("shift", ascending=False, kind="stable", ignore_index=True)
    ranking.attrs.update(exact=not note, note=note)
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


def conditions(
    levels: Levels, evidence: Assignment | None, do: Assignment | None
) -> tuple[dict[str, int], dict[str, int]]:
    """The positions of the observed levels and of those set by intervention, checked."""
    observed, forced = _positions(levels, evidence, "evidence"), _positions(levels, do, "do")
    for name in forced:
        if observed.pop(name, forced[name]) != forced[name]:
            raise InputError(f"{name!r} is set to one level and observed at another: impossible. Drop one.")
    return observed, forced


def _positions(levels: Levels, assignment: Assignment | None, what: str) -> dict[str, int]:
    if assignment is None:
        return {}
    if not hasattr(assignment, "items"):
        raise InputError(
            f'{what} must give variables their levels, as in {{"A": "yes"}}, but is {assignment!r}.'
        )
    positions = {}
    for name, level in ((str(name), str(level)) for name, level in assignment.items()):
        if name not in levels:
            raise InputError(words.unknown("variable", name, levels))
        if level not in levels[name]:
            raise InputError(words.unknown(f"level of {name}", level, levels[name]))
        positions[name] = levels[name].index(level)
    return positions


def _infer(
    network: Joint, observed: dict[str, int], forced: dict[str, int], targets: list[str], last: Scope = ()
) -> tuple[dict[str, np.ndarray], str, int]:
    """Each target's joint distribution with `last`, a note if these are estimates, and the work."""
    part = _relevant_part(network, [*targets, *observed], forced)
    constant = {name: 0 for name in part.names if len(part.levels[name]) == 1 and name not in last}
    fixed = constant | observed | {name: level for name, level in forced.items() if name in part.levels}
    found, note = None, ""
    if planned := plan(part, fixed, last):
        found = eliminate(part, fixed, planned.cliques, last)
    else:
        found, note = _weigh(part, fixed, targets, last)
    if found is None:
        raise _refusal(network, observed, forced, certain=planned is not None)
    for name in fixed.keys() & targets:
        certainty = np.arange(len(part.levels[name])) == fixed[name]
        found[name] = np.multiply.outer(certainty, found[last[0]] if last else 1.0)
    return found, note, (planned.work if planned else SAMPLING_WORK) + VARIABLE_WORK * len(part.names)


def _relevant_part(network: Joint, wanted: list[str], forced: Mapping[str, int]) -> Joint:
    """The wanted variables and their ancestors, once the arcs into the forced ones are cut."""
    parents = {name: [] if name in forced else list(network.parents[name]) for name in network.names}
    kept = reach(wanted, parents)
    if len(kept) == len(network.names) and not forced:
        return network
    names = tuple(name for name in network.names if name in kept)
    levels = {name: network.levels[name] for name in names}
    tables = {
        name: np.arange(len(levels[name])) == forced[name] if name in forced else network.tables[name]
        for name in names
    }
    return Joint(names, levels, {name: tuple(parents[name]) for name in names}, tables)


def _weigh(
    network: Joint, fixed: Mapping[str, int], targets: list[str], last: Scope
) -> tuple[dict[str, np.ndarray] | None, str]:
    """Likelihood weighting. There is no estimate if no sampled row allows the evidence."""
    rows = min(MOST_SAMPLES, max(1000, SAMPLING_WORK // (len(network.names) + len(network.arcs))))
    random = np.random.default_rng(0)
    codes, log_weights = forward_sample(network, rows, lambda _: random.random(rows), fixed)
    if log_weights.max() == -np.inf:
        return None, ""
    weights = np.exp(log_weights - log_weights.max())
    weights /= weights.sum()
    found = {}
    for name in targets:
        scope = list(dict.fromkeys((name, *last)))
        shape = [len(network.levels[member]) for member in scope]
        cell = cells([codes[member] for member in scope], shape)
        found[name] = np.bincount(cell, weights, minlength=np.prod(shape)).reshape(shape)
    worth = 1 / (weights @ weights)
    accuracy = (
        f"Each probability is good to about ±{worth**-0.5:.2g}."
        if worth >= FEW_SAMPLES
        else f"The evidence is so rare that they are worth only {words.count(round(worth), 'row')}, "
        "which makes the estimates unreliable. Observe fewer variables."
    )
    return found, f"The network is too large for exact inference, so {rows:,} rows were sampled. {accuracy}"


def _refusal(network: Joint, observed: dict[str, int], forced: dict[str, int], certain: bool) -> InputError:
    def said(positions: dict[str, int]) -> str:
        return words.listing(f"{name} = {network.levels[name][level]}" for name, level in positions.items())

    if not certain:  # the ancestors of the evidence alone may be few enough to settle it
        part = _relevant_part(network, list(observed), forced)
        planned = plan(part, observed)
        certain = planned is not None and eliminate(part, observed, planned.cliques) is None
    verdict = "is impossible in this network" if certain else "is impossible, or too rare to be sampled"
    setting = f" once you set {said(forced)}" if forced else ""
    return InputError(f"The evidence {said(observed)} {verdict}{setting}. Change or remove some of it.")
