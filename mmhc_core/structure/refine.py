"""The optional third phase: look beyond MMPC's skeleton, and past the optima of single-arc moves.

Each round widens every variable's candidates (see `widen`), then searches over orders (see `orders`),
starting from the current graph. The score is that of the run, and only changes that raise it are recorded.
"""

import math
from dataclasses import dataclass

import numpy as np

from mmhc_core import words
from mmhc_core.graph.dag import topological
from mmhc_core.stats.score import score_of
from mmhc_core.structure.knowledge import REQUIRED
from mmhc_core.structure.orders import DRAWS, MAX_CANDIDATES, Ordering, improve
from mmhc_core.structure.problem import Problem
from mmhc_core.structure.widen import Neighbourhoods
from mmhc_core.work import Progress, Work

ROUNDS = 3
CELLS_PER_ROW = 4  # no parent is added that makes a table larger: it would be slow to count, and nearly empty
MIXTURE_CELLS_PER_ROW = 32  # BDmix can use emptier tables, and would turn arcs around to get past the limit
TRIALS_PER_VARIABLE = 2


@dataclass(frozen=True, eq=False)
class RefineLog:
    """Every improvement, as the arcs that it put in or took out."""

    toggles: np.ndarray  # (improvement, parent, child)
    gains: np.ndarray

    def arcs_after(self, made: int, start: np.ndarray) -> np.ndarray:
        arcs = set(map(tuple, start.tolist()))
        for _, parent, child in self.toggles[self.toggles[:, 0] < made].tolist():
            arcs ^= {(parent, child)}
        return np.array(sorted(arcs), np.int64).reshape(-1, 2)


class Refinement:
    def __init__(self, problem: Problem, arcs: np.ndarray, members: np.ndarray, halt: np.ndarray) -> None:
        self.problem, self.halt, self.scorer = problem, halt, problem.scorer(slots=4096)
        self.rank = problem.rank.tolist()
        self.parents: list[set[int]] = [set() for _ in range(problem.size)]
        self.near = Neighbourhoods(problem, self.scorer, members)
        for parent, child in arcs.tolist():
            self.parents[child].add(parent)
        self.toggles: list[tuple[int, int, int]] = []
        self.gains: list[float] = []
        self.round, self.generator = 0, np.random.default_rng(problem.settings.seed)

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
        cells_per_row = MIXTURE_CELLS_PER_ROW if self.scorer.mixture else CELLS_PER_ROW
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
            counters=np.zeros(2, np.int64),
            max_parents=problem.max_parents,
            max_cells=float(cells_per_row * problem.data.rows),
            halt=self.halt,
        )

    def _turn_back(self, families: dict[int, set[int]]) -> None:
        """Restore the arcs that only drifted: those whose ends have the same other parents."""
        by_rank, settled = self.rank.__getitem__, False
        while not settled:
            settled = True
            for child in sorted(families, key=by_rank):
                for parent in families[child] & families.keys():
                    if child in self.parents[parent] and families[child] == families[parent] | {parent}:
                        families[child], families[parent] = families[parent], families[parent] | {child}
                        settled = False

    def _record(self, families: dict[int, set[int]], gain: float) -> None:
        if not self.scorer.mixture:  # under BDmix such a turn changes the score, so it is part of the gain
            self._turn_back(families)
        for child, parents in families.items():
            self.toggles += [(len(self.gains), other, child) for other in parents ^ self.parents[child]]
            self.parents[child] = parents
        self.gains.append(gain)

    def _search_orders(self, candidates: list[list[int]]) -> bool:
        """Whether the graph got better. Parents that are no longer candidates are dropped first."""
        state, before = self._ordering(candidates), len(self.gains)
        local = np.array([score_of(self.scorer, v, list(parents)) for v, parents in enumerate(self.parents)])
        shown = np.array([self._mask(v, row) for v, row in enumerate(candidates)], np.int64)
        draws = self.generator.random((TRIALS_PER_VARIABLE * self.problem.size, DRAWS))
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

    def _search(self) -> None:
        if max(map(len, self.parents)) > MAX_CANDIDATES:
            return
        for self.round in range(ROUNDS):
            for child, parents in enumerate(self.parents):
                if self.halt[0]:
                    return
                self.near.widen(child, parents)
            candidates = [self.near.candidates(child, parents) for child, parents in enumerate(self.parents)]
            if self._search_orders(candidates):
                continue
            # The dropped parents may be worth more than all that was found without them.
            lenient = [
                sorted({*row, *parents}, key=self.rank.__getitem__)
                for row, parents in zip(candidates, self.parents, strict=True)
            ]
            longer = sum(map(len, lenient)) > sum(map(len, candidates))
            if not (longer and max(map(len, lenient)) <= MAX_CANDIDATES and self._search_orders(lenient)):
                break

    def finish(self, work: Work) -> RefineLog:
        def so_far() -> Progress:
            arcs = np.array([(p, child) for child, parents in enumerate(self.parents) for p in parents], int)
            detail = words.count(len(self.gains), "improvement")
            return Progress("Refinement", self.round, ROUNDS, detail, arcs=self.problem.data.pairs(arcs))

        work.run([self._search], so_far)
        return RefineLog(np.array(self.toggles, np.int64).reshape(-1, 3), np.array(self.gains))
