"""Counting rows, which is nearly all the cost of learning.

There are two ways to count. For a small table, each level of each variable has a bitmap of its rows and
a cell is an AND and a popcount. For a large one, each row gets the index of its cell, for a histogram.

Sums over cells are kept as integers, in units of 1 / `SCALE`. Integer addition has no order, so
shuffling rows, columns or levels cannot change even the last bit of a statistic.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mmhc_core.engine.bitmaps import LANES, aligned_words, count_both, match_64, store_both
from mmhc_core.engine.jit import inlined, kernel, routine
from mmhc_core.engine.records import record

SCALE = 2.0**34  # the largest at which n ln n of ten million rows fits an int64 with room to spare
BITMAP_LEVELS = 32  # a variable with more levels gets no bitmaps: they would outweigh the data fourfold
BITMAP_CELLS = 400  # the histogram is quicker beyond about this many popcounts
MOST_CONFIGURATIONS = 1e250  # a score takes a larger table for one of this size, to stay finite
MAX_DEPTH = 32  # the largest conditioning set


@record
class Counts(NamedTuple):
    """A complete table in the form that the kernels count. Threads share it."""

    codes: np.ndarray  # variables × rows
    levels: np.ndarray
    breadth: np.ndarray  # e to the entropy: the levels that a variable uses in effect; ∞ without bitmaps
    first: np.ndarray  # each variable's first row in `bits`, or -1
    bits: np.ndarray  # row 0 holds every row of the table
    n_log_n: np.ndarray
    keys: np.ndarray  # a random key for each variable; a set's key is the XOR of its members' keys


@record
class Scratch(NamedTuple):
    """One thread's working memory."""

    masks: np.ndarray
    digits: np.ndarray
    stratum_of: np.ndarray  # by row
    place: np.ndarray  # by row: its cell in a histogram
    cells: np.ndarray
    slots: np.ndarray


@lru_cache(maxsize=2)
def _n_log_n(rows: int) -> np.ndarray:
    n = np.arange(rows + 1.0)
    return np.rint(n * np.log(np.maximum(n, 1)) * SCALE).astype(np.int64)


@lru_cache(maxsize=8)
def random_keys(amount: int) -> np.ndarray:
    return np.random.default_rng(0).integers(1, 2**63, amount)


