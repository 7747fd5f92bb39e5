"""Rows that were entered more than once, as opposed to rows that are alike by chance.

In a narrow or strongly dependent table, many separate cases have the same answers. So only *rare* rows are
judged: those that a network learned from the table hardly expects at all. If far more of them are repeated
than it allows for, each counts once.
"""

from collections.abc import Callable

import numpy as np

from mmhc_core.data.dataset import Dataset
from mmhc_core.engine.counts import random_keys
from mmhc_core.stats.canonical import canonical
from mmhc_core.stats.cells import occurring
from mmhc_core.stats.sample import Sample

RARE = (0.3, 0.1, 0.01, 1e-4)  # a row's expected count; the first limit that shows an excess is used
EXCESS = 3  # times the repeats expected, since a network misses some of the dependence that makes rows alike
FEW = 0.01  # a smaller share of repeats does no harm
# Nobody enters a record more often than this. Where such rows are many, the network has missed a rule.
MOST_COPIES, MOST_OFTEN = 4, 0.1


def find_repeats(sample: Sample, learn: Callable[[], np.ndarray]) -> np.ndarray:
    """The positions of the rows to leave out. `learn` gives a network's (parent, child) pairs, if needed."""
    origin, none = sample.observed.origin, np.empty(0, np.int64)
    _, kind, times = np.unique(_fingerprints(sample.observed), return_inverse=True, return_counts=True)
    if len(times) > (1 - FEW) * len(kind) or (origin and origin.recipe.counts):
        return none
    expected, copies = _expected_counts(sample.data, learn()), times[kind]
    for limit in RARE:
        rare = np.bincount(kind, expected)[kind] <= limit * copies
        in_excess = (1 - 1 / copies[rare]).sum() > FEW * len(kind) + EXCESS * expected[rare].sum() / 2
        if in_excess and np.mean(copies[rare] > MOST_COPIES) <= MOST_OFTEN:
            rows = canonical(sample.data).rows
            rare[rows[np.unique(kind[rows], return_index=True)[1]]] = False
            return np.flatnonzero(rare)
    return none


def _fingerprints(data: Dataset) -> np.ndarray:
    prints = np.zeros(data.rows, np.int64)
    for key, codes, values in zip(random_keys(len(data.names)), data.codes, data.values, strict=True):
        prints += key * (codes if values is None else np.unique(values, return_inverse=True)[1])
    return prints


def _expected_counts(data: Dataset, graph: np.ndarray) -> np.ndarray:
    """For each row, how many like it the network expects. A number counts by its range."""

    def log_counts(variables: list[int]) -> np.ndarray:
        cells, _ = occurring(data.codes[variables], [len(data.levels[v]) for v in variables], data.rows)
        return np.log(np.bincount(cells))[cells]

    logs = np.full(data.rows, np.log(data.rows))
    for child in range(len(data.names)):
        parents = graph[graph[:, 1] == child, 0].tolist()
        logs += log_counts([*parents, child]) - log_counts(parents)
    return np.exp(logs)
