"""From one column and the choices about it to the levels of a category or an ordered answer."""

from typing import Any, NamedTuple

import numpy as np

from mmhc_core import words
from mmhc_core.data import bins
from mmhc_core.data.limits import check_levels
from mmhc_core.data.offers import Doubt
from mmhc_core.data.order import is_no_answer, on_scale
from mmhc_core.data.recipe import Column, Kind, Recipe
from mmhc_core.data.values import FEW, Values, regroup, tally
from mmhc_core.errors import InputError

POOLED = "Other"
MISSING = "(missing)"
SCALE_POINTS = 4  # with fewer, a table costs hardly more than a slope
DECLARED_POINTS = 3  # the same for an ordered pandas categorical


class Variable(NamedTuple):
    levels: tuple[str, ...] = ()
    codes: Any = None  # by row, -1 for a gap
    reason: str = ""  # why the column is left out
    cuts: tuple[float, ...] | None = None  # None unless it has bins or ranges
    notes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    absent: tuple[str, ...] = ()  # values to be read as missing that do not occur
    kind: Kind = "category"
    values: np.ndarray | None = None
    points: int = 0  # the leading levels that lie on a scale


def has_many(values: Values) -> bool:
    distinct = len(values.distinct)
    return distinct > FEW or FEW // 2 < distinct > len(values.ascending) / 2


def levelled_variable(
    name: str, values: Values, column: Column, recipe: Recipe, fit_rows: np.ndarray | None
) -> Variable:
    """A category or an ordered answer."""
    variable = plain_variable(name, values, column, recipe.bins, fit_rows)
    variable = _pooled(name, _merged(name, variable, column), column)
    scale = scale_of(name, variable, column)
    binned = recipe.numbers == "bins" or column.asks_for_bins or (variable.cuts and column.asks_for_levels)
    least = DECLARED_POINTS if values.ordered or variable.cuts else SCALE_POINTS
    automatic = len(scale) >= least and not (binned or column.categories)
    ordered = column.kind == "ordered" if column.kind else automatic or len(column.order) >= DECLARED_POINTS
    if ordered or column.order:
        variable = _renamed(variable, list(variable.levels), list(dict.fromkeys([*scale, *variable.levels])))
    variable = variable._replace(kind="ordered" if ordered else "category", points=len(scale) * ordered)
    if variable.cuts and not (binned or column.kind or values.dates):
        note = f"{name} is cut into bins, since a number has no level for its text or gaps."
        variable = variable._replace(notes=(*variable.notes, note))
    if (column.gaps_as_level or recipe.gaps == "level") and (gaps := variable.codes < 0).any():
        levels = tuple(dict.fromkeys([*variable.levels, MISSING]))
        note = f"{name}: {words.count(int(gaps.sum()), 'gap')} became the level {MISSING}."
        codes = np.where(gaps, np.int32(levels.index(MISSING)), variable.codes)
        variable = variable._replace(levels=levels, codes=codes, notes=(*variable.notes, note))
    check_levels(name, len(variable.levels))
    return variable


def scale_points(values: Values) -> int:
    """How many of a column's texts lie on a scale."""
    if values.ordered is None:
        return len(on_scale(values.texts))
    return sum(not is_no_answer(text) for text in values.texts) if values.ordered else 0


def scale_of(name: str, variable: Variable, column: Column) -> list[str]:
    """The levels that lie on the variable's scale, lowest first."""
    for level in column.order:
        if level not in variable.levels and not (
            _may_vanish(variable, column) or column.merge or column.pool
        ):
            raise InputError(f"Cannot order {name!r}. {words.unknown('level', level, variable.levels)}")
    if column.order:
        named = (level if level in variable.levels else column.merge.get(level) for level in column.order)
        return [level for level in dict.fromkeys(named) if level is not None and level in variable.levels]
    answers = [level for level in variable.levels if not is_no_answer(level)]
    return answers[: variable.points] if variable.points or column.kind != "ordered" else answers


