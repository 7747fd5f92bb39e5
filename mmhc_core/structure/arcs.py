"""Arcs as arrays of two columns of variables' numbers."""

from collections.abc import Iterable

import numpy as np


def as_pairs(pairs: Iterable[Iterable[int]]) -> np.ndarray:
    return np.array(list(pairs), np.int64).reshape(-1, 2)


def pair_keys(pairs: np.ndarray) -> np.ndarray:
    """One number for each pair, in the order of the pairs."""
    return pairs[:, 0] << 16 | pairs[:, 1]


def are_among(pairs: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each pair, whether it is one of the others."""
    known = set(pair_keys(others).tolist())
    return np.array([key in known for key in pair_keys(pairs).tolist()], bool)


def toggled(arcs: np.ndarray, toggles: np.ndarray) -> np.ndarray:
    """The sorted arcs after each of `toggles` has been put in or taken out, in turn."""
    present = set(map(tuple, arcs.tolist()))
    for arc in map(tuple, toggles.tolist()):
        present ^= {arc}
    return as_pairs(sorted(present))


def joins(pairs: np.ndarray, a: int, b: int) -> np.ndarray:
    """For each pair, whether it is these two in either order."""
    return ((pairs[:, 0] == a) & (pairs[:, 1] == b)) | ((pairs[:, 0] == b) & (pairs[:, 1] == a))
