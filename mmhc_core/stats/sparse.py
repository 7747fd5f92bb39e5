"""How large G² is by chance alone, in a table too sparse for it to be χ².

With the margins of each stratum fixed, a cell's count is hypergeometric, so G² has an exact mean. It lies
above the degrees of freedom when cells expect one to five rows: by enough, over many cells, to make any
p-value tiny. Dividing G² by the ratio puts that right, as Williams (1976) did with an approximate mean.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import gammaln, xlogy

from mmhc_core.data.dataset import Dataset
from mmhc_core.stats.cells import count, occurring

AMPLE = 20  # a cell that expects this many rows adds what it would in the limit
COUNTS = np.arange(3 * AMPLE)  # all that a smaller cell can be expected to hold


def chance_g2(data: Dataset, target: int, given: Sequence[int], others: Sequence[int]) -> Iterator[float]:
    """The mean G² of the target and each other variable, over all shuffles within the strata.

    >>> data = Dataset(("a", "b"), (("x", "y"),) * 2, np.array([[0, 1], [0, 1]], np.uint8))
    >>> round(next(chance_g2(data, 0, [], [1])), 3)  # 4 ln 2, with one degree of freedom
    2.773
    """
    strata, size = occurring(data.codes[list(given)], [len(data.levels[v]) for v in given], data.rows)
    ours = count([strata, data.codes[target]], [size, len(data.levels[target])])
    totals = ours.sum(axis=1)
    log_factorials = gammaln(np.arange(totals.max() + 1) + 1)
    stratum, level = np.nonzero((ours > 0) & (ours < totals[:, None]))
    for other in others:
        theirs = count([strata, data.codes[other]], [size, len(data.levels[other])])[stratum]
        cell, its_level = np.nonzero(theirs)
        n, row, column = totals[stratum][cell], ours[stratum, level][cell], theirs[cell, its_level]
        few = row * column < AMPLE * n
        ample = ((1 - row / n) * (1 - column / n) * n / (n - 1))[~few].sum()
        yield float(ample + _sparse_cells(np.stack([n[few], row[few], column[few]]), log_factorials))


def _sparse_cells(margins: np.ndarray, log_factorials: np.ndarray) -> float:
    """Σ E[2 N ln(N / E N)] over cells, each given by its stratum's, its row's and its column's total."""
    kind, kinds = occurring(margins, [len(log_factorials)] * 3, margins.shape[1])
    distinct = np.empty((3, kinds), np.int64)
    distinct[:, kind] = margins
    n, row, column = distinct
    cell, k = np.nonzero(
        (np.minimum(row, column)[:, None] >= COUNTS) & ((row + column - n)[:, None] <= COUNTS)
    )
    n, row, column = distinct[:, cell]
    ways = log_factorials[[row, n - row, column, n - column]].sum(axis=0)
    ways -= log_factorials[[n, k, row - k, column - k, n - row - column + k]].sum(axis=0)
    return 2 * float(np.bincount(kind)[cell] * np.exp(ways) @ xlogy(k, k * n / (row * column)))
