"""Several fillings of the gaps, whose differences carry the uncertainty that the gaps leave.

The network's own filling would not do: it knows no link that the network dropped, so it would pull a weak
effect towards zero. Here a gap gets candidates from a regression on all the other adjusters, and takes one by
how well it suits the exposure and the outcome, curves included. That is the scheme of Bartlett and others
(2015), with linear working models and with observed values for candidates.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve, solve_triangular

from mmhc_core.analysis.effect.variables import STRAIGHT, Variable

WARM_UP = 4  # sweeps before the first filling
CANDIDATES = 20
DONORS = 10  # on either side, at least
RIDGE = 0.01


@dataclass(frozen=True)
class Link:
    """A variable in the chain. It is predicted from those before it, and `free` ones from each other too."""

    variable: Variable
    parts: Sequence[str]
    free: bool


class Chain:
    def __init__(self, links: Sequence[Link], seed: int) -> None:
        self._links, self._random = links, np.random.default_rng(seed)
        self._tables = [np.hstack([link.variable.table(part) for part in link.parts]) for link in links]
        self._tables = [table - table[-1] for table in self._tables]
        self._ends = np.cumsum([1, *(table.shape[1] for table in self._tables)])
        self._at = [link.variable.at.copy() for link in links]
        blocks = (table[at] for table, at in zip(self._tables, self._at, strict=True))
        self._columns = np.hstack([np.ones((len(self._at[0]), 1)), *blocks])
        self._gram = self._columns.T @ self._columns
        self._gaps = {i: np.flatnonzero(at < 0) for i, at in enumerate(self._at) if at.min() < 0}

    def fillings(self, count: int) -> Iterator[Mapping[str, np.ndarray]]:
        """For each variable with gaps, the position of its value in every row."""
        for sweep in range(WARM_UP + count):
            for i in self._gaps:
                self._redraw(i)
            if sweep >= WARM_UP:
                yield {self._links[i].variable.name: self._at[i] for i in self._gaps}

    def _predictors(self, i: int) -> np.ndarray:
        stop = self._ends[sum(link.free for link in self._links) if self._links[i].free else i]
        return np.r_[: self._ends[i], self._ends[i + 1] : max(stop, self._ends[i + 1])]

    def _targets(self, i: int) -> np.ndarray:
        return self._ends[i] + np.arange(self._links[i].variable.width(STRAIGHT))

    def _regression(self, i: int, gram: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Coefficients for all columns and the noise, drawn from their posterior."""
        given, targets = self._predictors(i), self._targets(i)
        lower = np.linalg.cholesky(gram[np.ix_(given, given)] + RIDGE * np.eye(len(given)))
        cross = gram[np.ix_(given, targets)]
        best = cho_solve((lower, True), cross, check_finite=False)
        left = np.maximum(gram[targets, targets] - (best * cross).sum(axis=0), RIDGE)
        noise = np.sqrt(left / self._random.chisquare(max(gram[0, 0] - len(given), 2), len(targets)))
        shake = self._random.standard_normal(best.shape) * noise
        drawn = np.zeros((len(gram), len(targets)))
        drawn[given] = best + solve_triangular(lower.T, shake, check_finite=False)
        return drawn, noise

    def _redraw(self, i: int) -> None:
        rows, table, own = self._gaps[i], self._tables[i], slice(*self._ends[i : i + 2])
        near = self._columns[rows]
        others = self._gram - near.T @ near
        candidates = self._candidates(i, self._regression(i, others)[0], near)
        if self._at[i][rows[0]] >= 0:
            candidates[:, 0] = self._at[i][rows]
        logs = self._random.gumbel(size=candidates.shape)
        near[:, own] = 0
        for j in range(i + 1, len(self._links)):
            if not self._links[j].free:
                drawn, noise = self._regression(j, self._gram)
                left = near[:, self._targets(j)] - near @ drawn
                logs -= (((left[:, None] - (table @ drawn[own])[candidates]) / noise) ** 2).sum(axis=2) / 2
        self._at[i][rows] = candidates[np.arange(len(rows)), logs.argmax(axis=1)]
        self._columns[rows, own] = near[:, own] = table[self._at[i][rows]]
        self._gram = others + near.T @ near

    def _candidates(self, i: int, drawn: np.ndarray, near: np.ndarray) -> np.ndarray:
        """A category's levels by their chances; otherwise the values of rows that are predicted alike."""
        variable, shape = self._links[i].variable, (len(near), CANDIDATES)
        if len(variable.points) < 2:
            chances = near @ drawn + variable.table(STRAIGHT)[-1]
            chances = (
                np.column_stack([1 - chances.sum(axis=1), chances]).clip(0.02 / variable.size).cumsum(axis=1)
            )
            uniform = self._random.random(shape) * chances[:, -1:]
            return (uniform[:, :, None] > chances[:, None]).sum(axis=2)
        known = np.flatnonzero(variable.at >= 0)
        predicted = (self._columns @ drawn[:, 0])[known]
        # Rows that are predicted the same must all have their chance, whatever rounding does to them.
        predicted += 1e-6 * self._random.standard_normal(len(known))
        wanted = near @ drawn[:, 0] + 1e-6 * self._random.standard_normal(len(near))
        order, reach = np.argsort(predicted), min(max(DONORS, len(known) // 100), len(known) // 2)
        middle = np.searchsorted(predicted[order], wanted).clip(reach, len(known) - reach)
        return variable.at[known[order[middle[:, None] + self._random.integers(-reach, reach, shape)]]]
