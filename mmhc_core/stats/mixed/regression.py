"""Least squares from the correlations alone, one column at a time.

A `Regression` is a stack of columns that are held fixed, kept as a Cholesky factor. `hold` adds a column and
says what share of its variance the earlier ones leave; `release` takes the latest off again. Every test
and score is a ratio of such shares.

The stack can start from the *cells* of some categories: a separate mean for each configuration, which
holds their interactions fixed too. That alone needs a pass over the rows.
"""

import math
from typing import NamedTuple

import numpy as np

from mmhc_core.stats.counts import Counts, Scratch, count_by_index
from mmhc_core.stats.jit import inlined, routine
from mmhc_core.stats.mixed.columns import Columns, write_column

EXACT = 1e-6  # a column with less than this share of its variance left is determined by the others
MOST_HELD, MOST_CELLS = 800, 1_000
FIXED_POINT = 2.0**60  # sums over cells are integers, so that their order is of no account
HELD, CELLS = range(2)


class Design(NamedTuple):
    """A complete table as columns and their correlations. Threads share it."""

    columns: Columns
    correlations: np.ndarray
    means: np.ndarray
    stretch: np.ndarray
    numeric: np.ndarray  # by variable: whether it acts as a number
    straight: np.ndarray  # by variable: the range of its indicators, or of a number's one column
    curved: np.ndarray  # by variable: the range of its curves; empty if nothing depends on them
    rank: np.ndarray  # by variable: its place in the canonical order
    rows: int


class Regression(NamedTuple):
    """One thread's stack."""

    design: Design
    sizes: np.ndarray  # how many columns are held, and how many cells
    held: np.ndarray
    factor: np.ndarray  # with the reciprocals of its diagonal
    cell_of: np.ndarray  # by row
    cell_rows: np.ndarray
    between: np.ndarray  # by held column and cell: its part along that cell's indicator
    entries: np.ndarray


def make_regression(design: Design, scratch: Scratch) -> Regression:
    most = min(len(design.means), MOST_HELD) + 1
    return Regression(
        design,
        sizes=np.zeros(2, np.int64),
        held=np.empty(most, np.int64),
        factor=np.empty((most, most)),
        cell_of=scratch.stratum_of,
        cell_rows=scratch.cells,
        between=np.empty((most, MOST_CELLS)),
        entries=np.empty(1024),
    )


@inlined
def release(fit: Regression, keep: int) -> None:
    fit.sizes[HELD] = keep


@inlined
def start(fit: Regression) -> None:
    """Hold nothing but the mean."""
    fit.sizes[HELD] = fit.sizes[CELLS] = 0


@routine
def start_from_cells(fit: Regression, counts: Counts, scratch: Scratch, categories: np.ndarray) -> int:
    """Hold a mean for each cell, and return how many have rows. For at most `MOST_CELLS` configurations."""
    fit.sizes[HELD], fit.sizes[CELLS], filled = 0, count_by_index(counts, scratch, categories), 0
    for rows in fit.cell_rows[: fit.sizes[CELLS]]:
        filled += rows > 0
    return filled


@routine
def _hold_cells(fit: Regression, column: int) -> None:
    """Take from the next row of the factor what the cells explain."""
    design, size, cells = fit.design, fit.sizes[HELD], fit.sizes[CELLS]
    own = fit.between[size]
    for cell in range(cells):
        own[cell] = 0.0
    for low in range(0, design.rows, len(fit.entries)):
        entries, cell_of = fit.entries[: design.rows - low], fit.cell_of[low:]
        write_column(design.columns, column, low, entries)
        for row in range(len(entries)):
            own[cell_of[row]] += entries[row]
    for cell in range(cells):
        rows = fit.cell_rows[cell]
        own[cell] = (own[cell] - rows * design.means[column]) * design.stretch[column] / math.sqrt(max(rows, 1))
    for i in range(size + 1):
        shared = 0
        for cell in range(cells):
            shared += int(own[cell] * fit.between[i, cell] * FIXED_POINT)
        fit.factor[size, i] -= shared / FIXED_POINT


@inlined
def hold(fit: Regression, column: int) -> float:
    """Hold a column fixed, unless it is determined. Returns its share left, which is at least `EXACT`."""
    size, factor, held, correlations = fit.sizes[HELD], fit.factor, fit.held, fit.design.correlations
    held[size] = column
    for i in range(size + 1):
        factor[size, i] = correlations[column, held[i]]
    if fit.sizes[CELLS]:
        _hold_cells(fit, column)
    left = factor[size, size]
    for i in range(size):
        part = factor[size, i]
        for j in range(i):
            part -= factor[size, j] * factor[i, j]
        factor[size, i] = part = part * factor[i, i]
        left -= part * part
    if left <= EXACT:
        return EXACT
    factor[size, size] = 1 / math.sqrt(left)
    fit.sizes[HELD] = min(size + 1, len(held) - 1)
    return float(left)


@routine
def hold_all(fit: Regression, low: int, high: int) -> float:
    """Hold a range of columns, and return the product of their shares left: their generalised variance."""
    left = 1.0
    for column in range(low, high):
        left *= hold(fit, column)
    return max(left, 1e-300)


@inlined
def hold_straight(fit: Regression, variable: int) -> float:
    return hold_all(fit, fit.design.straight[variable, 0], fit.design.straight[variable, 1])


@inlined
def hold_curves(fit: Regression, variable: int) -> float:
    return hold_all(fit, fit.design.curved[variable, 0], fit.design.curved[variable, 1])


@inlined
def has_curves(design: Design, variable: int) -> bool:
    return bool(design.curved[variable, 0] < design.curved[variable, 1])


@inlined
def left_of(fit: Regression, variable: int) -> float:
    """What the held columns leave of a variable, which is not itself held."""
    size = fit.sizes[HELD]
    left = hold_straight(fit, variable)
    release(fit, size)
    return left


@inlined
def insert_in_order(design: Design, variables: np.ndarray, size: int, variable: int) -> None:
    """Add to a list in canonical order. Columns are held in that order, so that rounding never differs."""
    while size and design.rank[variables[size - 1]] > design.rank[variable]:
        variables[size] = variables[size - 1]
        size -= 1
    variables[size] = variable
