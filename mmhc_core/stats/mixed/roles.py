"""Which variables act as numbers, and which as categories.

An ordered answer acts as a number if it behaves like a score (see `scores_or_codes`). But nothing does that
has only two values, or nearly all its rows at one value: a few rows that coincide would pass for a strong
correlation. Such a number acts as a category with three levels: below, at and above that value.

An ordered answer that only groups a number is a category too (see `groupings`).
"""

import math
from dataclasses import replace

import numpy as np

from mmhc_core.stats.mixed.columns import magnitudes
from mmhc_core.stats.mixed.groupings import groupings
from mmhc_core.stats.mixed.scores_or_codes import behave_like_scores
from mmhc_core.stats.sample import Sample

NARROW = 2.01  # a number that uses more ranges than this, in effect, has no such heap
SIDES = ("below the usual value", "the usual value", "above the usual value")


def needs_regressions(sample: Sample) -> bool:
    """False for a table that is learned as categories alone."""
    data = sample.data
    return not data.categorical and ("number" in data.kinds or bool(acts_as_number(sample).any()))


def acts_as_number(sample: Sample) -> np.ndarray:
    """By variable."""
    return sample.shared(_roles)[0]


def tables_of(sample: Sample) -> Sample:
    """The same rows, with the levels by which the variables that act as categories are counted."""
    return sample.shared(_roles)[1] or sample


def grouped_numbers(sample: Sample) -> list[tuple[int, int]]:
    """Each grouping with a number that it groups. Ask for it through `sample.shared`."""
    return list(groupings(sample.observed))


def _roles(sample: Sample) -> tuple[np.ndarray, Sample | None]:
    data, kinds = sample.data, np.array(sample.data.kinds)
    numeric, sides, breadth = kinds != "category", {}, sample.counts.breadth
    spread_out = (kinds == "number") & (breadth > NARROW) & np.isfinite(breadth)
    for variable in np.flatnonzero(numeric & ~spread_out).tolist():
        values = magnitudes(data, variable)
        if (usual := _heap(values)) is not None:
            numeric[variable] = False
            if kinds[variable] == "number":
                sides[variable] = (values >= usual).astype(np.uint8) + (values > usual)
    for grouping, number in sample.shared(grouped_numbers):
        numeric[grouping] &= not numeric[number]
    if ordered := np.flatnonzero(numeric & (kinds == "ordered")).tolist():
        numeric[ordered] = behave_like_scores(data, ordered)
    if not sides:
        return numeric, None
    codes, levels = data.codes.copy(), list(data.levels)
    for variable, side in sides.items():
        seen, codes[variable] = np.unique(side, return_inverse=True)
        levels[variable] = tuple(SIDES[i] for i in seen)
    return numeric, Sample.of(replace(data, codes=codes, levels=tuple(levels), origin=None))


def _heap(values: np.ndarray) -> float | None:
    """The commonest value, if there is at most one other, or too few rows lie elsewhere."""
    few = min(len(values) / 10, 3 * math.sqrt(len(values)))
    seen, tally = np.unique(values[~np.isnan(values)], return_counts=True)
    if len(seen) > 2 and tally.sum() - tally.max() >= few:
        return None
    return float(seen[tally.argmax()]) if len(seen) else math.nan
