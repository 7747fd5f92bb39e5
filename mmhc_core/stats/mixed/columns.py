"""The columns that stand for each variable in a regression, and the correlations of them all.

A category has an indicator for each level but its commonest. A number has its normal score z by rank, some
curves of z, and its standardised value. Columns are made when needed, so the curves are not stored.

Every entry is rounded to a whole number, small enough that no sum of products is ever rounded. So the order
of the rows, and how a library splits the sums between threads, cannot change a bit.
"""

import math
from functools import lru_cache, reduce
from operator import iadd
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from mmhc_core.data.dataset import Dataset
from mmhc_core.engine.jit import inlined, kernel, routine
from mmhc_core.engine.records import record

SCORE, BUMP, BOWL, STEP, WAVE, VALUE, INDICATOR = range(7)  # an indicator's form is INDICATOR + its level
FORMS = (SCORE, BUMP, VALUE, BOWL, STEP, WAVE)  # as many as fit, in this order
MOST_COLUMNS = 10_000  # for the numbers, and again for the categories; their correlations take 800 MB
ENTRIES_AT_ONCE = 2**22


@record
class Columns(NamedTuple):
    """How to make each column. Those of one variable are neighbours, in the order of their forms."""

    first: np.ndarray  # by variable, and one more: its first column
    form: np.ndarray  # by column
    source: np.ndarray  # by column: its row of `codes`, or of `scores` and `values`
    codes: np.ndarray
    scores: np.ndarray
    values: np.ndarray
    unit: float  # the whole number that stands for 1


@inlined
def shaped(form: int, z: float) -> float:
    """A normal score, or one of its curves."""
    if form == SCORE:
        return z
    if form == BOWL:
        return z * z
    bump = 1 / (1 + z * z)
    return z * math.sqrt(bump) if form == STEP else bump if form == BUMP else z * bump * bump


@routine
def write_column(columns: Columns, column: int, start: int, out: np.ndarray) -> None:
    """The entries of a column, from a row on."""
    form, source, unit = columns.form[column], columns.source[column], columns.unit
    if form >= INDICATOR:
        codes = columns.codes[source, start:]
        for row in range(len(out)):
            out[row] = codes[row] == form - INDICATOR
    else:
        numbers = columns.values[source, start:] if form == VALUE else columns.scores[source, start:]
        form = SCORE if form == VALUE else form
        for row in range(len(out)):
            out[row] = np.rint(shaped(form, np.float64(numbers[row])) * unit)


@kernel
def _write_block(columns: Columns, chosen: np.ndarray, start: int, block: np.ndarray) -> None:
    for i, column in enumerate(chosen):
        write_column(columns, column, start, block[i])


def entries(columns: Columns, chosen: np.ndarray, start: int, rows: int) -> np.ndarray:
    """Some columns × some rows."""
    block = np.empty((len(chosen), rows))
    _write_block(columns, chosen, start, block)
    return block


@lru_cache(maxsize=4)
def _normal_scores(rows: int) -> np.ndarray:
    """Blom's, made exactly symmetric."""
    scores = ndtri((np.arange(rows) + 0.625) / (rows + 0.25))
    return (scores - scores[::-1]) / 2


