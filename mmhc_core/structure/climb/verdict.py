"""What the search did with one link, or why it left it out. Moves are counted from one."""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

import numpy as np

from mmhc_core import words
from mmhc_core.structure.arcs import joins
from mmhc_core.structure.climb.log import CHILD, PARENT
from mmhc_core.structure.sentences import adding, changing, sentence, touching
from mmhc_core.structure.steps import Step
from mmhc_core.structure.verdict import Verdict

VERBS = {"add": "added", "delete": "deleted", "reverse": "turned"}


class ClimbVerdict(Verdict):
    REASONS: ClassVar = {
        "direction forbidden": "knowledge",
        "parent limit": "knowledge",
        **dict.fromkeys(["added", "removed", "cycle", "passed over", "undone", "no gain"], "search"),
    }

    @cached_property
    def _moves(self) -> list[int]:
        return np.flatnonzero(joins(self.stage.log.moves[:, [PARENT, CHILD]], *self.pair.numbers)).tolist()

    @property
    def _kept(self) -> list[int]:
        """The moves on the way to the best graph."""
        return [index for index in self._moves if index < self.stage.log.best_at]

    @cached_property
    def reason(self) -> str | None:
        pair = self.pair
        if pair.arc_in(self.stage.after):
            return "added"
        if not any(self.stage.before.allows(*arc) for arc in pair.both_ways):
            return None
        if self._kept:
            return "removed"
        if pair.options[0].gain > 0:
            reason = pair.options[0].obstacle or "passed over"
            return reason if reason in self.REASONS else None  # an earlier stage set the obstacle
        return "undone" if self._moves else "no gain"

    def step(self) -> Step | None:
        kept = [self.stage.steps[index] for index in self._kept]
        if self.reason == "added":
            return [step for step in kept if step.kind == "add"][-1]
        if self.reason == "removed":
            return kept[-1]
        return self.stage.steps[self._moves[0]] if self.reason == "undone" else None

    def sentence(self) -> str:
        pair, step = self.pair, self.step()
        if step is None:
            return sentence(self._why_not())
        if self.reason == "undone":
            return sentence(
                f"{self._event(step)}, but that was past its best graph (a tabu move), "
                "to which it returned when nothing better followed"
            )
        if self.reason == "removed":
            return f"The link was added, but later {self._event(step)}."
        turned = "" if pair.arc in step.added else f", and turned it at move {self._kept[-1] + 1:,}"
        return sentence(self._event(step) + turned)

    def _why_not(self) -> str:
        best = self.pair.options[0]
        if self.reason == best.obstacle:
            return adding(self.pair, best)
        unused = "the search did not keep the link" if self._moves else "the search never added the link"
        if self.reason == "passed over":
            return f"adding {words.arrows(best.arc)} would {changing(best.gain)}, but {unused}"
        return (
            f"{unused}, and neither direction would raise the network's score "
            f"(at best {words.number(best.gain)}, for {words.arrows(best.arc)})"
        )

    def evidence(self, decided: bool) -> Iterator[str]:
        if self.stage.before.restriction is None:
            yield "MMPC was turned off, so no test was made."
        deciding = self.step() if decided else None
        others = [step for step in (self.stage.steps[index] for index in self._moves) if step is not deciding]
        late = [step for step in others if step.index >= self.stage.log.best_at]
        yield from (sentence(self._event(step)) for step in others[: len(others) - len(late)])
        if len(late) == 1:
            yield sentence(f"{self._event(late[0])}, past the best graph, so it did not last")
        elif late:
            moves = words.listing(f"{step.index + 1:,}" for step in late)
            yield f"Past its best graph the search tried changing it (moves {moves}), which did not last."

    def _event(self, step: Step) -> str:
        return (
            f"the search {VERBS[step.kind]} {touching(self.pair, step)[1]} at move {step.index + 1:,}, which "
            f"{changing(step.gain or 0.0, past=True)}{' (tied with another move)' * step.tied}"
        )
