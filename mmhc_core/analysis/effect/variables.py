"""Variables as columns of a regression.

Each has a *straight* part (a standardised number, or indicators) and, unless it is a category, a *curved* one
(a cubic spline, or indicators where there are few values). Both are tables with a row for each different
value, so filling a gap is choosing a row. The last row, which a gap's -1 picks, holds the mean.

A spline spends itself on the long tail of a skewed number, and cannot follow a logarithm through the bulk. So
such a number's curved part also has a cubic in its normal score.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import ndtri

from mmhc_core.analysis.effect.question import Question, scale
from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.stats.canonical import canonical

STRAIGHT, CURVED, COMPARED = "straight", "curved", "compared"
SKEWED = 0.92  # a number's correlation with its normal scores; an exponential one has 0.90
SCORE_POWERS, SCORE_ANCHORS = (1, 2, 3), 7


def knots_for(rows: int) -> int:
    """Inner knots of an adjuster's spline: 0 under 200 rows, 1 at 300, 3 at 1,000 and 6 at 10,000."""
    return int(np.clip(3.2 * np.log10(rows / 100), 0, 6))


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    at: np.ndarray  # for each row, the position of its value; -1 for a gap
    points: np.ndarray  # the leading values, which lie on a line, rising
    labels: tuple[str, ...]  # of every value, unless it is a number
    knots: int = 0
    compared: tuple[int, ...] = ()  # an exposure's two levels
    source: "Variable | None" = None  # whose tables these rows are read from

    @classmethod
    def of_numbers(cls, name: str, values: np.ndarray, knots: int = 0) -> "Variable":
        known, at = ~np.isnan(values), np.full(len(values), -1, np.int32)
        points, at[known] = np.unique(values[known], return_inverse=True)
        return cls(name, at, points, (), knots)

    @classmethod
    def of(cls, data: Dataset, name: str, rows: np.ndarray) -> "Variable":
        number, knots = data.number(name), knots_for(len(rows))
        if (values := data.values[number]) is not None:
            return cls.of_numbers(name, values[rows], knots)
        codes = cls.of_numbers(
            name, np.where(data.codes[number][rows] == GAP, np.nan, data.codes[number][rows])
        )
        seen = codes.points.astype(int)
        points = scale(data, name) if data.kinds[number] == "ordered" else np.empty(0)
        labels = tuple(data.levels[number][code] for code in seen)
        return cls(name, codes.at, points[seen[seen < len(points)]], labels, knots)

    def on(self, at: np.ndarray) -> "Variable":
        """Other rows, with the same scale and knots."""
        return replace(self, at=at.copy(), source=self.source or self)

    @property
    def size(self) -> int:
        return len(self.labels) or len(self.points)

    @cached_property
    def counts(self) -> np.ndarray:
        return self.source.counts if self.source else np.bincount(self.at[self.at >= 0], minlength=self.size)

    @cached_property
    def spread(self) -> tuple[float, float]:
        """The mean and standard deviation of the values on the line."""
        weights, unit = self.counts[: len(self.points)], np.abs(self.points).max() or 1.0
        mean = np.average(self.points / unit, weights=weights)
        return mean * unit, np.average((self.points / unit - mean) ** 2, weights=weights) ** 0.5 * unit or 1.0

    def quantiles(self, shares: Iterable[float]) -> np.ndarray:
        return np.quantile(self.points.repeat(self.counts[: len(self.points)]), list(shares))

    def width(self, part: str) -> int:
        if part == STRAIGHT:
            return max(0, self.size - max(len(self.points), 1)) + (len(self.points) > 1)
        if part == COMPARED:
            return self.table(part).shape[1]
        return max(0, min(len(self.points) - 2, self.knots + 2)) + len(SCORE_POWERS) * self.skewed

    @property
    def skewed(self) -> bool:
        return self._normal_score is not None

    @cached_property
    def _normal_score(self) -> Any:
        """If it is skewed, a smooth rising function from its standardised values to their normal scores."""
        from scipy.interpolate import PchipInterpolator

        if self.source:
            return self.source._normal_score
        if len(self.points) <= self.knots + 4 + len(SCORE_POWERS):
            return None
        counts, points = self.counts[: len(self.points)], self.line(STRAIGHT, self.points)[:, 0]
        scores = ndtri((counts.cumsum() - counts / 2) / counts.sum())
        if np.corrcoef(points.repeat(counts), scores.repeat(counts))[0, 1] >= SKEWED:
            return None
        anchors = np.searchsorted(scores, np.linspace(scores[0], scores[-1], SCORE_ANCHORS))
        values, first = np.unique(points[anchors], return_index=True)
        return PchipInterpolator(values, scores[anchors[first]])

    def line(self, part: str, points: np.ndarray) -> np.ndarray:
        """The columns at any points of the line."""
        mean, deviation = self.spread
        points = (points - mean) / deviation
        if part != CURVED:
            return points[:, None][:, : len(self.points) > 1]
        if len(self.points) <= 2:
            return np.empty((len(points), 0))
        powers = [self._normal_score(points)[:, None] ** SCORE_POWERS] if self.skewed else []
        return np.hstack([self._spline(points)[:, 1:-1], *powers])

    @cached_property
    def _spline(self) -> Any:
        """With a constant and the straight part, all but its first and last column give the whole spline."""
        from scipy.interpolate import BSpline

        inner, degree = self.points[1:-1], 1
        if len(self.points) > self.knots + 4:
            inner, degree = np.unique(self.quantiles(np.linspace(0, 1, self.knots + 2)[1:-1])), 3
        low, high = self.points[[0, -1]]
        knots = np.concatenate(
            [[low] * (degree + 1), inner[(low < inner) & (inner < high)], [high] * (degree + 1)]
        )
        return BSpline((knots - self.spread[0]) / self.spread[1], np.eye(len(knots) - degree - 1), degree)

    @cached_property
    def _tables(self) -> dict[str, np.ndarray]:
        return self.source._tables if self.source else {}

    def table(self, part: str) -> np.ndarray:
        if part not in self._tables:
            table = self._table(part)
            self._tables[part] = np.vstack([table, self.counts @ table / max(self.counts.sum(), 1)])
        return self._tables[part]

    def _table(self, part: str) -> np.ndarray:
        on_line = len(self.points)
        if part == COMPARED and self.compared:
            return np.eye(self.size)[:, list(self.compared[self.size == 2 :])]
        line = self.line(part, self.points) if on_line else np.empty((0, 0))
        line = np.pad(line, ((0, self.size - on_line), (0, 0)))
        if part == CURVED or not self.labels:
            return line
        return np.hstack([line, np.eye(self.size)[:, max(on_line, 1) :]])

    def columns(self, part: str) -> np.ndarray:
        return self.table(part).take(self.at, axis=0)


def exposure_of(data: Dataset, asked: Question, rows: np.ndarray) -> Variable:
    """Each level of an ordered exposure has an effect of its own, and a number's curve is a smooth one."""
    variable = Variable.of(data, asked.exposure, rows)
    if not asked.groups:
        return replace(variable, knots=variable.knots // 2)
    return replace(
        variable, points=np.empty(0), compared=tuple(map(variable.labels.index, asked.levels or ()))
    )


def arranged(data: Dataset, but: str) -> tuple[Dataset, np.ndarray]:
    """The variables and each category's levels in canonical order, and that order of the rows.

    So random draws do not depend on how the table happens to be sorted or named. `but` keeps its levels.
    """
    order, codes, levels = canonical(data), data.codes.copy(), list(data.levels)
    for at, kind in enumerate(data.kinds):
        if kind == "category" and data.names[at] != but:
            codes[at] = np.append(np.argsort(order.levels[at]), GAP).take(codes[at], mode="clip")
            levels[at] = tuple(levels[at][code] for code in order.levels[at])
    return replace(data, codes=codes, levels=tuple(levels)).select(order.variables.tolist()), order.rows
