"""MMPC's decisions as `Step` records, built from its log on demand."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from mmhc_core.structure.mmpc.log import DROPPED, GIVEN, JOINED_TIED, REMOVED, UNDECIDED, VARIABLE, MmpcLog
from mmhc_core.structure.problem import Problem
from mmhc_core.structure.steps import Step


class TargetSteps(Sequence[Step]):
    """One target's steps: the screening, then each decision of the forward and backward phases."""

    def __init__(self, problem: Problem, log: MmpcLog, target: int) -> None:
        self._problem, self._log, self._target, self._span = problem, log, target, log.span(target)

    def __len__(self) -> int:
        return 1 + len(self._span)

    def __getitem__(self, index: Any) -> Any:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[i] for i in chosen]
        return self._decision(self._span[chosen - 1]) if chosen else self._screen()

    def last_on(self, variable: int) -> Step | None:
        """The last decision on a variable; None if it never came into play."""
        rows = np.flatnonzero(self._log.rows(self._target)[:, VARIABLE] == variable)
        return self._decision(self._span[rows[-1]]) if len(rows) else None

    def _screen(self) -> Step:
        names, knowledge = self._problem.data.names, self._problem.knowledge
        logged = {self._target, *self._log.rows(self._target)[:, VARIABLE].tolist()}
        name, others = names[self._target], [other for v, other in enumerate(names) if v not in logged]
        if knowledge:
            others = [other for other in others if not knowledge.forbids_link(name, other)]
        return Step("forward", "screen", name, tuple(others))

    def _decision(self, row: int) -> Step:
        values, (statistic, dof) = self._log.decisions[row].tolist(), self._log.evidence[row].tolist()
        data, (target, variable, event, _) = self._problem.data, values[:GIVEN]
        return Step(
            "backward" if event == REMOVED else "forward",
            {DROPPED: "drop", REMOVED: "remove"}.get(event, "join"),
            data.names[target],
            (data.names[variable],),
            data.named(member for member in values[GIVEN:] if member >= 0),
            None if math.isnan(statistic) else self._problem.test.result(statistic, dof),
            tied=event == JOINED_TIED,
            undecided=event == UNDECIDED,
        )
