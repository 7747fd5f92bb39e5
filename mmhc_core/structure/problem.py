"""Everything that the stages of one run share."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mmhc_core.data.dataset import Dataset
from mmhc_core.stats.independence import Test, TestResult, run_tests
from mmhc_core.stats.mixed.roles import acts_as_number
from mmhc_core.stats.registry import order_for, score_for, test_for
from mmhc_core.stats.sample import Sample
from mmhc_core.stats.score import Score, Scorer
from mmhc_core.structure.knowledge import Knowledge
from mmhc_core.structure.legality import Dag, make_dag
from mmhc_core.structure.settings import Settings

EDITION = 2  # of the method; a run keeps that of the release which learned it, and is described by it


@dataclass(frozen=True, eq=False)
class Problem:
    """Complete data with the settings and the knowledge, and the forms of them that the kernels take."""

    sample: Sample
    settings: Settings
    knowledge: Knowledge
    edition: int = EDITION

    @property
    def data(self) -> Dataset:
        return self.sample.data

    @property
    def size(self) -> int:
        return len(self.data.names)

    @cached_property
    def rules(self) -> np.ndarray:
        return self.knowledge.arc_rules(self.size, self.data.numbers)

    @property
    def max_parents(self) -> int:
        return self.knowledge.parent_limit(self.size)

    @cached_property
    def order(self) -> np.ndarray:
        """The variables in the order that breaks ties."""
        return order_for(self.sample)

    @cached_property
    def rank(self) -> np.ndarray:
        return np.argsort(self.order)

    @cached_property
    def numeric(self) -> np.ndarray:
        """By variable: whether it acts as a number."""
        return acts_as_number(self.sample)

    @cached_property
    def test(self) -> Test:
        return test_for(self.sample)

    @cached_property
    def score(self) -> Score:
        return score_for(self.sample, self.settings.score)

    @property
    def significance(self) -> float:
        """The level that the tests use."""
        return min(self.settings.significance, self.test.highest_level(self.sample))

    def association(self, x: str, y: str, given: Iterable[str] = ()) -> TestResult:
        """One test, which is never skipped."""
        numbers = self.data.numbers
        return self.test.results(self.sample, self.data.number(x), numbers(given), numbers([y]))[0]

    def can_tell(self, x: str, y: str, given: Iterable[str] = ()) -> bool:
        """Whether that test has the rows to show a dependence."""
        tester, numbers = self.test.record(self.sample, self.significance), self.data.numbers
        run_tests(tester, self.data.number(x), np.array(numbers(given), np.int64), np.array(numbers([y])))
        return bool(np.isfinite(tester.association[0]))

    def idle_settings(self) -> dict[str, str]:
        """The settings that cannot change the graph of this table, each with a sentence that says why."""
        idle = self.test.idle(self.sample) | self.score.idle()
        if self.significance < self.settings.significance:
            idle["significance"] = (
                f"So many variables are tested at {self.significance:g} at most, or chance would swamp them."
            )
        return idle

    def tester(self) -> Any:
        """The test's record, for one thread."""
        return self.test.record(self.sample, self.significance, self.settings.rows_per_cell)

    def scorer(self, slots: int = 64) -> Scorer:
        """The score's record and cache, for one thread."""
        return self.score.scorer(self.sample, self.settings.ess, self.settings.penalty(self.size), slots)

    def dag(self, arcs: np.ndarray, possible: np.ndarray | None = None) -> Dag:
        """These arcs under the knowledge, with room for the possible ones."""
        return make_dag(self.rules, self.max_parents, arcs, possible)
