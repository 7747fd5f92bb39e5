"""What parents add to a number's mean, or to the log odds of a category's levels.

A term turns one or two parents into a list of outputs. Before fitting, its outputs are the features among
which weights are shared out; `weighted` then gives the term whose outputs are the sums.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from mmhc_core.model.local.base import Columns

Outputs = list[np.ndarray]


@dataclass(frozen=True, eq=False)
class Shift:
    """An amount for each level of a category."""

    parent: str
    amounts: np.ndarray  # outputs × levels

    def __call__(self, parents: Columns) -> Outputs:
        return list(self.amounts.take(parents[self.parent], axis=1))

    def weighted(self, weights: np.ndarray) -> "Shift":
        return Shift(self.parent, weights @ self.amounts)


@dataclass(frozen=True, eq=False)
class Line:
    """A slope times a number's distance from an origin."""

    parent: str
    slopes: np.ndarray  # for each output
    origin: float = 0.0

    def __call__(self, parents: Columns) -> Outputs:
        return list(np.multiply.outer(self.slopes, parents[self.parent] - self.origin))

    def weighted(self, weights: np.ndarray) -> "Line":
        return Line(self.parent, weights @ self.slopes, self.origin)


@dataclass(frozen=True, eq=False)
class Curve:
    """Heights at some values of a number, joined by straight lines, and level beyond the first and last."""

    parent: str
    values: np.ndarray
    heights: np.ndarray  # outputs × values

    def __call__(self, parents: Columns) -> Outputs:
        if len(self.heights) == 1:
            return [np.interp(parents[self.parent], self.values, self.heights[0])]
        place = np.interp(parents[self.parent], self.values, np.arange(len(self.values)))
        left = place.astype(np.intp)
        rises = np.diff(self.heights, append=0)
        return list(self.heights.take(left, axis=1) + rises.take(left, axis=1) * (place - left))

    def weighted(self, weights: np.ndarray) -> "Curve":
        return Curve(self.parent, self.values, weights @ self.heights)


@dataclass(frozen=True, eq=False)
class Interaction:
    """Weighted products of the outputs of two terms, by which one parent changes the effect of another."""

    first: Shift | Line
    second: Shift | Line
    weights: np.ndarray | None = None  # outputs × products; None for the products themselves

    def __call__(self, parents: Columns) -> Outputs:
        products = [a * b for a, b in product(self.first(parents), self.second(parents))]
        return products if self.weights is None else list(np.tensordot(self.weights, products, 1))

    def weighted(self, weights: np.ndarray) -> "Interaction":
        return Interaction(self.first, self.second, weights)


Term = Shift | Line | Curve | Interaction


@dataclass(frozen=True, eq=False)
class Sum:
    """A base for each output, and the terms that are added to it.

    >>> Sum(np.array([1.0]), (Line("x", np.array([2.0])),))({"x": np.array([0.0, 3.0])})
    [array([1., 7.])]
    """

    base: np.ndarray
    terms: tuple[Term, ...] = ()

    def __call__(self, parents: Columns) -> Outputs:
        totals = list(self.base)
        for term in self.terms:
            totals = [total + part for total, part in zip(totals, term(parents), strict=True)]
        return totals
