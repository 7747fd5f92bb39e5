"""Tables of counts, in which each row stands for several."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from mmhc_core import words
from mmhc_core.data.dataset import Dataset
from mmhc_core.data.limits import check_shape
from mmhc_core.data.offers import Offer
from mmhc_core.data.recipe import AUTOMATIC
from mmhc_core.data.values import FEW, values_of
from mmhc_core.errors import InputError

_NAME = re.compile(
    r"n|nn|freq(uency)?|counts?|cnt|_freq_|count\(\*\)|cases|number|size|weights?|anzahl", re.IGNORECASE
)


def repeated_rows(arrays: Mapping[str, Any], name: str) -> np.ndarray:
    """The position of each row, as many times as the column `name` says."""
    if name not in arrays:
        raise InputError(words.unknown("column", name, arrays))
    counts = _counts(arrays[name])
    if counts is None:
        raise InputError(
            f"{name!r} cannot count the rows: it must hold a whole number, 0 or more, in each, and not only "
            "zeros. Survey weights and shares are not counts."
        )
    check_shape(int(min(counts.sum(), 1e18)), len(arrays) - 1)
    return np.repeat(np.arange(len(counts)), counts.astype(np.int64))


def possible_counts(arrays: Mapping[str, Any]) -> list[str]:
    """The columns that begin as counts do."""
    return [name for name, array in arrays.items() if _counts(array[:1000], zeros=True) is not None]


def _counts(array: Any, zeros: bool = False) -> np.ndarray | None:
    values = values_of(array, AUTOMATIC)
    numbers = values.numbers
    if numbers is None or values.dates or not np.isfinite(numbers).all():
        return None
    return numbers if numbers.min() >= 0 and (zeros or numbers.any()) and not (numbers % 1).any() else None


def count_offers(arrays: Mapping[str, Any], data: Dataset, sources: list[str]) -> Iterator[Offer]:
    """A column of counts has such a name, or comes last, and the others never repeat a combination."""
    named = [name for name in arrays if _NAME.fullmatch(name)]
    for name in named[-1:] or list(arrays)[-1:]:
        others = [number for number, source in enumerate(sources) if source != name]
        if len(others) < 2 or not (named or len(others) < 10):
            continue
        cells = math.prod(len(data.levels[number]) for number in others)
        possible = data.rows <= cells if named else data.rows == cells
        allowed = ("category", "ordered") if named else ("category",)
        if not possible or any(data.kinds[number] not in allowed for number in others):
            continue
        counts = _counts(arrays[name])
        if counts is not None and counts.max() > (1 if named else FEW) and _all_differ(data.codes[others]):
            yield Offer(
                f"{name} may be the count of each row, which would make {int(counts.sum()):,} rows in all.",
                f"Use {name} as the count of each row",
                {"counts": name},
            )


def _all_differ(codes: np.ndarray) -> bool:
    return len(set(map(bytes, np.ascontiguousarray(codes.T)))) == codes.shape[1]
