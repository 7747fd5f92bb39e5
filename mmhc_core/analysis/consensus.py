"""One DAG from links whose directions are known more or less firmly.

Required arcs are placed first, then decided ones from the strongest down, then those with no clear direction.
The last are turned so as to make no collider, which would claim what most resamples did not find.
"""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from mmhc_core.graph.dag import Arc, link
from mmhc_core.structure.arcs import as_pairs
from mmhc_core.structure.knowledge import Knowledge
from mmhc_core.structure.legality import ADD, make_dag, make_if_legal

DECIDED = 0.75  # the direction of a link that half of its resamples direct and the rest leave open


class Consensus:
    """`directions` gives the confidence of each arc, from the strongest link down."""

    def __init__(self, directions: dict[Arc, float], knowledge: Knowledge) -> None:
        self.directions, self.knowledge = directions, knowledge
        self.links = {link(*arc) for arc in (*directions, *knowledge.require)}
        self.parents: defaultdict[str, list[str]] = defaultdict(list)
        self._number = {name: i for i, name in enumerate(knowledge.names.union(*self.links))}
        size, pairs = len(self._number), as_pairs(map(self._numbers, self.links))
        rules, possible = knowledge.arc_rules(size, self._numbers), np.concatenate([pairs, pairs[:, ::-1]])
        self._dag = make_dag(rules, knowledge.parent_limit(size), pairs[:0], possible)

    def _numbers(self, names: Iterable[str]) -> list[int]:
        return [self._number[name] for name in names]

    def arcs(self) -> tuple[Arc, ...]:
        for arc in self.knowledge.require:
            self._place([arc])
        required, undecided = {link(*arc) for arc in self.knowledge.require}, []
        for (a, b), direction in self.directions.items():
            if link(a, b) in required:
                continue
            if direction < DECIDED:
                undecided.append((a, b))
            else:
                self._place([(a, b)] if direction == 1 else [(a, b), (b, a)])
        while undecided:
            # Working outwards from the arrowheads keeps two arrows from meeting head to head later.
            a, b = next((arc for arc in undecided if any(map(self.parents.get, arc))), undecided[0])
            undecided.remove((a, b))
            self._place(sorted([(a, b), (b, a)], key=self._makes_collider))
        return tuple(sorted((parent, child) for child, parents in self.parents.items() for parent in parents))

    def _makes_collider(self, arc: Arc) -> bool:
        return any(link(arc[0], other) not in self.links for other in self.parents[arc[1]])

    def _place(self, choices: list[Arc]) -> None:
        """Add the first of these arcs that is legal, if any is."""
        for parent, child in choices:
            if make_if_legal(self._dag, ADD, *self._numbers([parent, child])):
                self.parents[child].append(parent)
                return
