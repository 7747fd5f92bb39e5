"""Which parents refinement may consider.

A variable is *near* those that MMPC linked it with from either side, the other parents of its children,
and those that raise its score most, given no parents and given its current ones. Nearness is mutual and only
grows.

Where one variable determines another, the score cannot tell their roles apart, or rewards the backward arc
for its empty cells. So the fuller variable does the explaining: a summary of a variable is not its parent,
and of several one-to-one copies the first stands for all, with the others as its children.
"""

import math
from itertools import combinations

import numpy as np

from mmhc_core.data.copies import find_copies, find_number_copies
from mmhc_core.engine.counts import Counts, Scratch, count_cells
from mmhc_core.engine.jit import kernel
from mmhc_core.stats.mixed.columns import magnitudes
from mmhc_core.stats.score import Scorer, family_score, score_of
from mmhc_core.structure.knowledge import FORBIDDEN
from mmhc_core.structure.problem import Problem
from mmhc_core.structure.refine.orders import MAX_CANDIDATES

WIDEN_BY = 4


@kernel
def _score_additions(scorer: Scorer, child: int, parents: np.ndarray, scores: np.ndarray) -> None:
    for other in range(len(scores)):
        if scores[other] == 0:
            scores[other] = family_score(scorer, child, parents, other)


@kernel
def _find_summaries(
    counts: Counts, scratch: Scratch, pair: np.ndarray, others: np.ndarray, found: np.ndarray
) -> None:
    """Of the others marked in `found`, leave those that `pair[0]` determines and that do not determine it."""
    for i, other in enumerate(others):
        if not found[i]:
            continue
        pair[1], own, its, joint = other, 0, 0, 0
        for low, high in ((0, 1), (1, 2), (0, 2)):
            own, its, joint = its, joint, 0
            for n in scratch.cells[: count_cells(counts, scratch, pair[low:high])]:
                joint += n > 0
        found[i] = joint == own > its > 1


def _copies(problem: Problem, scorer: Scorer) -> list[list[int]]:
    categories = np.flatnonzero(~problem.numeric)
    numbers = [
        magnitudes(problem.data, v) if is_number else None for v, is_number in enumerate(problem.numeric)
    ]
    codes = scorer.counts.codes[categories] if problem.numeric.any() else problem.data.codes
    return [categories[group].tolist() for group in find_copies(codes)] + find_number_copies(numbers)


class Neighbourhoods:
    def __init__(self, problem: Problem, scorer: Scorer, members: np.ndarray) -> None:
        self.problem, self.scorer, self.rank = problem, scorer, problem.rank.tolist()
        self.original = list(range(problem.size))
        for group in _copies(problem, scorer):
            if not (problem.rules[group].any() or problem.rules[:, group].any()):
                for copy in group:
                    self.original[copy] = min(group, key=self.rank.__getitem__)
        self._copies = [v for v, original in enumerate(self.original) if v != original]
        self._near: list[set[int]] = [set() for _ in range(problem.size)]
        self._tried: set[tuple[int, frozenset[int]]] = set()
        for a, b in members.tolist():
            self._introduce(a, b)

    def _introduce(self, a: int, b: int) -> None:
        self._near[self.original[a]].add(self.original[b])
        self._near[self.original[b]].add(self.original[a])

    def widen(self, child: int, parents: set[int]) -> None:
        problem = self.problem
        for a, b in combinations([child, *parents], 2):
            self._introduce(a, b)
        for given in {frozenset(), frozenset(parents)}:
            if (child, given) in self._tried or self.original[child] != child:
                continue
            self._tried.add((child, given))
            scores = np.where(problem.rules[:, child] == FORBIDDEN, -math.inf, 0.0)
            scores[[child, *given, *self._copies]] = -math.inf
            _score_additions(self.scorer, child, np.array(list(given), np.int64), scores)
            best = problem.order[np.argsort(-scores[problem.order].round(5), kind="stable")[:WIDEN_BY]]
            for other in best[scores[best] > -math.inf].tolist():
                self._introduce(child, other)

    def candidates(self, child: int, parents: set[int]) -> list[int]:
        """In canonical order. Past the limit, current parents come first and then the best single ones."""
        if self.original[child] != child:
            return [self.original[child]]
        rules = self.problem.rules
        near = np.array(
            [v for v in self._near[child] if v != child and rules[v, child] != FORBIDDEN], np.int64
        )
        summaries = ~self.problem.numeric[near] & ~self.problem.numeric[child]
        if summaries.any():
            _find_summaries(
                self.scorer.counts, self.scorer.scratch, np.array([child, child]), near, summaries
            )
        found = near[~summaries | (rules[child, near] == FORBIDDEN)].tolist()
        found.sort(key=self.rank.__getitem__)
        if len(found) > MAX_CANDIDATES:
            found.sort(key=lambda v: (v not in parents, -round(score_of(self.scorer, child, [v]), 5)))
        return found[:MAX_CANDIDATES]
