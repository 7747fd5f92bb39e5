"""Rows that were entered more than once, as opposed to rows that are alike by chance.

In a narrow or strongly dependent table, many separate cases have the same answers. So only *rare* rows are
judged: those that the best tree of the variables (Chow and Liu, 1968) hardly expects at all. If far more of
them are repeated than the tree allows for, each counts once.
"""

import numpy as np
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree

from mmhc_core.data.dataset import Dataset
from mmhc_core.engine.counts import random_keys
from mmhc_core.stats.canonical import canonical
from mmhc_core.stats.g2 import G2
from mmhc_core.stats.independence import run_tests
from mmhc_core.stats.sample import Sample

RARE = (0.1, 0.01, 1e-3, 1e-4, 1e-6)  # a row's expected count; the first limit that shows an excess is used
EXCESS = 30  # times the repeats expected, since a tree misses some of the dependence that makes rows alike
FEW = 0.01  # a smaller share of repeats does no harm


def without_repeats(sample: Sample) -> Sample | None:
    """The sample with such rows counted once, or None if it has none."""
    _, kind, times = np.unique(_fingerprints(sample.observed), return_inverse=True, return_counts=True)
    if len(times) > (1 - FEW) * len(kind):
        return None
    expected, copies = _expected_counts(sample), times[kind]
    for limit in RARE:
        rare = np.bincount(kind, expected)[kind] <= limit * copies
        repeats = (1 - 1 / copies[rare]).sum()
        if repeats > FEW * len(kind) + EXCESS * expected[rare].sum() / 2:
            rows = canonical(sample.data).rows
            kept = ~rare
            kept[rows[np.unique(kind[rows], return_index=True)[1]]] = True
            return Sample.of(sample.data.take(np.flatnonzero(kept)))
    return None


def _fingerprints(data: Dataset) -> np.ndarray:
    prints = np.zeros(data.rows, np.int64)
    for key, codes, values in zip(random_keys(len(data.names)), data.codes, data.values, strict=True):
        prints += key * (codes if values is None else np.unique(values, return_inverse=True)[1])
    return prints


def _expected_counts(sample: Sample) -> np.ndarray:
    """For each row, how many like it the tree expects."""
    data, test, everyone = sample.data, G2().record(sample), np.arange(len(sample.data.names))
    distances = np.zeros((len(everyone),) * 2)
    for variable in everyone.tolist():
        run_tests(test, variable, everyone[:0], everyone[:variable])
        distances[variable, :variable] = 1 / (1 + test.statistic[:variable])
    _, parents = breadth_first_order(minimum_spanning_tree(distances), 0, directed=False)
    logs = np.full(data.rows, np.log(data.rows))
    for child, parent in enumerate(parents.tolist()):
        given = data.codes[parent].astype(np.intp) if parent >= 0 else np.zeros(data.rows, np.intp)
        cells = given * len(data.levels[child]) + data.codes[child]
        logs += np.log(np.bincount(cells)[cells] / np.bincount(given)[given])
    return np.exp(logs)
