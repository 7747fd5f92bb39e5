"""Whether the logs of a saved run could be those of a run.

The kernels that replay them check no bounds, so every number and every move is checked here first. Only
legality is checked, never whether this release would have decided the same.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from mmhc_core.files.project.archive import expect
from mmhc_core.graph.dag import Arc, reach
from mmhc_core.pipeline import MAX_UNRESTRICTED
from mmhc_core.stats.counts import MAX_DEPTH
from mmhc_core.structure.hill_climb import ADD, CHILD, DELETE, KIND, MOVES, PARENT, TIED
from mmhc_core.structure.mmpc import DROPPED, EVENT, GIVEN, JOINED_TIED, REMOVED, TARGET, VARIABLE, pair_keys
from mmhc_core.structure.run import Run


def check_logs(run: Run) -> None:
    size = len(run.data.names)
    expect(run.settings.mmpc or size <= MAX_UNRESTRICTED, "it has too many variables for a run without MMPC")
    run.knowledge.arc_rules(run.data)
    _check_mmpc(run, size)
    _check_search(run, size)
    _check_refinement(run, size)


def _within(numbers: np.ndarray, stop: int, start: int = 0) -> bool:
    return bool(((numbers >= start) & (numbers < stop)).all())


def _check_mmpc(run: Run, size: int) -> None:
    decisions, (statistic, dof) = run.mmpc.decisions, run.mmpc.evidence.T
    expect(GIVEN <= decisions.shape[1] < GIVEN + MAX_DEPTH, "MMPC's log has the wrong shape")
    expect(run.settings.mmpc or not len(decisions), "it has decisions of MMPC, which was turned off")
    known = _within(decisions[:, [TARGET, VARIABLE]], size) and _within(decisions[:, GIVEN:], size, -1)
    expect(known and _within(decisions[:, EVENT], REMOVED + 1), "MMPC's log has a number out of range")
    expect((np.diff(decisions[:, TARGET]) >= 0).all(), "MMPC's log is out of order")
    untested = np.isnan(statistic) & (decisions[:, EVENT] <= JOINED_TIED)
    expect(
        (np.isfinite(statistic) | untested).all() and _within(dof, 2**53), "MMPC's log has an impossible test"
    )
    current = -1
    for target, variable, event, joins, *padded in map(np.ndarray.tolist, decisions):
        if target != current:
            current, members, decided, joined = target, set[int](), {target}, 0
        given = [member for member in padded if member >= 0]
        in_play = variable in members if event == REMOVED else variable not in decided
        members.discard(variable)
        sound = joins == joined and len(members.intersection(given)) == len(given)
        expect(in_play and sound, "MMPC's log has a decision that is not legal")
        decided.add(variable)
        if event < DROPPED:
            members.add(variable)
            joined += 1


class _Graph:
    """A DAG that refuses any change that breaks it, or breaks with the knowledge."""

    def __init__(self, run: Run, arcs: Sequence[Arc], log: str) -> None:
        self.knowledge, self.complaint = run.knowledge, f"the {log} has a move that is not legal"
        self.parents: defaultdict[str, list[str]] = defaultdict(list)
        self.change((), arcs)

    def holds(self, arc: Arc) -> bool:
        return arc[0] in self.parents[arc[1]]

    def change(self, removed: Sequence[Arc], added: Sequence[Arc]) -> None:
        for arc in removed:
            expect(self.holds(arc) and arc not in self.knowledge.require, self.complaint)
            self.parents[arc[1]].remove(arc[0])
        for parent, child in added:
            barred = self.knowledge.forbids(parent, child) or child in reach([parent], self.parents)
            full = len(self.parents[child]) == self.knowledge.max_parents
            expect(not (barred or full or self.holds((parent, child))), self.complaint)
            self.parents[child].append(parent)


def _check_search(run: Run, size: int) -> None:
    log, names = run.search, run.data.names
    moves, arcs = log.moves, log.moves[:, [PARENT, CHILD]]
    known = _within(arcs, size) and _within(moves[:, KIND], len(MOVES)) and _within(moves[:, TIED], 2)
    known = known and 0 <= log.best_at <= len(moves) and _within(log.gains, 10**300, -(10**300))
    expect(known, "the search's log has a number out of range")
    graph = _Graph(run, run.knowledge.require, "search's log")
    turned = arcs[(moves[:, KIND] != ADD) & (moves[:, KIND] != DELETE), ::-1]
    used = pair_keys(np.concatenate([arcs, turned, run.climbed(0)]))
    expect(np.isin(used, pair_keys(run.allowed)).all(), "the search's log has an arc that MMPC did not allow")
    for kind, parent, child, _ in moves.tolist():
        arc = names[parent], names[child]
        graph.change(
            [] if kind == ADD else [arc], [] if kind == DELETE else [arc if kind == ADD else arc[::-1]]
        )


def _check_refinement(run: Run, size: int) -> None:
    if (log := run.refinement) is None:
        return
    known = _within(log.toggles[:, 0], len(log.gains)) and _within(log.toggles[:, 1:], size)
    expect(
        known and _within(log.gains, 10**300, -(10**300)), "the refinement's log has a number out of range"
    )
    graph, improvements = _Graph(run, run.unrefined_arcs, "refinement's log"), defaultdict(list)
    for number, parent, child in sorted(log.toggles.tolist()):
        improvements[number].append((run.data.names[parent], run.data.names[child]))
    for arcs in improvements.values():
        graph.change([arc for arc in arcs if graph.holds(arc)], [arc for arc in arcs if not graph.holds(arc)])
