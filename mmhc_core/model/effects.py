"""The effect of an intervention, under every direction that the undetermined arrows could have."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from mmhc_core import words
from mmhc_core.data.dataset import Dataset
from mmhc_core.graph.cpdag import cpdag
from mmhc_core.graph.dag import Arc, as_dag, children_of, link, neighbours_of, reach
from mmhc_core.model.conditions import Assignment, Span
from mmhc_core.model.fitter import Fitter, checked, cuts_of
from mmhc_core.model.orientations import Orientation, orientations
from mmhc_core.model.query import Answer, posteriors
from mmhc_core.model.rows import families

MAX_ORIENTATIONS = 64
MAX_WORK = 200_000_000  # table cells touched over all orientations, which takes about three seconds
ARC_WORK = 1_000  # directing an arc takes as long as this many cells
SAME = 1e-9  # exact answers this close are one answer
NEARLY_SAME = (
    0.005  # the same for sampled answers; their means may differ by twice this, in standard deviations
)

Answers = list[tuple[Any, Answer]]  # each with its orientation


@dataclass(frozen=True)
class Effect:
    """One possible answer. It holds in every equivalent graph that has these arcs."""

    arcs: tuple[Arc, ...]
    distribution: pd.Series


@dataclass(frozen=True)
class Effects:
    """The distinct answers, starting with that of the given graph; or none, and the reason."""

    answers: tuple[Effect, ...]
    cannot_tell: str = ""
    note: str = ""  # says so if the answers were sampled


def effects(
    data: Dataset,
    arcs: Iterable[Arc],
    ess: float,
    target: str,
    do: Assignment | None,
    evidence: Assignment | None = None,
    directs: Callable[[str, str], bool] | None = None,
) -> Effects:
    """The distributions that `target` may have after `do`, given `evidence` observed afterwards.

    `directs(parent, child)` says whether background knowledge fixes an arc's direction.

    >>> from mmhc_core.data.prepare import as_dataset
    >>> data = as_dataset(pd.DataFrame({"A": ["no", "yes"] * 9, "B": ["no", "yes"] * 9}))
    >>> for answer in effects(data, [("A", "B")], 2, "B", do={"A": "yes"}).answers:
    ...     print(answer.arcs, round(answer.distribution["yes"], 2))
    (('A', 'B'),) 0.95
    (('B', 'A'),) 0.5
    """
    target = data.names[data.number(target)]
    found = _each_orientation(data, as_dag(arcs), ess, [target], do, evidence, directs)
    if found is None:
        return Effects((), _too_many(target, map(str, do or ())))
    results = [(part, answer.distributions[target]) for part, answer in found]
    return Effects(_distinct(results, _tolerance(found)), note=_note(found))


def effect_bounds(
    data: Dataset,
    arcs: Iterable[Arc],
    ess: float,
    targets: Sequence[str],
    do: Assignment,
    evidence: Assignment | None = None,
    directs: Callable[[str, str], bool] | None = None,
) -> tuple[dict[str, np.ndarray], str]:
    """As `effects`, for many targets: each level's least and greatest probability, and a note if sampled.

    Where there are too many orientations, a target that the intervention could reach gets 0 and 1.

    >>> from mmhc_core.data.prepare import as_dataset
    >>> data = as_dataset(pd.DataFrame({"A": ["no", "yes"] * 9, "B": ["no", "yes"] * 9}))
    >>> effect_bounds(data, [("A", "B")], 2, ["B"], do={"A": "yes"})[0]["B"].round(2).tolist()
    [[0.05, 0.5], [0.5, 0.95]]
    """
    possible, note = possible_effects(data, arcs, ess, targets, do, evidence, directs)
    return {
        name: bounds(possible.get(name, []), len(data.levels[data.number(name)])) for name in targets
    }, note


def bounds(possible: Sequence[pd.Series], levels: int) -> np.ndarray:
    """Each level's least and greatest probability. With nothing to go by, they are 0 and 1."""
    each = np.array(possible) if possible else np.outer([0.0, 1.0], np.ones(levels))
    return np.array([each.min(axis=0), each.max(axis=0)])


def possible_effects(
    data: Dataset,
    arcs: Iterable[Arc],
    ess: float,
    targets: Sequence[str],
    do: Assignment,
    evidence: Assignment | None = None,
    directs: Callable[[str, str], bool] | None = None,
) -> tuple[dict[str, list[pd.Series]], str]:
    """Each target's distribution under each orientation, or one if they agree, and a note if sampled.

    Where there are too many orientations, a target that the intervention could reach is left out.
    """
    arcs, told = as_dag(arcs), list(targets)
    found = _each_orientation(data, arcs, ess, told, do, evidence, directs)
    if found is None:
        either_way = [*arcs, *(arc[::-1] for arc in cpdag(arcs, directs).reversible)]
        reached = _reached(either_way, do, evidence or ())
        reached -= {name for name in evidence or () if name not in cuts_of(data)}
        told = [name for name in targets if name not in reached]
        network = Fitter(data, arcs, ess).part(
            families(data, arcs), [*told, *map(str, {**do, **(evidence or {})})]
        )
        found = [(None, posteriors(network, evidence, do, told))]
    possible, tolerance = {}, _tolerance(found)
    for name in told:
        each = [answer.distributions[name] for _, answer in found]
        possible[name] = each[:1] if all(_same(each[0], other, tolerance) for other in each) else each
    return possible, _note(found)


