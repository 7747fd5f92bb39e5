"""Least squares from the correlations alone, one column at a time.

A `Stack` is the columns that are held fixed, kept as a Cholesky factor. `hold` adds columns and says what
share of their variance the earlier ones leave; lowering `now.size` takes the latest off again. Every test
and score is a ratio of such shares.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from mmhc_core.engine.jit import inlined, routine
from mmhc_core.engine.records import record, registers

EXACT = 1e-6  # a column with less than this share of its variance left is determined by the others
ALIKE = 0.2  # correlation
MOST_HELD = 800
FIXED_POINT = 2.0**60  # sums over cells are integers, so that their order is of no account
# A variable's spans: its straight columns (a number has one) and its curves. Then its place in canonical
# order, whether it is a number that lies in clumps (see `design`), and the number that it only groups, or -1
# (see `groupings`).
STRAIGHT, STRAIGHT_END, CURVES, CURVES_END, RANK, CLUMPED, GROUPED = range(7)

_new_tally = registers(size=int, cells=int)


@record
class Stack(NamedTuple):
    """One thread's regression."""

    correlations: np.ndarray
    diagonal: np.ndarray
    spans: np.ndarray
    categories: int  # how many there are; they come first in canonical order
    rows: int
    now: Any  # how many columns are held, and how many cells (see `cells`)
    held: np.ndarray
    factor: np.ndarray  # with the reciprocals of its diagonal
    between: np.ndarray  # by column and cell: the column's part along that cell's indicator


def make_stack(correlations: np.ndarray, spans: np.ndarray, categories: int, rows: int, cells: int) -> Stack:
    most, between = min(len(correlations), MOST_HELD) + 1, np.empty((len(correlations), cells))
    return Stack(
        correlations,
        correlations.diagonal().copy(),
        spans,
        categories,
        rows,
        _new_tally(),
        np.empty(most, np.int64),
        np.empty((most, most)),
        between,
    )


@routine
def hold(stack: Stack, low: int, high: int) -> float:
    """Hold a range of columns fixed, but for any that is determined.

    Returns the product of their shares left, each at least `EXACT`: their generalised variance.
    """
    factor, held, size, product = stack.factor, stack.held, stack.now.size, 1.0
    for column in range(low, high):
        held[size], squares = column, 0.0
        for i in range(size + 1):
            # Held columns change seldom, so their rows stay in the processor's cache.
            part, shared = stack.correlations[held[i], column] if i < size else stack.diagonal[column], 0
            for cell in range(stack.now.cells):
                shared += int(stack.between[column, cell] * stack.between[held[i], cell] * FIXED_POINT)
            part -= shared / FIXED_POINT
            if i < size:
                for j in range(i):
                    part -= factor[size, j] * factor[i, j]
                factor[size, i] = part * factor[i, i]
                squares += factor[size, i] * factor[size, i]
        left = part - squares
        product *= max(left, EXACT)
        if left > EXACT:
            factor[size, size] = 1 / math.sqrt(left)
            size = min(size + 1, len(held) - 1)
    stack.now.size = size
    return max(product, 1e-300)


@inlined
def hold_straight(stack: Stack, variable: int) -> float:
    return hold(stack, stack.spans[variable, STRAIGHT], stack.spans[variable, STRAIGHT_END])


@inlined
def hold_curves(stack: Stack, variable: int) -> float:
    return hold(stack, stack.spans[variable, CURVES], stack.spans[variable, CURVES_END])


@inlined
def left_of(stack: Stack, variable: int) -> float:
    """What the held columns leave of a variable, without holding it."""
    size = stack.now.size
    left = hold_straight(stack, variable)
    stack.now.size = size
    return left


@inlined
def is_number(stack: Stack, variable: int) -> bool:
    return bool(stack.spans[variable, RANK] >= stack.categories)


@inlined
def has_curves(stack: Stack, variable: int) -> bool:
    return bool(stack.spans[variable, CURVES] < stack.spans[variable, CURVES_END])


@inlined
def share_clumps(stack: Stack, a: int, b: int) -> bool:
    """Whether two numbers lie in clumps that go together. Neither is then a good model of the other."""
    spans = stack.spans
    if not (spans[a, CLUMPED] and spans[b, CLUMPED]):
        return False
    return bool(abs(stack.correlations[spans[a, STRAIGHT], spans[b, STRAIGHT]]) > ALIKE)


@routine
def put_in_order(spans: np.ndarray, variables: np.ndarray, out: np.ndarray) -> None:
    """Columns are held in canonical order, so that rounding never differs. `out` may be `variables`."""
    for place, variable in enumerate(variables):
        while place and spans[out[place - 1], RANK] > spans[variable, RANK]:
            out[place] = out[place - 1]
            place -= 1
        out[place] = variable


@inlined
def count_categories(stack: Stack, variables: np.ndarray) -> int:
    categories = 0
    for variable in variables:
        categories += not is_number(stack, variable)
    return categories
