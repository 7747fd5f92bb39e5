"""What a query observes or sets: a category's level, a number's value, or a range of a number."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any

from mmhc_core import words
from mmhc_core.errors import InputError

Assignment = Mapping[str, Any]  # for some variables: a label, a number, or a pair of numbers
Levels = Mapping[str, tuple[str, ...]]
Cuts = Mapping[str, tuple[float, ...]]  # the variables that are numbers, and where their ranges start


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
    with suppress(ValueError, OverflowError):
        if isinstance(given, tuple | list) and len(given) == 2:
            low, high = map(_number, given, (-math.inf, math.inf))
            if low < high:
                return Span(low, math.nextafter(high, math.inf))
            given = low if low == high else given
        if math.isfinite(value := _number(given, math.nan)):
            return value
    raise InputError(
        f"{name!r} is a number. Give it a value, a pair (low, high) or one of its ranges "
        f"({words.listing(labels)}), not {given!r}."
    )


def _number(given: Any, if_none: float) -> float:
    if given is None:
        return if_none
    return float(given) if isinstance(given, Real | str) and not isinstance(given, bool) else math.nan


def _both(first: Condition, second: Condition) -> Condition | None:
    if isinstance(first, Span) and isinstance(second, Span):
        low, high = max(first.low, second.low), min(first.high, second.high)
        return Span(low, high) if low < high else None
    for span, value in ((first, second), (second, first)):
        if isinstance(span, Span) and not isinstance(value, Span):
            return value if span.low <= value < span.high else None
    return first if first == second else None
