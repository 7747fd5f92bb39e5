"""Rows that were entered more than once, as opposed to rows that are alike by chance.

In a narrow or strongly dependent table, many separate cases have the same answers. So only *rare* rows are
judged: those that a network learned from the table hardly expects at all. If far more of them are repeated
than it allows for, each counts once.

A second entry may differ in a cell or two: a slip, a gap, a column that tells the entries apart. So the
variables are dealt into four blocks, and rows are compared on all of them, then on every three and every two.
"""

from collections.abc import Callable
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd

from mmhc_core.data.dataset import Dataset
from mmhc_core.engine.counts import random_keys
from mmhc_core.stats.canonical import canonical, variable_order
from mmhc_core.stats.cells import occurring
from mmhc_core.stats.sample import Sample

BLOCKS = 4
RARE = (0.3, 0.1, 0.01, 1e-4)  # a row's expected count; the first limit that shows an excess is used
EXCESS = 3  # times the repeats expected, since a network misses some of the dependence that makes rows alike
FEW, BY_LUCK = 0.01, 5  # a share of repeats that does no harm, and a number that proves nothing
# Nobody enters a record more often than this. Where such rows are many, the network has missed a rule.
MOST_COPIES, MOST_OFTEN = 4, 0.1


def find_repeats(sample: Sample, learn: Callable[[], np.ndarray]) -> np.ndarray:
    """The positions of the rows to leave out. `learn` gives a network's (parent, child) pairs, if needed."""
    data, origin = sample.data, sample.observed.origin
    if origin and origin.recipe.counts:
        return np.empty(0, np.int64)
    order = variable_order(sample).tolist()
    blocks = [order[first::BLOCKS] for first in range(BLOCKS)]
    prints = np.array([_fingerprints(sample.observed, block) for block in blocks])
    log_chances = cache(lambda: _log_chances(data, learn(), blocks))
    rows = canonical(data).rows  # of several copies, the first in this order is kept
    for size in range(BLOCKS, 1, -1):
        for chosen in map(list, combinations(range(BLOCKS), size)):
            kinds, distinct = pd.factorize(prints[chosen].sum(axis=0)[rows])
            if len(distinct) <= (1 - FEW) * len(rows):
                expected = len(rows) * np.exp(log_chances()[chosen].sum(axis=0)[rows])
                rows = rows[~_are_repeats(kinds, expected)]
    return np.delete(np.arange(data.rows), rows)


def _are_repeats(kinds: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """For rows numbered by their kind, with how many like each are expected."""
    copies = np.bincount(kinds)[kinds]
    for limit in RARE:
        rare = np.bincount(kinds, expected)[kinds] <= limit * copies
        allowed = BY_LUCK + FEW * len(kinds) + EXCESS * expected[rare].sum() / 2
        if (1 - 1 / copies[rare]).sum() > allowed and np.mean(copies[rare] > MOST_COPIES) <= MOST_OFTEN:
            return rare & pd.Index(kinds).duplicated()
    return np.zeros(len(kinds), bool)


def _fingerprints(data: Dataset, variables: list[int]) -> np.ndarray:
    prints, keys = np.zeros(data.rows, np.int64), random_keys(len(data.names))
    for v in variables:
        values = data.values[v]
        prints += keys[v] * (data.codes[v] if values is None else pd.factorize(values)[0])
    return prints


def _log_chances(data: Dataset, graph: np.ndarray, blocks: list[list[int]]) -> np.ndarray:
    """By block and row: ln P(its cells | their parents). A number counts by its range."""

    def log_counts(variables: list[int]) -> np.ndarray:
        cells, _ = occurring(data.codes[variables], [len(data.levels[v]) for v in variables], data.rows)
        return np.log(np.bincount(cells))[cells]

    logs = np.zeros((len(blocks), data.rows))
    for block, total in zip(blocks, logs, strict=True):
        for child in block:
            parents = graph[graph[:, 1] == child, 0].tolist()
            total += log_counts([*parents, child]) - log_counts(parents)
    return logs
