"""One variable as the outcome of a study: its causes, its consequences, and what only shares a cause.

A variable is called a cause only if settled arrows lead from it to the outcome, so that every equivalent
graph agrees. Where undetermined links could complete such a path, either way, its role is undetermined.
"""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import pandas as pd

from mmhc_core.graph.dag import Arc, children_of, parents_of, reach, trace_back
from mmhc_core.structure.knowledge import Knowledge
from mmhc_core.structure.run import Run

Path = tuple[str, ...]
ROLES = {
    "cause": "Causes",
    "consequence": "Consequences",
    "undetermined": "Undetermined, for lack of a direction",
    "shares a cause": "Only share a cause with it",
    "shares a consequence": "Only share a consequence with it",
    "unconnected": "",
}
CAVEAT = (
    "These roles are read from the arrows. They hold only if no common cause is missing from the table, and "
    "arrows learned from the rows alone can point backwards: saying what came first (tiers) prevents that."
)
UP, DOWN = "↑", "↓"


@dataclass(frozen=True, eq=False)
class Outcome:
    """How the other variables stand to one. Paths run from the variable to the outcome."""

    run: Run = field(repr=False)
    name: str
    neighbours: tuple[str, ...]
    blanket: tuple[str, ...]  # the neighbours, and the other parents of its children
    indirect: dict[str, Path]  # not neighbours, but with an open path; the nearest first

    @cached_property
    def places(self) -> dict[str, tuple[str, Path]]:
        """Each connected variable's role, and a shortest path that gives it that role; the nearest first."""
        settled, loose = list(self.run.cpdag.compelled), self.run.cpdag.reversible
        possible = [*settled, *loose, *(arc[::-1] for arc in loose)]
        parents, children = parents_of(self.run.arcs), children_of(self.run.arcs)
        partners = {other: (other, c, self.name) for c in children[self.name] for other in parents[c]}
        places: dict[str, tuple[str, Path]] = {}
        # Arrows through a variable in no tier can lead back in time, and are then wrong somewhere.
        later = Knowledge(tiers=self.run.knowledge.tiers).forbids
        before, after = (_paths(self.name, onward(settled)) for onward in (parents_of, children_of))
        for role, paths in (
            ("cause", {other: path for other, path in before.items() if not later(other, self.name)}),
            ("consequence", {other: path for other, path in after.items() if not later(self.name, other)}),
            ("undetermined", _paths(self.name, parents_of(possible))),
            ("undetermined", _paths(self.name, children_of(possible))),
            ("shares a cause", self.indirect),
            ("shares a consequence", partners),
        ):
            places = {other: (role, path) for other, path in paths.items() if other != self.name} | places
        return dict(sorted(places.items(), key=lambda place: (len(place[1][1]), place[0])))

    def having(self, role: str) -> tuple[str, ...]:
        """The variables with one of `ROLES`, the nearest first."""
        return tuple(other for other, (own, _) in self.places.items() if own == role)

    def groups(self) -> dict[str, tuple[str, ...]]:
        """The variables by role, under titles. Causes and consequences are there even if there are none."""
        groups = {role: self.having(role) for role in ROLES}
        return {ROLES[role]: own for role, own in groups.items() if own or role in ("cause", "consequence")}

    def table(self) -> pd.DataFrame:
        """Every other variable with its role, its path and its test against the outcome alone.

        Rows follow `ROLES`, the strongest association first.
        """
        data, problem, rows = self.run.data, self.run.problem, []
        others = [other for other in data.names if other != self.name]
        results = problem.test.results(problem.sample, data.number(self.name), [], data.numbers(others))
        for other, found in zip(others, results, strict=True):
            role, path = self.places.get(other, ("unconnected", ()))
            rows.append(
                (other, role, self._drawn(path), found.statistic, found.dof, found.p_value, found.log_p)
            )
        rows.sort(key=lambda row: (list(ROLES).index(row[1]), row[-1], row[0]))
        return pd.DataFrame(
            rows, columns=["variable", "role", "path", "statistic", "dof", "p_value", "log_p"]
        )

    def _mark(self, a: str, b: str) -> str:
        compelled = self.run.cpdag.compelled
        return "→" if (a, b) in compelled else "←" if (b, a) in compelled else "–"

    def _drawn(self, path: Path) -> str:
        return "".join([*path[:1], *(f" {self._mark(a, b)} {b}" for a, b in pairwise(path))])


def outcome(run: Run, name: str) -> Outcome:
    """How the other variables of a run's network stand to one.

    >>> from mmhc_core.pipeline import learn
    >>> frame = pd.DataFrame({"A": list("aabb") * 5, "B": list("xxyy") * 5, "C": list("uv") * 10})
    >>> found = outcome(learn(frame, require=[("A", "B"), ("B", "C")]), "B")
    >>> found.groups()
    {'Causes': ('A',), 'Consequences': ('C',)}
    >>> found.table()["path"].tolist()
    ['A → B', 'C ← B']
    """
    name = run.data.names[run.data.number(name)]
    parents, children = parents_of(run.arcs), children_of(run.arcs)
    neighbours = {*parents[name], *children[name]}
    blanket = neighbours.union(*(parents[child] for child in children[name])) - {name}
    indirect = {other: path for other, path in _open_paths(run.arcs, name).items() if len(path) > 2}
    return Outcome(run, name, tuple(sorted(neighbours)), tuple(sorted(blanket)), indirect)


def _paths(end: str, onward: dict[str, list[str]]) -> dict[str, Path]:
    came_from = reach([end], onward)
    return {start: tuple(reversed(trace_back(came_from, start))) for start in came_from}


def _open_paths(arcs: tuple[Arc, ...], end: str) -> dict[str, Path]:
    """A shortest open path to `end` from every variable that has one.

    With nothing held fixed, a path is open when it has no collider: it climbs against the arrows, then
    follows them down. So each variable is searched twice, once on the way up and once on the way down.
    """
    onward = children_of(
        hop
        for parent, child in arcs
        for hop in ((UP + child, UP + parent), (UP + parent, DOWN + child), (DOWN + parent, DOWN + child))
    )
    paths: dict[str, Path] = {}
    for state, path in _paths(UP + end, onward).items():
        paths.setdefault(state[1:], tuple(stop[1:] for stop in path))
    return paths
