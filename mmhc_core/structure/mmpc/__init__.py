"""MMPC: the stage that finds each variable's possible neighbours. Start reading at `algorithm`."""

from typing import Protocol

import numpy as np


class IndependenceTest(Protocol):
    """What MMPC needs of a test. After `associate`, the arrays hold the results, by candidate."""

    association: np.ndarray  # 0 when independent, infinite when the test was skipped
    statistic: np.ndarray
    dof: np.ndarray

    def associate(self, target: int, given: np.ndarray, candidates: np.ndarray) -> bool:
        """Return False only if all were skipped, and will be for every superset of `given`."""

    def is_surely_dependent(self, target: int, given: np.ndarray, candidate: int) -> bool:
        """A shortcut that may always answer False."""
