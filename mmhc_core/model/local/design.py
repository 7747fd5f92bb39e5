"""Which terms a family's rows pay for, and their least squares.

A category parent always shifts, and a number starts as a line. One change at a time, the best first, a line
may become a curve or a pair of parents may interact, as long as BIC improves by one more parameter than the
change takes. Curves are natural cubic splines with knots at quantiles, in the number or in its normal score.
Nothing here depends on units.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from mmhc_core.model.local.base import Columns
from mmhc_core.model.local.terms import Curve, Interaction, Line, Shift, Sum, Term

RIDGE = 0.01  # in rows; it settles parents that repeat each other, and levels that never occur
CURVE_SHARES = np.array([0, *ndtr(np.linspace(-3.2, 3.2, 49)), 1])  # the quantiles at which a curve is kept
ROWS_FOR_FINEST = 800
MOST_INTERACTING = 6  # parents
MOST_PRODUCTS = 40  # features of one interaction

Form = tuple[Term, ...]  # terms before weighting


class Design:
    """The features of a form on some rows, centred."""

    def __init__(self, form: Form, parents: Columns, rows: int, copies: int) -> None:
        self.form, self.copies = form, copies
        outputs = [term(parents) for term in form]
        self._ends = np.cumsum([len(each) for each in outputs], dtype=int)
        self.features = np.array([row for each in outputs for row in each]).reshape(-1, rows)
        self._means = self.features.mean(axis=1)
        self.features -= self._means[:, None]
        self.gram = self.features @ self.features.T + RIDGE * copies * np.eye(len(self._means))

    def places(self) -> list[np.ndarray]:
        """The positions of each term's features."""
        return np.split(np.arange(len(self._means)), self._ends)[:-1]

    def sum(self, centres: np.ndarray, weights: np.ndarray) -> Sum:
        """The terms with these weights, which are outputs × features."""
        terms = (term.weighted(weights[:, at]) for term, at in zip(self.form, self.places(), strict=True))
        return Sum(centres - weights @ self._means, tuple(terms))

    def least_squares(self, target: np.ndarray) -> tuple[Sum, np.ndarray]:
        """The best sum, and its value in each row."""
        centre = target.mean()
        weights = np.linalg.solve(self.gram, self.features @ (target - centre))
        return self.sum(np.array([centre]), weights[None]), centre + weights @ self.features

    def parameters(self) -> float:
        """How many weights the rows decide, with the base."""
        return 1 + len(self.gram) - RIDGE * self.copies * float(np.trace(np.linalg.inv(self.gram)))


class Option(NamedTuple):
    term: Term
    parameters: int


class Menu:
    """Every term that a family could have. Each parent, and each pair, has a slot for one of its options."""

    def __init__(self, parents: Columns, sizes: Mapping[str, int], rows: int, copies: int) -> None:
        self._rows, self._copies, self._parents = rows / copies, copies, len(parents)
        slots = [
            [_shift(name, column, sizes[name])] if name in sizes else list(_shapes(name, column, self._rows))
            for name, column in parents.items()
        ]
        slots += [[option] for option in _interactions([slot[0] for slot in slots])]
        self._options = [option for slot in slots for option in slot]
        self._slots = [at for at, slot in enumerate(slots) for _ in slot]  # of each option
        self._design = Design(tuple(option.term for option in self._options), parents, rows, copies)
        self._places = self._design.places()
        self._plain = {slot: self._slots.index(slot) for slot in range(self._parents)}

    @property
    def plain(self) -> Form:
        return tuple(self._options[option].term for option in self._plain.values())

    def for_number(self, target: np.ndarray, every_parent: bool = True) -> Form:
        """The form that best predicts a target. Without `every_parent`, even a line must pay its way."""
        centred = target - target.mean()
        total, products = centred @ centred, self._design.features @ centred

        def deviance(explained: float) -> float:
            return self._rows * math.log(max(1 - explained / total, 1e-12))

        start = self._plain if every_parent else {}
        return self._best(start, self._design.gram[None], products[None], deviance)

    def for_levels(self, targets: np.ndarray, weights: np.ndarray) -> Form:
        """The form that gains most in the weighted least squares of a step of logistic regression."""
        features, grams, products = self._design.features, [], []
        for target, weight in zip(targets, weights / self._copies, strict=True):
            centred = features - (features @ weight / weight.sum())[:, None]
            grams.append((centred * weight) @ centred.T + RIDGE * np.eye(len(features)))
            products.append(centred @ (weight * target))
        # One level follows from the others, so r levels gain r - 1 times their mean, and pay as often.
        return self._best(self._plain, np.array(grams), np.array(products), lambda mean: -mean)

    def _best(
        self,
        start: dict[int, int],
        grams: np.ndarray,
        products: np.ndarray,
        deviance: Callable[[float], float],
    ) -> Form:
        def bic(chosen: dict[int, int]) -> float:
            at = np.array([place for option in chosen.values() for place in self._places[option]], int)
            weights = np.linalg.solve(grams[:, at[:, None], at], products[:, at, None])
            paid = sum(
                self._options[each].parameters + (each not in start.values()) for each in chosen.values()
            )
            if paid > self._rows / 3 and chosen != start:
                return math.inf
            explained = float((weights[..., 0] * products[:, at]).sum()) / len(grams)
            return deviance(explained) + paid * math.log(self._rows)

        chosen, least = start, bic(start)
        while True:
            changes = [chosen | {slot: option} for option, slot in enumerate(self._slots)]
            scores = [least if change == chosen else bic(change) for change in changes]
            if min(scores) > least - 1e-6:
                return tuple(self._options[option].term for option in chosen.values())
            chosen, least = changes[np.argmin(scores)], min(scores)


