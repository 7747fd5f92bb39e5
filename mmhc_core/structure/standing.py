"""What one stage hands to the next."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mmhc_core.graph.dag import Arc
from mmhc_core.structure.arcs import as_pairs
from mmhc_core.structure.problem import Problem


@dataclass(frozen=True, eq=False)
class Standing:
    """Where a run stands between two stages. Pairs are of variables' numbers."""

    problem: Problem
    graph: np.ndarray  # (parent, child)
    score: float = math.nan  # until a stage has scored the graph
    candidates: np.ndarray = field(default_factory=lambda: as_pairs(()))  # (member, target)
    undecided: np.ndarray = field(default_factory=lambda: as_pairs(()))  # those of which no test could tell
    restriction: np.ndarray | None = None  # the arcs that a search may use, if not all

    @classmethod
    def at_start(cls, problem: Problem) -> "Standing":
        return cls(problem, as_pairs(map(problem.data.numbers, problem.knowledge.require)))

    @cached_property
    def arcs(self) -> tuple[Arc, ...]:
        return self.problem.data.pairs(self.graph)

    @cached_property
    def allowed(self) -> np.ndarray:
        """The arcs that a search may choose from, before knowledge."""
        if self.restriction is None:
            return np.argwhere(~np.eye(self.problem.size, dtype=bool))
        return self.restriction

    def allows(self, parent: str, child: str) -> bool:
        if self.restriction is None:
            return True
        a, b = self.problem.data.numbers([parent, child])
        return bool(((self.restriction[:, 0] == a) & (self.restriction[:, 1] == b)).any())
