"""What a query observes or sets: a category's level, a number's value, or a range of a number."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from mmhc_core import words
from mmhc_core.data.bins import number_label
from mmhc_core.errors import InputError

Assignment = Mapping[str, Any]  # for some variables: a label, a number, or a pair of numbers
Levels = Mapping[str, tuple[str, ...]]
Cuts = Mapping[str, tuple[float, ...]]  # the variables that are numbers, and where their ranges start

DATE = re.compile(r"\d{4}-\d\d-\d\d")
ONE_END = re.compile(r"(<=|>=|[<>≤≥=]|)\s*(.+)")


@dataclass(frozen=True)
class Span:
    """From `low` up to, but not including, `high`."""

    low: float
    high: float


Condition = int | float | Span  # the position of a level, a value or a range
Conditions = dict[str, Condition]


def conditions(
    levels: Levels, cuts: Cuts, evidence: Assignment | None, do: Assignment | None
) -> tuple[Conditions, Conditions]:
    """What is observed and what is set by intervention, checked.

    >>> conditions({"x": ("< 5", "≥ 5")}, {"x": (5.0,)}, {"x": "≥ 5"}, None)
    ({'x': Span(low=5.0, high=inf)}, {})
    """
    observed, forced = _checked(levels, cuts, evidence, "evidence"), _checked(levels, cuts, do, "do")
    for name in forced.keys() & observed.keys():
        both = _both(forced[name], observed.pop(name))
        if both is None:
            raise InputError(f"{name!r} is set to one level and observed at another: impossible. Drop one.")
        forced[name] = both
    return observed, forced


def said(levels: Levels, chosen: Conditions) -> str:
    def one(name: str, condition: Condition) -> str:
        if isinstance(condition, Span):
            return f"{name} from {condition.low:g} to {condition.high:g}"
        return f"{name} = {levels[name][condition] if isinstance(condition, int) else f'{condition:g}'}"

    return words.listing(one(*each) for each in chosen.items())


def are_dates(labels: tuple[str, ...]) -> bool:
    """Whether a number with these ranges is a moment, held as seconds since 1970."""
    return DATE.search(labels[0]) is not None


def amount(value: float, labels: tuple[str, ...], within: float = 0) -> str:
    """A value of the number with these ranges, with the digits that show a difference of `within`.

    >>> amount(12.3456, ("< 5",)), amount(1013.256, ("< 5",), 0.2), amount(86400, ("< 1999-01-01",), 1e6)
    ('12.3', '1,013.3', '1970-01-02')
    """
    if are_dates(labels):
        step = 1 if within < 60 else 60 if within < 86_400 else 86_400
        return number_label(round(value / step) * step, True)
    if not 1e-9 * abs(value) < within < abs(value) / 100:
        return words.number(value)
    return f"{value:,.{max(0, -math.floor(math.log10(within)))}f}".replace("-", "−")


def _checked(levels: Levels, cuts: Cuts, assignment: Assignment | None, what: str) -> Conditions:
    if assignment is None:
        return {}
    if not hasattr(assignment, "items"):
        raise InputError(
            f'{what} must give variables their levels, as in {{"A": "yes"}}, but is {assignment!r}.'
        )
    found: Conditions = {}
    for name, given in ((str(name), given) for name, given in assignment.items()):
        if name not in levels:
            raise InputError(words.unknown("variable", name, levels))
        if name in cuts:
            found[name] = _of_number(name, levels[name], cuts[name], given)
        elif str(given) in levels[name]:
            found[name] = levels[name].index(str(given))
        else:
            raise InputError(words.unknown(f"level of {name}", str(given), levels[name]))
    return found


def _of_number(name: str, labels: tuple[str, ...], cuts: tuple[float, ...], given: Any) -> float | Span:
    if isinstance(given, str) and given in labels:
        return Span(*(-math.inf, *cuts, math.inf)[labels.index(given) :][:2])
    dates = are_dates(labels)
    with suppress(ValueError, OverflowError):
        if isinstance(given, str):
            return _typed(given, dates)
        if isinstance(given, tuple | list) and len(given) == 2:
            low, high = given
            return _between(
                -math.inf if low is None else _number(low, dates),
                math.inf if high is None else _number(high, dates),
            )
        return _between(*[_number(given, dates)] * 2)
    middle = number_label(cuts[len(cuts) // 2] if cuts else 0, dates)
    pair = "" if isinstance(given, str) else " a pair (low, high),"
    raise InputError(
        f"{name!r} is a number. Give it a value such as {middle},{pair} or a range such as "
        f"{' or '.join(map(repr, labels[:2]))}, not {given!r}."
    )


def _typed(text: str, dates: bool) -> float | Span:
    """A value or a range, in the words of the ranges' labels.

    >>> _typed("= 3", False), _typed(">= 2", False), _typed("1 to < 2.5", False)
    (3.0, Span(low=2.0, high=inf), Span(low=1.0, high=2.5))
    """
    start, to, end = text.strip().replace("−", "-").rpartition(" to ")
    found = ONE_END.fullmatch(end.strip())
    if not found or (to and found[1] not in ("", "<", "<=", "≤")):
        raise ValueError
    sign, value = found[1], _number(found[2], dates)
    if sign in (">", ">=", "≥"):
        return _between(math.nextafter(value, math.inf) if sign == ">" else value, math.inf)
    low = _number(start, dates) if to else value if sign in ("", "=") else -math.inf
    return _between(low, math.nextafter(value, -math.inf) if sign == "<" else value)


def _between(low: float, high: float) -> float | Span:
    """Both ends count."""
    if low < high:
        return Span(low, math.nextafter(high, math.inf))
    if low == high and math.isfinite(low):
        return low
    raise ValueError


def _number(given: Any, dates: bool) -> float:
    if dates and isinstance(given, str):
        return float((np.datetime64(given.strip(), "us") - np.datetime64(0, "us")) / np.timedelta64(1, "s"))
    return float(given) if isinstance(given, Real | str) and not isinstance(given, bool) else math.nan


def _both(first: Condition, second: Condition) -> Condition | None:
    if isinstance(first, Span) and isinstance(second, Span):
        low, high = max(first.low, second.low), min(first.high, second.high)
        return Span(low, high) if low < high else None
    for span, value in ((first, second), (second, first)):
        if isinstance(span, Span) and not isinstance(value, Span):
            return value if span.low <= value < span.high else None
    return first if first == second else None
