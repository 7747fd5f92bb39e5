"""What an independence test is: a compiled record for the kernels, and one object for everything else.

The record is a NamedTuple that is an `mmpc.IndependenceTest`. Its statistic must be χ² under independence.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mmhc_core import words
from mmhc_core.citation import Citation
from mmhc_core.engine.jit import kernel
from mmhc_core.stats.chi2 import log_tail
from mmhc_core.stats.sample import Sample
from mmhc_core.stats.worked import Worked


@dataclass(frozen=True)
class TestResult:
    statistic: float
    dof: int
    symbol: str  # of the statistic

    @property
    def log_p(self) -> float:
        return log_tail(self.statistic, self.dof)

    @property
    def p_value(self) -> float:
        return math.exp(self.log_p)

    def __str__(self) -> str:
        p = words.p_value(self.log_p)
        return f"{self.symbol} = {words.number(self.statistic)}, df = {self.dof:,}, p = {p}"


class Test(ABC):
    label: str  # completes "using … tests"
    symbol: str
    citation: Citation

    @abstractmethod
    def accepts(self, sample: Sample) -> bool:
        """Whether the test suits these variables."""

    @abstractmethod
    def record(self, sample: Sample, significance: float = 1.0, rows_per_cell: float = 0) -> Any:
        """For one thread. By default it computes every statistic that there is."""

    @abstractmethod
    def why_skipped(self, record: Any, target: int, given: np.ndarray, candidate: int, dof: int) -> str:
        """For a test that the record has just skipped: what follows "skipped: "."""

    @abstractmethod
    def skipping(self, rows_per_cell: float) -> str:
        """Which tests are skipped, as a clause of a methods paragraph."""

    @abstractmethod
    def worked(self, sample: Sample, x: str, y: str, given: Sequence[str]) -> Worked:
        """One test, opened down to what it came from."""

    def highest_level(self, sample: Sample) -> float:
        """A significance level above this is taken for this."""
        return 1.0

    def idle(self, sample: Sample) -> dict[str, str]:
        """The settings that have no effect on this sample's tests, each with a sentence that says why."""
        return {}

    def result(self, statistic: float, dof: float) -> TestResult:
        return TestResult(float(statistic), int(dof), self.symbol)

    def results(
        self, sample: Sample, target: int, given: Sequence[int], candidates: Sequence[int]
    ) -> list[TestResult]:
        """The target against each candidate, with none skipped."""
        record = self.record(sample)
        run_tests(record, target, np.array(given, np.int64), np.array(candidates, np.int64))
        return [self.result(record.statistic[i], record.dof[i]) for i in range(len(candidates))]


@kernel
def run_tests(record: Any, target: int, given: np.ndarray, candidates: np.ndarray) -> bool:
    """The record's `associate`, for Python."""
    return record.associate(target, given, candidates)
