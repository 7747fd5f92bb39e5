"""Counting a family outside the kernels: number each row's configuration, then count within each.

A configuration is one level of each of some variables. Configurations are numbered as the cells of an array
with one axis for each variable, so the last variable changes fastest. Columns hold codes, and no gaps.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd


def cells(columns: Iterable[np.ndarray], sizes: Iterable[int]) -> np.ndarray:
    """Each row's number among all the configurations. Columns broadcast, and none at all give 0.

    >>> cells([np.array([0, 1, 1]), np.array([2, 0, 2])], [2, 3]).tolist()
    [2, 3, 5]
    """
    numbers = np.zeros((), np.intp)
    for column, size in zip(columns, sizes, strict=True):
        numbers = numbers * size + column if numbers.ndim or numbers else np.asarray(column, np.intp)
    return numbers


def occurring(columns: Iterable[np.ndarray], sizes: Iterable[int], rows: int) -> tuple[np.ndarray, int]:
    """Each row's number among the configurations that occur, and how many do. Any number of columns fits.

    >>> occurring([np.array([1, 0, 1]), np.array([2, 2, 2])], [2, 3], rows=3)
    (array([1, 0, 1]), 2)
    """
    numbers, bound = np.zeros(rows, np.intp), 1
    for column, size in zip(columns, sizes, strict=True):
        if bound * size > np.iinfo(np.intp).max:
            numbers, bound = pd.factorize(numbers, sort=True)[0], rows
        numbers, bound = cells([numbers, column], [bound, size]), bound * size
    numbers, distinct = pd.factorize(numbers, sort=True)
    return numbers, len(distinct)


def count(columns: Sequence[np.ndarray], sizes: Sequence[int]) -> np.ndarray:
    """The rows in each cell, with an axis for each column. A column may come from `occurring`.

    >>> strata, size = occurring([np.array([7, 3, 7])], [9], rows=3)
    >>> count([strata, np.array([0, 1, 1])], [size, 2]).tolist()
    [[0, 1], [1, 1]]
    """
    return np.bincount(cells(columns, sizes), minlength=math.prod(sizes)).reshape(sizes)
