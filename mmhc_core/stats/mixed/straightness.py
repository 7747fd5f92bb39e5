"""Whether numbers are straight sums of each other, with noise that need not be Gaussian.

Such a table misleads twice. Normal scores bend its lines. And predicting a cause from its effect takes a
curve, so curves would pay for pointing arrows backwards.

Variance cannot show this, but entropy can. What a regression takes off a number's entropy is greatest where
its residuals are independent of the predictor. So for a pair of numbers four regressions are compared, each
in its better direction. The table is judged by each number's closest partner.
"""

import math
from functools import cache, partial

import numpy as np

from mmhc_core.stats.mixed.columns import FORMS, Columns, entries

CLOSE = 0.25  # the least correlation of a pair
ROWS = 5_000  # about the most that are read
# The response and the predictors, by form: a line in the values and in the normal scores, then with curves.
REGRESSIONS = ((5, slice(5, 6)), (0, slice(0, 1)), (5, slice(0, 6)), (0, slice(0, 5)))
# How much more another regression may tell than the line: a share, and so much over the number of rows.
TABLE_SLACK, PAIR_SLACK = (0.04, 4.0), (0.2, 12.0)


class Pairs:
    """The regressions between pairs of numbers, each pair measured once."""

    def __init__(self, columns: Columns, correlations: np.ndarray, stretch: np.ndarray) -> None:
        self._first, self._rows = columns.first, min(columns.codes.shape[1], ROWS)
        self._correlations, self._told = correlations, cache(partial(_told, columns, correlations, stretch))

    def straight_numbers(self, numbers: np.ndarray) -> list[int]:
        """None, unless the table as a whole is straight. Then all but those whose own pair is not."""
        first = self._first[numbers]
        closeness = np.abs(self._correlations[np.ix_(first, first)]) * ~np.eye(len(first), dtype=bool)
        close = {
            int(numbers[a]): self._pair(numbers[a], numbers[b])
            for a, b in enumerate(closeness.argmax(axis=1))
            if closeness[a, b] > CLOSE
        }
        told = sorted(filter(None, (self._told(*pair) for pair in set(close.values()))))
        if not told or not self._line_suffices(np.mean(told, axis=0).tolist(), TABLE_SLACK):
            return []
        return [v for v, pair in close.items() if self._line_suffices(self._told(*pair), PAIR_SLACK)]

    def is_straight(self, a: int, b: int) -> bool:
        return self._line_suffices(self._told(*self._pair(a, b)), PAIR_SLACK)

    def _pair(self, a: int, b: int) -> tuple[int, int]:
        return int(self._first[min(a, b)]), int(self._first[max(a, b)])

    def _line_suffices(self, told: list[float], slack: tuple[float, float]) -> bool:
        return bool(told) and max(told) <= told[0] * (1 + slack[0]) + slack[1] / self._rows


def _told(columns: Columns, correlations: np.ndarray, stretch: np.ndarray, *first: int) -> list[float]:
    """What each regression takes off the entropy, by first columns. Nothing, if ties hide that."""
    own = np.add.outer(first, np.arange(len(FORMS)))
    few = _some_rows(columns, columns.source[own[:, 0]])
    table = entries(few, own.ravel(), 0, few.scores.shape[1]) * stretch[own.ravel(), None]
    table, lines = table.reshape(*own.shape, -1), []
    for y, x in ((0, 1), (1, 0)):
        for response, terms in REGRESSIONS:
            held = own[x, terms]
            gram = correlations[held[:, None], held] + 1e-9 * np.eye(len(held))
            weights = np.linalg.solve(gram, correlations[held, own[y, response]])
            lines += [table[y, response], table[y, response] - weights @ table[x, terms]]
    rows = table.shape[2]
    slices = min(max(round(math.sqrt(rows) / 1.5), 4), 40)
    places = np.linspace(0.01 * rows, 0.99 * rows - 1, slices + 1).astype(int)
    widths = np.diff(np.sort(lines)[:, places]) if rows else np.zeros((1, 1))
    if not widths.all():
        return []
    before, after = np.log(widths).mean(axis=1).reshape(-1, 2).T
    return (before - after).reshape(2, -1).max(axis=0).tolist()


def _some_rows(columns: Columns, sources: np.ndarray) -> Columns:
    """The columns of two numbers, on rows chosen by a hash of their ranks, which no order or unit changes."""
    scores, values = columns.scores[sources], columns.values[sources]
    if (step := scores.shape[1] // ROWS) > 1:
        hashes = np.abs(scores).view(np.uint32).sum(axis=0, dtype=np.uint32) * np.uint32(0x9E3779B1)
        scores, values = (each.compress(hashes < 2**32 // step, axis=1) for each in (scores, values))
    return columns._replace(
        source=(columns.source == sources[1]).astype(np.int64), scores=scores, values=values
    )
