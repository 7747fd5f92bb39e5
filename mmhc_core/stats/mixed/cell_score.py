"""The score of a number whose parents may be categories.

It is its regression (see `linear_score`), with a mean for each cell of its categories if BIC prefers that
to adding their effects up. A category that goes with a middle *band* of the number shifts no mean, so it
also scores what it tells about the number's first curve.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from mmhc_core.engine.counts import Counts, Scratch
from mmhc_core.engine.jit import inlined, method_of, routine
from mmhc_core.engine.records import record, registers
from mmhc_core.stats.mixed.cells import Cells, split, start_from_cells
from mmhc_core.stats.mixed.linear_score import LinearScore, bic, regress
from mmhc_core.stats.mixed.stack import (
    CURVES,
    GROUPED,
    STRAIGHT,
    STRAIGHT_END,
    Stack,
    count_categories,
    has_curves,
    hold,
    hold_straight,
    is_number,
    left_of,
    put_in_order,
)

new_tally = registers(cells=int, band=float)  # of the latest regression: its means, and its gain from bands


@record
class CellScore(NamedTuple):
    lines: LinearScore
    cells: Cells
    now: Any


@method_of(CellScore)
def measure(score: CellScore, counts: Counts, scratch: Scratch, family: np.ndarray) -> float:
    stack, child, parents = score.lines.stack, family[-1], score.lines.parents[: len(family) - 1]
    put_in_order(stack.spans, family[:-1], parents)
    fit, cost = regress(score.lines, child, parents)
    score.now.band, score.now.cells = _band(stack, child, parents), 1
    return _with_cells(score, counts, scratch, child, parents, fit) + float(score.now.band) - cost


@inlined
def _with_cells(
    score: CellScore, counts: Counts, scratch: Scratch, child: int, parents: np.ndarray, added_up: float
) -> float:
    """The BIC with a mean for each cell and the same curves, if that is above `added_up`."""
    stack, spans = score.lines.stack, score.lines.stack.spans
    categories = count_categories(stack, parents)
    means = start_from_cells(score.cells, stack, counts, scratch, parents[:categories])
    if not stack.now.cells:
        return added_up
    for i in range(categories, len(parents)):
        line, curves = spans[parents[i], STRAIGHT], spans[parents[i], CURVES]
        for low, high in ((line, line + 1), (curves, curves + score.lines.bends[i])):
            split(score.cells, stack.between, stack.now.cells, low, high)
            hold(stack, low, high)
    split(score.cells, stack.between, stack.now.cells, spans[child, STRAIGHT], spans[child, STRAIGHT_END])
    fit = bic(score.lines, left_of(stack, child), stack.now.size + means - 1)
    score.now.cells = means if fit > added_up else 1
    return max(fit, added_up)


@inlined
def _is_banded(stack: Stack, number: int, other: int) -> bool:
    """Whether the other is a category that goes with the number's middle more than with either end.

    Never a grouping of the number, which would then seem to tell more than it holds.
    """
    line, bump, lead = stack.spans[number, STRAIGHT], stack.spans[number, CURVES], 0.0
    for column in range(stack.spans[other, STRAIGHT], stack.spans[other, STRAIGHT_END]):
        lead += stack.correlations[bump, column] ** 2 - stack.correlations[line, column] ** 2
        lead -= math.log(stack.rows) / stack.rows
    return lead > 0 and not is_number(stack, other) and stack.spans[other, GROUPED] != number


@routine
def _band(stack: Stack, child: int, parents: np.ndarray) -> float:
    """What categories tell about how near the middle a number lies, which no shift of its mean can show."""
    banded = 0
    for parent in parents[: len(parents) * has_curves(stack, child)]:
        banded += _is_banded(stack, child, parent)
    if not banded:
        return 0.0
    stack.now.size, bump, gain = 0, stack.spans[child, CURVES], 0.0
    hold_straight(stack, child)
    for wanted in (False, True):
        for parent in parents:
            if _is_banded(stack, child, parent) == wanted:
                hold_straight(stack, parent)
        size = stack.now.size
        fit = -stack.rows / 2 * math.log(hold(stack, bump, bump + 1)) - size / 2 * math.log(stack.rows)
        gain, stack.now.size = fit - gain, size
    return max(gain, 0.0)
