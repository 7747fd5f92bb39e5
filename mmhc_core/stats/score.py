"""Decomposable scores: BDeu, BIC, qNML and BDmix (see `mixture`).

Each of the first three scores a family as F(parents + child) − F(parents), where F depends on a set of
variables alone. With q the number of configurations of the set and N the counts of those that occur:

    BDeu   F = Σ [lnΓ(α/q + N) − lnΓ(α/q)]
    BIC    F = Σ N ln N − (q / 2) ln n
    qNML   F = Σ N ln N − regret(n, q)

So one cache of F serves every family, and equivalent graphs score the same. BDmix keeps whole families in
that cache. The searches know only `family_score`.
"""

import math
from typing import NamedTuple

import numpy as np

from mmhc_core.rules import Rule
from mmhc_core.stats.counts import SCALE, Counts, Scratch, configurations, count_cells, make_scratch
from mmhc_core.stats.jit import inlined, kernel, routine
from mmhc_core.stats.mixture import Mixture, make_mixture, mixture_score

SCORES = ("bdeu", "bic", "qnml", "bdmix")
BDEU, BIC = range(2)
EMPTY_SET = 0x5DEECE66D1234567  # its key; 0 marks an unused slot of the cache
EXACT_ROWS, EXACT_LEVELS = 1_000, 100  # `regret` is exact up to these
ESS = Rule(
    2.0,
    "α, equivalent sample size",
    "How many imaginary rows the BDeu score adds, spread evenly over each table. More gives more arcs.",
    float, 0.0001, 100_000,
)  # fmt: skip


class Scorer(NamedTuple):
    """One thread's score, with its cache."""

    counts: Counts
    scratch: Scratch
    kind: int
    ess: float
    edge_penalty: float
    tolerance: float  # scores closer than this are tied
    family: np.ndarray
    terms: np.ndarray  # lnΓ terms of small counts, which repeat within a table
    keys: np.ndarray
    values: np.ndarray
    counted: np.ndarray  # how many tables have been counted
    mixture: Mixture | None  # None gives the other scores kernels of their own, which compile sooner


def make_scorer(counts: Counts, score: str, ess: float, edge_penalty: float, slots: int = 64) -> Scorer:
    """`slots` is the size of the cache, per variable."""
    variables, rows = counts.codes.shape
    size = min(2 ** (variables * slots).bit_length(), 2**22)
    return Scorer(
        counts=counts,
        scratch=make_scratch(counts),
        kind=SCORES.index(score),
        ess=float(ess),
        edge_penalty=float(edge_penalty),
        tolerance=1e-8 + 1e-14 * rows * math.log(rows),
        family=np.empty(variables + 1, np.int64),
        terms=np.empty(64, np.int64),
        keys=np.zeros(size, np.int64),
        values=np.empty(size),
        counted=np.zeros(1, np.int64),
        mixture=make_mixture(counts) if score == "bdmix" else None,
    )


@routine
def regret(rows: int, levels: float) -> float:
    """The log normaliser of a multinomial's NML: exact when small, else approximate, as in bnlearn.

    >>> round(math.exp(regret(2, 2)), 9)
    2.5
    """
    if levels == 1:
        return 0.0
    if rows <= EXACT_ROWS and levels <= EXACT_LEVELS:
        return _exact_regret(rows, levels)
    many = _regret_of_many(rows, levels)
    return min(_regret_of_few(rows, levels), many) if levels < rows / 2 else many  # both err upwards


@routine
def _exact_regret(rows: int, levels: float) -> float:
    """ln Σ_j C(levels − 2 + j, j) rows! / ((rows − j)! rows^j), until the terms no longer count."""
    term = total = 1.0
    for j in range(rows):
        term *= (rows - j) * (levels - 1 + j) / (rows * (j + 1))
        total += term
        if term < total * 1e-17:
            break
    return math.log(total)


