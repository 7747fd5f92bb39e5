"""The score of a number given its parents: the BIC of a Gaussian regression.

Each parent enters by its straight columns. Then each number among them in turn gets as many of its curves as
pay their way. Besides its terms, a curve must earn a small share of what the lines explain: otherwise, with
enough rows, every slight misfit would decide an arrow's direction.

A rating scale measures coarsely, so holding it fixed lets a little of an association leak past it. A
score's second and later parents that are scores must explain more than that leak.
"""

import math
from typing import NamedTuple

import numpy as np

from mmhc_core.engine.counts import Counts, Scratch
from mmhc_core.engine.jit import inlined, method_of
from mmhc_core.engine.records import record
from mmhc_core.stats.mixed.stack import (
    CURVES,
    CURVES_END,
    EXACT,
    Stack,
    hold,
    hold_straight,
    left_of,
    put_in_order,
    share_clumps,
)

FLAT = 1e-20  # the generalised variance of any family that is determined, whichever member is the child
CURVE_SHARE = 0.03
LEAK = 0.001  # log-likelihood a row: a partial correlation of 0.045
ROWS_PER_TERM = 4  # terms beyond that cost threefold, or a wide table's few rows would be fitted exactly


@record
class LinearScore(NamedTuple):
    stack: Stack
    log_rows: float
    coarse: np.ndarray  # by variable: whether it is an ordered answer that acts as a number
    parents: np.ndarray
    bends: np.ndarray  # by parent of the latest regression: how many curves it got


def make_linear_score(stack: Stack, coarse: np.ndarray) -> LinearScore:
    return LinearScore(stack, math.log(stack.rows), coarse, *np.empty((2, len(coarse)), np.int64))


@method_of(LinearScore)
def measure(score: LinearScore, counts: Counts, scratch: Scratch, family: np.ndarray) -> float:
    parents = score.parents[: len(family) - 1]
    put_in_order(score.stack.spans, family[:-1], parents)
    fit, cost = regress(score, family[-1], parents)
    return fit - cost


@inlined
def bic(score: LinearScore, left: float, terms: int) -> float:
    """For a standardised child. The mean and the variance count besides the terms."""
    rows = score.stack.rows
    parameters = terms + 2 + 2 * max(terms - rows // ROWS_PER_TERM, 0)
    return -rows / 2 * (math.log(2 * math.pi * left) + 1) - parameters / 2 * score.log_rows


@inlined
def regress(score: LinearScore, child: int, parents: np.ndarray) -> tuple[float, float]:
    """The BIC for parents in canonical order, and what their curves and leaks cost besides."""
    stack, coarse, spread = score.stack, 0, 1.0
    stack.now.size = stack.now.cells = 0
    for parent in parents:
        spread *= hold_straight(stack, parent)
        coarse += score.coarse[parent]
    left = left_of(stack, child)
    if left <= EXACT:
        left = min(FLAT / spread, EXACT)
    best = bic(score, left, stack.now.size)
    cost = LEAK * stack.rows * max(coarse - 1, 0) * score.coarse[child]
    for i, parent in enumerate(parents):
        low, keep, score.bends[i] = stack.spans[parent, CURVES], stack.now.size, 0
        for column in range(
            low, low if share_clumps(stack, child, parent) else stack.spans[parent, CURVES_END]
        ):
            price = 0.0 if score.bends[i] else -CURVE_SHARE * stack.rows / 2 * math.log(left)
            hold(stack, column, column + 1)
            curved = bic(score, left_of(stack, child), stack.now.size)
            if curved > best + price:
                best, keep, score.bends[i] = curved, stack.now.size, column + 1 - low
                cost += price
        stack.now.size = keep
    return best, cost
