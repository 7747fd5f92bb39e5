"""The paths between an exposure and an outcome, and what holding variables fixed does to them.

The effect travels along the *causal* paths, whose arcs all point towards the outcome. Any other path that is
open adds an association of its own, so a good set to adjust for blocks all of those and none of the causal.
"""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise

from mmhc_core.graph.dag import Arc, children_of, neighbours_of, parents_of, reach
from mmhc_core.graph.separation import open_path

MOST_STEPS = 20_000  # of the search for paths, whose number can grow exponentially


@dataclass(frozen=True)
class Path:
    names: tuple[str, ...]
    forwards: tuple[bool, ...]  # for each arc, whether it points towards the outcome
    blocked_by: tuple[str, ...]  # those held fixed, and colliders that are not

    @property
    def causal(self) -> bool:
        return all(self.forwards)

    @property
    def arcs(self) -> list[Arc]:
        return [arc if on else arc[::-1] for arc, on in zip(pairwise(self.names), self.forwards, strict=True)]

    @property
    def colliders(self) -> list[str]:
        turns = zip(self.names[1:-1], pairwise(self.forwards), strict=True)
        return [name for name, turn in turns if turn == (True, False)]

    def __str__(self) -> str:
        steps = zip(self.forwards, self.names[1:], strict=True)
        return self.names[0] + "".join(f" {'→' if on else '←'} {name}" for on, name in steps)


@dataclass(frozen=True)
class Diagram:
    """A DAG, seen from an exposure and an outcome.

    >>> diagram = Diagram((("Z", "X"), ("Z", "Y"), ("X", "M"), ("M", "Y")), "X", "Y")
    >>> diagram.mediators, diagram.confounders, str(diagram.bias([])), diagram.bias(["Z"])
    ({'M'}, {'Z'}, 'X ← Z → Y', None)
    """

    arcs: tuple[Arc, ...]
    exposure: str
    outcome: str

    def _from(self, start: str, onward: dict[str, list[str]], not_through: str | None = None) -> set[str]:
        return reach([start], {name: on for name, on in onward.items() if name != not_through}).keys() - {
            start
        }

    @cached_property
    def before_exposure(self) -> set[str]:
        return self._from(self.exposure, parents_of(self.arcs))

    @cached_property
    def before_outcome(self) -> set[str]:
        """The outcome's ancestors, except those that act on it through the exposure alone."""
        return self._from(self.outcome, parents_of(self.arcs), self.exposure)

    @cached_property
    def after_exposure(self) -> set[str]:
        """The exposure's descendants, except those that it reaches through the outcome alone."""
        return self._from(self.exposure, children_of(self.arcs), self.outcome)

    @cached_property
    def after_outcome(self) -> set[str]:
        return self._from(self.outcome, children_of(self.arcs))

    @cached_property
    def mediators(self) -> set[str]:
        return self.after_exposure & self.before_outcome

    @cached_property
    def confounders(self) -> set[str]:
        return self.before_exposure & self.before_outcome

    @cached_property
    def causal_arcs(self) -> set[Arc]:
        tails, heads = self.mediators | {self.exposure}, self.mediators | {self.outcome}
        return {(a, b) for a, b in self.arcs if a in tails and b in heads}

    def bias(self, given: Collection[str]) -> Path | None:
        """A shortest path that is open and leaves the exposure by no causal arc."""
        others = [arc for arc in self.arcs if arc[0] != self.exposure or arc not in self.causal_arcs]
        names = open_path(others, self.exposure, self.outcome, given)
        return next(self._judged([names], given)) if names else None

    def paths(self, given: Collection[str], most: int) -> list[Path]:
        """The shortest paths. One that biases the effect is among them if there is any."""
        found, bias = list(self._judged(list(islice(self._walk(), most)), given)), self.bias(given)
        return found if bias is None or bias in found else [*found[: most - 1], bias]

    def _walk(self) -> Iterator[tuple[str, ...]]:
        near, waiting = neighbours_of(self.arcs), deque[tuple[str, ...]]([(self.exposure,)])
        for _ in range(MOST_STEPS):
            if not waiting:
                return
            if (names := waiting.popleft())[-1] == self.outcome:
                yield names
            else:
                waiting += [(*names, other) for other in near[names[-1]] if other not in names]

    def _judged(self, paths: Sequence[Sequence[str]], given: Collection[str]) -> Iterator[Path]:
        arcs, opened = set(self.arcs), reach(given, parents_of(self.arcs))
        for names in map(tuple, paths):
            forwards = tuple(arc in arcs for arc in pairwise(names))
            colliders = Path(names, forwards, ()).colliders
            blocks = (
                name for name in names[1:-1] if (name not in opened if name in colliders else name in given)
            )
            yield Path(names, forwards, tuple(blocks))
