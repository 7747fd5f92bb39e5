"""What the rows themselves say to an observation, and whether the network's answer agrees.

A sparse network leaves weak links out, so its answer can be far from the share in the very rows that match.
Shares get exact (Clopper–Pearson) intervals and binomial tests, and a mean those of Student's t. The network
was fitted to these rows, so chance alone raises fewer alarms than the tests' level.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import bdtr, bdtrc, betaincinv, ndtri, stdtr, stdtrit

from mmhc_core import words
from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.model.conditions import Assignment, Condition, Span, amount
from mmhc_core.model.fitter import checked
from mmhc_core.model.network import Network
from mmhc_core.model.query import Answer, posteriors

CHANCE = 0.05  # of an alarm in a query whose network is right, and outside each interval
ENOUGH_ROWS = 30  # where fewer have a number's very value, the nearest stand in
NEAR = 0.5  # standard deviations; further rows never do
SAMPLED = 0.02  # standard deviations, to which a sampled answer is good
MEAN = None  # stands for the mean, among a number's ranges


class Figure(NamedTuple):
    """A share or a mean in the rows, with its 95% interval. One row gives a mean no ends."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Matches:
    """The rows that have what is observed."""

    data: Dataset
    at: np.ndarray  # their positions
    evidence: dict[str, Any]  # with the range that was taken for a value that too few rows have
    widened: tuple[str, ...]

    def said(self) -> str:
        """The ranges that stand in for values."""

        def one(name: str) -> str:
            (low, high), labels = self.evidence[name], self.data.levels[self.data.number(name)]
            return f"{name} from " + " to ".join(
                amount(end, labels, (high - low) / 10) for end in (low, high)
            )

        return words.listing(map(one, self.widened))


def matches(data: Dataset, evidence: Assignment) -> Matches:
    """A row with a gap in an observed variable is left out.

    >>> from mmhc_core.data.prepare import prepare
    >>> data = prepare(pd.DataFrame({"x": np.arange(200) ** 1.1 % 50, "y": ["a", "b"] * 100}))
    >>> len(matches(data, {"x": "< 10", "y": "a"}).at), matches(data, {"x": 25}).widened
    (23, ('x',))
    """
    observed, evidence = checked(data, evidence, None)[0], {str(name): v for name, v in evidence.items()}
    points = {name: value for name, value in observed.items() if isinstance(value, float)}
    at = _having(data, {name: each for name, each in observed.items() if name not in points})
    exactly = np.intersect1d(at, _having(data, points), assume_unique=True) if points else at
    if not points or len(exactly) >= ENOUGH_ROWS:
        return Matches(data, exactly, evidence, ())
    columns = {name: _values(data, name) for name in points}
    spreads = {name: _spread(column) for name, column in columns.items()}
    distances = np.max([np.abs(columns[name][at] - points[name]) / spreads[name] for name in points], axis=0)
    close = np.sort(distances[distances <= NEAR])
    if len(close) == len(exactly):
        return Matches(data, exactly, evidence, ())
    at = at[distances <= close[: max(ENOUGH_ROWS, round(len(at) ** (2 / 3)))][-1]]
    ranges = {name: (float(column[at].min()), float(column[at].max())) for name, column in columns.items()}
    ranges = {name: ends for name, ends in ranges.items() if set(ends) != {points[name]}}
    return Matches(data, at, evidence | ranges, tuple(ranges))


def _values(data: Dataset, name: str) -> np.ndarray:
    values = data.values[data.number(name)]
    assert values is not None
    return values


def _spread(column: np.ndarray) -> float:
    """The standard deviation, or less if wild values or a long tail swell it."""
    low, high = np.nanquantile(column, [0.16, 0.84])
    return min(float(np.nanstd(column)), (high - low) / 2 or math.inf) or 1.0


def _having(data: Dataset, observed: Mapping[str, Condition]) -> np.ndarray:
    kept = np.ones(data.rows, bool)
    for name, condition in observed.items():
        if isinstance(condition, int):
            kept &= data.codes[data.number(name)] == condition
        elif isinstance(condition, Span):
            kept &= (_values(data, name) >= condition.low) & (_values(data, name) < condition.high)
        else:
            kept &= _values(data, name) == condition
    return np.flatnonzero(kept)