def normal_scores(ascending: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Where these values of a sorted column would lie if it were normal. Equal values share their middle."""
    ranks = np.searchsorted(ascending, values, "left") + np.searchsorted(ascending, values, "right")
    return ndtri(ranks / (2 * len(ascending)))


def quantiles(ascending: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The distinct values of a sorted column that are nearest to these shares of it."""
    return np.unique(ascending[np.round(shares * (len(ascending) - 1)).astype(int)])


def _shift(name: str, codes: np.ndarray, size: int) -> Option:
    return Option(Shift(name, np.eye(size)), int(np.count_nonzero(np.bincount(codes))) - 1)


def _shapes(name: str, column: np.ndarray, rows: float) -> Iterator[Option]:
    ascending = np.sort(column)
    values, centre = quantiles(ascending, CURVE_SHARES), float(ascending.mean())
    unit = 1 / ascending.std() if len(values) > 1 else 0.0
    yield Option(Line(name, np.array([unit]), centre), 1)
    standard, scores = (values - centre) * unit, normal_scores(ascending, values)
    curves = [(scores, 1), (standard, 3), (scores, 4), (standard, 6), (standard, 11)]
    for axis, pieces in curves if rows > ROWS_FOR_FINEST else curves[:-1]:
        # Even quantiles would leave each tail one long piece.
        shares = (np.linspace(0.01, 0.99, pieces + 1) + 2 * ndtr(np.linspace(-2.4, 2.4, pieces + 1))) / 3
        knots = np.interp(quantiles(ascending, shares), values, axis)
        if len(values) > 2 and len(knots) > min(pieces, 2):
            yield Option(Curve(name, values, _splines(axis, knots, ndtr(scores))), len(knots) - 1)


def _splines(axis: np.ndarray, knots: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """A basis of the natural cubic splines, at points of an axis with these shares of the rows below them.

    It is made about orthonormal over the rows, so that the ridge treats every shape alike.
    """
    cubes = np.maximum(axis - knots[:, None], 0) ** 3
    bends = (cubes[:-1] - cubes[-1]) / (knots[-1] - knots[:-1, None])
    basis, weights = np.vstack([axis, bends[:-1] - bends[-1]]), np.gradient(shares)
    basis -= np.average(basis, axis=1, weights=weights)[:, None]
    return np.linalg.qr((basis * np.sqrt(weights)).T)[0].T / np.sqrt(weights)


def _interactions(plain: Sequence[Option]) -> Iterator[Option]:
    if len(plain) > MOST_INTERACTING:
        return
    for (first, of_first), (second, of_second) in combinations(plain, 2):
        assert isinstance(first, Shift | Line) and isinstance(second, Shift | Line)
        products = math.prod(len(term.amounts) for term in (first, second) if isinstance(term, Shift))
        if products <= MOST_PRODUCTS:
            yield Option(Interaction(first, second), of_first * of_second)
