"""One target against many candidates, within the strata of some given variables, in one pass.

With fit(S) = Σ N_ts ln(N_ts / N_s), how well a set S predicts the target, a candidate X *gains*
fit(S + X) − fit(S). The most that it could gain, its *room*, is in each stratum the smaller of the
two entropies.
"""

import math
from typing import NamedTuple

import numpy as np

from mmhc_core.engine.bitmaps import count_both, store_both
from mmhc_core.engine.counts import (
    BITMAP_CELLS,
    MAX_DEPTH,
    Counts,
    Scratch,
    bitmap_strata,
    index_strata,
    make_scratch,
    next_stratum,
)
from mmhc_core.engine.jit import inlined, routine
from mmhc_core.engine.records import record

SKIP, BITMAPS, HISTOGRAM = range(3)


@record
class Sums(NamedTuple):
    """One thread's results by candidate, in fixed point, and its working memory."""

    gain: np.ndarray
    room: np.ndarray
    dof: np.ndarray  # over the strata, Σ (levels of the target − 1)(levels of the candidate − 1) that occur
    counts: Counts
    scratch: Scratch
    way: np.ndarray
    margins: np.ndarray
    by_stratum: np.ndarray


def make_sums(counts: Counts) -> Sums:
    scratch, (gain, room, dof, way) = make_scratch(counts), np.empty((4, len(counts.levels)), np.int64)
    margins = np.empty((3, len(scratch.cells)), np.uint32)
    by_stratum = np.empty((3, counts.codes.shape[1]), np.int64)
    return Sums(gain, room, dof, counts, scratch, way, margins, by_stratum)


@inlined
def sum_strata(
    sums: Sums, target: int, given: np.ndarray, candidates: np.ndarray, max_levels: float
) -> tuple[int, int]:
    """Fill in the sums, which stay zero for a candidate with too many levels.

    Returns fit(given) and its *spread*, Σ (levels of the target in a stratum − 1), which is -1 if nothing
    was counted.
    """
    counts = sums.counts
    masks = bitmap_strata(counts, given) * counts.breadth[target]
    widest, with_bitmaps, fit, spread = 0, False, 0, -1
    for i, candidate in enumerate(candidates):
        levels = counts.levels[candidate]
        sums.gain[i] = sums.room[i] = sums.dof[i] = 0
        if levels > max_levels:
            sums.way[i] = SKIP
        elif counts.first[candidate] >= 0 and masks * levels <= BITMAP_CELLS + masks < math.inf:
            sums.way[i], with_bitmaps = BITMAPS, True
        else:
            sums.way[i], widest = HISTOGRAM, max(widest, levels)
    if with_bitmaps:
        fit, spread = _count_with_bitmaps(sums, target, given, candidates)
    if widest:
        fit, spread = _count_with_histogram(sums, target, given, candidates, widest)
    return fit, spread


@routine
def _count_with_bitmaps(
    sums: Sums, target: int, given: np.ndarray, candidates: np.ndarray
) -> tuple[int, int]:
    counts, scratch = sums.counts, sums.scratch
    bits, n_log_n, masks = counts.bits, counts.n_log_n, scratch.masks[MAX_DEPTH:]
    sizes, left = sums.margins[0], sums.margins[1]
    stratum = scratch.masks[len(given) - 1] if len(given) else bits[0]
    fit = spread = strata = 0
    while True:
        rows = next_stratum(counts, scratch, given, strata == 0)
        if not rows:
            return fit, spread
        strata += 1
        seen, here = 0, -n_log_n[rows]
        for level in range(counts.levels[target]):
            size = store_both(stratum, bits[counts.first[target] + level], masks[seen])
            sizes[seen] = size
            here += n_log_n[size]
            seen += size > 0
        fit += here
        spread += seen - 1
        if seen < 2:
            continue
        for i, candidate in enumerate(candidates):
            if sums.way[i] != BITMAPS:
                continue
            joint, margin, columns, rest = 0, 0, 0, np.uint64(rows)
            before = sizes
            for line in range(
                counts.first[candidate], counts.first[candidate] + counts.levels[candidate] - 1
            ):
                column = np.uint64(0)
                for t in range(seen):
                    cell = count_both(masks[t], bits[line])
                    joint += n_log_n[cell]
                    left[t] = before[t] - cell
                    column += cell
                before = left
                margin += n_log_n[column]
                columns += int(column > 0)
                rest -= column
                if not rest:
                    break
            for t in range(seen):  # the last level is what the others leave
                joint += n_log_n[before[t]]
            margin += n_log_n[rest]
            sums.gain[i] += joint - margin - here
            sums.room[i] += min(-here, n_log_n[rows] - margin)
            sums.dof[i] += (seen - 1) * (columns + (rest > 0) - 1)


