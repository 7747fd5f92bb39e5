"""A table as regressions see it, with what is settled for each number before learning.

**Scale.** Normal scores undo skew and make a wild value harmless, but they bend a relation that was straight
in the values. So a number keeps its values if they have no heavy tail and its closest partners explain
them better. Where the evidence is slight, one that looks Gaussian keeps its values, and any other does not.

**Clumps.** If it is categories that explain a non-Gaussian number's values better, it lies in clumps, one for
each of their levels. It enters by normal scores all the same: a Gaussian is so poor a model of its values
that they would seem to tell more than the categories do.

**Curves.** A number keeps its curves only if some other variable depends on them beyond doubt. On straight
data, tests and scores are then the plain linear ones, and as quick.

**Sums.** If some curves remain, but the table is one of straight sums (see `straightness`), its numbers keep
their values whatever their tails, unless one row is wild. One that is not Gaussian also loses its curves, if
the pair in which they gain most is straight in its other direction.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri

from mmhc_core.engine.jit import inlined, kernel
from mmhc_core.stats.canonical import variable_order
from mmhc_core.stats.mixed.cells import MOST_CELLS
from mmhc_core.stats.mixed.columns import FORMS, VALUE, Columns, correlate, make_columns
from mmhc_core.stats.mixed.roles import acts_as_number, grouped_numbers, tables_of
from mmhc_core.stats.mixed.stack import (
    CLUMPED,
    CURVES,
    CURVES_END,
    EXACT,
    GROUPED,
    RANK,
    STRAIGHT,
    STRAIGHT_END,
    Stack,
    hold,
    hold_curves,
    hold_straight,
    left_of,
    make_stack,
)
from mmhc_core.stats.mixed.straightness import Pairs
from mmhc_core.stats.sample import Sample

FIXED_POINT = 2**22
PARTNERS = 8
CLOSEST, CLOSE = 3, 0.1  # a category makes clumps only if it is among these partners, and explains this share
ROWS_PER_COLUMN = 5  # no further partner is held once there are fewer
HEAVY_TAIL = 10  # kurtosis; an exponential distribution has 9
WILD = 0.25  # the share of a number's variance that one row holds
NOT_GAUSSIAN = 6  # rows × (1 − r²) of values and normal scores; Gaussian samples have about 2
BENEFIT_OF_DOUBT = 3.0  # in log-likelihood
FALSE_CURVES = 0.01  # the chance that a number keeps curves that nothing depends on


@dataclass(frozen=True, eq=False)
class Design:
    """Threads share it."""

    numeric: np.ndarray  # by variable: whether it acts as a number
    columns: Columns
    correlations: np.ndarray
    moments: np.ndarray
    spans: np.ndarray

    @property
    def categories(self) -> int:
        return int(np.count_nonzero(~self.numeric))

    def stack(self) -> Stack:
        """For one thread."""
        rows, cells = self.columns.codes.shape[1], MOST_CELLS * (self.categories > 1)
        return make_stack(self.correlations, self.spans, self.categories, rows, cells)

    def keeps_values(self, variable: int) -> bool:
        """Whether a number enters by its values, and not by its normal scores."""
        return bool(self.columns.form[self.spans[variable, STRAIGHT]] == VALUE)


def design_of(sample: Sample) -> Design:
    """Ask for it through `sample.shared`."""
    numeric, tables = acts_as_number(sample), tables_of(sample)
    columns = make_columns(tables.data, numeric)
    low, high, has_values = columns.first[:-1], columns.first[1:], VALUE in columns.form
    line = np.where(numeric, low + 1, high)
    spans = np.column_stack([low, line, line, high - (numeric & has_values), low, 0 * low, 0 * low - 1])
    design = Design(numeric, columns, *correlate(columns), spans)
    closeness = np.zeros((len(numeric), len(numeric)), np.int32)
    _measure_closeness(design.correlations, spans, numeric, closeness)
    order = _canonical_order(tables, numeric, closeness)
    spans[order, RANK] = np.arange(len(order))
    for grouping, number in sorted(sample.shared(grouped_numbers), key=lambda pair: -spans[pair[1], RANK]):
        if numeric[number]:
            spans[grouping, GROUPED] = number
    stack = design.stack()
    if has_values:
        partners = order[np.argsort(-closeness[:, order], axis=1, kind="stable")[:, :PARTNERS]]
        near = np.take_along_axis(closeness, partners, 1) > CLOSE * FIXED_POINT
        spans[:, CLUMPED] = (near & ~numeric[partners])[:, :CLOSEST].any(axis=1)
        spans[spans[spans[:, GROUPED] >= 0, GROUPED], CLUMPED] = False
        _choose_scales(stack, columns.first, np.flatnonzero(numeric), columns.values, partners.copy())
    _drop_idle_curves(stack, chdtri(np.arange(5), FALSE_CURVES / max((line - low).sum(), 1)))
    if (spans[:, CURVES_END] - spans[:, CURVES]).max() == len(FORMS) - 2:
        _straighten(design, np.array([v for v in order[design.categories :] if not spans[v, CLUMPED]], int))
    return design


def _straighten(design: Design, numbers: np.ndarray) -> None:
    """Give the numbers of straight sums their values, and drop the curves that only point backwards."""
    columns, correlations, spans = design.columns, design.correlations, design.spans
    pairs, rows = Pairs(columns, correlations, design.moments[:, 1]), columns.codes.shape[1]
    straight = pairs.straight_numbers(numbers) if len(numbers) else []
    for variable in straight:
        value = columns.first[variable + 1] - 1
        if np.abs(columns.values[columns.source[value]]).max() ** 2 < WILD * rows:
            spans[variable, STRAIGHT], spans[variable, STRAIGHT_END] = value, value + 1
    for variable in numbers.tolist() if straight else ():
        score, value = columns.first[variable], columns.first[variable + 1] - 1
        if spans[variable, CURVES] < spans[variable, CURVES_END] and not _looks_gaussian(
            correlations[score, value], rows
        ):
            other = _most_curved(design, variable)
            if design.numeric[other] and pairs.is_straight(variable, other):
                spans[variable, CURVES_END] = spans[variable, CURVES]


def _most_curved(design: Design, variable: int) -> int:
    """The variable of which this number's curves explain most beyond its line."""
    spans, correlations = design.spans, design.correlations
    own = np.array([spans[variable, STRAIGHT], *range(spans[variable, CURVES], spans[variable, CURVES_END])])
    owners = np.repeat(np.arange(len(spans)), np.diff(design.columns.first))
    places = np.arange(len(owners))
    wanted = (
        (spans[owners, STRAIGHT] <= places) & (places < spans[owners, STRAIGHT_END]) & (owners != variable)
    )
    shared = correlations[own][:, wanted]
    explained = (shared * np.linalg.lstsq(correlations[np.ix_(own, own)], shared, EXACT)[0]).sum(axis=0)
    return int(owners[wanted][np.argmax((1 + EXACT - shared[0] ** 2) / (1 + EXACT - explained))])