@kernel
def _place(
    numbers: np.ndarray, order: np.ndarray, normal: np.ndarray, scores: np.ndarray, values: np.ndarray
) -> None:
    """Write the normal scores and the standardised values of the rows in `order`, which sorts `numbers`.

    Tied rows share the mean of their scores.
    """
    rows, low, middle = len(order), 0, numbers[order[len(order) // 2]] / 2
    reach = max(numbers[order[-1]] / 2 - middle, middle - numbers[order[0]] / 2)
    total = squares = 0.0
    while reach and low < rows:
        number, high, score = numbers[order[low]], low, 0.0
        while high < rows and numbers[order[high]] == number:
            score += normal[high]
            high += 1
        value = (number / 2 - middle) / reach
        total, squares = total + (high - low) * value, squares + (high - low) * value * value
        for row in order[low:high]:
            scores[row] = score / (high - low)
        low = high
    mean = total / rows
    stretch = 1 / math.sqrt(squares / rows - mean * mean)
    for row in range(len(numbers) if reach else 0):
        if not math.isnan(numbers[row]):
            values[row] = ((numbers[row] / 2 - middle) / reach - mean) * stretch


def magnitudes(data: Dataset, variable: int) -> np.ndarray:
    """A number's values, or an ordered answer's places on its scale, with NaN outside it."""
    if (values := data.values[variable]) is None:
        values = np.where(data.codes[variable] < data.points[variable], data.codes[variable], np.nan)
        values.flags.writeable = False  # one array type, so one compiled version
    return values


def _scales(data: Dataset, numbers: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """Normal scores and standardised values. An answer outside its scale gets 0 for both."""
    scores, values = np.zeros((2, len(numbers), data.rows), np.float32)
    for i, variable in enumerate(numbers):
        column = magnitudes(data, variable)
        if known := data.rows - np.count_nonzero(np.isnan(column)):
            _place(column, np.argsort(column)[:known], _normal_scores(known), scores[i], values[i])
    return scores, values


def _indicated(data: Dataset, variable: int, most: int) -> list[int]:
    """The levels that get an indicator: the commonest is the baseline, and any past `most` join it."""
    tally = np.bincount(data.codes[variable]).tolist()
    levels = [level for level, count in enumerate(tally) if count]
    return sorted(levels, key=lambda level: (-tally[level], data.levels[variable][level]))[1 : most + 1]


def make_columns(data: Dataset, numeric: np.ndarray) -> Columns:
    """`numeric` says which variables act as numbers."""
    numbers = np.flatnonzero(numeric).tolist()
    kept = sorted(FORMS[: MOST_COLUMNS // max(len(numbers), 1)])
    most = MOST_COLUMNS // max(len(numeric) - len(numbers), 1)
    forms = [
        kept if is_number else [INDICATOR + level for level in _indicated(data, variable, most)]
        for variable, is_number in enumerate(numeric.tolist())
    ]
    widths, codes = [len(own) for own in forms], np.ascontiguousarray(data.codes).view()
    codes.flags.writeable = False
    return Columns(
        np.cumsum([0, *widths]),
        np.array([form for own in forms for form in own], np.int64),
        np.where(numeric, numeric.cumsum() - 1, np.arange(len(numeric))).repeat(widths),
        codes,
        *_scales(data, numbers),
        unit=2.0 ** ((51 - data.rows.bit_length()) // 2),
    )


@kernel
def _standardise(products: np.ndarray, totals: np.ndarray, rows: int, stretch: np.ndarray) -> None:
    for a in range(len(totals)):
        squares = products[a, a] - totals[a] * totals[a] / rows
        stretch[a] = 1 / math.sqrt(squares) if squares > 1e-12 * products[a, a] else 0.0
    for a in range(len(totals)):
        for b in range(len(totals)):
            products[a, b] = (products[a, b] - totals[a] * totals[b] / rows) * (stretch[a] * stretch[b])


def correlate(columns: Columns) -> tuple[np.ndarray, np.ndarray]:
    """The correlations; and each column's mean and what scales it to length 1, or 0 if it is constant."""
    size, rows = len(columns.form), columns.codes.shape[1]
    step = max(ENTRIES_AT_ONCE // max(size, 1), size)
    everything, (totals, stretch) = np.arange(size), np.zeros((2, size))

    def products_from(start: int) -> np.ndarray:
        block = entries(columns, everything, start, min(step, rows - start))
        totals[:] += block.sum(axis=1)
        return block @ block.T

    products = reduce(iadd, map(products_from, range(0, rows, step)))
    _standardise(products, totals, rows, stretch)
    return products, np.column_stack([totals / rows, stretch])
