"""A column as a number: its finite values, and ranges with rounded ends for its levels."""

import re

import numpy as np

from mmhc_core import words
from mmhc_core.data import bins
from mmhc_core.data.limits import check_levels
from mmhc_core.data.order import is_no_answer
from mmhc_core.data.recipe import AUTOMATIC, Column, Recipe
from mmhc_core.data.values import FEW, Values, tally
from mmhc_core.data.variable import Variable, fitted_cuts, has_many, labels_of_bins, scale_of, scale_points
from mmhc_core.errors import InputError

STRAY_SHARE = 0.05  # text in more of a measurement's rows than this says something
YEAR = 31_556_952  # seconds
_BOUND = re.compile(r"(?:[<>]=?|[≤≥]) ?(-?\d*\.?\d+)|(\d*\.?\d+) ?\+")


def is_measured(values: Values) -> bool:
    """Whether there are many different numbers, or a few fractions that hardly repeat."""
    distinct = values.distinct[np.isfinite(values.distinct)] if len(values.distinct) <= FEW else ()
    return has_many(values) or (2 < len(distinct) > len(values.ascending) / 2 and any(np.mod(distinct, 1)))


def can_stay_a_number(values: Values, column: Column, recipe: Recipe) -> bool:
    """Whether a column stays a number: it is measured, and nothing about it calls for levels."""
    if recipe.numbers == "bins" or column.kind or column.asks_for_levels or column.asks_for_bins:
        return False
    if values.numbers is None or values.dates or not is_measured(values):
        return False
    telling = [not (is_no_answer(text) or _BOUND.fullmatch(text)) for text in values.texts]
    if values.codes is not None and tally(values.codes, len(telling)) @ telling > STRAY_SHARE * len(
        values.numbers
    ):
        return False
    return recipe.gaps != "level" or len(values.ascending) == len(values.numbers)


def number_variable(
    name: str,
    values: Values,
    column: Column = AUTOMATIC,
    ranges: int | None = None,
    fit_rows: np.ndarray | None = None,
) -> Variable:
    """A number, whose levels are ranges."""
    values, notes = _scored(name, values, column) if values.numbers is None else _finite(name, values)
    assert values.numbers is not None
    fitted = values if fit_rows is None else Values(values.numbers[fit_rows])
    cuts = fitted_cuts(fitted, column, ranges, dates=False)
    if not column.cuts and column.method == "quantile":
        cuts = bins.rounded_cuts(fitted.ascending, cuts)
    levels, codes = tuple(labels_of_bins(name, cuts, column, dates=False)), bins.assign(values.numbers, cuts)
    check_levels(name, len(levels))
    return Variable(levels, codes, cuts=cuts, notes=notes, kind="number", values=values.numbers)


def _scored(name: str, values: Values, column: Column) -> tuple[Values, tuple[str, ...]]:
    """A scale of words as 1, 2, 3 and so on."""
    scale = scale_of(name, Variable(values.texts, points=scale_points(values)), column)
    if not scale:
        raise InputError(
            f"{name!r} holds no numbers, and no scale to count along. Put its levels in order first."
        )
    scores = [scale.index(text) + 1.0 if text in scale else np.nan for text in values.texts]
    outside = words.listing(text for text in values.texts if text not in scale)
    note = f"{name}: scored from 1 for {scale[0]} to {len(scale)} for {scale[-1]}"
    return Values(np.array([*scores, np.nan])[values.codes]), (
        note + (f", with gaps for {outside}." if outside else "."),
    )


def _finite(name: str, values: Values) -> tuple[Values, tuple[str, ...]]:
    """The numbers alone. An infinity, or a bound such as <5, keeps its place in the order."""
    numbers, notes = values.numbers, []
    assert numbers is not None
    if values.dates:
        values = Values(1970 + numbers / YEAR)
        notes.append(f"{name}: the dates are counted in years.")
    elif values.texts:
        bounds = {
            text: float(found[1] or found[2]) for text in values.texts if (found := _BOUND.fullmatch(text))
        }
        if bounds:
            notes.append(f"{name}: read {words.listing(bounds)} as the bound itself.")
        if strays := [text for text in values.texts if text not in bounds]:
            notes.append(f"{name}: read the text among its numbers as missing: {words.listing(strays)}.")
        by_code = np.array([*(bounds.get(text, np.nan) for text in values.texts), np.nan])
        values = Values(np.fmax(numbers, by_code[values.codes]))
    if np.isinf(values.distinct[:1]).any() or np.isinf(values.distinct[-1:]).any():
        finite = values.distinct[np.isfinite(values.distinct)]
        ends = finite[[0, -1]] if len(finite) else (np.nan, np.nan)
        values = Values(np.clip(np.asarray(values.numbers), *ends))
        notes.append(f"{name}: read each infinity as the nearest of its finite values.")
    return values, tuple(notes)
