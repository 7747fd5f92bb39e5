"""Cutting numbers into bins. A bin runs from one cut point up to, but not including, the next."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa

from mmhc_core.data.cells import to_numbers, written
from mmhc_core.errors import InputError


def default_bins(rows: int) -> int:
    """More rows can see what coarse bins hide, so need finer ones. `benchmarks/bins.py` measures this."""
    return max(3, round(0.6 * rows**0.25))


def quantile_cuts(ascending: np.ndarray, bins: int) -> tuple[float, ...]:
    """Cut points that share the rows as evenly as ties allow. Equal numbers stay in one bin.

    >>> quantile_cuts(np.array([0, 0, 0, 0, 0, 0, 1, 2, 3, 4]), 3)
    (1.0, 3.0)
    """
    cuts, start, rows = [], 0, len(ascending)
    for left in range(bins if rows else 0, 1, -1):
        target = start + (rows - start) / left
        value = ascending[int(target)]
        edges = np.searchsorted(ascending, value, "left"), np.searchsorted(ascending, value, "right")
        possible = [int(edge) for edge in edges if start < edge < rows]
        if not possible:
            break
        start = min(possible, key=lambda edge: abs(edge - target))
        cuts.append(_roundest(float(ascending[start - 1]), float(ascending[start])))
    return tuple(cuts)


def rounded_cuts(ascending: np.ndarray, cuts: Sequence[float]) -> tuple[float, ...]:
    """Cut points with fewer digits. None moves past more than a fifth of the rows of a bin beside it.

    >>> rounded_cuts(np.arange(1000) / 7, [47.6, 95.2])
    (50.0, 100.0)
    """
    starts = np.searchsorted(ascending, cuts)
    sizes = np.diff([0, *starts, len(ascending)])
    rounded = []
    for cut, start, slack in zip(cuts, starts, np.minimum(sizes[:-1], sizes[1:]) // 5, strict=True):
        below, at = float(ascending[start - slack - 1]), float(ascending[start + slack])
        rounded.append(0.0 if below < 0 <= at else _roundest(below, at, cut))
    return tuple(rounded)


def width_cuts(ascending: np.ndarray, bins: int) -> tuple[float, ...]:
    """Cut points evenly spaced between the smallest and the largest number."""
    finite = ascending[np.isfinite(ascending)]
    if not len(finite) or finite[0] == finite[-1]:
        return ()
    cuts = np.linspace(finite[0], finite[-1], bins + 1)[1:-1]
    digits = 3 - math.floor(math.log10(cuts[0] - finite[0] or 1))
    return tuple(sorted({round(float(cut), digits) for cut in cuts}))


def parse_cuts(text: str, within: tuple[float, float] = (-math.inf, math.inf)) -> tuple[float, ...]:
    """Cut points as typed, parted by semicolons, spaces or commas, and with either decimal mark.

    Of several readings, the first that rises and lies `within` the column's values is taken.

    >>> parse_cuts("2,000; 5,000"), parse_cuts("1,5; 2,5"), parse_cuts("2.000; 5.000", (900, 9000))
    ((2000.0, 5000.0), (1.5, 2.5), (2000.0, 5000.0))
    """
    text = text.strip(" ;,")
    splittings = [";", r";|,?\s+"] if ";" in text else [r",?\s+"] if " " in text else [",", ";"]
    if re.search(r"[,\s]0\d\d\b", text) and ";" not in text:  # such digits continue a number
        splittings = [r",\s+", r"\s+"]
    readings = []
    for splitting in splittings:
        items = pa.array([item.strip() for item in re.split(splitting, text) if item.strip()], pa.string())
        readings += [cuts for mark in ".," if np.isfinite(cuts := to_numbers(items, mark)).all()]
    if not readings:
        raise InputError(f"Cut points must be numbers, such as 18; 65, not {text!r}.")
    best = max(
        readings,
        key=lambda cuts: ((np.diff(cuts) > 0).all(), ((cuts >= within[0]) & (cuts <= within[1])).all()),
    )
    return tuple(best.tolist())


def assign(numbers: np.ndarray, cuts: Sequence[float]) -> np.ndarray:
    """The bin of each number, and -1 for NaN."""
    if len(cuts) > 40:
        return np.where(np.isnan(numbers), -1, np.searchsorted(cuts, numbers, "right"))
    codes = -np.isnan(numbers).view(np.int8)
    for cut in cuts:
        codes += (numbers >= cut).view(np.int8)
    return codes


def bin_labels(cuts: Sequence[float], dates: bool = False) -> list[str]:
    """Name the bins after their cut points.

    >>> bin_labels([18.0, 65.0])
    ['< 18', '18 to < 65', '≥ 65']
    """
    if not cuts:
        return ["all"]
    texts = [number_label(cut, dates) for cut in cuts]
    return [f"< {texts[0]}", *(f"{low} to < {high}" for low, high in pairwise(texts)), f"≥ {texts[-1]}"]


def number_label(number: float, date: bool) -> str:
    if not date:
        return written(float(number))
    moment = np.datetime64(round(number * 1e6), "us")
    return str(np.datetime_as_string(moment, "auto")).replace("T", " ")


def _roundest(below: float, at: float, best: float | None = None) -> float:
    """The number with the fewest digits that is over `below` and at most `at`, if possible near `best`."""
    nears = (at if best is None else best, (below + at) / 2)
    shorter = (float(f"{near:.{digits}g}") for digits in range(1, 16) for near in nears)
    return next((cut for cut in shorter if below < cut <= at), at)
