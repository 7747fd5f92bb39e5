"""One decision, and a run's decisions as a sequence."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from mmhc_core.graph.dag import Arc
from mmhc_core.stats.independence import TestResult


@dataclass(frozen=True)
class Step:
    """One decision.

    | phase      | kind                  | what it says                                               |
    |------------|-----------------------|------------------------------------------------------------|
    | forward    | screen                | `variables` are independent of `target` outright           |
    | forward    | join, drop            | the variable joins, or is separated by `given`             |
    | backward   | remove                | the member is separated by `given`                         |
    | symmetry   | keep, cut             | the variable is in the target's set, but not the other way |
    | search     | add, delete, reverse  | the arcs `added` and `removed`                             |
    | search     | return                | back to the best graph                                     |
    | refinement | improve               | the arcs `added` and `removed`                             |
    """

    phase: str
    kind: str
    target: str | None = None
    variables: tuple[str, ...] = ()
    given: tuple[str, ...] = ()
    test: TestResult | None = None  # for a join, the weakest so far; None if required or `undecided`
    added: tuple[Arc, ...] = ()
    removed: tuple[Arc, ...] = ()
    gain: float | None = None
    score: float | None = None  # after the step
    tied: bool = False
    undecided: bool = False  # a join, because the test cannot tell
    index: int = field(default=0, compare=False, repr=False)  # among its phase's moves, which can repeat


class Steps(Sequence[Step]):
    """Several sequences of steps as one. Each builds a step only when it is asked for."""

    def __init__(self, parts: Sequence[Sequence[Step]]) -> None:
        self._parts, self._starts = parts, list(accumulate(map(len, parts), initial=0))

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, index: Any) -> Any:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[i] for i in chosen]
        part = bisect_right(self._starts, chosen) - 1
        return self._parts[part][chosen - self._starts[part]]
