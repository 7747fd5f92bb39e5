"""BIC: the log-likelihood, less half of ln(rows) for each free parameter.

For a set with q configurations, and N their counts, F = Σ N ln N − (q / 2) ln n.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mmhc_core.citation import Citation
from mmhc_core.engine.counts import MOST_CONFIGURATIONS, SCALE, Counts, Scratch, configurations, sum_n_log_n
from mmhc_core.engine.jit import method_of
from mmhc_core.engine.records import record
from mmhc_core.stats.sample import Sample
from mmhc_core.stats.score import Score
from mmhc_core.stats.worked import Worked, likelihood_table


@record
class BicRecord(NamedTuple):
    log_rows: float


class Bic(Score):
    key, label = "bic", "BIC"
    summary = "charges for each free parameter"
    citation = Citation(
        "Schwarz, 1978",
        "Schwarz, G. (1978). Estimating the dimension of a model. The Annals of Statistics, 6(2), 461–464.",
    )

    def record(self, sample: Sample, ess: float) -> BicRecord:
        return BicRecord(math.log(sample.data.rows))

    def worked(self, sample: Sample, child: str, parents: Sequence[str], ess: float) -> Worked:
        return Worked(
            likelihood_table(sample.data, child, parents),
            r"\sum_{j,k} N_{jk}\ln\frac{N_{jk}}{N_j} - \frac{q\,(r-1)}{2}\ln n",
            "BIC is the log-likelihood less a penalty for r levels, q parent configurations and n rows.",
        )


@method_of(BicRecord)
def measure(own: BicRecord, counts: Counts, scratch: Scratch, variables: np.ndarray) -> float:
    q = min(configurations(counts, variables), MOST_CONFIGURATIONS)
    return sum_n_log_n(counts, scratch, variables) / SCALE - q / 2 * own.log_rows
