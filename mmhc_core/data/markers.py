"""Numbers that stand for a missing value, such as -1 among ages or 999 among scores.

A marker has a usual shape, lies at an end of the column, and stands apart from the ordinary values. It is
*sure* where a real value would hardly lie there, and otherwise only *likely*.
"""

import re
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from mmhc_core.data.cells import written
from mmhc_core.data.values import FEW, Values

_SHAPE = re.compile(r"-[1-9]|-?(9+[5-9](\.9+)?|9\.9+|77+|88+)|-999\.25|-3276[78]|-2147483648")
HEAP = 3  # rows at one value that are no accident
PLENTY = 40  # rows among which an empty stretch is no accident


class Markers(NamedTuple):
    sure: tuple[float, ...] = ()
    likely: tuple[float, ...] = ()


def has_marker_shape(number: float) -> bool:
    return bool(_SHAPE.fullmatch(written(float(number))))


def find_markers(values: Values) -> Markers:
    """The markers among a column's numbers.

    >>> find_markers(Values(np.array([-99, 18, 40, 99, 999.0])))
    Markers(sure=(-99.0, 999.0), likely=())
    >>> find_markers(Values(np.array([1, 2, 3, 4, 5, 9.0])))
    Markers(sure=(), likely=(9.0,))
    """
    distinct = values.distinct
    if values.dates or len(distinct) < 3:
        return Markers()
    low = list(takewhile(lambda number: number < 0 and has_marker_shape(number), distinct[:FEW].tolist()))
    high = list(
        takewhile(lambda number: number > 0 and has_marker_shape(number), distinct[::-1][:FEW].tolist())
    )
    above = (
        _far_end(values, distinct[len(low) :], high[::-1]) if high else _after_a_scale(distinct[len(low) :])
    )
    ordinary = distinct[: len(distinct) - len(above.sure)]
    below = _far_end(values, ordinary[::-1], low[::-1]) if low else Markers()
    if low and len(ordinary) >= len(low) + 2 and ordinary[len(low)] >= 0:
        negatives = _negatives(values, low, ordinary[len(low) :])
        below = negatives if negatives.sure or not below.sure else below
    if not low and _is_sunken_heap(values):
        below = Markers(sure=(float(distinct[0]),))
    return Markers(tuple(sorted(below.sure + above.sure)), tuple(sorted(below.likely + above.likely)))


def _is_sunken_heap(values: Values) -> bool:
    """Whether many rows hold one number such as -200, and all others lie near or above 0.

    A loss of 100 percent is a real value.
    """
    lowest, following = values.distinct[:2].tolist()
    apart = lowest < -100 and lowest % 1 == 0 and following > lowest / 10
    return apart and len(values.distinct) > FEW and _rows(values, lowest) >= HEAP


def _rows(values: Values, *numbers: float) -> int:
    ends = [np.searchsorted(values.ascending, numbers, side) for side in ("left", "right")]
    return int((ends[1] - ends[0]).sum())


def _far_end(values: Values, line: np.ndarray, run: list[float]) -> Markers:
    """Those of `run`, the last numbers of `line`, that come after a long empty stretch."""
    likely: tuple[float, ...] = ()
    for place, code in enumerate(run):
        rest, beyond = line[: len(line) - len(run) + place], tuple(run[place:])
        if len(rest) < 2 or abs(code) < 9.5 or _are_prices(rest):
            continue
        first, last, rows = float(rest[0]), float(rest[-1]), _rows(values, *beyond)
        times = abs(code) / max(abs(first), abs(last))
        in_a_tail = rows == 1 and 0 < code < 900 and _rows(values, last) < HEAP
        if (times > 3 and not in_a_tail) or (times > 2 and rows >= HEAP and abs(code) >= 99):
            return Markers(likely=beyond) if beyond == (95,) else Markers(sure=beyond)  # a usual percentage
        if times > 3 or (abs(code - last) > abs(last - first) / 8 and rows >= max(HEAP, _rows(values, last))):
            likely = likely or (beyond if len(rest) > FEW else ())
    return Markers(likely=likely)


def _are_prices(numbers: np.ndarray) -> bool:
    endings = [written(number).endswith(("9", "95")) for number in numbers[-FEW:].tolist()]
    return sum(endings) > len(endings) / 2


def _after_a_scale(line: np.ndarray) -> Markers:
    """8 or 9 after answers that run from 0 or 1 to at most 6. It may as well stand for "Other"."""
    if len(line) < 3 or line[-1] != 9:
        return Markers()
    scale = line[line < 7]
    apart = len(scale) > 1 and line[len(scale)] - scale[-1] > 1
    return Markers(likely=tuple(line[len(scale) :].tolist())) if apart and _is_scale(scale) else Markers()


def _is_scale(numbers: np.ndarray) -> bool:
    return numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())


def _negatives(values: Values, codes: list[float], rest: np.ndarray) -> Markers:
    """Whether a few negative numbers are markers, in a column whose other numbers are not negative."""
    if codes[0] == -rest[-1] and len(codes) >= len(rest) - 1:  # a scale such as -2 to 2
        return Markers()
    step, spread = float(np.median(np.diff(rest[:FEW]))), float(rest[-1] - rest[0])
    plenty = len(values.ascending) >= PLENTY
    for code, following in zip(codes, [*codes[1:], rest[0]], strict=True):
        hole, repeated = following - code, _rows(values, code) >= HEAP
        far = hole > spread / 4 and (code < -9.5 or (plenty and hole > 8 * step))
        if far or (repeated and (hole > 5 * step or code < -9.5 or -code < step / 5)):
            return Markers(sure=tuple(codes))
    rows = _rows(values, codes[-1])
    heaped = len(rest) > FEW and rows > 1 + HEAP * max(_rows(values, number) for number in rest[:HEAP])
    if heaped or (plenty and 2 < len(rest) <= FEW and rest[0] == 1 and _is_scale(rest)):
        return Markers(sure=tuple(codes))
    return Markers(likely=tuple(codes)) if len(codes) == 1 and len(rest) > 3 and rows >= HEAP else Markers()
