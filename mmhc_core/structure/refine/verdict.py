"""What refinement did to one link."""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

from mmhc_core import words
from mmhc_core.structure.arcs import joins
from mmhc_core.structure.sentences import changing, sentence, touching
from mmhc_core.structure.steps import Step
from mmhc_core.structure.verdict import Verdict


class RefinementVerdict(Verdict):
    REASONS: ClassVar = {f"{verb} by refinement": "refinement" for verb in ("added", "turned", "removed")}

    @cached_property
    def reason(self) -> str | None:
        was, now = (self.pair.arc_in(standing) for standing in (self.stage.before, self.stage.after))
        return (
            None if was == now else f"{'removed' if not now else 'turned' if was else 'added'} by refinement"
        )

    @cached_property
    def _improvements(self) -> list[Step]:
        toggles = self.stage.log.toggles
        ours = toggles[joins(toggles[:, 1:], *self.pair.numbers), 0]
        return [self.stage.steps[index] for index in sorted(set(ours.tolist()))]

    def step(self) -> Step:
        if self.reason == "added by refinement":
            return [step for step in self._improvements if touching(self.pair, step)[0] == "added"][-1]
        return self._improvements[-1]

    def sentence(self) -> str:
        return sentence(self._event(self.step()))

    def evidence(self, decided: bool) -> Iterator[str]:
        deciding = self.step() if decided else None
        return (sentence(self._event(step)) for step in self._improvements if step is not deciding)

    def _event(self, step: Step) -> str:
        others = len({frozenset(arc) for arc in step.added + step.removed}) - 1
        company = f"with changes to {words.count(others, 'other link')} " if others else ""
        return (
            f"refinement {' '.join(touching(self.pair, step))} in improvement {step.index + 1:,}, which "
            f"{company}{changing(step.gain or 0.0, past=True)}"
        )
