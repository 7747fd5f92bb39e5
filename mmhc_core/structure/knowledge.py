"""What is known before the data is seen: required and forbidden arcs, tiers in time, a parent limit."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mmhc_core import words
from mmhc_core.errors import InputError
from mmhc_core.graph.dag import Arc, as_arcs, find_cycle
from mmhc_core.rules import Rule

MAX_PARENTS = Rule(
    None, "Max parents", "No variable gets more parents than this.", int, 0, 5_000, none="no limit"
)
FREE, FORBIDDEN, REQUIRED = 0, 1, 2


@dataclass(frozen=True)
class Knowledge:
    """Constraints on the graph. Forbid both directions to forbid a link.

    No arc may point from a later tier to an earlier one; a variable in no tier is free.

    >>> Knowledge(tiers=(("age",), ("income",))).forbids("income", "age")
    True
    """

    require: tuple[Arc, ...] = ()
    forbid: tuple[Arc, ...] = ()
    tiers: tuple[tuple[str, ...], ...] = ()
    max_parents: int | None = None

    def __post_init__(self) -> None:
        tiers = tuple(self.tiers) if isinstance(self.tiers, Iterable) else (self.tiers,)
        if any(isinstance(tier, str) or not isinstance(tier, Iterable) for tier in tiers):
            raise InputError('tiers must be a list of lists of names, such as [["A"], ["B", "C"]].')
        tidy: dict[str, Any] = {
            "require": as_arcs(self.require, "require"),
            "forbid": as_arcs(self.forbid, "forbid"),
            "tiers": tuple(tuple(dict.fromkeys(map(str, tier))) for tier in tiers),
            "max_parents": MAX_PARENTS.check("max_parents", self.max_parents),
        }
        for name, value in tidy.items():
            object.__setattr__(self, name, value)
        self._refuse_contradictions()

    def __bool__(self) -> bool:
        return bool(self.require or self.forbid or self.tiers) or self.max_parents is not None

    @cached_property
    def _tier(self) -> dict[str, int]:
        return {name: number for number, tier in enumerate(self.tiers) for name in tier}

    @cached_property
    def _forbidden(self) -> frozenset[Arc]:
        return frozenset(self.forbid)

    def forbids(self, parent: str, child: str) -> bool:
        backwards = self._tier.get(parent, -1) > self._tier.get(child, len(self.tiers))
        return backwards or (parent, child) in self._forbidden

    def forbids_link(self, a: str, b: str) -> bool:
        return self.forbids(a, b) and self.forbids(b, a)

    def directs(self, parent: str, child: str) -> bool:
        """Whether a link between the two can only be parent → child."""
        return self.forbids(child, parent) or (parent, child) in self.require

    def _refuse_contradictions(self) -> None:
        for name, times in Counter(name for tier in self.tiers for name in tier).items():
            if times > 1:
                raise InputError(f"{name} is in more than one tier. Keep it in one.")
        for arc in self.require:
            if self.forbids(*arc):
                clash = "is also forbidden" if arc in self.forbid else "points back to an earlier tier"
                raise InputError(f"The required arc {words.arrows(arc)} {clash}. Remove one of the two.")
        if cycle := find_cycle(self.require):
            raise InputError(f"The required arcs form a cycle, {words.arrows(cycle)}. Remove one of them.")
        for child, parents in Counter(child for _, child in self.require).items():
            if self.max_parents is not None and parents > self.max_parents:
                raise InputError(
                    f"{child} has {words.count(parents, 'required parent')}, but max_parents is "
                    f"{self.max_parents}. Raise the limit or require fewer arcs."
                )

    @property
    def names(self) -> set[str]:
        return {name for group in (*self.require, *self.forbid, *self.tiers) for name in group}

    def renamed(self, names: Mapping[str, str]) -> "Knowledge":
        """The part that speaks only of these variables, under their new names."""
        require, forbid = (
            tuple((names[a], names[b]) for a, b in arcs if a in names and b in names)
            for arcs in (self.require, self.forbid)
        )
        tiers = (tuple(names[name] for name in tier if name in names) for tier in self.tiers)
        return Knowledge(require, forbid, tuple(filter(None, tiers)), self.max_parents)

    def parent_limit(self, variables: int) -> int:
        return variables if self.max_parents is None else self.max_parents

    def arc_rules(self, variables: int, numbers: Callable[[Iterable[str]], list[int]]) -> np.ndarray:
        """FREE, FORBIDDEN or REQUIRED at [parent, child]. It is for `numbers` to refuse unknown names."""
        rules = np.zeros((variables, variables), np.int8)
        earlier: list[int] = []
        for tier in map(numbers, self.tiers):
            rules[np.ix_(tier, earlier)] = FORBIDDEN
            earlier += tier
        for parent, child in map(numbers, self.forbid):
            rules[parent, child] = FORBIDDEN
        for parent, child in map(numbers, self.require):
            rules[parent, child], rules[child, parent] = REQUIRED, FORBIDDEN
        return rules