def _reached(arcs: Sequence[Arc], forced: Collection[str], observed: Collection[str]) -> set[str]:
    """The other variables that an intervention could move."""
    reached = reach(forced, children_of(arcs)).keys() - set(forced)
    if not reached.isdisjoint(observed):
        reached = reach(forced, neighbours_of(arcs)).keys() - set(forced)
    return reached


def _each_orientation(
    data: Dataset,
    arcs: tuple[Arc, ...],
    ess: float,
    targets: list[str],
    do: Assignment | None,
    evidence: Assignment | None,
    directs: Callable[[str, str], bool] | None,
) -> Answers | None:
    """The answer under each orientation that could matter, or None if there are too many."""
    cuts, (observed, forced) = cuts_of(data), checked(data, evidence, do)
    fitter, results = Fitter(data, arcs, ess), Answers()
    # A number that is set to a range keeps its parents here, since they say how it is spread over the range.
    roots = {name: (name,) for name in forced if not isinstance(forced[name], Span)}

    @cache
    def untouched() -> dict[str, pd.Series]:
        """Regressions fitted the other way round differ a little, which must not pass for an effect."""
        seen = {name: given for name, given in (evidence or {}).items() if str(name) in observed}
        network = fitter.part(families(data, arcs), [*targets, *observed])
        return posteriors(network, seen, None, targets).distributions

    for part in orientations(arcs, forced, [*targets, *observed], directs):
        work = fitter.work + sum(each.work + ARC_WORK * len(arcs) for _, each in results)
        if len(results) == MAX_ORIENTATIONS or (len(results) > 1 and work > MAX_WORK):
            return None
        asked = targets
        if cuts and forced:
            moved = _reached(part.dag, forced, observed) | forced.keys()
            asked = [name for name in targets if name in moved]
        network = fitter.part(families(data, part.dag) | roots, [*asked, *observed, *forced])
        answer = posteriors(network, evidence, do, asked)
        if len(asked) < len(targets):
            answer = replace(answer, distributions=untouched() | answer.distributions)
        results.append((part, answer))
    return results


def _note(found: Answers) -> str:
    return next((answer.note for _, answer in found if answer.note), "")


def _tolerance(found: Answers) -> float:
    return NEARLY_SAME if not all(answer.exact for _, answer in found) else SAME


def _same(first: pd.Series, second: pd.Series, tolerance: float) -> bool:
    apart = abs(first.attrs.get("mean", 0) - second.attrs.get("mean", 0))
    near = np.abs(first.to_numpy() - second.to_numpy()).max() <= tolerance
    return near and apart <= 2 * tolerance * first.attrs.get("sd", 0)


def _too_many(target: str, forced: Iterable[str]) -> str:
    return (
        f"The effect on {target} cannot be told: the data leave the arrows around {words.listing(forced)} "
        "undetermined, in too many ways to go through. Add what you know of their directions, or intervene "
        "on fewer variables."
    )


def _distinct(results: list[tuple[Orientation, pd.Series]], tolerance: float) -> tuple[Effect, ...]:
    groups: list[tuple[list[Orientation], pd.Series]] = []
    for part, distribution in results:
        for members, shared in groups:
            if _same(shared, distribution, tolerance):
                members.append(part)
                break
        else:
            groups.append(([part], distribution))
    contested = {link(*arc) for part, _ in results for arc in part.chosen}
    return tuple(
        Effect(
            _telling_arcs(members, [part for part, _ in results if part not in members], contested), shared
        )
        for members, shared in groups
    )


def _telling_arcs(
    members: list[Orientation], others: list[Orientation], contested: set[Arc]
) -> tuple[Arc, ...]:
    """Few arcs that rule out all the others: those common to the members if they do, or else the first's."""

    def rule_out_others(arcs: Iterable[Arc]) -> bool:
        reverses = {(child, parent) for parent, child in arcs}
        return all(reverses & other.directed for other in others)

    first = {arc for arc in members[0].directed if link(*arc) in contested}
    common = first.intersection(*(member.directed for member in members))
    kept = common if rule_out_others(common) else first
    for arc in sorted(kept):
        if rule_out_others(kept - {arc}):
            kept.remove(arc)
    return tuple(sorted(kept))