@routine
def _sum_planes(n_log_n: np.ndarray, cells: np.ndarray, planes: int, plane: int, margin: np.ndarray) -> int:
    """Add the start of each plane into `margin`, empty it, and return Σ N ln(N / margin)."""
    fit = 0
    for cell in range(len(margin)):
        margin[cell] = 0
    for number in range(planes):
        part = cells[number * plane :]
        for cell in range(len(margin)):
            margin[cell] += part[cell]
        for cell in range(len(margin)):
            fit += n_log_n[part[cell]]
        for cell in range(len(margin)):
            part[cell] = 0
    for cell in range(len(margin)):
        fit -= n_log_n[margin[cell]]
    return fit


@routine
def _sum_lines(
    n_log_n: np.ndarray, cells: np.ndarray, lines: int, stride: int, filled: np.ndarray, total: np.ndarray
) -> None:
    """For each stratum, in how many of the lines it has rows, and their Σ N ln N."""
    for stratum in range(len(filled)):
        filled[stratum], total[stratum] = 0, 0
    for number in range(lines):
        line = cells[number * stride :]
        for stratum in range(len(filled)):
            filled[stratum] += np.uint32(line[stratum] > 0)
        for stratum in range(len(filled)):
            total[stratum] += n_log_n[line[stratum]]


@routine
def _count_with_histogram(
    sums: Sums, target: int, given: np.ndarray, candidates: np.ndarray, widest: int
) -> tuple[int, int]:
    """Tables are laid out as [target level][candidate level][stratum].

    Strata that do not fit at once are taken in slabs; rows outside the slab go to one spare stratum.
    """
    counts, cells, margins = sums.counts, sums.scratch.cells, sums.margins
    strata, planes = index_strata(counts, sums.scratch, given), counts.levels[target]
    stratum_of, place, outcome = sums.scratch.stratum_of, sums.scratch.place, counts.codes[target]
    width = min(strata, len(cells) // (planes * widest) - 1)
    stride = width + 1
    plane = widest * stride
    rows_in, columns_in = margins[1, :width], margins[2, :width]
    of_strata, of_rows, of_columns = sums.by_stratum[0], sums.by_stratum[1], sums.by_stratum[2]
    for cell in range(planes * plane):
        cells[cell] = 0
    fit = spread = 0
    for low in range(0, strata, width):
        for row in range(len(place)):
            within = min(np.uint32(stratum_of[row] - np.uint32(low)), np.uint32(width))
            place[row] = outcome[row] * np.uint32(plane) + within
        for row in range(len(place)):
            cells[place[row]] += np.uint32(1)
        for t in range(planes):
            cells[t * plane + width] = 0
        _sum_lines(counts.n_log_n, cells, planes, plane, rows_in, of_rows)
        here = _sum_planes(counts.n_log_n, cells, planes, plane, margins[0, :width])
        fit += here
        for stratum in range(width):
            rows_in[stratum] -= rows_in[stratum] > 0
            spread += rows_in[stratum]
            of_strata[stratum] = counts.n_log_n[margins[0, stratum]]
        for i, candidate in enumerate(candidates):
            if sums.way[i] != HISTOGRAM or not spread:
                continue
            codes, levels, step = counts.codes[candidate], counts.levels[candidate], np.uint32(stride)
            for row in range(len(place)):
                cells[place[row] + codes[row] * step] += np.uint32(1)
            for t in range(planes if width < strata else 0):
                for level in range(levels):
                    cells[t * plane + level * stride + width] = 0
            margin = margins[0, : levels * stride]
            sums.gain[i] += _sum_planes(counts.n_log_n, cells, planes, plane, margin) - here
            _sum_lines(counts.n_log_n, margin, levels, stride, columns_in, of_columns)
            dof = room = np.int64(0)
            for stratum in range(width):
                dof += np.int64(rows_in[stratum]) * (np.int64(columns_in[stratum]) - 1)
                room += of_strata[stratum] - max(of_rows[stratum], of_columns[stratum])
            sums.dof[i] += dof
            sums.room[i] += room
    return fit, spread
