"""The score for tables with numbers, as the rest of the package sees it."""

from collections.abc import Sequence

import numpy as np

from mmhc_core.engine.counts import Scratch
from mmhc_core.stats.bic import Bic
from mmhc_core.stats.mixed.cells import make_cells
from mmhc_core.stats.mixed.design import design_of
from mmhc_core.stats.mixed.linear_score import LinearScore, make_linear_score
from mmhc_core.stats.mixed.mixed_score import MixedScore, new_tally
from mmhc_core.stats.mixed.roles import roles
from mmhc_core.stats.sample import Sample
from mmhc_core.stats.score import Score, Scorer
from mmhc_core.stats.worked import Worked
import os
E_=lambda k,d: float(os.environ.get(k,d))

class Gaussian(Score):
    """Regressions for numbers, and the chosen score for tables of categories."""

    citation, of_sets = Bic.citation, False

    def __init__(self, tables: Score, sample: Sample) -> None:
        self.tables, self.has_tables = tables, not sample.shared(roles).numeric.all()
        self.key, self.summary, self.cells_per_row = tables.key, tables.summary, tables.cells_per_row
        self.label = f"{tables.label} and Gaussian BIC" if self.has_tables else "Gaussian BIC"
        self.uses_ess = tables.uses_ess and self.has_tables

    def record(self, sample: Sample, ess: float) -> LinearScore:
        design = sample.shared(design_of)
        return make_linear_score(design.stack(), design.numeric & (np.array(sample.data.kinds) == "ordered"))

    def scorer(self, sample: Sample, ess: float, edge_penalty: float, slots: int = 64) -> Scorer:
        design, tables = sample.shared(design_of), sample.shared(roles).tables
        scorer = super().scorer(sample, ess, edge_penalty, slots)
        scorer = scorer._replace(counts=tables.counts, tolerance=1e-8 + 1e-9 * sample.data.rows)
        if not self.has_tables:
            return scorer
        record = MixedScore(
            lines=scorer.record,
            tables=self.tables.record(tables, float(ess)),
            of_sets=self.tables.of_sets,
            cells=make_cells(design.columns, design.moments, scorer.scratch),
            subset=np.empty_like(scorer.family),
            keys=np.zeros(len(scorer.keys), np.int64),
            values=np.empty_like(scorer.values),
            now=new_tally(),
            P=np.array([E_('CAP',.75),E_('MIN',2),E_('BAND',1)]),
        )
        return scorer._replace(record=record)

    def worked(self, sample: Sample, child: str, parents: Sequence[str], ess: float) -> Worked:
        pass
