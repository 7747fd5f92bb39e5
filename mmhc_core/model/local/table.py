"""A category whose parents are all categories: one row of probabilities for each of their configurations.

Fitted rows are BDeu posterior means. For r levels and q configurations, P(k | j) = (N_jk + α/(rq)) /
(N_j + α/q), so equivalent DAGs get the same joint distribution.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mmhc_core.model.local.base import Columns
from mmhc_core.stats.cells import cells, count

FEW_LEVELS = 12  # up to here, one pass for each level is quicker than bisection


@dataclass(frozen=True, eq=False)
class Table:
    parents: tuple[str, ...]
    chances: np.ndarray  # an axis for each parent, and the last for the variable
    counts: np.ndarray | None = None  # if fitted
    ess: float = 0

    def draw(self, parents: Columns, uniform: np.ndarray) -> np.ndarray:
        return draw_levels(self.chances.reshape(-1, self.chances.shape[-1]), self._row(parents), uniform)

    def log_chance(self, parents: Columns, own: np.ndarray) -> np.ndarray:
        return self._logarithms.take(self._row(parents) * self.chances.shape[-1] + own)

    def refitted(self, parents: Columns, own: np.ndarray, copies: int) -> "Table":
        return fit_table(
            {name: parents[name] for name in self.parents}, own, self.chances.shape, self.ess, copies
        )

    def _row(self, parents: Columns) -> np.ndarray:
        return cells([parents[name] for name in self.parents], self.chances.shape[:-1])

    @cached_property
    def _logarithms(self) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return np.log(self.chances).ravel()


def fit_table(parents: Columns, own: np.ndarray, shape: tuple[int, ...], ess: float, copies: int) -> Table:
    counts = count([*parents.values(), own], shape)
    counts = counts / copies if copies > 1 else counts
    smoothed = counts + ess / counts.size
    return Table(tuple(parents), smoothed / smoothed.sum(axis=-1, keepdims=True), counts, ess)


def draw_levels(chances: np.ndarray, row: np.ndarray, uniform: np.ndarray) -> np.ndarray:
    """For each uniform number, how many cumulative probabilities it reaches in its row of `chances`."""
    size, edges = chances.shape[1], chances.cumsum(axis=1)
    edges /= edges[:, -1:]  # exactly 1 at the end, so a last level of probability 0 is never drawn
    drawn = np.zeros(uniform.shape, np.min_scalar_type(-size))
    if size <= FEW_LEVELS:
        for edge in edges.T[:-1]:
            drawn += uniform >= edge[row]
        return drawn
    for bit in reversed(range((size - 1).bit_length())):
        further = np.minimum(drawn.astype(np.intp) + (1 << bit), size)
        np.copyto(drawn, further, "unsafe", uniform >= edges[row, further - 1])
    return drawn