@inlined
def _looks_gaussian(correlation: float, rows: int) -> bool:
    """By the correlation of a number's values with its normal scores."""
    return rows * (1 - correlation**2) < NOT_GAUSSIAN


@kernel
def _measure_closeness(
    correlations: np.ndarray, spans: np.ndarray, numeric: np.ndarray, closeness: np.ndarray
) -> None:
    """Each number's squared correlations with the columns of each other variable, in fixed point."""
    for variable in range(len(spans)):
        own = correlations[spans[variable, STRAIGHT] if numeric[variable] else 0]
        for other in range(len(spans) if numeric[variable] else 0):
            for column in range(spans[other, STRAIGHT], spans[other, CURVES_END] if other != variable else 0):
                closeness[variable, other] += int(own[column] * own[column] * FIXED_POINT)


def _canonical_order(tables: Sample, numeric: np.ndarray, closeness: np.ndarray) -> np.ndarray:
    """Categories in their own canonical order, then numbers by their closeness to all the others."""
    categories, totals, names = np.flatnonzero(~numeric), closeness.sum(axis=1).tolist(), tables.data.names
    if len(categories) > 1:
        categories = categories[variable_order(Sample.of(tables.data.select(categories.tolist())))]
    numbers = sorted(np.flatnonzero(numeric).tolist(), key=lambda v: (-totals[v], names[v]))
    return np.array([*categories.tolist(), *numbers])


@kernel
def _choose_scales(
    stack: Stack, first: np.ndarray, numbers: np.ndarray, values: np.ndarray, partners: np.ndarray
) -> None:
    """`CLUMPED` comes in set for the numbers that are close to a category."""
    rows, spans = stack.rows, stack.spans
    for i, variable in enumerate(numbers):
        score, value, stack.now.size = first[variable], first[variable + 1] - 1, 0
        for partner in partners[variable]:
            if partner != variable and stack.now.size * ROWS_PER_COLUMN < rows:
                hold(stack, first[partner], first[partner + 1])
        free, as_scores = rows - stack.now.size, left_of(stack, variable)
        evidence = free / 2 * math.log(as_scores / hold(stack, value, value + 1))
        gaussian = _looks_gaussian(stack.correlations[score, value], rows)
        better = evidence > (-BENEFIT_OF_DOUBT if gaussian else BENEFIT_OF_DOUBT)
        spans[variable, CLUMPED] &= better and not gaussian
        if better and not spans[variable, CLUMPED] and _kurtosis(values[i]) < HEAVY_TAIL:
            spans[variable, STRAIGHT], spans[variable, STRAIGHT_END] = value, value + 1


@inlined
def _kurtosis(standardised: np.ndarray) -> float:
    total = 0
    for value in standardised:
        total += int(32 * value * value * 32 * value * value)
    return total / 1024 / len(standardised)


@kernel
def _drop_idle_curves(stack: Stack, critical: np.ndarray) -> None:
    """`critical` is the statistic that is beyond doubt, by degrees of freedom."""
    spans = stack.spans
    for variable in range(len(spans)):
        if spans[variable, CURVES] == spans[variable, CURVES_END]:
            continue
        stack.now.size = 0
        hold_straight(stack, variable)
        hold_curves(stack, variable)
        size, line, ratio = stack.now.size, stack.correlations[spans[variable, STRAIGHT]], 1.0
        for other in range(len(spans)):
            for column in range(
                spans[other, STRAIGHT], spans[other, STRAIGHT_END] if other != variable else 0
            ):
                straight = stack.diagonal[column] - line[column] ** 2
                ratio, stack.now.size = max(ratio, straight / hold(stack, column, column + 1)), size
        if size < 2 or (stack.rows - size - 1) * math.log(ratio) < critical[size - 1]:
            spans[variable, CURVES_END] = spans[variable, CURVES]
