"""A test or a score worked out in a table, so that it can be checked by hand."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import xlogy

from mmhc_core.data.dataset import Dataset
from mmhc_core.stats.cells import count, occurring

MAX_SHOWN = 20_000  # cells


@dataclass(frozen=True, eq=False)
class Scatter:
    """Some of the rows as points, with the line or curve fitted through them."""

    title: str
    x_label: str
    y_label: str
    points: pd.DataFrame  # x, y
    fitted: pd.DataFrame  # x, y; in the order of x
    levels: tuple[str, ...] = ()  # if there are any, x is a position among them, and `fitted` has their means


@dataclass(frozen=True, eq=False)
class Worked:
    table: pd.DataFrame
    formula: str  # LaTeX
    caption: str  # how to read the table
    plots: tuple[Scatter, ...] = ()  # where numbers take part


def cross(data: Dataset, given: Sequence[str], *names: str) -> tuple[list[str], np.ndarray]:
    """The configurations of `given` that occur, in words, and the counts of `names` in each."""
    held, counted = data.numbers(given), data.numbers(names)
    strata, size = occurring(data.codes[held], [len(data.levels[v]) for v in held], data.rows)
    example, sizes = np.empty(size, np.int64), [len(data.levels[v]) for v in counted]
    example[strata] = np.arange(data.rows)
    size = min(size, max(1, MAX_SHOWN // math.prod(sizes)))
    labels = [
        ", ".join(data.levels[v][data.codes[v, row]] for v in held) or "all rows" for row in example[:size]
    ]
    return labels, count([strata[strata < size], *data.codes[counted][:, strata < size]], [size, *sizes])


def among(given: Sequence[str]) -> str:
    return f"Among ({', '.join(given)})" if given else "Among"


def family_counts(data: Dataset, child: str, parents: Sequence[str]) -> tuple[pd.DataFrame, np.ndarray]:
    """One row for each configuration of the parents that occurs: as a table to show, and the counts alone."""
    labels, counts = cross(data, parents, child)
    table = pd.DataFrame(counts, columns=[f"n({level})" for level in data.levels[data.number(child)]])
    table.insert(0, among(parents), labels)
    return table, counts


def likelihood_table(data: Dataset, child: str, parents: Sequence[str]) -> pd.DataFrame:
    """The family's counts. The last column sums to its log-likelihood."""
    table, counts = family_counts(data, child, parents)
    return table.assign(**{"Log-likelihood": xlogy(counts, counts / counts.sum(1, keepdims=True)).sum(1)})
