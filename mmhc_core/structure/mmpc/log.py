"""The record of MMPC. A variable that is independent of a target outright is known by its absence."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from mmhc_core.engine.counts import MAX_DEPTH
from mmhc_core.errors import expect
from mmhc_core.structure.arcs import are_among
from mmhc_core.structure.stage import within

JOINED, JOINED_TIED, DROPPED, REMOVED, UNDECIDED = range(5)
TARGET, VARIABLE, EVENT, ROUND, GIVEN = range(5)  # columns of a decision; GIVEN runs on, padded with -1


@dataclass(frozen=True, eq=False)
class MmpcLog:
    """Every decision, by target and then in the order made."""

    decisions: np.ndarray
    evidence: np.ndarray  # by decision: the statistic, NaN where no test decided, and its degrees of freedom
    tests: int

    FORM: ClassVar = {"decisions": (np.int16, None, None), "evidence": (np.float64, None, 2), "tests": int}

    @classmethod
    def joined(cls, parts: list[tuple[np.ndarray, np.ndarray]], tests: int) -> "MmpcLog":
        decisions, evidence = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
        by_target = np.argsort(decisions[:, TARGET], kind="stable")
        return cls(decisions.take(by_target, axis=0), evidence.take(by_target, axis=0), tests)

    @cached_property
    def members(self) -> np.ndarray:
        """(member, target) for the final candidate sets, in the order of joining."""
        events = self.decisions[:, EVENT]
        joined, removed = (
            self.decisions[chosen][:, [VARIABLE, TARGET]].astype(np.int64)
            for chosen in ((events != DROPPED) & (events != REMOVED), events == REMOVED)
        )
        return joined[~are_among(joined, removed)]

    @property
    def undecided(self) -> np.ndarray:
        return self.decisions[self.decisions[:, EVENT] == UNDECIDED][:, [VARIABLE, TARGET]].astype(np.int64)

    def span(self, target: int) -> range:
        return range(*np.searchsorted(self.decisions[:, TARGET], np.array([target, target + 1], np.int16)))

    def rows(self, target: int) -> np.ndarray:
        span = self.span(target)
        return self.decisions[span.start : span.stop]

    def check(self, size: int) -> None:
        decisions, (statistic, dof) = self.decisions, self.evidence.T
        fits = GIVEN <= decisions.shape[1] < GIVEN + MAX_DEPTH and len(decisions) == len(statistic)
        expect(fits, "MMPC's log has the wrong shape")
        known = within(decisions[:, [TARGET, VARIABLE]], size) and within(decisions[:, GIVEN:], size, -1)
        expect(known and within(decisions[:, EVENT], UNDECIDED + 1), "MMPC's log has a number out of range")
        expect((np.diff(decisions[:, TARGET]) >= 0).all(), "MMPC's log is out of order")
        untested = np.isnan(statistic) & ~np.isin(decisions[:, EVENT], [DROPPED, REMOVED])
        possible = (np.isfinite(statistic) | untested).all() and within(dof, 2**53)
        expect(possible, "MMPC's log has an impossible test")
        self._check_sequence()

    def _check_sequence(self) -> None:
        current = -1
        for target, variable, event, joins, *padded in map(np.ndarray.tolist, self.decisions):
            if target != current:
                current, members, decided, joined = target, set[int](), {target}, 0
            given = [member for member in padded if member >= 0]
            in_play = variable in members if event == REMOVED else variable not in decided
            members.discard(variable)
            sound = joins == joined and len(members.intersection(given)) == len(given)
            expect(in_play and sound, "MMPC's log has a decision that is not legal")
            decided.add(variable)
            if event <= JOINED_TIED:
                members.add(variable)
                joined += 1
