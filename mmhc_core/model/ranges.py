"""A network with numbers as one of tables, in which each number is known only by its range."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from mmhc_core.model.joint import MAX_PARENTS, Joint, SomeJoint, check_tables
from mmhc_core.model.local.base import Columns
from mmhc_core.model.sampling import even_sample
from mmhc_core.stats.cells import cells, count

ROWS = 20_000
MOST_CELLS = 20_000_000  # of the sample
MOST_LISTED = 1_000_000  # combinations of ranges, in a family with a number


def in_ranges(network: SomeJoint) -> SomeJoint:
    """Tables in place of the regressions and logistic models. What happens within a range is lost."""
    if not network.models:
        return network
    check_tables({name: network.shape(name) for name in network.names})
    sample = even_sample(network, min(ROWS, MOST_CELLS // len(network.names)))
    tables = {name: _table(network, name, sample) for name in network.models}
    return replace(network, tables={**network.tables, **tables}, models={}, cuts={})


def range_table(network: Joint, name: str) -> np.ndarray:
    """One variable's table, as `in_ranges` has it."""
    if name in network.tables:
        return network.tables[name]
    check_tables({name: network.shape(name)})
    return _table(network, name, even_sample(network.part([name]), ROWS))


def can_list(shape: Sequence[int]) -> bool:
    return math.prod(shape) <= MOST_LISTED and len(shape) <= MAX_PARENTS


def likely_rows(network: Joint, name: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each configuration that a sample meets: the parents' codes, the levels' chances, and its share."""
    sample = even_sample(network.part([name]), ROWS)
    codes = np.array([network.codes(parent, sample[parent]) for parent in network.parents[name]])
    met, row, rows = np.unique(codes, axis=1, return_inverse=True, return_counts=True)
    sums = [
        np.bincount(row, np.broadcast_to(each, row.shape)) for each in level_chances(network, name, sample)
    ]
    return met, np.array(sums) / rows, rows / ROWS


def level_chances(network: Joint, name: str, parents: Columns) -> np.ndarray:
    """For each row of parents, the probability of each level or range, which is the first axis."""
    if name not in network.cuts:
        return np.exp(network.local(name).log_chance(parents, np.arange(len(network.levels[name]))[:, None]))
    below = network.regression(name).share(parents, np.array(network.cuts[name], float)[:, None])
    return np.diff(below, axis=0, prepend=0, append=1).clip(0)


def _table(network: Joint, name: str, sample: Columns) -> np.ndarray:
    """The mean over the sampled rows in each configuration, and one more row with typical values."""
    parents, shape = network.parents[name], network.shape(name)
    if not parents:
        return level_chances(network, name, {})[:, 0]
    codes, size = [network.codes(parent, sample[parent]) for parent in parents], math.prod(shape[:-1])
    grid = np.unravel_index(np.arange(size), shape[:-1])
    typical: Mapping[str, np.ndarray] = {
        parent: _typical(network, parent, sample[parent])[at]
        for parent, at in zip(parents, grid, strict=True)
    }
    row = cells(codes, shape[:-1])
    sums = [
        np.bincount(row, np.broadcast_to(each, row.shape), size)
        for each in level_chances(network, name, sample)
    ]
    table = (np.array(sums) + level_chances(network, name, typical)) / (count(codes, shape[:-1]).ravel() + 1)
    return table.T.reshape(shape)


def _typical(network: Joint, name: str, column: np.ndarray) -> np.ndarray:
    """Each level, or the mean within each range. A range that was never drawn has its nearer end."""
    size = len(network.levels[name])
    if name not in network.cuts:
        return np.arange(size)
    codes, ends = network.codes(name, column), np.array([-np.inf, *network.cuts[name], np.inf])
    rows = count([codes], [size])
    means = np.bincount(codes, column, size) / np.maximum(rows, 1)
    return np.where(rows > 0, means, np.clip(column.mean(), ends[:-1], ends[1:]))
