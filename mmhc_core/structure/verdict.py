"""What one stage has to say about one pair of variables."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, ClassVar

from mmhc_core.structure.facts import Finding, Pair
from mmhc_core.structure.steps import Step


class Verdict:
    """Each part is worked out when first asked for, so the reason alone is cheap."""

    REASONS: ClassVar[
        dict[str, str]
    ] = {}  # each reason that it can give, with the stage that users know it by

    def __init__(self, pair: Pair, stage: Any = None) -> None:
        self.pair, self.stage = pair, stage

    @cached_property
    def reason(self) -> str | None:
        """None if the stage left the pair as it found it. The last stage with a reason decided."""
        return None

    def headline(self) -> str:
        """For the stage that decided: the finding, in plain words. By default, what the link is worth."""
        pair = self.pair
        if pair.arc and pair.result.worth(*pair.arc) > 0:
            return f"{pair.state}: the two go together strongly enough to be worth a link."
        if pair.arc:
            return f"{pair.state}, though the link gains too little to be worth its cost."
        if pair.options[0].gain <= 0:
            return f"{pair.state}: a link would gain too little to be worth its cost."
        why = "something stands in its way" if pair.options[0].obstacle else "the search missed it"
        return f"{pair.state}: a link would help, but {why}."

    def sentence(self) -> str:
        """For the stage that decided: how it came to that."""
        raise NotImplementedError

    def step(self) -> Step | None:
        """For the stage that decided; None where the reason is that nothing happened."""
        return None

    def caveat(self) -> str:
        """A sentence that belongs beside the deciding one, whichever stage gave that."""
        return ""

    def evidence(self, decided: bool) -> Iterator[str]:
        """What else happened to the pair in this stage."""
        yield from ()

    def finding(self) -> Finding | None:
        """The test that says most about the pair."""
        return None

    def separating_set(self) -> tuple[str, ...] | None:
        return None


class KnowledgeVerdict(Verdict):
    """What is known beforehand overrules every stage."""

    REASONS: ClassVar = {"required": "knowledge", "forbidden": "knowledge"}

    @cached_property
    def reason(self) -> str | None:
        return "required" if self.pair.required else "forbidden" if self.pair.forbidden else None

    def headline(self) -> str:
        cause = "you required it" if self.pair.arc else "you ruled out both directions"
        return f"{self.pair.state} because {cause} (knowledge)."

    def sentence(self) -> str:
        return ""
