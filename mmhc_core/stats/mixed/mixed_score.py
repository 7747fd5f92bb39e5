"""The score of a family in a table of both numbers and categories.

A **number** scores its regression (see `linear_score`), with a mean for each cell of its categories if BIC
prefers that to adding their effects up.

A **category** C scores its table given its categories D, by the chosen score. By Bayes' rule, each number X
among its parents then adds what C tells about X: score(X | C, D, earlier numbers) − score(X | D, earlier
numbers). So turning an arc between a number and a category gains nothing by itself.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from mmhc_core.engine.counts import Counts, Scratch, set_key
from mmhc_core.engine.jit import inlined, method_of, routine
from mmhc_core.engine.records import record, registers
from mmhc_core.stats.mixed.cells import Cells, split, start_from_cells
from mmhc_core.stats.mixed.linear_score import LinearScore, bic, regress
from mmhc_core.stats.mixed.stack import (
    CURVES, STRAIGHT, STRAIGHT_END, Stack, count_categories, has_curves, hold, hold_straight, is_number, left_of,
    put_in_order,
)
from mmhc_core.stats.score import EMPTY_SET

new_tally = registers(cells=int, band=float)  # of the latest regression: its means, and its gain from bands


@record
class MixedScore(NamedTuple):
    lines: LinearScore
    tables: Any  # the record of the chosen score
    of_sets: bool
    cells: Cells
    subset: np.ndarray
    keys: np.ndarray  # a cache of tables and regressions
    values: np.ndarray
    now: Any
    P: np.ndarray


@method_of(MixedScore)
def measure(score: MixedScore, counts: Counts, scratch: Scratch, family: np.ndarray) -> float:
    stack, child, subset = score.lines.stack, family[-1], score.subset
    parents = score.lines.parents[: len(family) - 1]
    put_in_order(stack.spans, family[:-1], parents)
    if is_number(stack, child):
        return _number(score, counts, scratch, child, parents)
    categories, gain, single = count_categories(stack, parents), 0.0, 0.0
    for i in range(categories):
        subset[i] = parents[i]
    subset[categories] = child
    table = _table(score, counts, scratch, subset[: categories + 1])
    put_in_order(stack.spans, subset[: categories + 1], subset)
    for i in range(categories, len(parents)):
        subset[i + 1] = number = parents[i]
        gain += _number(score, counts, scratch, number, subset[: i + 1])
        gain -= _number(score, counts, scratch, number, parents[:i])
    if len(parents) - categories >= score.P[1]:
        gain = min(gain, -score.P[0] * table)
    return table + gain


@inlined
def _table(score: MixedScore, counts: Counts, scratch: Scratch, family: np.ndarray) -> float:
    fit = 0.0
    for size in range(len(family) - score.of_sets, len(family) + 1):
        key = EMPTY_SET ^ set_key(counts, family[:size]) ^ (0 if score.of_sets else counts.keys[family[-1]] >> 1)
        slot = key & (len(score.keys) - 1)
        if score.keys[slot] != key:
            score.keys[slot], score.values[slot] = key, score.tables.measure(counts, scratch, family[:size])
        fit = score.values[slot] - fit
    return fit


@routine
def _number(score: MixedScore, counts: Counts, scratch: Scratch, child: int, parents: np.ndarray) -> float:
    key = EMPTY_SET ^ set_key(counts, parents) ^ counts.keys[child] >> 1
    slot = key & (len(score.keys) - 1)
    if score.keys[slot] != key:
        (fit, cost), now = regress(score.lines, child, parents), score.now
        now.band, now.cells = _band(score.lines.stack, child, parents) * score.P[2], 1
        fit = _with_cells(score, counts, scratch, child, parents, fit)
        score.keys[slot], score.values[slot] = key, fit + now.band - cost
    return float(score.values[slot])


@inlined
def _with_cells(
    score: MixedScore, counts: Counts, scratch: Scratch, child: int, parents: np.ndarray, added_up: float
) -> float:
    """The BIC with a mean for each cell and the same curves, if that is above `added_up`."""
    stack, spans = score.lines.stack, score.lines.stack.spans
    categories = count_categories(stack, parents)
    means, left = start_from_cells(score.cells, stack, counts, scratch, parents[:categories]), 1.0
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
    """Whether the other is a category that goes with the number's middle more than with its high or low end."""
    line, bump, lead = stack.spans[number, STRAIGHT], stack.spans[number, CURVES], 0.0
    for column in range(stack.spans[other, STRAIGHT], stack.spans[other, STRAIGHT_END]):
        lead += stack.correlations[bump, column] ** 2 - stack.correlations[line, column] ** 2
        lead -= math.log(stack.rows) / stack.rows
    return lead > 0 and not is_number(stack, other)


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
        gain = -stack.rows / 2 * math.log(hold(stack, bump, bump + 1)) - size / 2 * math.log(stack.rows) - gain
        stack.now.size = size
    return max(gain, 0.0)
