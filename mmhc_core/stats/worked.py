"""A test or a score worked out in a table, so that it can be checked by hand."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import xlogy

from mmhc_core.data.dataset import Dataset

MAX_SHOWN = 20_000  # cells


@dataclass(frozen=True, eq=False)
class Worked:
    table: pd.DataFrame
    formula: str  # LaTeX
    caption: str  # how to read the table


def cross(data: Dataset, given: Sequence[str], *names: str) -> tuple[list[str], np.ndarray]:
    """The configurations of `given` that occur, in words, and the counts of `names` in each."""
    strata = np.zeros(data.rows, np.int64)
    for number in data.numbers(given):
        strata = pd.factorize(strata * 256 + data.codes[number], sort=True)[0]
    numbers, example = data.numbers(names), np.empty(strata.max() + 1, np.int64)
    example[strata] = np.arange(data.rows)
    sizes = [len(data.levels[number]) for number in numbers]
    shape = (min(len(example), max(1, MAX_SHOWN // int(np.prod(sizes)))), *sizes)
    shown = strata < shape[0]
    cells = np.ravel_multi_index((strata[shown], *data.codes[numbers][:, shown]), shape)
    labels = [
        ", ".join(data.levels[v][data.codes[v, row]] for v in data.numbers(given))
        for row in example[: shape[0]]
    ]
    return [label or "all rows" for label in labels], np.bincount(cells, minlength=np.prod(shape)).reshape(
        shape
    )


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
