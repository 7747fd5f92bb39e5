"""The score for tables with numbers, as the rest of the package sees it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mmhc_core.stats.bic import Bic
from mmhc_core.stats.mixed.cell_score import CellScore, new_tally
from mmhc_core.stats.mixed.cells import make_cells
from mmhc_core.stats.mixed.design import design_of
from mmhc_core.stats.mixed.linear_score import LinearScore, make_linear_score
from mmhc_core.stats.mixed.mixed_score import MixedScore
from mmhc_core.stats.mixed.roles import acts_as_number, tables_of
from mmhc_core.stats.mixed.worked import worked_family
from mmhc_core.stats.sample import Sample
from mmhc_core.stats.score import Score, Scorer, make_scorer
from mmhc_core.stats.worked import Worked


class Gaussian(Score):
    """Regressions for numbers, and the chosen score for tables of categories."""

    citation, of_sets = Bic.citation, False

    def __init__(self, tables: Score, sample: Sample) -> None:
        self.tables, self.has_tables = tables, not acts_as_number(sample).all()
        self.key, self.summary, self.cells_per_row = tables.key, tables.summary, tables.cells_per_row
        self.label = f"{tables.label} and Gaussian BIC" if self.has_tables else "Gaussian BIC"
        self.uses_ess = tables.uses_ess and self.has_tables
        self.trials_per_variable = tables.trials_per_variable if self.has_tables else 1  # more find no more

    def rows(self, sample: Sample) -> Sample:
        return self.tables.rows(sample) if self.has_tables else sample

    def record(self, sample: Sample, ess: float) -> LinearScore:
        design = sample.shared(design_of)
        return make_linear_score(design.stack(), design.numeric & (np.array(sample.data.kinds) == "ordered"))

    def scorer(self, sample: Sample, ess: float, edge_penalty: float, slots: int = 64) -> Scorer:
        sample = self.rows(sample)
        design, tables = sample.shared(design_of), tables_of(sample)
        record: Any = self.record(sample, ess)
        if self.has_tables:
            numbers = make_scorer(None, False, tables.counts, 0, slots)
            cells = make_cells(design.columns, design.moments, numbers.scratch)
            record = MixedScore(
                make_scorer(
                    self.tables.record(tables, float(ess)), self.tables.of_sets, tables.counts, 0, slots
                ),
                numbers._replace(record=CellScore(record, cells, new_tally())),
                np.empty_like(numbers.family),
            )
        scorer = make_scorer(record, False, tables.counts, edge_penalty, slots)
        return scorer._replace(tolerance=1e-8 + 1e-9 * sample.data.rows)

    def worked(self, sample: Sample, child: str, parents: Sequence[str], ess: float) -> Worked:
        sample = self.rows(sample)
        if not acts_as_number(sample)[sample.data.numbers([child, *parents])].any():
            return self.tables.worked(tables_of(sample), child, parents, ess)
        return worked_family(sample, self.scorer(sample, ess, 0), child, parents)

    def described(self, ess: float) -> str:
        lines = (
            f"the BIC ({self.citation}) of Gaussian regressions, in which numbers entered by their values or "
            "normal scores, and through curves where those scored higher"
        )
        return (
            f"{lines}, and for tables of categories {self.tables.described(ess)}"
            if self.has_tables
            else lines
        )

    def idle(self) -> dict[str, str]:
        if self.has_tables:
            return self.tables.idle()
        return dict.fromkeys(
            ["score", "ess"], "Every variable acts as a number, so the search scores no table."
        )
