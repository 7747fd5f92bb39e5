"""The facts about a pair of variables in the network that a run returned, worked out when first asked for."""

import math
from dataclasses import dataclass
from functools import cached_property

from mmhc_core import words
from mmhc_core.graph.dag import Arc, cycle_with, link, parents_of
from mmhc_core.stats.independence import TestResult
from mmhc_core.stats.score import score_of
from mmhc_core.structure.legality import ADD, BLOCKS, CYCLE, KNOWLEDGE, Dag, obstacle
from mmhc_core.structure.standing import Standing


@dataclass(frozen=True)
class Finding:
    """One test of a variable against a target."""

    target: str
    variable: str
    given: tuple[str, ...]
    test: TestResult | None  # None if it was skipped
    verdict: str  # "dependent", "independent", or why the test was skipped

    @property
    def weakness(self) -> tuple[float, float]:
        return (self.test.log_p, -self.test.statistic) if self.test else (-math.inf, 0)


@dataclass(frozen=True)
class Option:
    """One direction in which an absent link could be added, with the reason, if any, why it may not."""

    arc: Arc
    gain: float
    obstacle: str | None
    cycle: tuple[str, ...] | None = None


class Result:
    """A network, ready for many questions. For one thread."""

    def __init__(self, standing: Standing) -> None:
        self.standing, self.problem = standing, standing.problem
        self.parents, self.scorer = parents_of(standing.arcs), self.problem.scorer()

    @cached_property
    def dag(self) -> Dag:
        return self.problem.dag(self.standing.graph)

    def family_score(self, child: str, parents: list[str]) -> float:
        """With the prior's penalty for these parents."""
        return score_of(self.scorer, self.problem.data.number(child), self.problem.data.numbers(parents))

    def rounded(self, gain: float) -> float:
        """Zero for a gain that is only rounding error."""
        return gain if abs(gain) > self.scorer.tolerance else 0.0

    def worth(self, parent: str, child: str) -> float:
        """The score with this arc less the score without it, other parents staying."""
        others = [other for other in self.parents[child] if other != parent]
        return self.rounded(self.family_score(child, [*others, parent]) - self.family_score(child, others))

    def option(self, parent: str, child: str) -> Option:
        arc, gain, allows = (parent, child), self.worth(parent, child), self.standing.allows
        block = obstacle(self.dag, ADD, *self.problem.data.numbers(arc))
        if block == KNOWLEDGE:
            return Option(arc, gain, "direction forbidden")
        if allows(child, parent) and not allows(parent, child):
            return Option(arc, gain, "one-way candidate")
        cycle = cycle_with(self.standing.arcs, parent, child) if block == CYCLE else None
        return Option(arc, gain, BLOCKS[block] or None, tuple(cycle) if cycle else None)


class Pair:
    def __init__(self, result: Result, a: str, b: str) -> None:
        self.result, self.problem, self.names = result, result.problem, (a, b)
        self.both_ways, self.numbers = (link(a, b), link(a, b)[::-1]), self.problem.data.numbers([a, b])
        self.arc = self.arc_in(result.standing)
        self.required = self.arc in self.problem.knowledge.require
        self.forbidden = self.problem.knowledge.forbids_link(a, b)

    def arc_in(self, standing: Standing) -> Arc | None:
        return next((arc for arc in self.both_ways if arc in standing.arcs), None)

    def other(self, name: str) -> str:
        return dict(self.both_ways)[name]

    @property
    def state(self) -> str:
        """How a sentence about the pair starts."""
        if self.arc:
            return f"{words.arrows(self.arc)} is in the network"
        return f"{words.listing(self.names)} are not linked"

    @cached_property
    def options(self) -> list[Option]:
        """The two ways to add an absent link: first one that would help and is open, then by gain."""
        found = [self.result.option(*arc) for arc in self.both_ways]
        return sorted(found, key=lambda o: (not (o.gain > 0 and not o.obstacle), -round(o.gain, 6)))
