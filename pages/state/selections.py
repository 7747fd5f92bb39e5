"""What one tab has selected on the pages of one dataset. Nothing here changes a result or another tab."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from mmhc_core.analysis.effect.question import Asked
from mmhc_core.structure.run import Run
from mmhc_core.views.search_story import SearchStory
from pages.state.names import Names

OBSERVE, INTERVENE = "Observe", "Intervene"
Setting = tuple[str, str]  # a variable and its level


class Condition(NamedTuple):
    how: str  # OBSERVE or INTERVENE
    level: str


class RuleDraft(NamedTuple):
    """A table of rules that was refused, which is shown until it is put right or given up."""

    basis: Hashable  # the rules and the variables that it began from
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Query:
    """What is asked of the network: an outcome, what is observed, and what is set by intervention."""

    outcome: str
    observed: tuple[Setting, ...] = ()
    forced: tuple[Setting, ...] = ()

    @property
    def fixed(self) -> dict[str, str]:
        return dict(self.observed + self.forced)

    @property
    def baseline(self) -> tuple[Setting, ...]:
        """What holds "before". An intervention is set beside the same cases without it."""
        return self.observed if self.forced else ()


@dataclass(slots=True)
class Playing:
    """The players' places, and what was tried by hand there. That lasts as long as the run."""

    steps: dict[str, int] = field(default_factory=dict)  # by story
    seeks: dict[str, dict[str, Any]] = field(default_factory=dict)  # by player, until it has gone there
    linked_step: int | None = None  # from the URL
    asking: bool = False
    run: Run | None = None
    branches: tuple[SearchStory, ...] = ()  # one story for each move made by hand
    considered_at: tuple[SearchStory, int] | None = None  # where `move_from` and `move_to` were chosen
    opened: tuple[tuple[str, int], str] | None = None  # a target and step, and the variable opened there


@dataclass(slots=True)
class Selections:
    """Variables go by their `names`. One that leaves the data stays selected, for when it comes back."""

    names: Names | None = None
    playing: Playing = field(default_factory=Playing)
    truth: bool = False
    target: str | None = None
    move_from: str | None = None
    move_to: str | None = None
    all_arrows: bool = False
    tool: str = "Summary"
    a: str | None = None
    b: str | None = None
    given: list[str] = field(default_factory=list)
    outcome: str | None = None
    against: str | None = None
    analysis: str = "Resampling"
    sweep: str | None = None
    question: str | None = None
    query_outcome: str | None = None
    conditions: dict[str, Condition] = field(default_factory=dict)  # the latest comes last
    click: str = OBSERVE
    all_cards: bool = False
    answer: str | None = None
    effect: Asked | None = None
    column: str | None = None  # by source
    rule_draft: RuleDraft | None = None

    def follow(self, names: Names, run: Run) -> None:
        """Come up to date with the run that is about to be shown."""
        if self.playing.run is not run:
            self.playing.run, self.playing.branches, self.playing.opened = run, (), None
        if self.names and self.names is not names:
            rename = self.names.into(names)
            variables = self.target, self.a, self.b, self.outcome, self.query_outcome
            self.target, self.a, self.b, self.outcome, self.query_outcome = (
                v and rename(v) for v in variables
            )
            self.effect = self.effect and self.effect.renamed(rename)
            self.given = list(map(rename, self.given))
            self.conditions = {rename(name): condition for name, condition in self.conditions.items()}
        self.names = names

    def fix(self, name: str, condition: Condition) -> None:
        self.free(name)
        self.conditions[name] = condition

    def free(self, name: str) -> None:
        self.conditions.pop(name, None)

    def free_all(self) -> None:
        self.conditions = {}

    def copy(self) -> "Selections":
        """For a new page, whose players start afresh."""
        return replace(self, playing=Playing(), given=list(self.given), conditions=dict(self.conditions))
