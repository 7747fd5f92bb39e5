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

    def sentence(self) -> str:
        """For the stage that decided."""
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

    def sentence(self) -> str:
        cause = "it is required" if self.pair.arc else "both directions are ruled out"
        return f"{self.pair.state} because {cause} (knowledge)."
