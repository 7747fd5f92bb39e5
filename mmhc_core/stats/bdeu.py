"""BDeu: the probability of the data, under a prior of α imaginary rows spread evenly over each table.

For a set with q configurations, and N the counts of those that occur, F = Σ [lnΓ(α/q + N) − lnΓ(α/q)].
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from mmhc_core.citation import Citation
from mmhc_core.engine.counts import MOST_CONFIGURATIONS, SCALE, Counts, Scratch, configurations, count_cells
from mmhc_core.engine.jit import method_of
from mmhc_core.engine.records import record
from mmhc_core.stats.sample import Sample
from mmhc_core.stats.score import Score
from mmhc_core.stats.worked import Worked, family_counts

UNKNOWN = 1  # stands for a term that is not yet computed


@record
class BdeuRecord(NamedTuple):
    ess: float
    terms: np.ndarray  # those of small counts, which repeat within a table


class Bdeu(Score):
    key, label, uses_ess = "bdeu", "BDeu", True
    summary = "is that of the paper"
    citation = Citation(
        "Heckerman et al., 1995",
        "Heckerman, D., Geiger, D. and Chickering, D. M. (1995). Learning Bayesian networks: the combination "
        "of knowledge and statistical data. Machine Learning, 20(3), 197–243.",
    )

    def record(self, sample: Sample, ess: float) -> BdeuRecord:
        return BdeuRecord(ess, np.empty(64, np.int64))

    def described(self, ess: float) -> str:
        return f"{super().described(ess)} with an equivalent sample size of {ess:g}"

    def worked(self, sample: Sample, child: str, parents: Sequence[str], ess: float) -> Worked:
        table, counts = family_counts(sample.data, child, parents)
        prior = ess / configurations(sample.counts, np.array(sample.data.numbers(parents)))
        row = gammaln(prior) - gammaln(prior + counts.sum(1))
        cells = (gammaln(prior / counts.shape[1] + counts) - gammaln(prior / counts.shape[1])).sum(1)
        return Worked(
            table.assign(**{"Row term": row, "Cell terms": cells, self.label: row + cells}),
            r"\underbrace{\ln\frac{\Gamma(\alpha/q)}{\Gamma(\alpha/q+N_j)}}_{\text{row term}}"
            r"+\underbrace{\sum_k\ln\frac{\Gamma(\alpha/rq+N_{jk})}{\Gamma(\alpha/rq)}}_{\text{cell terms}}",
            "For r levels and q parent configurations. The last column sums to the score.",
        )


@method_of(BdeuRecord)
def measure(own: BdeuRecord, counts: Counts, scratch: Scratch, variables: np.ndarray) -> float:
    prior, terms = own.ess / min(configurations(counts, variables), MOST_CONFIGURATIONS), own.terms
    empty, total = math.lgamma(prior), 0
    for n in range(len(terms)):
        terms[n] = UNKNOWN if n else 0
    for n in scratch.cells[: count_cells(counts, scratch, variables)]:
        term = terms[n] if n < len(terms) else UNKNOWN
        if term == UNKNOWN:
            term = round((math.lgamma(prior + n) - empty) * SCALE)
            if n < len(terms):
                terms[n] = term
        total += term
    return total / SCALE
