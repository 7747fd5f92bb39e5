"""MMPC and the symmetry check, as a stage of a run."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import dropwhile
from typing import Self

import numpy as np

from mmhc_core import words
from mmhc_core.citation import Citation
from mmhc_core.graph.dag import Arc, link
from mmhc_core.structure.mmpc.algorithm import is_mutual, skeleton
from mmhc_core.structure.mmpc.log import EVENT, GIVEN, JOINED, JOINED_TIED, VARIABLE, MmpcLog
from mmhc_core.structure.mmpc.replay import Replay
from mmhc_core.structure.mmpc.steps import TargetSteps
from mmhc_core.structure.mmpc.targets import run_mmpc
from mmhc_core.structure.mmpc.verdict import MmpcVerdict
from mmhc_core.structure.stage import Stage
from mmhc_core.structure.standing import Standing
from mmhc_core.structure.steps import Step, Steps
from mmhc_core.work import Work

PAPER = Citation(
    "Tsamardinos et al., 2006",
    "Tsamardinos, I., Brown, L. E. and Aliferis, C. F. (2006). The max-min hill-climbing Bayesian network "
    "structure learning algorithm. Machine Learning, 65(1), 31–78.",
)
SYMMETRY = {
    "and": "A link was kept where each variable was a candidate of the other.",
    "or": "A link was kept where either variable was a candidate of the other.",
    "none": "Only a variable's own candidates could be its parents.",
}


@dataclass(frozen=True, eq=False)
class Mmpc(Stage):
    log: MmpcLog

    KEY, LOG, VERDICT, CITATIONS = "mmpc", MmpcLog, MmpcVerdict, (PAPER,)
    METHOD = f"Max-Min Hill-Climbing ({PAPER})"

    @classmethod
    def learn(cls, before: Standing, work: Work) -> Self:
        return cls(before, run_mmpc(before.problem, work))

    @cached_property
    def after(self) -> Standing:
        allowed = skeleton(self.log.members, self.problem.settings.symmetry)
        return replace(
            self.before, candidates=self.log.members, undecided=self.log.undecided, restriction=allowed
        )

    def steps_of(self, target: str) -> TargetSteps:
        return TargetSteps(self.problem, self.log, self.problem.data.number(target))

    @cached_property
    def symmetry_steps(self) -> list[Step]:
        kind = "cut" if self.problem.settings.symmetry == "and" else "keep"
        one_sided = map(self.problem.data.named, self.log.members[~is_mutual(self.log.members)].tolist())
        return [Step("symmetry", kind, target, (member,)) for member, target in one_sided]

    @cached_property
    def steps(self) -> Steps:
        return Steps([*map(self.steps_of, self.problem.data.names), self.symmetry_steps])

    def replay(self, target: str) -> Replay:
        return Replay(self.problem, self.log, target)

    @property
    def effort(self) -> dict[str, int]:
        return {"test": self.log.tests}

    def check(self) -> None:
        self.log.check(self.problem.size)

    def described(self) -> Iterator[str]:
        settings, test = self.problem.settings, self.problem.test
        most = settings.max_conditioning
        size = "any size" if most is None else f"at most {words.count(most, 'variable')}"
        yield (
            f"Candidate neighbours were found by Max-Min Parents and Children, using {test.label} tests "
            f"({test.citation}) at a significance level of {self.problem.significance:g} with conditioning "
            f"sets of {size}; {test.skipping(settings.rows_per_cell)}."
        )
        if self.problem.edition > 1:
            yield "A test with too few rows to show a strong dependence was not taken to separate anything."
        yield SYMMETRY[settings.symmetry]

    def hindrance(self, dag: tuple[Arc, ...]) -> str:
        allowed = set(self.problem.data.pairs(self.after.allowed))
        barred = sorted(set(dag) - allowed)
        if outside := sum(arc[::-1] not in allowed for arc in barred):
            return f"MMPC's skeleton lacks {outside:,} of its {words.count(len(dag), 'link')}"
        arcs = words.listing(map(words.arrows, barred), 3)
        return arcs and f'all its links are in the skeleton, but the symmetry rule "none" bars {arcs}'

    def steps_beside(self, other: Self) -> tuple[Iterable[Step], Iterable[Step]]:
        """Targets are taken in one order, from the first whose logs differ, so that few steps are built."""
        names = self.problem.data.names
        if set(names) != set(other.problem.data.names):
            return self.steps, other.steps
        untested = {name for pair in self._forbidden_links() ^ other._forbidden_links() for name in pair}
        width = max(stage.log.decisions.shape[1] for stage in (self, other)) - GIVEN
        ours, theirs = (stage._outlines(self, width) for stage in (self, other))
        targets = list(dropwhile(lambda v: v not in untested and np.array_equal(ours[v], theirs[v]), names))
        return self._steps_as(self, targets), other._steps_as(self, targets)

    def _steps_as(self, model: "Mmpc", targets: list[str]) -> Iterator[Step]:
        for name in targets:
            yield from self.steps_of(name)
        yield from sorted(self.symmetry_steps, key=lambda step: model.problem.data.number(step.target or ""))

    def _forbidden_links(self) -> set[Arc]:
        knowledge = self.problem.knowledge
        return {link(*arc) for arc in knowledge.forbid if knowledge.forbids_link(*arc)}

    def _outlines(self, model: "Mmpc", width: int) -> dict[str, np.ndarray]:
        """Each target's log, numbered as in `model`, in a form that is equal for equal decisions."""
        names, log = self.problem.data.names, self.log.decisions
        numbers, joins = np.array([*model.problem.data.numbers(names), -1]), log[:, EVENT] <= JOINED_TIED
        rows = np.full((len(log), 2 + width), -1)
        rows[:, 0], rows[:, 1] = numbers[log[:, VARIABLE]], np.where(joins, JOINED, log[:, EVENT])
        rows[~joins, 2 : 2 + log.shape[1] - GIVEN] = numbers[log[~joins, GIVEN:]]
        spans = map(self.log.span, range(len(names)))
        return {name: rows[span.start : span.stop] for name, span in zip(names, spans, strict=True)}
