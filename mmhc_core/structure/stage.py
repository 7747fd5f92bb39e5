"""What a stage is. A run is a list of them, and whoever wants to know about a run asks them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from mmhc_core.citation import Citation
from mmhc_core.graph.dag import Arc
from mmhc_core.structure.facts import Pair
from mmhc_core.structure.problem import Problem
from mmhc_core.structure.standing import Standing
from mmhc_core.structure.steps import Step
from mmhc_core.structure.verdict import Verdict
from mmhc_core.work import Work


@dataclass(frozen=True, eq=False)
class Stage(ABC):
    """One finished part of a run. All that it says is derived from where it began and from its log."""

    before: Standing
    log: Any

    KEY: ClassVar[str]  # in a saved project
    LOG: ClassVar[Any]  # a dataclass; its `FORM` gives each field's type, or an array's dtype and shape
    VERDICT: ClassVar[type[Verdict]]
    METHOD: ClassVar[str] = ""  # in a methods paragraph, the name of a learner that starts with this stage
    CITATIONS: ClassVar[tuple[Citation, ...]] = ()

    @classmethod
    @abstractmethod
    def learn(cls, before: Standing, work: Work) -> Self: ...

    @property
    def problem(self) -> Problem:
        return self.before.problem

    @property
    @abstractmethod
    def after(self) -> Standing: ...

    @property
    @abstractmethod
    def steps(self) -> Sequence[Step]: ...

    @abstractmethod
    def check(self) -> None:
        """Raise `Damaged` unless the log could be this stage's: the kernels that replay it check no bounds.

        Only legality is checked, never whether this release would have decided the same.
        """

    @abstractmethod
    def described(self) -> Iterator[str]:
        """The stage's sentences in a methods paragraph."""

    @property
    def effort(self) -> dict[str, int]:
        """How many of what it needed, by the noun for one."""
        return {}

    def verdict(self, pair: Pair) -> Verdict:
        return self.VERDICT(pair, self)

    def steps_beside(self, other: Self) -> tuple[Iterable[Step], Iterable[Step]]:
        """The steps of the two stages, lined up. A start that they share may be left out."""
        return self.steps, other.steps

    def hindrance(self, dag: tuple[Arc, ...]) -> str:
        """How this stage kept later ones from that graph, if it did."""
        return ""


def chain(start: Standing, makers: Iterable[Callable[[Standing], Stage]]) -> tuple[Stage, ...]:
    """Stages that each begin where the one before ended."""
    stages: list[Stage] = []
    for make in makers:
        stages.append(make(stages[-1].after if stages else start))
    return tuple(stages)


def within(numbers: np.ndarray, stop: float, start: float = 0) -> bool:
    """For checking a log."""
    return bool(((numbers >= start) & (numbers < stop)).all())
