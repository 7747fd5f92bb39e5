"""The tests behind one target's MMPC.

A run records only the deciding ones. To see the rest, the algorithm's own routines run again as plain Python,
one round or one member at a time, from the state that the log gives and with a test that keeps notes.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from mmhc_core.stats.independence import run_tests
from mmhc_core.structure.facts import Finding
from mmhc_core.structure.mmpc.algorithm import drop_independent, is_separated
from mmhc_core.structure.mmpc.log import JOINED_TIED, REMOVED, UNDECIDED, MmpcLog
from mmhc_core.structure.mmpc.slate import Slate, make_slate
from mmhc_core.structure.problem import Problem

MAX_LISTED = 1_000


class _Recording:
    """An `IndependenceTest` that notes what another finds, and halts MMPC once it has enough."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._record, self.halt = problem, problem.tester(), np.zeros(1, np.int64)
        self.association, self.statistic = self._record.association, self._record.statistic
        self.dof = self._record.dof
        self.start(math.inf)

    def start(self, most: float) -> None:
        self.findings: list[Finding] = []
        self._most, self.halt[0] = most, most <= 0

    def associate(self, target: int, given: np.ndarray, candidates: np.ndarray) -> bool:
        tested = run_tests(self._record, target, given, candidates)
        self.findings += [self._finding(target, given, v, i) for i, v in enumerate(candidates.tolist())]
        self.halt[0] = len(self.findings) >= self._most
        return tested

    def is_surely_dependent(self, target: int, given: np.ndarray, candidate: int) -> bool:
        return False

    def _finding(self, target: int, given: np.ndarray, variable: int, i: int) -> Finding:
        data, test = self._problem.data, self._problem.test
        about = data.names[target], data.names[variable], data.named(given.tolist())
        if self.association[i] == math.inf:
            why = test.why_skipped(self._record, target, given, variable, self.dof[i])
            return Finding(*about, None, f"skipped: {why}")
        verdict = "dependent" if self.association[i] else "independent"
        return Finding(*about, test.result(self.statistic[i], self.dof[i]), verdict)


class Replay:
    """Round r is the state of the forward phase once r variables have joined."""

    def __init__(self, problem: Problem, log: MmpcLog, target: str) -> None:
        data, self.target, self._test = problem.data, target, _Recording(problem)
        self._data, self._number = data, data.number(target)
        depth = problem.settings.max_conditioning
        self._slate = make_slate(problem.order, problem.rules, depth, self._test.halt)
        settled = problem.rules[self._number].astype(bool) & problem.rules[:, self._number].astype(bool)
        # For each variable that was tested, the last round in which it was.
        self._last = {data.names[v]: 0 for v in np.flatnonzero(~settled).tolist() if v != self._number}
        self.joined: list[str] = []
        self._removed: set[str] = set()
        for _, variable, event, joins, *_ in log.rows(self._number).tolist():
            name = data.names[variable]
            if event == REMOVED:
                self._removed.add(name)
            elif event != UNDECIDED and name in self._last:
                self._last[name] = joins
            if event <= JOINED_TIED:
                self.joined.append(name)
        self._weakest: list[dict[str, Finding]] = []

    def _set_up(self, members: Sequence[str], in_play: Sequence[str], most: float) -> Slate:
        slate, now = self._slate, self._slate.now
        now.target, now.members, now.in_play = self._number, len(members), len(in_play)
        now.logged = now.undecided = 0
        slate.members[: len(members)] = self._data.numbers(members)
        slate.in_play[: len(in_play)] = self._data.numbers(in_play)
        self._test.start(most)
        return slate

    def _round(self, members: int, variables: Iterable[str], most: float = math.inf) -> list[Finding]:
        in_play = [name for name in variables if self._last.get(name, -1) >= members]
        drop_independent(self._test, self._set_up(self.joined[:members], in_play, most))
        return self._test.findings

    def backward(self, variable: str, most: float) -> list[Finding]:
        """The first tests of one variable in the backward phase."""
        if variable not in self.joined or variable not in self._last:
            return []
        place = self.joined.index(variable)
        earlier = [name for name in self.joined[:place] if name not in self._removed]
        is_separated(self._test, self._set_up(earlier + self.joined[place:], [], most), len(earlier))
        return self._test.findings

    def findings(self, variable: str) -> list[Finding]:
        """Every test of one variable in the order made, up to `MAX_LISTED`."""
        found: list[Finding] = []
        for members in range(self._last.get(variable, -1) + 1):
            found += self._round(members, [variable], MAX_LISTED - len(found))
        return found + self.backward(variable, MAX_LISTED - len(found))

    def standings(self, members: int) -> list[Finding]:
        """Each variable's weakest test as of a round, strongest first; a dropped one's is its last."""
        while (current := len(self._weakest)) <= members:
            weakest = dict(self._weakest[-1]) if current else {}
            for finding in self._round(current, self._last):
                if not current or finding.weakness > weakest[finding.variable].weakness:
                    weakest[finding.variable] = finding
            self._weakest.append(weakest)
        return sorted(self._weakest[members].values(), key=lambda finding: finding.weakness)
