"""BDmix: a family's Bayesian Dirichlet score, averaged over several priors.

BDeu's one prior expects the rows of a large table to be nearly certain, and unrelated to each other. So it
misses a weak parent, and rewards an arc that only empties cells. BDmix lets each family's counts choose:

    even      each row is drawn around equal shares
    centred   each row is drawn around the child's overall shares
    pooled    an even prior under which one parent matters only sometimes: in each configuration of the
              other parents, its rows are one and the same with probability ½

The pooled priors get half of the belief, where there are two or more parents and the table is small.
A centred prior takes its centre from the data, and pays for that as BIC would. Unlike the other scores,
BDmix can tell equivalent graphs apart.

Enough parents single out a row, and the light priors would then reward predicting its double. So a record
that was entered twice counts once (see `repeats`).
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mmhc_core.engine.counts import (
    SCALE,
    Counts,
    Scratch,
    configurations,
    count_by_index,
    count_cells,
    count_table,
)
from mmhc_core.engine.jit import inlined, method_of, routine
from mmhc_core.engine.records import record
from mmhc_core.stats.bdeu import Bdeu
from mmhc_core.stats.sample import Sample
from mmhc_core.stats.score import Score
from mmhc_core.stats.worked import Worked, likelihood_table

WEIGHTS = (0.1, 1.0, 1.0, 8.0, 64.0)  # of each prior, in imaginary data rows for each row of a table
PRIORS, EVEN = len(WEIGHTS), 2  # the first two are even, and the rest centred
TOTAL = 0  # the line of a row's total
SLOTS = 2**15
POOLED_CELLS = 256  # in larger tables pooling costs much and finds nothing more


@record
class Mixture(NamedTuple):
    """One thread's priors and working memory. A *line* is one level of one variable."""

    first: np.ndarray  # by variable: the line of its first level
    weights: np.ndarray  # by line and prior
    empty: np.ndarray  # their lnΓ
    keys: np.ndarray  # by slot: the line and count whose terms it holds
    terms: np.ndarray  # by slot and prior
    rows: np.ndarray  # by row of the table: its log evidence under each even prior, then its total
    sums: np.ndarray  # by prior
    parts: np.ndarray  # the log evidence under each prior, then under each parent's pooled ones


class Bdmix(Score):
    key, label, citation, of_sets = "bdmix", "BDmix", Bdeu.citation, False
    minds_repeats = True
    summary = "averages several priors, and finds more weak links"
    cells_per_row = 32  # it can use emptier tables, and would turn arcs around to get past a lower limit

    def record(self, sample: Sample, ess: float) -> Mixture:
        return _mixture(sample.counts)

    def described(self, ess: float) -> str:
        return (
            "BDmix, the program's own score, in which the probability of the counts is averaged over several "
            f"priors (for the Bayesian Dirichlet scores that it averages, see {self.citation})"
        )

    def worked(self, sample: Sample, child: str, parents: Sequence[str], ess: float) -> Worked:
        data = self.rows(sample).data
        repeats = sample.data.rows - data.rows
        return Worked(
            likelihood_table(data, child, parents),
            r"\ln\sum_{\text{priors}} P(\text{prior})\,P(\text{counts}\mid\text{prior})",
            "BDmix is the probability of these counts, averaged over priors that expect the rows to be "
            "nearly certain, close to the overall shares, or partly alike."
            + f" It leaves out repeats of other rows: {repeats:,}."
            * bool(repeats),
        )


def _mixture(counts: Counts) -> Mixture:
    (variables, rows), levels = counts.codes.shape, counts.levels
    tallies = [np.bincount(codes, minlength=size) for codes, size in zip(counts.codes, levels, strict=True)]
    sizes = levels.repeat(levels)[:, None]
    shares = (np.concatenate(tallies)[:, None] + 0.5) / (rows + sizes / 2)
    centres = np.where(np.arange(PRIORS) < EVEN, 1 / sizes, shares)
    weights = np.vstack([np.ones(PRIORS), centres]) * WEIGHTS
    return Mixture(
        first=levels.cumsum() - levels + 1,
        weights=weights,
        empty=np.vectorize(math.lgamma)(weights),
        keys=np.zeros(SLOTS, np.int64),
        terms=np.empty((SLOTS, PRIORS), np.int64),
        rows=np.empty((rows, EVEN + 1), np.int64),
        sums=np.empty(PRIORS, np.int64),
        parts=np.empty(PRIORS + EVEN * variables),
    )


@routine
def _compute(weights: np.ndarray, empty: np.ndarray, n: int, terms: np.ndarray) -> None:
    for prior in range(PRIORS):
        terms[prior] = round((math.lgamma(weights[prior] + n) - empty[prior]) * SCALE)


@inlined
def _slot(mixture: Mixture, line: int, n: int) -> int:
    """Where `terms` holds lnΓ(weight + n) − lnΓ(weight) under each prior, for a count above zero."""
    key, slot = line << 32 | n, (line * 1021 + n) & (SLOTS - 1)
    if mixture.keys[slot] != key:
        mixture.keys[slot] = key
        _compute(mixture.weights[line], mixture.empty[line], n, mixture.terms[slot])
    return slot


@inlined
def _add_cell(mixture: Mixture, line: int, n: int) -> None:
    terms = mixture.terms[_slot(mixture, line, n)]
    for prior in range(PRIORS):
        mixture.sums[prior] += terms[prior]


