"""A number's own distribution, whatever its parents: its heaps, its scale, and its wild values."""

import numpy as np
from scipy.special import ndtr, ndtri

from mmhc_core.model.local.regression import Scale

MOST_STEPS = 256  # a number with more different values than this is taken to vary smoothly
HEAP = 0.03  # of the rows, and five at least
SCALE_SHARES = ndtr(np.linspace(-4.5, 4.5, 91))
SLICES = 40
FEW_ROWS = 10  # among fewer, no value is wild


class Margin:
    """The different values of a column, and the share of the rows before and after each."""

    def __init__(self, column: np.ndarray, copies: int) -> None:
        self.values, counts = np.unique(column, return_counts=True)
        self.rows, self.after = len(column) / copies, counts.cumsum() / len(column)
        self.before = np.append(0, self.after[:-1])
        self.stepped = len(counts) <= min(MOST_STEPS, self.rows / 2)  # as counts and scores are
        self.heaps = counts >= max(HEAP * len(column), 5 * copies)

    def normal_scores(self, column: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each cell, where its value would start, have its middle and end if the column were normal."""
        at = np.searchsorted(self.values, column)
        return ndtri(self.before)[at], ndtri((self.before + self.after) / 2)[at], ndtri(self.after)[at]

    def scale(self, latent: np.ndarray) -> Scale:
        """The scale that turns this sorted, evenly drawn sample into the column's own distribution."""
        level = self.heaps | self.stepped
        kept = np.convolve(level, [1, 1, 1])[1:-1] > 0
        kept[[0, -1]] = kept[np.searchsorted(self.after[:-1], SCALE_SHARES)] = True
        middle = (self.before + self.after) / 2
        shares = np.column_stack([np.where(level, end, middle)[kept] for end in (self.before, self.after)])
        points = np.interp(shares.ravel() * len(latent) - 0.5, np.arange(len(latent)), latent)
        once = np.column_stack([level, np.ones_like(level)])[kept].ravel()
        return Scale(points[once], self.values[kept].repeat(2)[once])

    def slices(self, cuts: np.ndarray) -> np.ndarray:
        """These cuts and others, which part the rows into many slices. No new cut leaves a slice empty."""
        wanted = np.linspace(0, 1, round(min(SLICES, self.rows / 4)) + 1)[1:-1] + 1e-9
        holding = np.searchsorted(self.after, wanted)
        starts = np.union1d(holding, holding[self.heaps[holding]] + 1)
        starts = np.setdiff1d(starts, [0, len(self.values), *np.searchsorted(self.values, cuts)])
        below, at = self.values[starts - 1], self.values[starts]
        return np.union1d(cuts, below + 0.4999 * (at - below))  # the very middle is often a value itself


def tame(column: np.ndarray, copies: int) -> np.ndarray:
    """Which cells are not wild.

    Set aside the most extreme value at each end, and one more for every 500 rows. A wild value lies further
    beyond the rest than they are wide, and than four times their outer quarter, which spares a long tail.

    >>> tame(np.array([*range(20), 999.0]), 1).tolist() == [True] * 20 + [False]
    True
    """
    rows = len(column) // copies
    if rows < FEW_ROWS:
        return np.ones(len(column), bool)
    aside, quarter = (1 + rows // 500) * copies, len(column) // 4
    low, lower, upper, high = np.sort(column)[[aside, quarter, -1 - quarter, -1 - aside]]
    below, above = (max(high - low, 4 * outer) or np.inf for outer in (lower - low, high - upper))
    return (column >= low - below) & (column <= high + above)
