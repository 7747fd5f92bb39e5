"""Max-Min Parents and Children (Tsamardinos, Brown and Aliferis, 2006): find each target's neighbours.

A variable's *minimum association* is its weakest link with the target, over the subsets of the target's
candidate set (CPC). No subset is tried twice: a variable has already met those of the members before it.

Beyond the paper, required neighbours join first, untested. And a variable of which the test cannot tell,
even with nothing held fixed, is left to the score: it joins last, and is never held fixed itself.
"""

import math

import numpy as np

from mmhc_core.engine.jit import inlined, kernel, routine
from mmhc_core.structure.arcs import are_among
from mmhc_core.structure.mmpc import IndependenceTest
from mmhc_core.structure.mmpc.slate import (
    Slate,
    admit_undecided,
    associate,
    begin,
    drop,
    in_play,
    is_required,
    join,
    keep,
    members,
    remove,
    required,
    separates,
    set_aside,
    take_all,
)  # fmt: skip
from mmhc_core.structure.mmpc.subsets import next_subset, subsets_with_later_member, subsets_with_newest


@kernel
def find_candidates(test: IndependenceTest, slate: Slate, targets: np.ndarray) -> None:
    for target in targets:
        begin(slate, target)
        forward(test, slate)
        backward(test, slate)


@inlined
def forward(test: IndependenceTest, slate: Slate) -> None:
    drop_independent(test, slate)
    for variable in required(slate):
        join(slate, variable, False)
        drop_independent(test, slate)
    while len(in_play(slate)) and not slate.halt[0]:
        variable, tied = strongest(slate)
        join(slate, variable, tied)
        drop_independent(test, slate)
    admit_undecided(slate)


@routine
def drop_independent(test: IndependenceTest, slate: Slate) -> None:
    """The min: lower each variable's minimum association, and drop it for good if that reaches zero."""
    subsets_with_newest(slate.subsets, members(slate))
    while len(in_play(slate)) and next_subset(slate.subsets):
        associate(test, slate, in_play(slate))
        for i, variable in enumerate(take_all(slate)):
            if test.association[i] == 0:
                drop(test, slate, i, variable)
            elif test.association[i] == math.inf and not len(members(slate)):
                set_aside(slate, variable)
            else:
                keep(test, slate, i, variable)


@inlined
def strongest(slate: Slate) -> tuple[int, bool]:
    """The max: the variable whose minimum association is largest, and whether another's equals it."""
    best, tied = in_play(slate)[0], False
    for variable in in_play(slate)[1:]:
        rival, leader = slate.weakest[variable], slate.weakest[best]
        if (rival.association, rival.statistic) > (leader.association, leader.statistic):
            best, tied = variable, False
        elif (rival.association, rival.statistic) == (leader.association, leader.statistic):
            tied = True
    return best, tied


@inlined
def backward(test: IndependenceTest, slate: Slate) -> None:
    place = 0
    while place < len(members(slate)):
        if not is_required(slate, members(slate)[place]) and is_separated(test, slate, place):
            remove(test, slate, place)
        else:
            place += 1


@routine
def is_separated(test: IndependenceTest, slate: Slate, place: int) -> bool:
    """Whether some subset of the other members separates the one at `place` from the target."""
    subsets_with_later_member(slate.subsets, members(slate), place)
    while next_subset(slate.subsets):
        if separates(test, slate, place):
            return True
    return False


def is_mutual(chosen: np.ndarray) -> np.ndarray:
    """For each (member, target), whether the target is in the member's own candidate set."""
    return are_among(chosen[:, ::-1], chosen)


def skeleton(chosen: np.ndarray, symmetry: str) -> np.ndarray:
    """The (parent, child) pairs that are left to the search."""
    if symmetry == "and":
        return chosen[is_mutual(chosen)]
    return np.concatenate([chosen, chosen[~is_mutual(chosen), ::-1]]) if symmetry == "or" else chosen