@dataclass(frozen=True, eq=False)
class Tally:
    """One variable in the matching rows that have it, and what the network expects of those rows."""

    counts: np.ndarray  # of each level or range
    values: np.ndarray | None  # of a number
    expected: pd.Series
    exact: bool
    chance: float = CHANCE  # its part of it, where several variables are looked at

    @property
    def rows(self) -> int:
        return int(self.counts.sum())

    def figure(self, level: str | None) -> Figure:
        """A level's share, or the `MEAN`."""
        rows = self.rows
        if level is MEAN:
            assert self.values is not None
            mean = float(self.values.mean())
            half = stdtrit(rows - 1, 1 - CHANCE / 2) * self._sd / math.sqrt(rows)
            return Figure(mean, mean - half, mean + half)
        count = int(self.counts[list(self.expected.index).index(level)])
        low = betaincinv(count, rows - count + 1, CHANCE / 2) if count else 0.0
        high = betaincinv(count + 1, rows - count, 1 - CHANCE / 2) if count < rows else 1.0
        return Figure(count / rows, float(low), float(high))

    @property
    def p_value(self) -> float:
        """That of the worst level or the mean, corrected for their number (Bonferroni)."""
        return min(1.0, *self._p_values.values())

    @property
    def differs(self) -> bool:
        return self.p_value < self.chance

    @property
    def misfit(self) -> float:
        """How far apart the two are, in standard errors."""
        return float(-ndtri(max(self.p_value, 1e-300) / 2))

    @property
    def telling(self) -> str | None:
        """What shows a difference best: the mean if that does, or the level that the network slights most."""
        p_values = self._p_values
        if p_values.get(MEAN, 1) < self.chance:
            return MEAN
        surplus = dict(zip(self.expected.index, self.counts / self.rows - self.expected, strict=True))
        if len(surplus) == 2:
            return max(surplus, key=surplus.__getitem__)
        return min(surplus, key=lambda level: (p_values[level], -surplus[level]))

    @property
    def _sd(self) -> float:
        return float(np.std(self.values, ddof=1)) if self.values is not None and self.rows > 1 else math.nan

    @cached_property
    def _p_values(self) -> dict[str | None, float]:
        rows, counts, chances = self.rows, self.counts, self.expected.to_numpy().clip(0, 1)
        error = 0 if self.exact else SAMPLED
        slack = error * np.sqrt(chances * (1 - chances)) + error**2
        chances = np.clip(counts / rows, chances - slack, chances + slack)
        tails = np.minimum(bdtr(counts, rows, chances), bdtrc(counts - 1, rows, chances))
        halves = 1 if self.values is None else 2  # the mean counts as much as all the ranges
        tests = halves * (1 if len(counts) == 2 else len(counts))
        found: dict[str | None, float] = dict(zip(self.expected.index, tests * 2 * tails, strict=True))
        if self.values is not None and rows > 1:
            # A few rows from a skewed number often look narrower than they are, so the wider spread counts.
            spread = max(self._sd, self.expected.attrs["sd"]) or math.inf
            apart = abs(self.values.mean() - self.expected.attrs["mean"]) / spread - error
            found[MEAN] = halves * 2 * float(stdtr(rows - 1, -max(apart, 0) * math.sqrt(rows)))
        return found


def tallies(
    found: Matches, network: Network, names: Iterable[str], asked: Answer | None = None
) -> dict[str, Tally]:
    """The rows beside the network, for each of these variables that is free and has a matching row.

    `asked` is the network's answer to the evidence as it was given, if the caller has that already.
    """
    data, results = found.data, {}
    free = [name for name in names if name not in found.evidence] if len(found.at) else []
    answer = asked if asked and not found.widened else posteriors(network, found.evidence, targets=free)
    for name in free:
        expected = answer.distributions[name]
        codes, values = data.codes[data.number(name)], data.values[data.number(name)]
        if len(at := found.at[codes[found.at] != GAP]):
            counts = np.bincount(codes[at], minlength=len(expected))
            own = None if values is None else values[at]
            results[name] = Tally(counts, own, expected, answer.exact, CHANCE / len(free))
    return results