def make_counts(codes: np.ndarray, sizes: list[int]) -> Counts:
    codes = np.ascontiguousarray(codes).view()
    codes.flags.writeable = False  # one array type, so one compiled version
    levels = np.array(sizes, np.int64)
    mapped = np.where(levels <= BITMAP_LEVELS, levels, 0)
    first = np.where(mapped, mapped.cumsum() - mapped + 1, -1)
    bits = aligned_words(int(mapped.sum()) + 1, -(-codes.shape[1] // (64 * LANES)) * LANES)
    counts = Counts(
        codes,
        levels,
        np.full(len(levels), math.inf),
        first,
        bits,
        _n_log_n(codes.shape[1]),
        random_keys(len(levels)),
    )
    _pack(counts)
    return counts


def make_scratch(counts: Counts) -> Scratch:
    rows, most = counts.codes.shape[1], int(counts.levels.max())
    return Scratch(
        masks=aligned_words(MAX_DEPTH + BITMAP_LEVELS, counts.bits.shape[1]),
        digits=np.empty(MAX_DEPTH + 1, np.int64),
        stratum_of=np.empty(rows, np.uint32),
        place=np.empty(rows, np.uint32),
        cells=np.empty(2 * max(rows, most * most, BITMAP_CELLS), np.uint32),
        slots=np.empty((2 ** (2 * rows).bit_length(), 2), np.uint32),
    )


@kernel
def _pack(counts: Counts) -> None:
    bits, rows = counts.bits, counts.codes.shape[1]
    for line in range(len(bits)):
        for word in range(bits.shape[1]):
            bits[line, word] = 0
    for row in range(rows):
        bits[0, row >> 6] |= np.uint64(1) << np.uint64(row & 63)
    for variable in range(len(counts.levels)):
        codes, first = counts.codes[variable], counts.first[variable]
        if first < 0:
            continue
        for level in range(counts.levels[variable]):
            for word in range(rows >> 6):
                bits[first + level, word] = match_64(codes, 64 * word, level)
        for row in range(rows & ~63, rows):
            bits[first + codes[row], row >> 6] |= np.uint64(1) << np.uint64(row & 63)
        entropy = counts.n_log_n[rows]
        for line in range(first, first + counts.levels[variable]):
            entropy -= counts.n_log_n[count_both(bits[0], bits[line])]
        counts.breadth[variable] = math.exp(entropy / SCALE / rows)


@inlined
def configurations(counts: Counts, variables: np.ndarray) -> float:
    product = 1.0
    for variable in variables:
        product *= counts.levels[variable]
    return product


@inlined
def bitmap_strata(counts: Counts, variables: np.ndarray) -> float:
    """About how many configurations hold rows, which is what counting with bitmaps costs."""
    strata = 1.0 if len(variables) < MAX_DEPTH else math.inf
    for variable in variables:
        strata *= counts.breadth[variable]
    return strata


@inlined
def set_key(counts: Counts, variables: np.ndarray) -> int:
    key = 0
    for variable in variables:
        key ^= counts.keys[variable]
    return key


@inlined
def next_stratum(counts: Counts, scratch: Scratch, given: np.ndarray, start: bool) -> int:
    """Move to the next configuration of `given` that occurs, and return its rows, or 0 after the last.

    Its bitmap is `scratch.masks[len(given) - 1]`, or `counts.bits[0]` when nothing is given.
    """
    if len(given) == 0:
        return counts.codes.shape[1] if start else 0
    digits, depth = scratch.digits, len(given) - 1
    if start:
        depth, digits[0] = 0, -1
    while depth >= 0:
        digits[depth] += 1
        if digits[depth] == counts.levels[given[depth]]:
            depth -= 1
            continue
        above = scratch.masks[depth - 1] if depth else counts.bits[0]
        level = counts.bits[counts.first[given[depth]] + digits[depth]]
        rows = int(np.int64(store_both(above, level, scratch.masks[depth])))
        if rows and depth == len(given) - 1:
            return rows
        if rows:
            depth += 1
            digits[depth] = -1
    return 0


@routine
def index_strata(counts: Counts, scratch: Scratch, given: np.ndarray) -> int:
    """Number each row's stratum of `given` in `scratch.stratum_of`; return a bound, at most the rows."""
    index, strata = scratch.stratum_of, 1
    for row in range(len(index)):
        index[row] = 0
    for variable in given:
        codes, levels = counts.codes[variable], np.uint32(counts.levels[variable])
        for row in range(len(index)):
            index[row] = index[row] * levels + codes[row]
        strata *= counts.levels[variable]
        if strata > len(index):
            strata = _renumber(index, scratch.slots)
    return strata


@routine
def _renumber(index: np.ndarray, slots: np.ndarray) -> int:
    """Number the distinct values from 0, through a hash table of (value, number + 1)."""
    for slot in range(len(slots)):
        slots[slot, 1] = 0
    distinct = 0
    for row in range(len(index)):
        slot = (int(np.int64(index[row])) * 0x9E3779B97F4A7C1 >> 32) & (len(slots) - 1)
        while slots[slot, 1] and slots[slot, 0] != index[row]:
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot, 1]:
            distinct += 1
            slots[slot, 0], slots[slot, 1] = index[row], distinct
        index[row] = slots[slot, 1] - 1
    return distinct


@routine
def count_by_index(counts: Counts, scratch: Scratch, variables: np.ndarray) -> int:
    """A histogram in `scratch.cells`, with each row's cell in `scratch.stratum_of`; returns its length."""
    cells, used = scratch.cells, index_strata(counts, scratch, variables)
    for cell in range(used):
        cells[cell] = 0
    for stratum in scratch.stratum_of:
        cells[stratum] += np.uint32(1)
    return used


@routine
def _count(counts: Counts, scratch: Scratch, variables: np.ndarray, in_place: bool) -> int:
    cells = scratch.cells
    fits = len(variables) > 0 and configurations(counts, variables) <= len(cells)
    if not fits or bitmap_strata(counts, variables) > BITMAP_CELLS / 2:
        return count_by_index(counts, scratch, variables)
    given, last, used = variables[:-1], variables[-1], 0
    mask = scratch.masks[len(given) - 1] if len(given) else counts.bits[0]
    while True:
        left = next_stratum(counts, scratch, given, used == 0)
        if not left:
            return used
        if in_place:
            used = 0
            for i in range(len(given)):
                used = (used + scratch.digits[i]) * counts.levels[variables[i + 1]]
        for level in range(counts.levels[last] - 1):
            cells[used] = count_both(mask, counts.bits[counts.first[last] + level])
            left -= cells[used]
            used += 1
        cells[used] = left
        used += 1


@inlined
def count_cells(counts: Counts, scratch: Scratch, variables: np.ndarray) -> int:
    """Put the joint counts in `scratch.cells`, in no fixed order, and return how many there are."""
    return _count(counts, scratch, variables, False)


@inlined
def count_table(counts: Counts, scratch: Scratch, variables: np.ndarray) -> int:
    """As `count_cells`, with every cell in its place. For no more cells than there are rows."""
    size = int(configurations(counts, variables))
    for cell in range(size):
        scratch.cells[cell] = 0
    _count(counts, scratch, variables, True)
    return size


@inlined
def sum_n_log_n(counts: Counts, scratch: Scratch, variables: np.ndarray) -> int:
    """Σ N ln N over the cells of the joint table, in fixed point."""
    total = 0
    for n in scratch.cells[: count_cells(counts, scratch, variables)]:
        total += counts.n_log_n[n]
    return total
