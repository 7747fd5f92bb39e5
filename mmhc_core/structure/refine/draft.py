"""The graph that refinement is improving, and the log of its improvements."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mmhc_core.graph.dag import topological
from mmhc_core.stats.score import score_of
from mmhc_core.structure.arcs import as_pairs
from mmhc_core.structure.knowledge import REQUIRED
from mmhc_core.structure.refine.orders import DRAWS, MAX_CANDIDATES, Ordering, improve, new_tally
from mmhc_core.structure.standing import Standing


@dataclass(frozen=True, eq=False)
class RefineLog:
    """Every improvement, as the arcs that it put in or took out."""

    toggles: np.ndarray  # (improvement, parent, child)
    gains: np.ndarray

    FORM: ClassVar = {"toggles": (np.int64, None, 3), "gains": (np.float64, None)}

    def toggled_by(self, improvement: int) -> np.ndarray:
        return self.toggles[self.toggles[:, 0] == improvement, 1:]


class Draft:
    def __init__(self, start: Standing, halt: np.ndarray) -> None:
        self.problem, self.halt, self.scorer = start.problem, halt, start.problem.scorer(slots=4096)
        self.rank = self.problem.rank.tolist()
        self.parents: list[set[int]] = [set() for _ in range(self.problem.size)]
        for parent, child in start.graph.tolist():
            self.parents[child].add(parent)
        self.toggles: list[tuple[int, int, int]] = []
        self.gains: list[float] = []
        self.round, self.generator = 0, np.random.default_rng(self.problem.settings.seed)

    def graph(self) -> np.ndarray:
        return as_pairs((parent, child) for child, parents in enumerate(self.parents) for parent in parents)

    def log(self) -> RefineLog:
        return RefineLog(np.array(self.toggles, np.int64).reshape(-1, 3), np.array(self.gains))

    def _ordering(self, candidates: list[list[int]]) -> Ordering:
        problem, size, by_rank = self.problem, self.problem.size, self.rank.__getitem__
        kept = [[other for other in row if other in self.parents[v]] for v, row in enumerate(candidates)]
        arcs = [(parent, child) for child in problem.order.tolist() for parent in kept[child]]
        order = np.array(topological(problem.order.tolist(), arcs))
        position = np.argsort(order)
        bits = [{other: 1 << bit for bit, other in enumerate(row)} for row in candidates]
        table, contacts = np.zeros((size, MAX_CANDIDATES), np.int64), []
        others = [set(row) for row in candidates]
        for child, row in enumerate(candidates):
            table[child, : len(row)] = row
            for other in row:
                others[other].add(child)
        for v in range(size):
            contacts += [(o, bits[v].get(o, 0), bits[o].get(v, 0)) for o in sorted(others[v], key=by_rank)]

        def masks(holds: np.ndarray) -> np.ndarray:
            used = np.arange(MAX_CANDIDATES) < np.array([len(row) for row in candidates])[:, None]
            return (holds & used) @ (1 << np.arange(MAX_CANDIDATES))

        chosen = np.array([sum(bits[v][p] for p in kept[v]) for v in range(size)], np.int64)
        return Ordering(
            candidates=table,
            start=np.cumsum([0, *map(len, others)]),
            contacts=np.array(contacts, np.int64).reshape(-1, 3),
            required=masks(problem.rules[table, np.arange(size)[:, None]] == REQUIRED),
            canonical=problem.order,
            order=order,
            position=position,
            earlier=masks(position[table] < position[:, None]),
            chosen=chosen,
            local=np.array([score_of(self.scorer, v, kept[v]) for v in range(size)]),
            saved=np.empty((3, size), np.int64),
            saved_local=np.empty(size),
            parents=np.empty(MAX_CANDIDATES, np.int64),
            ahead=np.empty(size, np.int64),
            marked=np.zeros(size, bool),
            queue=np.empty(size, np.int64),
            waiting=np.zeros(size, bool),
            now=new_tally(),
            max_parents=problem.max_parents,
            levels=np.where(problem.numeric, 1, self.scorer.counts.levels),
            max_cells=np.where(problem.numeric, math.inf, problem.score.cells_per_row * problem.data.rows),
            halt=self.halt,
        )

    def _turn_back(self, families: dict[int, set[int]]) -> None:
        """Restore the arcs that only drifted: those whose ends have the same other parents."""
        by_rank, settled = self.rank.__getitem__, False
        while not settled:
            settled = True
            for child in sorted(families, key=by_rank):
                for parent in families[child] & families.keys():
                    drifted = child in self.parents[parent] and families[child] == families[parent] | {parent}
                    if drifted and self._turns_freely(parent, child, families[parent]):
                        families[child], families[parent] = families[parent], families[parent] | {child}
                        settled = False

    def _turns_freely(self, a: int, b: int, others: set[int]) -> bool:
        """Whether a link scores the same both ways. Through a curve it does not."""

        def gain(parent: int, child: int) -> float:
            return score_of(self.scorer, child, [*others, parent]) - score_of(self.scorer, child, [*others])

        return self.scorer.of_sets or abs(gain(a, b) - gain(b, a)) <= self.scorer.tolerance

    def _record(self, families: dict[int, set[int]], gain: float) -> None:
        if self.scorer.of_sets or self.problem.numeric.any():  # in BDmix every turn is part of the gain
            self._turn_back(families)
        for child, parents in families.items():
            self.toggles += [(len(self.gains), other, child) for other in parents ^ self.parents[child]]
            self.parents[child] = parents
        self.gains.append(gain)

    def search_orders(self, candidates: list[list[int]]) -> bool:
        """Whether the graph got better. Parents that are no longer candidates are dropped first."""
        state, before = self._ordering(candidates), len(self.gains)
        local = np.array([score_of(self.scorer, v, list(parents)) for v, parents in enumerate(self.parents)])
        shown = np.array([self._mask(v, row) for v, row in enumerate(candidates)], np.int64)
        draws = self.generator.random((self.problem.score.trials_per_variable * self.problem.size, DRAWS))
        while improve(state, self.scorer, draws):
            if (gain := math.fsum((state.local - local).tolist())) <= 100 * self.scorer.tolerance:
                continue
            families = {
                v: {other for bit, other in enumerate(candidates[v]) if int(state.chosen[v]) >> bit & 1}
                for v in np.flatnonzero(state.chosen != shown).tolist()
            }
            self._record(families, gain)
            local[:], shown[list(families)] = state.local, [self._mask(v, candidates[v]) for v in families]
        return len(self.gains) > before

    def _mask(self, child: int, candidates: list[int]) -> int:
        """The current parents as bits, or -1 if one is not a candidate."""
        bits = [1 << bit for bit, other in enumerate(candidates) if other in self.parents[child]]
        return sum(bits) if len(bits) == len(self.parents[child]) else -1
