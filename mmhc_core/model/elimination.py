"""Variable elimination: how large a query's cliques are, and its exact answer in logarithms.

Observed variables are cut out of the tables. Summing out one of the rest joins it with its neighbours, a
clique. The cheapest goes first, and planning stops as soon as the cliques are too large. The way up turns
each clique into P(variable | the rest of its clique); the way down multiplies those into marginals.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mmhc_core.model.joint import Joint

MAX_WORK = 60_000_000  # table cells touched, which takes about a second

Scope = tuple[str, ...]


@dataclass(frozen=True)
class Plan:
    """For each variable in the order of elimination, its clique in that same order."""

    cliques: dict[str, Scope]
    work: int


def plan(network: Joint, observed: Mapping[str, int], last: Scope = ()) -> Plan | None:
    """The cliques, each of which also holds `last`, or None if they are too large."""
    size = {name: len(levels) for name, levels in network.levels.items()}
    scopes = [set(network.family(name)) - observed.keys() for name in network.names]
    near = {name: {name, *last} for name in network.names if name not in observed}
    for scope in scopes:
        for name in scope.difference(last):
            near[name] |= scope
    cells = {name: math.prod(size[other] for other in others) for name, others in near.items()}
    queue = sorted((cells[name], name) for name in near if name not in last)
    order: dict[str, int] = {}
    work = 0
    while queue:
        weight, name = heapq.heappop(queue)
        if name in order or weight != cells[name]:
            continue
        order[name], work = len(order), work + 3 * weight
        if work > MAX_WORK:
            return None
        for other in near[name] - {name, *last}:
            joined = near[name] - near[other]
            near[other] |= joined
            near[other].remove(name)
            cells[other] = cells[other] * math.prod(size[new] for new in joined) // size[name]
            heapq.heappush(queue, (cells[other], other))
    order |= {name: len(order) for name in last}
    cliques = {name: tuple(sorted(near[name], key=order.__getitem__)) for name in order}
    inputs = [*scopes, *(clique[1:] for clique in cliques.values())]
    work += sum(cells[min(scope, key=order.__getitem__)] for scope in inputs if scope)
    return Plan(cliques, work) if work <= MAX_WORK else None


def eliminate(
    network: Joint, observed: Mapping[str, int], cliques: Mapping[str, Scope], last: Scope = ()
) -> dict[str, np.ndarray] | None:
    """Each unobserved variable's joint distribution with `last`, or None if the evidence is impossible."""
    beliefs = _upward(network, observed, cliques)
    if beliefs is None:
        return None
    for name, clique in reversed(list(cliques.items())):
        if rest := clique[1:]:
            beliefs[name] *= _sum_onto(beliefs[rest[0]], cliques[rest[0]], rest)
    return {name: _sum_onto(beliefs[name], clique, (name, *last)) for name, clique in cliques.items()}


def _upward(
    network: Joint, observed: Mapping[str, int], cliques: Mapping[str, Scope]
) -> dict[str, np.ndarray] | None:
    position = {name: at for at, name in enumerate(cliques)}
    waiting: defaultdict[Scope, list[tuple[Scope, np.ndarray]]] = defaultdict(list)  # by first variable
    conditionals = {}
    with np.errstate(divide="ignore"):
        for name in network.names:
            family = network.family(name)
            free = [member for member in family if member not in observed]
            scope = tuple(sorted(free, key=position.__getitem__))
            table = network.tables[name][tuple(observed.get(member, slice(None)) for member in family)]
            waiting[scope[:1]].append((scope, np.log(table).transpose([free.index(m) for m in scope])))
        for name, clique in cliques.items():
            table = np.zeros([len(network.levels[member]) for member in clique])
            for scope, factor in waiting.pop((name,), ()):
                table += factor[tuple(slice(None) if member in scope else None for member in clique)]
            peak = np.maximum(table.max(axis=0), -1e300)
            table = np.exp(np.subtract(table, peak, out=table), out=table)
            total = table.sum(axis=0)
            waiting[clique[1:2]].append((clique[1:], np.log(total) + peak))
            conditionals[name] = np.divide(table, np.maximum(total, 1), out=table)  # a total is 0 or ≥ 1
    return conditionals if all(constant > -np.inf for _, constant in waiting[()]) else None


def _sum_onto(table: np.ndarray, scope: Scope, kept: Scope) -> np.ndarray:
    return np.einsum(table, range(len(scope)), [at for at, name in enumerate(scope) if name in kept])
