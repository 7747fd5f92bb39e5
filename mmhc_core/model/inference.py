"""The distributions of some variables, given checked conditions.

An intervention cuts the arcs into its variable. Only the ancestors of what is asked about or observed matter,
so the rest is dropped. If tables alone remain, they are solved exactly where their cliques are small enough.
Anything else is sampled with fixed random numbers.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from mmhc_core.errors import InputError
from mmhc_core.graph.dag import children_of, reach
from mmhc_core.model.conditions import Conditions, Span, said
from mmhc_core.model.elimination import Scope, eliminate, plan
from mmhc_core.model.joint import Joint
from mmhc_core.model.local.fit_regression import fit_alone
from mmhc_core.model.sampling import even_sample, forward_sample
from mmhc_core.model.weighting import Weighted, normalised, weighted
from mmhc_core.stats.cells import cells

SAMPLING_WORK = 80_000_000  # rows × (variables + arcs), which takes under a second
VARIABLE_WORK = 10_000  # handling a variable takes as long as this many cells
NUMBER_WORK = 3  # times a table's, for a row of a network with numbers
MOST_SAMPLES = 200_000
SAMPLES_WITH_NUMBERS = 32_000
GOOD_SAMPLES = 2_500  # with numbers, an answer worth this many rows needs no note


@dataclass
class Found:
    joints: dict[str, np.ndarray] = field(default_factory=dict)  # each target's, with the last variable
    samples: dict[str, Weighted] = field(default_factory=dict)  # for the targets that were sampled
    note: str = ""
    work: int = 0  # about the table cells touched


def infer(
    network: Joint, observed: Conditions, forced: Conditions, targets: Sequence[str], last: Scope = ()
) -> Found:
    """Each target's joint distribution with `last`, by levels and ranges."""
    cut, found = intervened(network, [*targets, *observed], forced), Found()
    groups = [(list(targets), observed)] if last or not cut.models else _groups(cut, observed, targets)
    for names, seen in groups:
        part = cut.part([*names, *seen])
        fixed = seen | {name: condition for name, condition in forced.items() if name in part.levels}
        if not (_with_numbers if part.models else _with_tables)(part, fixed, names, last, found):
            raise _refusal(network, observed, forced)
    return found


def intervened(network: Joint, wanted: Sequence[str], forced: Conditions) -> Joint:
    """The wanted variables and their ancestors, once the arcs into the forced ones are cut.

    Those are then observed. So a number that is set to a range is spread over it as it is in the network.
    """
    if not forced:
        return network.part(wanted)
    tables, models = dict(network.tables), dict(network.models)
    for name, condition in forced.items():
        if isinstance(condition, Span):
            if network.parents[name]:
                models[name] = fit_alone({}, even_sample(network.part([name]), SAMPLES_WITH_NUMBERS)[name], 1)
        elif name in network.cuts:
            models[name] = fit_alone({}, np.array([condition]), 1)
        else:
            tables[name] = np.arange(len(network.levels[name])) == condition
            models.pop(name, None)
    parents = {**network.parents, **dict.fromkeys(forced, ())}
    return network.part(wanted, parents=parents, tables=tables, models=models)


def _groups(
    network: Joint, observed: Conditions, targets: Sequence[str]
) -> list[tuple[list[str], Conditions]]:
    """The targets by whether they depend on the evidence and on numbers, so that none is sampled in vain."""
    children = children_of(network.arcs)
    informed = reach(network.part(observed).names if observed else (), children)
    after_numbers = reach(network.models, children)
    numeric_evidence = not after_numbers.keys().isdisjoint(observed)
    groups: dict[tuple[bool, bool], list[str]] = {(True, numeric_evidence): []} if observed else {}
    for name in targets:
        key = name in informed, name in after_numbers or (name in informed and numeric_evidence)
        groups.setdefault(key, []).append(name)
    return [(names, observed if told else {}) for (told, _), names in groups.items()]


def _with_tables(network: Joint, fixed: Conditions, targets: list[str], last: Scope, found: Found) -> bool:
    constant = {name: 0 for name in network.names if len(network.levels[name]) == 1 and name not in last}
    levels = constant | _levels(fixed)
    found.work += VARIABLE_WORK * len(network.names)
    if planned := plan(network, levels, last):
        if (joints := eliminate(network, levels, planned.cliques, last)) is None:
            return False
        for name in levels.keys() & targets:
            certainty = np.arange(len(network.levels[name])) == levels[name]
            joints[name] = np.multiply.outer(certainty, joints[last[0]] if last else 1.0)
        found.joints |= {name: joints[name] for name in targets}
        found.work += planned.work
        return True
    rows, random = _rows(network, MOST_SAMPLES, 1), np.random.default_rng(0)
    if sample := normalised(*forward_sample(network, rows, lambda _: random.random(rows), levels)):
        _tally(network, sample, targets, last, found)
        found.work += SAMPLING_WORK
        found.note = (
            f"The network is too large for exact inference, so {rows:,} rows were sampled. {sample.accuracy}"
        )
    return sample is not None


def _with_numbers(network: Joint, fixed: Conditions, targets: list[str], last: Scope, found: Found) -> bool:
    rows = _rows(network, SAMPLES_WITH_NUMBERS, NUMBER_WORK)
    if sample := weighted(network, fixed, rows):
        _tally(network, sample, targets, last, found)
        found.work += NUMBER_WORK * rows * (len(network.names) + len(network.arcs))
        if sample.worth < GOOD_SAMPLES and targets:
            found.note = f"The answers come from {rows:,} sampled rows. {sample.accuracy}"
    return sample is not None


def _levels(fixed: Conditions) -> dict[str, int]:
    return {name: level for name, level in fixed.items() if isinstance(level, int)}


def _rows(network: Joint, most: int, work: int) -> int:
    return min(most, max(1000, SAMPLING_WORK // work // (len(network.names) + len(network.arcs))))


def _tally(network: Joint, sample: Weighted, targets: list[str], last: Scope, found: Found) -> None:
    for name in targets:
        scope = list(dict.fromkeys((name, *last)))
        shape = [len(network.levels[member]) for member in scope]
        cell = cells([network.codes(member, sample.columns[member]) for member in scope], shape)
        found.joints[name] = np.bincount(cell, sample.weights, math.prod(shape)).reshape(shape)
        found.samples[name] = sample


def _refusal(network: Joint, observed: Conditions, forced: Conditions) -> InputError:
    for name, span in forced.items():
        if isinstance(span, Span) and not weighted(
            intervened(network, [name], {name: span}), {name: span}, 1
        ):
            return InputError(
                f"The network never has {said(network.levels, {name: span})}, so it cannot be spread over "
                "that range. Set it to one value, or widen the range."
            )
    part, levels = intervened(network, list(observed), forced), _levels(observed)
    planned = None if part.models else plan(part, levels)  # the evidence's ancestors may be few enough
    certain = planned is not None and eliminate(part, levels, planned.cliques) is None
    verdict = "is impossible in this network" if certain else "is impossible, or too rare to be sampled"
    setting = f" once you set {said(network.levels, forced)}" if forced else ""
    return InputError(
        f"The evidence {said(network.levels, observed)} {verdict}{setting}. Change or remove some of it."
    )
