"""The immutable record of one run: its data, settings, result and every decision."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TypeVar

from mmhc_core.data.dataset import Dataset
from mmhc_core.errors import InputError
from mmhc_core.graph.cpdag import Cpdag, cpdag
from mmhc_core.graph.dag import Arc, link
from mmhc_core.stats.sample import Sample
from mmhc_core.structure.knowledge import Knowledge
from mmhc_core.structure.problem import Problem
from mmhc_core.structure.settings import Settings
from mmhc_core.structure.stage import Stage, chain
from mmhc_core.structure.standing import Standing
from mmhc_core.structure.steps import Steps

Kind = TypeVar("Kind", bound=Stage)


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """What `learn` returns. Everything is derived from the stages when first asked for."""

    stages: tuple[Stage, ...]
    settings: Settings
    seconds: float = 0.0

    @property
    def result(self) -> Standing:
        return self.stages[-1].after

    @property
    def problem(self) -> Problem:
        return self.result.problem

    @property
    def data(self) -> Dataset:
        return self.problem.sample.observed

    @property
    def filled(self) -> Dataset:
        """The data with its gaps filled, which the decisions were made on."""
        return self.problem.data

    @property
    def knowledge(self) -> Knowledge:
        return self.problem.knowledge

    @property
    def arcs(self) -> tuple[Arc, ...]:
        """The network, as sorted (parent, child) pairs."""
        return self.result.arcs

    @property
    def score(self) -> float:
        """The natural-log score of the network, with the structure prior."""
        return self.result.score

    @cached_property
    def skeleton(self) -> tuple[Arc, ...]:
        """The links that were left open to the search, as sorted pairs."""
        return tuple(sorted({link(*arc) for arc in self.data.pairs(self.result.allowed)}))

    @cached_property
    def candidate_sets(self) -> dict[str, tuple[str, ...]]:
        """Each variable's parents and children according to MMPC, before the symmetry check."""
        sets: dict[str, list[str]] = {name: [] for name in self.data.names}
        for member, target in map(self.data.named, self.result.candidates.tolist()):
            sets[target].append(member)
        return {name: tuple(members) for name, members in sets.items()}

    @cached_property
    def cpdag(self) -> Cpdag:
        return cpdag(self.arcs, self.knowledge.directs if self.knowledge else None)

    @cached_property
    def steps(self) -> Steps:
        return Steps([stage.steps for stage in self.stages])

    @property
    def effort(self) -> Counter[str]:
        """How many tests, count tables and so on it needed."""
        return sum((Counter(stage.effort) for stage in self.stages), Counter())

    def on(self, data: Dataset) -> "Run":
        """The same run on a table with the same cells, but other names or another origin."""
        if data is self.data:
            return self
        filled = replace(self.filled, names=data.names, notes=data.notes, origin=data.origin)
        knowledge = self.knowledge.renamed(dict(zip(self.data.names, data.names, strict=True)))
        sample = Sample(filled if data.gaps else data, data, self.problem.sample.repeats)
        problem = replace(self.problem, sample=sample, knowledge=knowledge)
        stages = chain(
            Standing.at_start(problem), [partial(type(stage), log=stage.log) for stage in self.stages]
        )
        return replace(self, stages=stages)

    def has(self, kind: type[Stage]) -> bool:
        return any(isinstance(stage, kind) for stage in self.stages)

    def stage(self, kind: type[Kind]) -> Kind:
        """For a view of one stage, which the run must have."""
        return next(stage for stage in self.stages if isinstance(stage, kind))

    def __repr__(self) -> str:
        return f"<Run: {len(self.data.names)} variables, {len(self.arcs)} arcs, score {self.score:,.1f}>"

    def _repr_html_(self) -> str:
        from mmhc_core.files.replay import notebook_html

        return notebook_html(self)


def check_run(run: object) -> None:
    if not isinstance(run, Run):
        raise InputError(f"Expected a Run, not a {type(run).__name__}. Pass the result of learn().")