@routine
def _regret_of_few(rows: int, levels: float) -> float:
    """Szpankowski's expansion in 1 / √rows, for far fewer levels than rows."""
    log_gamma = math.lgamma(levels / 2)
    slope = levels / 3 * math.exp(log_gamma - math.lgamma((levels - 1) / 2))
    leading = (levels - 1) / 2 * math.log(rows / 2) + math.log(math.pi) / 2 - log_gamma
    last = (3 + levels * (levels - 2) * (2 * levels + 1)) / 36 - slope * slope
    return leading + slope * math.sqrt(2 / rows) + last / rows


@routine
def _regret_of_many(rows: int, levels: float) -> float:
    """Szpankowski and Weinberger's approximation, for any ratio of levels to rows."""
    ratio = levels / rows
    excess = 2 / (ratio * (1 + math.sqrt(1 + 4 / ratio)))
    c = 1 + excess
    return rows * (math.log(ratio) + (ratio + 2) * math.log1p(excess) - 1 / c) - math.log(c + 2 / ratio) / 2


@routine
def _set_score(scorer: Scorer, variables: np.ndarray) -> float:
    counts, terms = scorer.counts, scorer.terms
    scorer.counted[0] += 1
    cells = scorer.scratch.cells[: count_cells(counts, scorer.scratch, variables)]
    q, rows, total = min(configurations(counts, variables), 1e250), counts.codes.shape[1], 0
    if scorer.kind == BDEU:
        prior = scorer.ess / q
        empty = math.lgamma(prior)
        for n in range(len(terms)):
            terms[n] = n > 0  # 1 stands for "not yet computed"
        for n in cells:
            term = terms[n] if n < len(terms) else 1
            if term == 1:
                term = round((math.lgamma(prior + n) - empty) * SCALE)
                if n < len(terms):
                    terms[n] = term
            total += term
        value = total / SCALE
    else:
        for n in cells:
            total += counts.n_log_n[n]
        value = total / SCALE - (q / 2 * math.log(rows) if scorer.kind == BIC else regret(rows, q))
    return value


@inlined
def _fit(scorer: Scorer, mixture: Mixture | None, family: np.ndarray, key: int) -> float:
    """The score of the last variable given the others, whose key is `key`."""
    keys, values, child_key = scorer.keys, scorer.values, scorer.counts.keys[family[-1]]
    if mixture is not None:
        key ^= child_key >> 1
        slot = key & (len(keys) - 1)
        if keys[slot] != key:
            scorer.counted[0] += 1
            keys[slot], values[slot] = key, mixture_score(mixture, scorer.counts, scorer.scratch, family)
        return float(values[slot])
    fit = 0.0
    for size in range(len(family) - 1, len(family) + 1):
        slot = key & (len(keys) - 1)
        if keys[slot] != key:
            keys[slot], values[slot] = key, _set_score(scorer, family[:size])
        fit = values[slot] - fit
        key ^= child_key
    return fit


@inlined
def family_score(scorer: Scorer, child: int, parents: np.ndarray, toggled: int) -> float:
    """A child's score, with its share of the prior, after adding or removing `toggled` (-1 for none)."""
    family, size, adding, key = scorer.family, 0, toggled >= 0, EMPTY_SET
    for i in range(len(parents) + 1):
        member = parents[i] if i < len(parents) else toggled
        if member != toggled or (i == len(parents) and adding):
            family[size] = member
            key ^= scorer.counts.keys[member]
            size += 1
        else:
            adding = False
    family[size] = child
    return _fit(scorer, scorer.mixture, family[: size + 1], key) - scorer.edge_penalty * size


@kernel
def _score_of(scorer: Scorer, child: int, parents: np.ndarray) -> float:
    return family_score(scorer, child, parents, -1)


def score_of(scorer: Scorer, child: int, parents: list[int]) -> float:
    return _score_of(scorer, child, np.array(parents, np.int64))
