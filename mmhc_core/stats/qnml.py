"""qNML: the quotient of two normalised maximum likelihoods, which needs no prior.

For a set with q configurations, and N their counts, F = Σ N ln N − regret(n, q).
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mmhc_core.citation import Citation
from mmhc_core.engine.counts import MOST_CONFIGURATIONS, SCALE, Counts, Scratch, configurations, sum_n_log_n
from mmhc_core.engine.jit import method_of, routine
from mmhc_core.engine.records import record
from mmhc_core.stats.sample import Sample
from mmhc_core.stats.score import Score
from mmhc_core.stats.worked import Worked, likelihood_table

EXACT_ROWS, EXACT_LEVELS = 1_000, 100  # `regret` is exact up to these


@record
class QnmlRecord(NamedTuple):
    rows: int


class Qnml(Score):
    key, label = "qnml", "qNML"
    summary = "needs no prior"
    citation = Citation(
        "Silander et al., 2018",
        "Silander, T., Leppä-aho, J., Jääsaari, E. and Roos, T. (2018). Quotient normalized maximum "
        "likelihood criterion for learning Bayesian network structures. Proceedings of the 21st "
        "International Conference on Artificial Intelligence and Statistics, 948–957.",
    )

    def record(self, sample: Sample, ess: float) -> QnmlRecord:
        return QnmlRecord(sample.data.rows)

    def worked(self, sample: Sample, child: str, parents: Sequence[str], ess: float) -> Worked:
        return Worked(
            likelihood_table(sample.data, child, parents),
            r"\sum_{j,k} N_{jk}\ln\frac{N_{jk}}{N_j} - \text{regret}(n, qr) + \text{regret}(n, q)",
            "qNML is the log-likelihood less a penalty for r levels, q parent configurations and n rows.",
        )


@method_of(QnmlRecord)
def measure(own: QnmlRecord, counts: Counts, scratch: Scratch, variables: np.ndarray) -> float:
    q = min(configurations(counts, variables), MOST_CONFIGURATIONS)
    return sum_n_log_n(counts, scratch, variables) / SCALE - regret(own.rows, q)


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
