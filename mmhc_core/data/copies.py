"""Finding variables that are one-to-one copies: the same column under other level names."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

CELLS_AT_ONCE = 1 << 20


def find_copies(codes: np.ndarray) -> list[list[int]]:
    """Groups of variables (rows of `codes`) that determine each other.

    Copies change level at the same rows, which is quick to hash; only those that do are compared.

    >>> find_copies(np.array([[0, 0, 1, 2], [0, 0, 1, 0], [2, 2, 0, 1]], np.uint8))
    [[0, 2]]
    """
    alike = defaultdict(list)
    step = max(1, CELLS_AT_ONCE // codes.shape[1])
    for start in range(0, len(codes), step):
        block = codes[start : start + step]
        for number, changes in enumerate(np.packbits(block[:, 1:] != block[:, :-1], axis=1), start):
            alike[changes.tobytes()].append(number)
    same = defaultdict(list)
    for numbers in alike.values():
        for number in numbers if len(numbers) > 1 else ():
            same[_relabelled(codes[number])].append(number)
    return [numbers for numbers in same.values() if len(numbers) > 1]


def find_number_copies(values: Sequence[np.ndarray | None]) -> list[list[int]]:
    """Groups of numbers that put the rows in the same order or its reverse, as other units do.

    >>> celsius = np.array([3.0, 1, 2, 9])
    >>> find_number_copies([celsius, None, np.array([5.0, 1, 6, 9]), 32 + 1.8 * celsius, -celsius])
    [[0, 3, 4]]
    """
    alike = defaultdict(list)
    for number, column in enumerate(values):
        if column is not None:
            steps = column[1:] > column[:-1], column[1:] < column[:-1]
            alike[frozenset(hash(np.packbits(each).tobytes()) for each in steps)].append((number, column))
    same = defaultdict(list)
    for group in alike.values():
        for number, column in group if len(group) > 1 else ():
            ranks = (np.unique(each, return_inverse=True)[1] for each in (column, -column))
            same[frozenset(hash(each.tobytes()) for each in ranks)].append(number)
    return [numbers for numbers in same.values() if len(numbers) > 1]


def _relabelled(codes: np.ndarray) -> bytes:
    """The codes with the levels numbered in their order of appearance."""
    text = codes.tobytes()
    seen, rest = bytearray(), text
    while rest:
        seen.append(rest[0])
        rest = rest.translate(None, rest[:1])
    return text.translate(bytes.maketrans(seen, bytes(range(len(seen)))))
