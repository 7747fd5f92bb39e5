"""Which moves keep a graph acyclic and within the knowledge.

The compiled search and everything that explains, proposes or checks a move ask the same routine, `obstacle`.
"""

from typing import Any, NamedTuple

import numpy as np

from mmhc_core.engine.jit import inlined, routine, view
from mmhc_core.engine.records import record, registers
from mmhc_core.structure.knowledge import FORBIDDEN, REQUIRED

MOVES = ("add", "delete", "reverse")
ADD, DELETE, REVERSE = range(3)  # a reversal names the arc as it stands
BLOCKS = ("", "knowledge", "parent limit", "cycle", "not a candidate", "tabu")
OPEN, KNOWLEDGE, PARENT_LIMIT, CYCLE, NOT_CANDIDATE, TABU = range(6)  # the last two are the search's own

_visits = registers(made=int)


@record
class Dag(NamedTuple):
    rules: np.ndarray
    max_parents: int
    parents: np.ndarray  # by variable: the first `degree` places hold its parents
    degree: np.ndarray
    stack: np.ndarray
    visited: np.ndarray
    visits: Any


def make_dag(
    rules: np.ndarray, max_parents: int, arcs: np.ndarray, possible: np.ndarray | None = None
) -> Dag:
    """A graph of `arcs`, with room for all of `possible`, which includes them."""
    size = len(rules)
    width = np.bincount((arcs if possible is None else possible)[:, 1]).max(initial=0)
    parents, children = np.empty((size, width), np.int64), arcs[:, 1]
    by_child = np.argsort(children, kind="stable")
    places = np.arange(len(arcs)) - children[by_child].searchsorted(children[by_child])
    parents[children[by_child], places] = arcs[by_child, 0]
    stack, visited = np.zeros((2, size + 1), np.int64)
    return Dag(rules, max_parents, parents, np.bincount(children, minlength=size), stack, visited, _visits())


@view
def parents_in(dag: Dag, child: int) -> np.ndarray:
    return dag.parents[child, : dag.degree[child]]


@routine
def obstacle(dag: Dag, kind: int, parent: int, child: int) -> int:
    """Why a move that exists in this graph may not be made, or OPEN."""
    if kind != ADD and dag.rules[parent, child] == REQUIRED:
        return KNOWLEDGE
    if kind == DELETE:
        return OPEN
    if kind == REVERSE:
        parent, child = child, parent
    if dag.rules[parent, child] == FORBIDDEN:
        return KNOWLEDGE
    if dag.degree[child] >= dag.max_parents:
        return PARENT_LIMIT
    return CYCLE if _has_long_path(dag, child, parent) else OPEN


@inlined
def _has_long_path(dag: Dag, source: int, sink: int) -> bool:
    """Whether a directed path of two or more arcs leads from source to sink."""
    visit = dag.visits.made = dag.visits.made + 1
    dag.stack[0], depth = sink, 1
    while depth:
        depth -= 1
        node = dag.stack[depth]
        for parent in parents_in(dag, node):
            if parent == source:
                if node != sink:
                    return True
            elif dag.visited[parent] != visit:
                dag.visited[parent], dag.stack[depth] = visit, parent
                depth += 1
    return False


@routine
def change(dag: Dag, kind: int, parent: int, child: int) -> None:
    """Make a move that exists in this graph."""
    if kind != ADD:
        parents, kept = parents_in(dag, child), 0
        for other in parents:
            parents[kept] = other
            kept += other != parent
        dag.degree[child] = kept
    if kind == REVERSE:
        parent, child = child, parent
    if kind != DELETE:
        dag.parents[child, dag.degree[child]] = parent
        dag.degree[child] += 1


def toggling(dag: Dag, parent: int, child: int) -> tuple[int, int, int]:
    """The one move that puts this arc in or takes it out."""
    if child in parents_in(dag, parent):
        return REVERSE, child, parent
    return DELETE if parent in parents_in(dag, child) else ADD, parent, child


def make_if_legal(dag: Dag, kind: int, parent: int, child: int) -> bool:
    """For a move that may not even exist."""
    new = (child, parent) if kind == REVERSE else (parent, child)
    exists = parent != child and toggling(dag, *new) == (kind, parent, child)
    if not exists or obstacle(dag, kind, parent, child) != OPEN:
        return False
    change(dag, kind, parent, child)
    return True