def plain_variable(
    name: str, values: Values, column: Column, table_bins: int | None, fit_rows: np.ndarray | None = None
) -> Variable:
    """The levels before any are merged or pooled: first the numbers or their bins, then the texts."""
    notes = []
    if values.respelled:
        notes.append(f"{name}: unified the case and spaces of {words.listing(values.respelled)}.")
    if values.numbers is None:
        if column.asks_for_bins:
            raise InputError(
                f"{name!r} does not hold numbers, so it cannot be binned. Merge its levels instead."
            )
        return Variable(values.texts, values.codes, notes=tuple(notes), points=scale_points(values))
    cuts = None
    each_a_level = column.categories or column.kind == "category"
    if column.asks_for_bins or (not each_a_level and has_many(values)):
        fitted = values if fit_rows is None else Values(values.numbers[fit_rows])
        cuts = fitted_cuts(fitted, column, table_bins, values.dates)
        levels, codes = labels_of_bins(name, cuts, column, values.dates), bins.assign(values.numbers, cuts)
    else:
        levels = [bins.number_label(number, values.dates) for number in values.distinct]
        codes = bins.assign(values.numbers, values.distinct[1:].tolist())
    if values.codes is not None and values.texts:
        codes = np.where(values.codes < 0, codes, values.codes.astype(np.int32) + len(levels))
        notes.append(
            f"{name} holds text among its numbers, kept as levels: {words.listing(values.texts)}. "
            "Set as missing any that stands for a gap."
        )
    return Variable((*levels, *values.texts), codes, cuts=cuts, notes=tuple(notes), points=len(levels))


def fitted_cuts(values: Values, column: Column, table_bins: int | None, dates: bool) -> tuple[float, ...]:
    if column.cuts:
        return column.cuts
    assert values.numbers is not None
    count = column.bins or len(column.labels) or table_bins or bins.default_bins(len(values.numbers))
    cuts = (bins.width_cuts if column.method == "width" else bins.quantile_cuts)(values.ascending, count)
    if dates and column.method == "quantile":  # a round number of seconds is no round date
        return tuple(values.distinct[np.searchsorted(values.distinct, cuts)].tolist())
    return cuts


def labels_of_bins(name: str, cuts: tuple[float, ...], column: Column, dates: bool) -> list[str]:
    if column.labels and len(column.labels) != len(cuts) + 1:
        made, given = words.count(len(cuts) + 1, "bin"), words.count(len(column.labels), "label")
        raise InputError(f"{name!r} has {made} but {given}. Give one label for each bin.")
    return list(column.labels) or bins.bin_labels(cuts, dates)


def _merged(name: str, variable: Variable, column: Column) -> Variable:
    for old in column.merge:
        if old not in variable.levels and not _may_vanish(variable, column):
            raise InputError(
                f"Cannot merge levels of {name!r}. {words.unknown('level', old, variable.levels)}"
            )
    changes = [
        f"{old} to {column.merge[old]}" for old in variable.levels if column.merge.get(old, old) != old
    ]
    names = [column.merge.get(level, level) for level in variable.levels]
    if not changes and len(set(names)) == len(names):
        return variable
    return _regrouped(
        variable, names, f"{name}: changed {words.listing(changes) or 'equal names to one level'}."
    )


def _may_vanish(variable: Variable, column: Column) -> bool:
    """Whether a level may be gone for good reason: its cut point moved, or it is now a gap."""
    return bool(column.missing) or (variable.cuts is not None and not column.cuts)


def _pooled(name: str, variable: Variable, column: Column) -> Variable:
    if not column.pool:
        return variable
    rare = tally(variable.codes, len(variable.levels)) < column.pool
    if not rare.any():
        return variable
    names = [POOLED if is_rare else level for level, is_rare in zip(variable.levels, rare, strict=True)]
    pooled = words.count(int(rare.sum()), "level")
    return _regrouped(variable, names, f"{name}: {pooled} with under {column.pool:,} rows became {POOLED}.")


def _regrouped(variable: Variable, names: list[str], note: str) -> Variable:
    """Levels under new names. A scale survives if only neighbours on it become one."""
    scale = [name for name in names[: variable.points] if name != POOLED]
    points = len(set(scale)) if scale == sorted(scale, key=scale.index) else 0
    renamed = _renamed(variable, names, sorted(dict.fromkeys(names), key=POOLED.__eq__))
    return renamed._replace(notes=(*variable.notes, note), points=points)


def _renamed(variable: Variable, names: list[str], levels: list[str]) -> Variable:
    if names == levels:
        return variable._replace(levels=tuple(levels))
    return variable._replace(levels=tuple(levels), codes=regroup(variable.codes, names, levels))
