"""The choices about a column as text, as the command takes them: `kind=ordered`, `order=low;mid;high`."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

from mmhc_core import words
from mmhc_core.data.bins import parse_cuts
from mmhc_core.data.cells import written
from mmhc_core.data.recipe import Column
from mmhc_core.errors import InputError

_SWITCHES = {"true": True, "yes": True, "false": False, "no": False}


def parse_columns(groups: Iterable[Iterable[str]]) -> dict[str, Column]:
    """The columns, given groups of a name and its choices.

    >>> parse_columns([["Age", "cuts=18;65", "include=yes"], ["Job", "merge=a=x;b=x"]])
    {'Age': Column(include=True, cuts=(18.0, 65.0)), 'Job': Column(merge={'a': 'x', 'b': 'x'})}
    """
    chosen: dict[str, dict[str, Any]] = {}
    for name, *choices in groups:
        if not choices:
            raise InputError(f"Give a choice after the column {name!r}, such as kind=category.")
        chosen.setdefault(name, {}).update(map(_choice, choices))
    return {name: Column(**choices) for name, choices in chosen.items()}


def _choice(text: str) -> tuple[str, Any]:
    option, equals, value = text.partition("=")
    option, known = option.replace("-", "_"), [each.name for each in fields(Column)]
    if option not in known:
        raise InputError(words.unknown("column option", option, known))
    if not equals:
        raise InputError(f"Give {option} a value, as {option}=VALUE.")
    items = [item.strip() for item in value.split(";") if item.strip()]
    match option:
        case "cuts":
            return option, parse_cuts(value)
        case "missing" | "labels" | "order":
            return option, items
        case "merge":
            return option, dict(item.rpartition("=")[::2] for item in items)
        case "bins" | "pool" if value.isdecimal():
            return option, int(value)
        case "include" | "categories" | "keep_case" | "gaps_as_level":
            if value.lower() not in _SWITCHES:
                raise InputError(f"{option} must be yes or no, not {value!r}.")
            return option, _SWITCHES[value.lower()]
    return option, value


def spelled(choices: Mapping[str, Any]) -> list[str]:
    """Choices other than `merge`, as `parse_columns` reads them.

    >>> spelled({"missing": (-99.0, "x"), "keep_case": True})
    ['missing=-99;x', 'keep_case=True']
    """
    return [
        f"{option}={';'.join(map(written, value if isinstance(value, tuple) else (value,)))}"
        for option, value in choices.items()
    ]
