"""Holding several categories fixed *with their interactions*: a separate mean for each configuration.

Indicators cannot do that, so this alone needs passes over the rows. After `start_from_cells`, a column must
be `split` between the cells before the stack can hold it.
"""

import math
from typing import NamedTuple

import numpy as np

from mmhc_core.engine.counts import Counts, Scratch, configurations, count_by_index, set_key
from mmhc_core.engine.jit import inlined, routine
from mmhc_core.engine.records import record
from mmhc_core.stats.mixed.columns import Columns, write_column
from mmhc_core.stats.mixed.stack import CURVES, STRAIGHT, Stack

MOST_CELLS = 1_000


@record
class Cells(NamedTuple):
    """One thread's cells."""

    columns: Columns
    moments: np.ndarray  # by column: its mean, and what scales it to length 1
    keys: np.ndarray  # by column: the categories that it was last split by; then the current ones
    cell_of: np.ndarray  # by row
    sizes: np.ndarray  # by cell
    entries: np.ndarray


def make_cells(columns: Columns, moments: np.ndarray, scratch: Scratch) -> Cells:
    keys = np.zeros(len(moments) + 1, np.int64)
    return Cells(columns, moments, keys, scratch.stratum_of, scratch.cells, np.empty(1024))


@inlined
def start_from_cells(
    cells: Cells, stack: Stack, counts: Counts, scratch: Scratch, categories: np.ndarray
) -> int:
    """Empty the stack, and hold a mean for each cell. Returns how many have rows.

    With fewer than two categories or too many cells, it holds only the overall mean, and `now.cells` is 0.
    """
    stack.now.size = stack.now.cells = filled = 0
    if len(categories) < 2 or configurations(counts, categories) > MOST_CELLS:
        return 1
    stack.now.cells, cells.keys[-1] = count_by_index(counts, scratch, categories), set_key(counts, categories)
    for rows in cells.sizes[: stack.now.cells]:
        filled += rows > 0
    return filled


@routine
def split(cells: Cells, between: np.ndarray, used: int, low: int, high: int) -> None:
    """Find what lies between the cells, of which `used` are in use, for a range of columns."""
    for column in range(low, high if used else low):
        if cells.keys[column] == cells.keys[-1]:
            continue
        cells.keys[column], sums = cells.keys[-1], between[column]
        for cell in range(used):
            sums[cell] = 0.0
        for start in range(0, len(cells.cell_of), len(cells.entries)):
            entries, cell_of = cells.entries[: len(cells.cell_of) - start], cells.cell_of[start:]
            write_column(cells.columns, column, start, entries)
            for row in range(len(entries)):
                sums[cell_of[row]] += entries[row]
        mean, stretch = cells.moments[column, 0], cells.moments[column, 1]
        for cell in range(used):
            rows = np.float64(cells.sizes[cell])
            sums[cell] = (sums[cell] - rows * mean) * stretch / math.sqrt(max(rows, 1.0))


@inlined
def split_variable(cells: Cells, stack: Stack, variable: int) -> None:
    for span in range(STRAIGHT, CURVES + 1 if stack.now.cells else 0, CURVES - STRAIGHT):
        split(
            cells,
            stack.between,
            stack.now.cells,
            stack.spans[variable, span],
            stack.spans[variable, span + 1],
        )
