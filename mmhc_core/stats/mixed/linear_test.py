"""The likelihood-ratio test of conditional independence, for numbers.

With Λ the share of the target's variance that remains when the candidate joins the given variables (1 − r²,
for a line), the statistic is −m ln Λ. m is the rows less the terms held, with Bartlett's correction, so that
the statistic is χ² in small samples too. Either variable may act through its curves if BIC prefers them.

A conditional test is skipped if the given variables all but determine either number. Otherwise a copy in
other units would cut every link of its original.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from mmhc_core.engine.jit import inlined, method_of, routine
from mmhc_core.engine.records import record, registers
from mmhc_core.stats.chi2 import Threshold, is_significant, log_tail, make_threshold
from mmhc_core.stats.mixed.stack import (
    Stack,
    has_curves,
    hold_curves,
    hold_straight,
    is_number,
    put_in_order,
)

NEARLY_DETERMINED = 0.01  # the share of its variance that is left

# `free` is the rows less the terms held, and `left` and `width` are the target's remainder given those. The
# latest test used the curves of `bent` (or -1), and found Λ to be `share` and m to be `corrected`.
_new_tally = registers(free=int, left=float, width=int, bent=int, share=float, corrected=float)


@record
class LinearTest(NamedTuple):
    association: np.ndarray
    statistic: np.ndarray
    dof: np.ndarray
    stack: Stack
    significance: Threshold
    given: np.ndarray
    now: Any


def make_linear_test(stack: Stack, significance: float) -> LinearTest:
    size = len(stack.spans)
    return LinearTest(
        np.empty(size), np.empty(size), np.empty(size, np.int64), stack, make_threshold(significance),
        np.empty(size, np.int64), _new_tally(),
    )  # fmt: skip


@method_of(LinearTest)
def associate(test: LinearTest, target: int, given: np.ndarray, candidates: np.ndarray) -> bool:
    put_in_order(test.stack.spans, given, test.given)
    test.stack.now.size, tested = 0, False
    hold_given(test, target, test.given[: len(given)], 1)
    for i, candidate in enumerate(candidates):
        statistic, dof = compare(test.stack, test.now, target, candidate)
        tested |= conclude(test, i, statistic, dof, len(given) > 0)
    return tested


@method_of(LinearTest)
def is_surely_dependent(test: LinearTest, target: int, given: np.ndarray, candidate: int) -> bool:
    return False


@inlined
def hold_given(test: LinearTest, target: int, given: np.ndarray, means: int) -> None:
    stack, now = test.stack, test.now
    for variable in given:
        hold_straight(stack, variable)
        if has_curves(stack, variable):
            hold_curves(stack, variable)
    now.free = stack.rows - stack.now.size - means
    now.left, now.width = _remainder(stack, target)


@inlined
def _remainder(stack: Stack, variable: int) -> tuple[float, int]:
    """What the held columns leave of a variable, and of how many of its columns."""
    base = stack.now.size
    left = hold_straight(stack, variable)
    width, stack.now.size = stack.now.size - base, base
    return left, 0 if is_number(stack, variable) and left < NEARLY_DETERMINED else width


@routine
def compare(stack: Stack, now: Any, target: int, other: int) -> tuple[float, int]:
    """The statistic and its degrees of freedom, which are 0 if there can be no test."""
    base, statistic, dof, now.bent = stack.now.size, 0.0, 0, -1
    its_left, its_width = _remainder(stack, other)
    for bent in (-1, other, target):
        if not (now.width and its_width) or (bent >= 0 and not (dof and has_curves(stack, bent))):
            continue
        response, left, width = (
            (target, now.left, now.width) if bent == other else (other, its_left, its_width)
        )
        hold_straight(stack, other if bent == other else target)
        if bent >= 0:
            hold_curves(stack, bent)
        terms, share = stack.now.size - base, hold_straight(stack, response) / left
        corrected, stack.now.size = now.free - (width + terms + 1) / 2, base
        found, added = max(-corrected * math.log(share), 0.0), width * terms - dof
        if now.free > width + terms and (
            bent < 0 or (terms > 1 and found - statistic > added * math.log(stack.rows))
        ):
            statistic, dof, now.bent, now.share, now.corrected = found, width * terms, bent, share, corrected
    return statistic, dof


@inlined
def conclude(test: LinearTest, i: int, statistic: float, dof: int, conditional: bool) -> bool:
    """Leave a result where MMPC reads it. False if the test is skipped."""
    test.statistic[i], test.dof[i], test.association[i] = statistic, dof, 0.0
    if conditional and not dof:
        test.association[i] = math.inf
        return False
    if is_significant(test.significance, statistic, dof):
        closed = dof == 1 and statistic < 1000  # the usual case, for which the tail has a quick form
        test.association[i] = -(
            math.log(math.erfc(math.sqrt(statistic / 2))) if closed else log_tail(statistic, dof)
        )
    return True
