"""Hill climbing as a stage of a run."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from mmhc_core import words
from mmhc_core.errors import expect
from mmhc_core.structure.arcs import are_among, toggled
from mmhc_core.structure.climb.log import CHILD, KIND, PARENT, TIED, SearchLog, toggles_of
from mmhc_core.structure.climb.search import Search
from mmhc_core.structure.climb.verdict import ClimbVerdict
from mmhc_core.structure.legality import ADD, DELETE, MOVES, make_if_legal
from mmhc_core.structure.stage import Stage, within
from mmhc_core.structure.standing import Standing
from mmhc_core.structure.steps import Step
from mmhc_core.work import Work

MAX_UNRESTRICTED = 1_000  # variables, where every pair is allowed


@dataclass(frozen=True, eq=False)
class Climb(Stage):
    log: SearchLog

    KEY, LOG, VERDICT, METHOD = "search", SearchLog, ClimbVerdict, "hill climbing"

    @classmethod
    def learn(cls, before: Standing, work: Work) -> Self:
        return cls(before, Search(before, work.halt).finish(work))

    def standing_after(self, moves: int) -> Standing:
        graph = toggled(self.before.graph, toggles_of(self.log.moves[:moves]))
        return replace(
            self.before, graph=graph, score=math.fsum([self.log.start_score, *self.log.gains[:moves]])
        )

    @cached_property
    def after(self) -> Standing:
        return self.standing_after(self.log.best_at)

    def search_after(self, moves: int, halt: np.ndarray | None = None) -> Search:
        """The search as it stood after so many moves, ready to be looked at or taken further."""
        search = Search(self.before, halt)
        search.replay(self.log.moves[:moves], self.log.gains[:moves])
        return search

    @cached_property
    def steps(self) -> list[Step]:
        """The moves, and the return to the best graph."""
        return [*self._moves(), self._return()]

    def _moves(self) -> Iterator[Step]:
        log, names = self.log, self.problem.data.names
        gains, scores = log.gains.tolist(), (log.start_score + log.gains.cumsum()).tolist()
        for i, (kind, a, b, tied) in enumerate(log.moves.tolist()):
            arc = names[a], names[b]
            yield Step(
                "search", MOVES[kind],
                added=() if kind == DELETE else (arc if kind == ADD else arc[::-1],),
                removed=() if kind == ADD else (arc,),
                gain=gains[i], score=scores[i], tied=bool(tied), index=i,
            )  # fmt: skip

    def _return(self) -> Step:
        made = len(self.log.moves)
        last, best = set(self.standing_after(made).arcs), set(self.after.arcs)
        return Step(
            "search", "return",
            added=tuple(sorted(best - last)), removed=tuple(sorted(last - best)),
            gain=-math.fsum(self.log.gains[self.log.best_at :]), score=self.after.score, index=made,
        )  # fmt: skip

    @property
    def effort(self) -> dict[str, int]:
        return {"count table": self.log.tables}

    def check(self) -> None:
        log, moves, size, start = self.log, self.log.moves, self.problem.size, self.before
        feasible = start.restriction is not None or size <= MAX_UNRESTRICTED
        expect(feasible, "it has too many variables for a run without MMPC")
        known = within(moves[:, [PARENT, CHILD]], size) and within(moves[:, KIND], len(MOVES))
        known = known and within(moves[:, TIED], 2) and within(log.gains, 1e300, -1e300)
        known = known and 0 <= log.best_at <= len(moves) == len(log.gains)
        expect(known, "the search's log has a number out of range")
        used = np.unique(np.concatenate([start.graph, toggles_of(moves)]), axis=0)
        dag = self.problem.dag(start.graph, used)
        legal = all(make_if_legal(dag, kind, parent, child) for kind, parent, child, _ in moves.tolist())
        expect(are_among(used, start.allowed).all(), "the search's log has an arc that MMPC did not allow")
        expect(legal, "the search's log has a move that is not legal")

    def described(self) -> Iterator[str]:
        problem, settings = self.problem, self.problem.settings
        search = (
            f"A search with a tabu list of {words.count(settings.tabu, 'graph')}, which stopped after "
            f"{words.count(settings.patience, 'move')} without improvement,"
        )
        yield (
            f"{search if settings.patience else 'A greedy search'} added, deleted and reversed arcs to raise "
            f"{problem.score.described(settings.ess)}, less a penalty of "
            f"{words.number(settings.penalty(problem.size))} per arc on the natural-log scale."
        )
        if repeats := len(problem.sample.repeats):
            yield f"The score left out {words.count(repeats, 'row')} that repeated others beyond chance."
