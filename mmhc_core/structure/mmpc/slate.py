"""One thread's state while it runs MMPC, and the bookkeeping behind each line of the algorithm."""

import math
from typing import Any, NamedTuple

import numpy as np

from mmhc_core.engine.counts import MAX_DEPTH
from mmhc_core.engine.jit import inlined, routine, view
from mmhc_core.engine.records import record, registers
from mmhc_core.structure.knowledge import FORBIDDEN, REQUIRED
from mmhc_core.structure.mmpc import IndependenceTest
from mmhc_core.structure.mmpc.log import (
    DROPPED,
    EVENT,
    GIVEN,
    JOINED,
    JOINED_TIED,
    REMOVED,
    ROUND,
    TARGET,
    UNDECIDED,
    VARIABLE,
)
from mmhc_core.structure.mmpc.subsets import Subsets, given, make_subsets

_now = registers(
    target=int, joins=int, members=int, in_play=int, required=int, undecided=int,  # of the current target
    logged=int, begun=int, busy=bool, tests=int,
)  # fmt: skip
_WEAKEST = np.dtype((np.record, [("association", float), ("statistic", float), ("dof", int)]))


@record
class Slate(NamedTuple):
    """Each list of variables is the start of an array, and `now` holds its length."""

    now: Any
    order: np.ndarray
    rules: np.ndarray
    halt: np.ndarray
    subsets: Subsets
    members: np.ndarray
    in_play: np.ndarray
    required: np.ndarray
    undecided: np.ndarray
    weakest: np.ndarray  # by variable: its weakest test so far
    weakest_given: np.ndarray
    decisions: np.ndarray
    evidence: np.ndarray


def make_slate(order: np.ndarray, rules: np.ndarray, max_conditioning: int | None, halt: np.ndarray) -> Slate:
    size = len(order)
    depth = min(MAX_DEPTH - 1 if max_conditioning is None else max_conditioning, size - 2)
    room = 2 * size + min(size * size, 20_000)
    return Slate(
        _now(), order, rules, halt, make_subsets(size, depth, halt), *np.empty((4, size), np.int64),
        weakest=np.zeros(size, _WEAKEST),
        weakest_given=np.empty((size, depth), np.int16),
        decisions=np.empty((room, GIVEN + depth), np.int16),
        evidence=np.empty((room, 2)),
    )  # type: ignore[misc]  # fmt: skip


@view
def members(slate: Slate) -> np.ndarray:
    """The candidate set, in the order of joining."""
    return slate.members[: slate.now.members]


@view
def in_play(slate: Slate) -> np.ndarray:
    return slate.in_play[: slate.now.in_play]


@view
def required(slate: Slate) -> np.ndarray:
    return slate.required[: slate.now.required]


@inlined
def is_required(slate: Slate, variable: int) -> bool:
    rule, target = slate.rules[slate.now.target, variable], slate.now.target
    return rule == REQUIRED or (rule == FORBIDDEN and slate.rules[variable, target] == REQUIRED)


@routine
def begin(slate: Slate, target: int) -> None:
    """The candidate set is empty, and every variable that knowledge leaves open is in play."""
    now, rules = slate.now, slate.rules
    now.target, now.joins, now.members, now.in_play, now.required, now.undecided = target, 0, 0, 0, 0, 0
    now.begun, now.busy = now.begun + 1, True
    for variable in slate.order:
        if is_required(slate, variable):
            slate.required[now.required] = variable
            now.required += 1
            _note(slate, variable, math.inf, math.nan, 0, slate.order[:0])
        elif variable != target and not (rules[target, variable] and rules[variable, target]):
            slate.in_play[now.in_play] = variable
            now.in_play += 1


@inlined
def associate(test: IndependenceTest, slate: Slate, candidates: np.ndarray) -> None:
    """Test them against the target, given the current subset."""
    slate.subsets.at.tested |= test.associate(slate.now.target, given(slate.subsets), candidates)
    slate.now.tests += len(candidates)


@inlined
def separates(test: IndependenceTest, slate: Slate, place: int) -> bool:
    """Whether the current subset separates the member at `place` from the target."""
    if test.is_surely_dependent(slate.now.target, given(slate.subsets), slate.members[place]):
        slate.subsets.at.tested = True
        slate.now.tests += 1
        return False
    associate(test, slate, slate.members[place : place + 1])
    return test.association[0] == 0


@view
def take_all(slate: Slate) -> np.ndarray:
    """The variables in play, for `keep` to put back one by one."""
    taken, slate.now.in_play = in_play(slate), 0
    return taken


@inlined
def keep(test: IndependenceTest, slate: Slate, i: int, variable: int) -> None:
    weakest = slate.weakest[variable]
    is_weaker = (test.association[i], test.statistic[i]) < (weakest.association, weakest.statistic)
    if is_weaker or not slate.now.members:
        _note_test(test, slate, i, variable)
    slate.in_play[slate.now.in_play] = variable
    slate.now.in_play += 1


@inlined
def drop(test: IndependenceTest, slate: Slate, i: int, variable: int) -> None:
    if slate.now.members:
        _note_test(test, slate, i, variable)
        _log(slate, variable, DROPPED)


@inlined
def set_aside(slate: Slate, variable: int) -> None:
    slate.undecided[slate.now.undecided] = variable
    slate.now.undecided += 1


@routine
def admit_undecided(slate: Slate) -> None:
    for variable in slate.undecided[: slate.now.undecided]:
        _note(slate, variable, math.inf, math.nan, 0, slate.order[:0])
        _log(slate, variable, UNDECIDED)


@routine
def join(slate: Slate, variable: int, tied: bool) -> None:
    now = slate.now
    _log(slate, variable, JOINED_TIED if tied else JOINED)
    slate.members[now.members] = variable
    now.members, now.joins, now.in_play = now.members + 1, now.joins + 1, _without(in_play(slate), variable)


@inlined
def remove(test: IndependenceTest, slate: Slate, place: int) -> None:
    member = slate.members[place]
    _note_test(test, slate, 0, member)
    _log(slate, member, REMOVED)
    slate.now.members = _without(members(slate), member)


@inlined
def _without(variables: np.ndarray, variable: int) -> int:
    """Close up the list, and return its new length."""
    kept = 0
    for other in variables:
        variables[kept] = other
        kept += other != variable
    return kept


@inlined
def _note_test(test: IndependenceTest, slate: Slate, i: int, variable: int) -> None:
    _note(slate, variable, test.association[i], test.statistic[i], test.dof[i], given(slate.subsets))


@inlined
def _note(
    slate: Slate, variable: int, association: float, statistic: float, dof: int, held: np.ndarray
) -> None:
    weakest = slate.weakest[variable]
    weakest.association, weakest.statistic, weakest.dof = association, statistic, dof
    for place in range(slate.subsets.depth):
        slate.weakest_given[variable, place] = held[place] if place < len(held) else -1


@routine
def _log(slate: Slate, variable: int, event: int) -> None:
    """A decision, with the variable's weakest test."""
    now, weakest = slate.now, slate.weakest[variable]
    row, evidence = slate.decisions[now.logged], slate.evidence[now.logged]
    row[TARGET], row[VARIABLE], row[EVENT], row[ROUND] = now.target, variable, event, now.joins
    for place in range(slate.subsets.depth):
        row[GIVEN + place] = slate.weakest_given[variable, place]
    evidence[0], evidence[1] = weakest.statistic, weakest.dof
    now.logged += 1
