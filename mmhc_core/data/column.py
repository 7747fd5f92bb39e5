"""Deciding what a column is: left out, a tick box, a number or a variable with levels."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mmhc_core import words
from mmhc_core.data.cells import written
from mmhc_core.data.headings import Heading
from mmhc_core.data.markers import find_markers
from mmhc_core.data.number import can_stay_a_number, number_variable
from mmhc_core.data.offers import Doubt
from mmhc_core.data.recipe import AUTOMATIC, Column, Recipe
from mmhc_core.data.screening import IDENTIFIER, is_code, plainly_categories, unsuited
from mmhc_core.data.values import Values, levels_of, values_of, without
from mmhc_core.data.variable import Variable, levelled_variable

BY_CHOICE = "by choice"
TICKS = {"1", "x", "y", "yes", "true", "on", "checked", "selected", "ticked", "✓", "✔", "ja", "oui", "sí"}
DENIALS = {"no", "n", "false", "off", "unchecked", "not selected", "nein", "non"}
UNTICKED_SHARE = 0.1  # with fewer blanks, one value that is no usual tick is a constant


def make_variable(
    heading: Heading, array: Any, recipe: Recipe, fit_rows: np.ndarray | None = None
) -> Variable:
    """Prepare one column. Cut points are fitted on `fit_rows`, or else on all rows."""
    column = recipe.column(heading.name)
    declared = isinstance(array, pd.Categorical) and not (
        array.dtype.ordered or heading.codes or heading.text
    )
    if declared and column is AUTOMATIC and recipe.gaps != "level":
        levels = levels_of(array)
        if len(levels) > 1 and plainly_categories(len(levels), len(array)):
            return Variable(levels, array.codes)
    if column.include is not None and not column.include:
        return Variable(reason=BY_CHOICE)
    values, doubts = column_values(heading, array, recipe)
    wanted = (
        column.include or column.kind or column.pool or column.merge or column.order or column.asks_for_bins
    )
    if not wanted and (why := unsuited(values, heading.role)):
        unsure = why == IDENTIFIER and values.numbers is not None and heading.role in ("", "numbering")
        doubt = Doubt("Took ", " for a numbering of the rows.", "Use it as a variable", {"include": True})
        return Variable(reason=why, doubts=(doubt,) * unsure)
    name = column.rename or heading.name
    if not (column.kind or column.asks_for_bins) and is_code(values, heading.role):
        column = replace(column, kind="category")
        doubts.append(Doubt("Took the numbers in ", " for codes.", "Use them as numbers", {"kind": "number"}))
    if column.kind == "number" or can_stay_a_number(values, column, recipe):
        variable = number_variable(name, values, column, recipe.bins, fit_rows)
    else:
        gaps_are_meant = column.missing or column.gaps_as_level or recipe.gaps == "level"
        if not (gaps_are_meant or column.asks_for_bins) and (ticks := _ticks(values, heading)):
            values = ticks
            doubts.append(
                Doubt("Read ", " as ticked or not: a blank is “no”.", "Leave out", {"include": False})
            )
        variable = levelled_variable(name, values, column, recipe, fit_rows)
    notes = (*_reading_notes(name, values), *variable.notes)
    return variable._replace(
        codes=variable.codes.astype(np.uint8), notes=notes, doubts=tuple(doubts), absent=values.absent
    )


def column_values(heading: Heading, array: Any, recipe: Recipe) -> tuple[Values, list[Doubt]]:
    """A column's values without its markers, and what is in doubt about them."""
    column = recipe.column(heading.name)
    values = values_of(array, column, heading)
    sure, likely = _markers(values, heading)
    if (column.markers or recipe.markers) == "keep":
        sure, likely = [], sorted(sure + likely)
    doubts = []
    if sure:
        values, said = without(values, sure), words.listing(map(written, sure))
        after = ", far outside the other values."
        doubts.append(
            Doubt(f"Read {said} as missing in ", after, f"Keep {said} as data", {"markers": "keep"})
        )
    if likely:
        said, after = (
            words.listing(map(written, likely)),
            ". If that stands for no answer, set it as missing.",
        )
        missing = {"missing": (*column.missing, *likely)}
        doubts.append(Doubt(f"Kept {said} as data in ", after, f"Set {said} as missing", missing))
    return values, [*doubts, *_spelling_doubts(values, column)]


def _markers(values: Values, heading: Heading) -> list[list[float]]:
    """The sure markers and the likely ones. A value that its file gave a label is neither."""
    if values.numbers is not None or values.codes is None or not heading.codes:
        return list(map(list, find_markers(values)))
    codes = np.array([*(heading.codes.get(text, np.nan) for text in values.texts), np.nan], float)
    found = find_markers(Values(codes[values.codes]))
    return [[code for code in each if written(code) in values.texts] for each in found]


def _spelling_doubts(values: Values, column: Column) -> list[Doubt]:
    """Short texts, such as A and a, may differ by their case alone."""
    short = values.numbers is None and 0 < max(map(len, values.respelled), default=0) <= 2
    if not short or column.keep_case or column.merge or column.order:
        return []
    return [
        Doubt("Took case to mean nothing in ", ".", "Keep upper and lower case apart", {"keep_case": True})
    ]


def _reading_notes(name: str, values: Values) -> list[str]:
    notes = [f"{name}: read as numbers, in {values.unit}."] if values.unit else []
    if values.cased:
        notes.append(
            f"{name}: kept upper and lower case apart, as for genotypes. Merge any that are the same."
        )
    if values.absent:
        notes.append(f"{name} does not hold {words.listing(values.absent)}, which was to be read as missing.")
    return notes


def _ticks(values: Values, heading: Heading) -> Values | None:
    """A column of one value and blanks as "no" and "yes", if it looks like a tick box."""
    if len(values.texts) + len(values.distinct) != 1 or values.dates:
        return None
    ticked = np.asarray(values.codes) >= 0 if values.texts else ~np.isnan(np.asarray(values.numbers))
    mark = values.texts[0].casefold() if values.texts else written(values.distinct[0])
    usual = mark in TICKS or f"{heading.name} {heading.label}".strip().casefold().endswith(mark)
    possible = bool(values.texts) or (mark.isdigit() and 0 < int(mark) <= 30)  # the number of an option
    often = possible and mark not in DENIALS and ticked.sum() > 1 and ticked.mean() <= 1 - UNTICKED_SHARE
    if ticked.all() or not ticked.any() or not (usual or often):
        return None
    return Values(texts=("no", "yes"), codes=ticked.astype(np.int8))
