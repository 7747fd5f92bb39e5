"""One variable as the outcome of a study: its direct factors, its Markov blanket and its indirect factors."""

from dataclasses import dataclass, field
from itertools import pairwise

import pandas as pd

from mmhc_core.graph.dag import Arc, children_of, parents_of, reach, trace_back
from mmhc_core.structure.run import Run

ROLES = ("parent", "child", "neighbour", "shares a child", "indirect", "unconnected")
UP, DOWN = "↑", "↓"


@dataclass(frozen=True, eq=False)
class Outcome:
    """How the other variables stand to one. Paths run from the variable to the outcome."""

    run: Run = field(repr=False)
    name: str
    neighbours: tuple[str, ...]
    blanket: tuple[str, ...]  # the neighbours, and the other parents of its children
    indirect: dict[str, tuple[str, ...]]  # not neighbours, but with an open path; the nearest first

    def table(self) -> pd.DataFrame:
        """Every other variable with its role, its path and its test against the outcome alone.

        Rows follow `ROLES`, the strongest association first. A "neighbour" is linked in no fixed direction.
        One that "shares a child" is shown with that child, whether or not it is also an indirect factor.
        """
        data, problem = self.run.data, self.run.problem
        others = [other for other in data.names if other != self.name]
        results = problem.test.results(problem.sample, data.number(self.name), [], data.numbers(others))
        children, rows = children_of(self.run.arcs), []
        for other, found in zip(others, results, strict=True):
            role, path = self._place(other, children)
            rows.append(
                (other, role, self._drawn(path), found.statistic, found.dof, found.p_value, found.log_p)
            )
        rows.sort(key=lambda row: (ROLES.index(row[1]), row[-1], row[0]))
        return pd.DataFrame(
            rows, columns=["variable", "role", "path", "statistic", "dof", "p_value", "log_p"]
        )

    def _place(self, other: str, children: dict[str, list[str]]) -> tuple[str, tuple[str, ...]]:
        if other in self.neighbours:
            return {"→": "parent", "←": "child", "–": "neighbour"}[self._mark(other, self.name)], (
                other,
                self.name,
            )
        if other in self.blanket:
            return "shares a child", (other, min(set(children[other]) & set(children[self.name])), self.name)
        return ("indirect", self.indirect[other]) if other in self.indirect else ("unconnected", ())

    def _mark(self, a: str, b: str) -> str:
        compelled = self.run.cpdag.compelled
        return "→" if (a, b) in compelled else "←" if (b, a) in compelled else "–"

    def _drawn(self, path: tuple[str, ...]) -> str:
        return "".join([*path[:1], *(f" {self._mark(a, b)} {b}" for a, b in pairwise(path))])


def outcome(run: Run, name: str) -> Outcome:
    """The direct and indirect factors of one variable in a run's network.

    >>> from mmhc_core.pipeline import learn
    >>> frame = pd.DataFrame({"A": list("aabb") * 5, "B": list("xxyy") * 5, "C": list("uv") * 10})
    >>> found = outcome(learn(frame, require=[("A", "B"), ("B", "C")]), "C")
    >>> found.neighbours, found.indirect
    (('B',), {'A': ('A', 'B', 'C')})
    >>> found.table()["path"].tolist()
    ['B → C', 'A → B → C']
    """
    name = run.data.names[run.data.number(name)]
    parents, children = parents_of(run.arcs), children_of(run.arcs)
    neighbours = {*parents[name], *children[name]}
    blanket = neighbours.union(*(parents[child] for child in children[name])) - {name}
    indirect = {other: path for other, path in _open_paths(run.arcs, name).items() if len(path) > 2}
    return Outcome(run, name, tuple(sorted(neighbours)), tuple(sorted(blanket)), indirect)


def _open_paths(arcs: tuple[Arc, ...], end: str) -> dict[str, tuple[str, ...]]:
    """A shortest open path to `end` from every variable that has one.

    With nothing held fixed, a path is open when it has no collider: it climbs against the arrows, then
    follows them down. So each variable is searched twice, once on the way up and once on the way down.
    """
    onward = children_of(
        hop
        for parent, child in arcs
        for hop in ((UP + child, UP + parent), (UP + parent, DOWN + child), (DOWN + parent, DOWN + child))
    )
    came_from = reach([UP + end], onward)
    paths: dict[str, tuple[str, ...]] = {}
    for state in came_from:
        if state[1:] not in paths:
            paths[state[1:]] = tuple(stop[1:] for stop in reversed(trace_back(came_from, state)))
    return paths
