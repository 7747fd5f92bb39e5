"""Finding variables that only group a number into intervals, as an age group does with age.

Gaussian terms cannot say that a number decides its group outright. Left to them, the group would pass for the
number's cause, and turn its other arcs around.

Levels that lie apart with a valley between them are no grouping: there the category makes clumps.
"""

import math
from collections.abc import Iterator

import numpy as np
from scipy.special import gammaln

from mmhc_core.data.dataset import GAP, Dataset

GLANCE = 8  # rows of each of two levels, which rule out nearly every number
BEYOND_CHANCE = 10  # the log odds against any pair of the table lining up by luck
VALLEY = 0.5  # the most rows that it has, as a share of those beside it


def groupings(data: Dataset) -> Iterator[tuple[int, int]]:
    """Each grouping, with a number that it groups. Gaps count for nothing."""
    numbers = {v: values for v, values in enumerate(data.values) if values is not None}
    others = [v for v in range(len(data.names) if numbers else 0) if v not in numbers]
    least = BEYOND_CHANCE + math.log(len(numbers) * len(others) or 1)
    glances = {v: glance for v in others if (glance := _glance(data.codes[v], least))}
    if not glances:
        return
    rows = np.array(list(glances.values()))
    for number, values in numbers.items():
        seen = values[rows]
        low, high = np.fmin.reduce(seen, 2), np.fmax.reduce(seen, 2)
        overlap = (high >= low[:, ::-1]).all(axis=1)
        for variable, overlaps in zip(glances, overlap.tolist(), strict=True):
            if not overlaps and _cuts_up(data.codes[variable], values, least):
                yield variable, number


def _against_luck(tally: np.ndarray) -> float:
    """The log odds against levels of these sizes lining up along an unrelated number."""
    return float(gammaln(tally.sum() + 1) - gammaln(tally + 1).sum() - gammaln(np.count_nonzero(tally) + 1))


def _glance(codes: np.ndarray, least: float) -> list[np.ndarray]:
    """Some rows of each of the two commonest levels, or none if the levels could line up by luck."""
    tally = np.bincount(codes, minlength=GAP + 1)[:GAP]
    if _against_luck(tally) < least:
        return []
    (second, first), places = np.argsort(tally)[-2:].tolist(), np.arange(GLANCE)
    return [np.flatnonzero(codes == level)[places * tally[level] // GLANCE] for level in (first, second)]


def _cuts_up(codes: np.ndarray, values: np.ndarray, least: float) -> bool:
    """Whether each level is an interval of the values. `least` is the log odds against that being luck."""
    known = (codes != GAP) & ~np.isnan(values)
    order = np.argsort(values[known])
    codes, values = codes[known][order], values[known][order] / 2
    starts = np.flatnonzero(codes[1:] != codes[:-1]) + 1
    if len(starts) != len(np.unique(codes)) - 1 or (values[starts] == values[starts - 1]).any():
        return False
    ends = np.concatenate([[0], starts, [len(codes)]])
    if _against_luck(np.diff(ends)) < least:
        return False
    middles, cuts = values[(ends[:-1] + ends[1:]) // 2], (values[starts] + values[starts - 1]) / 2
    reach = np.minimum(cuts - middles[:-1], middles[1:] - cuts) / 2

    def around(places: np.ndarray) -> np.ndarray:
        return np.searchsorted(values, places + reach, "right") - np.searchsorted(values, places - reach)

    return bool(around(cuts).sum() > VALLEY * np.minimum(around(middles[:-1]), around(middles[1:])).sum())
