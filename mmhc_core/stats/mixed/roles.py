"""Which variables act as numbers, and which as categories.

An ordered answer acts as a number if it behaves like a score (see `scores_or_codes`). But nothing does that
has only two values, or nearly all its rows at one value: a few rows that coincide would pass for a strong
correlation. Such a number acts as a category with three levels: below, at and above that value.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mmhc_core.stats.mixed.columns import magnitudes
from mmhc_core.stats.mixed.scores_or_codes import behave_like_scores
from mmhc_core.stats.sample import Sample

NARROW = 2.01  # a number that uses more ranges than this, in effect, has no such heap
SIDES = ("below the usual value", "the usual value", "above the usual value")


class Roles(NamedTuple):
    numeric: np.ndarray  # by variable: whether it acts as a number
    tables: Sample  # the same rows, with the levels by which the others are counted


def roles(sample: Sample) -> Roles:
    """Ask for them through `sample.shared`."""
    data, kinds = sample.data, np.array(sample.data.kinds)
    numeric, sides = kinds != "category", {}
    if not numeric.any():
        return Roles(numeric, sample)
    for variable in np.flatnonzero(numeric & ((kinds == "ordered") | (sample.counts.breadth < NARROW))).tolist():
        values = magnitudes(data, variable)
        if (usual := _heap(values)) is not None:
            numeric[variable] = False
            if kinds[variable] == "number":
                sides[variable] = (values >= usual).astype(np.uint8) + (values > usual)
    if (ordered := np.flatnonzero(numeric & (kinds == "ordered"))).size:
        numeric[ordered] = behave_like_scores(data, ordered.tolist())
    if not sides:
        return Roles(numeric, sample)
    codes, levels = data.codes.copy(), list(data.levels)
    for variable, side in sides.items():
        seen, codes[variable] = np.unique(side, return_inverse=True)
        levels[variable] = tuple(SIDES[i] for i in seen)
    return Roles(numeric, Sample.of(replace(data, codes=codes, levels=tuple(levels), origin=None)))


def _heap(values: np.ndarray) -> float | None:
    """The commonest value, if there is at most one other, or too few rows lie elsewhere."""
    few = min(len(values) / 10, 3 * math.sqrt(len(values)))
    seen, tally = np.unique(values[~np.isnan(values)], return_counts=True)
    if len(seen) > 2 and tally.sum() - tally.max() >= few:
        return None
    return float(seen[tally.argmax()]) if len(seen) else math.nan


def needs_regressions(sample: Sample) -> bool:
    """False for a table that is learned as categories alone."""
    data = sample.data
    return not data.categorical and ("number" in data.kinds or bool(sample.shared(roles).numeric.any()))
