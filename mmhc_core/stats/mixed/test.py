"""The test for tables with numbers, as the rest of the package sees it."""

from collections.abc import Sequence

import numpy as np

from mmhc_core.citation import Citation
from mmhc_core.engine.counts import configurations
from mmhc_core.stats.g2 import G2
from mmhc_core.stats.independence import Test
from mmhc_core.stats.mixed.cells import make_cells
from mmhc_core.stats.mixed.design import design_of
from mmhc_core.stats.mixed.linear_test import NEARLY_DETERMINED, LinearTest, make_linear_test
from mmhc_core.stats.mixed.mixed_test import MixedTest
from mmhc_core.stats.mixed.roles import acts_as_number, needs_regressions, tables_of
from mmhc_core.stats.mixed.stack import RANK
from mmhc_core.stats.mixed.worked import worked_test
from mmhc_core.stats.sample import Sample
from mmhc_core.stats.worked import Worked

# A regression never runs out of rows as a table does, so nothing stops MMPC from trying every subset of the
# variables that pass by chance. Their number is limited instead. A link so weak could not pay its penalty.
MOST_BY_CHANCE = 25  # for each target


class Wilks(Test):
    label, symbol = "likelihood-ratio", "G²"
    citation = Citation(
        "Wilks, 1938",
        "Wilks, S. S. (1938). The large-sample distribution of the likelihood ratio for testing composite "
        "hypotheses. The Annals of Mathematical Statistics, 9(1), 60–62.",
    )

    def accepts(self, sample: Sample) -> bool:
        return needs_regressions(sample)

    def record(
        self, sample: Sample, significance: float = 1.0, rows_per_cell: float = 0
    ) -> LinearTest | MixedTest:
        design = sample.shared(design_of)
        lines = make_linear_test(design.stack(), significance)
        if not design.categories:
            return lines
        tables = G2().record(tables_of(sample), significance, rows_per_cell)
        cells = make_cells(design.columns, design.moments, tables.sums.scratch)
        return MixedTest(*lines[:3], lines, tables, cells, np.empty_like(lines.given))

    def highest_level(self, sample: Sample) -> float:
        return float(f"{MOST_BY_CHANCE / len(sample.data.names):.2g}")

    def idle(self, sample: Sample) -> dict[str, str]:
        if acts_as_number(sample).all():
            return {"rows_per_cell": "Every variable acts as a number, so no test has a table."}
        return {}

    def why_skipped(
        self, record: LinearTest | MixedTest, target: int, given: np.ndarray, candidate: int, dof: int
    ) -> str:
        if isinstance(record, MixedTest):
            variables, stack = np.array([target, candidate, *given]), record.lines.stack
            categories = variables[stack.spans[variables, RANK] < stack.categories]
            if len(categories) == len(variables):
                return G2().why_skipped(record.tables, target, given, candidate, dof)
            if configurations(record.tables.sums.counts, categories) > record.tables.max_cells:
                return "too few rows for the table"
        return "too little is left to vary once the others are held fixed"

    def skipping(self, rows_per_cell: float) -> str:
        few = f", or if its table had too few rows (under {rows_per_cell:g} per cell)" * bool(rows_per_cell)
        return (
            "a conditional test was skipped if it had no degrees of freedom, if the variables held fixed "
            f"grouped either number or explained over {1 - NEARLY_DETERMINED:.0%} of its variance{few}"
        )

    def worked(self, sample: Sample, x: str, y: str, given: Sequence[str]) -> Worked:
        if not acts_as_number(sample)[sample.data.numbers([x, y, *given])].any():
            return G2().worked(tables_of(sample), x, y, given)
        return worked_test(sample, self.record(sample), x, y, given)