@inlined
def _add_total(mixture: Mixture, n: int) -> None:
    """Meanwhile `parts` sums how many data rows' worth the table says about each prior's centre."""
    terms = mixture.terms[_slot(mixture, TOTAL, n)]
    for prior in range(PRIORS):
        mixture.sums[prior] -= terms[prior]
    for prior in range(EVEN, PRIORS):
        mixture.parts[prior] += n * (WEIGHTS[prior] + 1) / (n + WEIGHTS[prior])


@routine
def _add_table(mixture: Mixture, table: np.ndarray, first: int, levels: int) -> None:
    for row in range(len(table) // levels):
        total = 0
        for prior in range(EVEN):
            mixture.rows[row, prior] = -mixture.sums[prior]
        for level in range(levels):
            n = int(np.int64(table[row * levels + level]))
            if n:
                _add_cell(mixture, first + level, n)
                total += n
        if total:
            _add_total(mixture, total)
        for prior in range(EVEN):
            mixture.rows[row, prior] += mixture.sums[prior]
        mixture.rows[row, EVEN] = total


@routine
def _add_sparse_table(mixture: Mixture, counts: Counts, scratch: Scratch, family: np.ndarray) -> None:
    """For a table that is too large to lay out: each cell is met through one of its data rows."""
    for n in scratch.cells[: count_cells(counts, scratch, family[:-1])]:
        if n:
            _add_total(mixture, int(np.int64(n)))
    count_by_index(counts, scratch, family)
    first, codes = mixture.first[family[-1]], counts.codes[family[-1]]
    for row, cell in enumerate(scratch.stratum_of):
        if scratch.cells[cell]:
            _add_cell(mixture, first + codes[row], int(np.int64(scratch.cells[cell])))
            scratch.cells[cell] = 0


@inlined
def _either(product: tuple[int, float], gap: int) -> tuple[int, float]:
    """Multiply a product, kept as e^gain × factor to save logarithms, by ½ + ½ e^gap."""
    gain, factor = product
    if factor < 1e-100:
        gain, factor = gain + round(math.log(factor) * SCALE), 1.0
    return gain + max(gap, 0), factor * (0.5 + 0.5 * math.exp(-min(abs(gap) / SCALE, 40.0)))


@routine
def _pooling_gains(
    mixture: Mixture, table: np.ndarray, first: int, levels: int, step: int, size: int
) -> tuple[float, float]:
    """What each even prior gains if the rows of one parent may be pooled: `size` rows, `step` apart."""
    rows, light, heavy = mixture.rows, (0, 1.0), (0, 1.0)
    for block in range(0, len(table) // levels, step * size):
        for start in range(block, block + step):
            total = largest = light_gap = heavy_gap = 0
            for i in range(size):
                row = rows[start + i * step]
                light_gap, heavy_gap = light_gap - row[0], heavy_gap - row[1]
                total, largest = total + row[EVEN], max(largest, row[EVEN])
            if total == largest:
                continue
            terms = mixture.terms[_slot(mixture, TOTAL, total)]
            light_gap, heavy_gap = light_gap - terms[0], heavy_gap - terms[1]
            for level in range(levels):
                n = 0
                for i in range(size):
                    n += int(np.int64(table[(start + i * step) * levels + level]))
                if n:
                    terms = mixture.terms[_slot(mixture, first + level, n)]
                    light_gap, heavy_gap = light_gap + terms[0], heavy_gap + terms[1]
            light, heavy = _either(light, light_gap), _either(heavy, heavy_gap)
    return light[0] / SCALE + math.log(light[1]), heavy[0] / SCALE + math.log(heavy[1])


@inlined
def _log_mean(logs: np.ndarray) -> float:
    top, total = -math.inf, 0.0
    for value in logs:
        top = max(top, value)
    for value in logs:
        total += math.exp(value - top)
    return top + math.log(total / len(logs))


@method_of(Mixture)
def measure(mixture: Mixture, counts: Counts, scratch: Scratch, family: np.ndarray) -> float:
    """The score of the last variable given the others."""
    sums, parts, parents = mixture.sums, mixture.parts, family[:-1]
    first, levels = mixture.first[family[-1]], counts.levels[family[-1]]
    for prior in range(PRIORS):
        sums[prior], parts[prior] = 0, 0.0
    laid_out = configurations(counts, family) <= counts.codes.shape[1]
    table = scratch.cells[: count_table(counts, scratch, family) if laid_out else 0]
    if laid_out:
        _add_table(mixture, table, first, levels)
    else:
        _add_sparse_table(mixture, counts, scratch, family)
    for prior in range(PRIORS):
        parts[prior] = sums[prior] / SCALE - (levels - 1) / 2 * math.log1p(parts[prior])
    score = _log_mean(parts[:PRIORS])
    if len(parents) < 2 or not 0 < len(table) <= POOLED_CELLS:
        return score
    step, pooled = len(table) // levels, parts[PRIORS : PRIORS + EVEN * len(parents)]
    for i, parent in enumerate(parents):
        step //= counts.levels[parent]
        for prior, gain in enumerate(
            _pooling_gains(mixture, table, first, levels, step, counts.levels[parent])
        ):
            pooled[EVEN * i + prior] = sums[prior] / SCALE + gain
    parts[0], parts[1] = score, _log_mean(pooled)
    return _log_mean(parts[:2])
