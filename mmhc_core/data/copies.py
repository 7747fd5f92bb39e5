"""Finding variables that are one-to-one copies: the same column under other level names."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from mmhc_core.data.dataset import Dataset

GLANCE = 256  # rows that tell nearly all variables apart


def copies_in(data: Dataset) -> list[list[int]]:
    """Groups of one-to-one copies. Numbers go by their values, since their ranges depend on units."""
    levelled = [number for number, kind in enumerate(data.kinds) if kind != "number"]
    if len(levelled) == len(data.names):
        return find_copies(data.codes)
    groups = [[levelled[each] for each in group] for group in find_copies(data.codes[levelled])]
    return groups + find_number_copies(data.values)


def find_copies(codes: np.ndarray) -> list[list[int]]:
    """Groups of variables (rows of `codes`) that determine each other.

    Copies change level at the same rows, which is quick to hash; only those that do are compared.

    >>> find_copies(np.array([[0, 0, 1, 2], [0, 0, 1, 0], [2, 2, 0, 1]], np.uint8))
    [[0, 2]]
    """
    first = codes[:, :GLANCE]
    changes = np.packbits(first[:, 1:] != first[:, :-1], axis=1)
    groups = _alike(enumerate(map(np.ndarray.tobytes, changes)))
    groups = _alike((v, np.packbits(codes[v, 1:] != codes[v, :-1]).tobytes()) for v in _members(groups))
    return _alike((v, _relabelled(codes[v])) for v in _members(groups))


def find_number_copies(values: Sequence[np.ndarray | None]) -> list[list[int]]:
    """Groups of numbers that put the rows in the same order or its reverse, as other units do.

    >>> celsius = np.array([3.0, 1, 2, 9])
    >>> find_number_copies([celsius, None, np.array([5.0, 1, 6, 9]), 32 + 1.8 * celsius, -celsius])
    [[0, 3, 4]]
    """
    columns = {v: column for v, column in enumerate(values) if column is not None}
    groups = _alike((v, _steps(column[:GLANCE])) for v, column in columns.items())
    groups = _alike((v, _steps(columns[v])) for v in _members(groups))
    return _alike((v, _ranks(columns[v])) for v in _members(groups))


def _alike(keyed: Iterable[tuple[int, Hashable]]) -> list[list[int]]:
    """The variables that share their key with another."""
    groups = defaultdict(list)
    for variable, key in keyed:
        groups[key].append(variable)
    return [group for group in groups.values() if len(group) > 1]


def _members(groups: list[list[int]]) -> list[int]:
    return sorted(variable for group in groups for variable in group)


def _steps(column: np.ndarray) -> Hashable:
    steps = column[1:] > column[:-1], column[1:] < column[:-1]
    return frozenset(hash(np.packbits(each).tobytes()) for each in steps)


def _ranks(column: np.ndarray) -> Hashable:
    return frozenset(hash(np.unique(each, return_inverse=True)[1].tobytes()) for each in (column, -column))


def _relabelled(codes: np.ndarray) -> bytes:
    """The codes with the levels numbered in their order of appearance."""
    text = codes.tobytes()
    seen, rest = bytearray(), text
    while rest:
        seen.append(rest[0])
        rest = rest.translate(None, rest[:1])
    return text.translate(bytes.maketrans(seen, bytes(range(len(seen)))))
