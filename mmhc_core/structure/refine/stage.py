"""Refinement as a stage of a run."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from mmhc_core import words
from mmhc_core.errors import expect
from mmhc_core.structure.arcs import are_among, as_pairs, toggled
from mmhc_core.structure.legality import ADD, DELETE, make_if_legal
from mmhc_core.structure.refine.algorithm import ROUNDS, refine
from mmhc_core.structure.refine.draft import Draft, RefineLog
from mmhc_core.structure.refine.verdict import RefinementVerdict
from mmhc_core.structure.refine.widen import Neighbourhoods
from mmhc_core.structure.stage import Stage, within
from mmhc_core.structure.standing import Standing
from mmhc_core.structure.steps import Step
from mmhc_core.work import Progress, Work


@dataclass(frozen=True, eq=False)
class Refinement(Stage):
    log: RefineLog

    KEY, LOG, VERDICT = "refinement", RefineLog, RefinementVerdict

    @classmethod
    def learn(cls, before: Standing, work: Work) -> Self:
        draft = Draft(before, work.halt)
        associated = before.candidates[~are_among(before.candidates, before.undecided)]
        near = Neighbourhoods(before.problem, draft.scorer, associated)

        def so_far() -> Progress:
            detail, arcs = (
                words.count(len(draft.gains), "improvement"),
                before.problem.data.pairs(draft.graph()),
            )
            return Progress("Refinement", draft.round, ROUNDS, detail, arcs=arcs)

        work.run([lambda: refine(draft, near)], so_far)
        return cls(before, draft.log())

    @cached_property
    def after(self) -> Standing:
        graph = toggled(self.before.graph, self.log.toggles[:, 1:])
        return replace(self.before, graph=graph, score=self.before.score + math.fsum(self.log.gains))

    @cached_property
    def steps(self) -> list[Step]:
        steps, arcs, score = [], set(self.before.arcs), self.before.score
        for index, gain in enumerate(self.log.gains.tolist()):
            changed, score = self.problem.data.pairs(self.log.toggled_by(index)), score + gain
            added, removed = (tuple(arc for arc in changed if (arc in arcs) == had) for had in (False, True))
            arcs ^= set(changed)
            steps.append(
                Step(
                    "refinement", "improve", added=added, removed=removed, gain=gain, score=score, index=index
                )
            )
        return steps

    def check(self) -> None:
        toggles, gains, start = self.log.toggles, self.log.gains, self.before.graph
        known = within(toggles[:, 0], len(gains)) and within(toggles[:, 1:], self.problem.size)
        expect(known and within(gains, 1e300, -1e300), "the refinement's log has a number out of range")
        dag = self.problem.dag(start, as_pairs({*map(tuple, [*start.tolist(), *toggles[:, 1:].tolist()])}))
        for step in self.steps:
            for kind, arcs in ((DELETE, step.removed), (ADD, step.added)):
                legal = all(make_if_legal(dag, kind, *self.problem.data.numbers(arc)) for arc in arcs)
                expect(legal, "the refinement's log has a move that is not legal")

    def described(self) -> Iterator[str]:
        yield (
            "The result was then refined by widening each variable's candidate parents and searching over "
            f"orders of the variables (seed {self.problem.settings.seed})."
        )
