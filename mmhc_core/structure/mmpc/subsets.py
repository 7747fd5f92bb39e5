"""The order in which MMPC tries conditioning sets: smallest first, then as their members joined.

Once every test with subsets of one size was skipped, larger ones are not tried.
"""

from typing import Any, NamedTuple

import numpy as np

from mmhc_core.engine.jit import inlined, view
from mmhc_core.engine.records import record, registers

# Subsets are drawn from the first `choices` of the pool, and must hold one from `newer` on.
_cursor = registers(choices=int, newer=int, length=int, tested=bool)
BEFORE_FIRST = -1  # as a length


@record
class Subsets(NamedTuple):
    at: Any
    depth: int  # the largest size
    pool: np.ndarray
    picks: np.ndarray  # the current subset, as places in the pool
    chosen: np.ndarray  # the same, as variables
    halt: np.ndarray


def make_subsets(variables: int, depth: int, halt: np.ndarray) -> Subsets:
    pool, picks, chosen = np.empty((3, variables), np.int64)
    return Subsets(_cursor(), depth, pool, picks, chosen, halt)


@inlined
def subsets_with_newest(subsets: Subsets, members: np.ndarray) -> None:
    """Start on the subsets that hold the last member; with no members, on the empty one."""
    _start(subsets, members, len(members), len(members) - 1)


@inlined
def subsets_with_later_member(subsets: Subsets, members: np.ndarray, place: int) -> None:
    """Start on the subsets of the other members that hold one who joined after the member at `place`."""
    _start(subsets, members, place, place)


@inlined
def _start(subsets: Subsets, members: np.ndarray, without: int, newer: int) -> None:
    at = subsets.at
    at.choices, at.newer, at.length, at.tested = 0, newer, BEFORE_FIRST, True
    for place, member in enumerate(members):
        subsets.pool[at.choices] = member
        at.choices += place != without


@view
def given(subsets: Subsets) -> np.ndarray:
    return subsets.chosen[: subsets.at.length]


@inlined
def next_subset(subsets: Subsets) -> bool:
    """Move on, in lexicographic order within each size. False after the last."""
    at, picks = subsets.at, subsets.picks
    choices, length = at.choices, at.length
    place = length - 1
    while place >= 0 and picks[place] == choices - length + place:
        place -= 1
    if place >= 0:
        picks[place] += 1
    else:
        length = at.length = max(length + 1, int(at.newer >= 0))
        if not at.tested or length > min(choices, subsets.depth) or at.newer >= choices:
            return False
        at.tested, place, picks[0] = False, 0, 0
    for i in range(place, length):
        if i > place:
            picks[i] = picks[i - 1] + 1
        if i == length - 1:
            picks[i] = max(picks[i], at.newer)
        subsets.chosen[i] = subsets.pool[picks[i]]
    return not subsets.halt[0]
