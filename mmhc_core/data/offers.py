"""The other reading of something ambiguous, ready to be taken in one step."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from mmhc_core import words

Choices = TypeVar("Choices")


@dataclass(frozen=True)
class Offer:
    """What was assumed, and how to have it otherwise. The sentence is also among the notes.

    >>> from mmhc_core.data.recipe import Recipe
    >>> Offer("Freq may count rows.", "Count them", {"counts": "Freq"}).applied_to(Recipe()).counts
    'Freq'
    """

    sentence: str
    label: str  # for a button
    options: Mapping[str, Any] = field(default_factory=dict)  # fields of the `ReadOptions` or the `Recipe`
    columns: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # fields of a `Column`, by source

    def applied_to(self, choices: Choices) -> Choices:
        """The `ReadOptions` after an offer of a `Reading`, or the `Recipe` after one of an `Origin`."""
        changed: Any = choices
        return replace(changed.with_columns(self.columns) if self.columns else changed, **self.options)

    def way_back(self, choices: Any) -> "Offer":
        """The offer that restores what this one changes in `choices`, and nothing else."""
        columns = {
            source: {name: getattr(choices.column(source), name) for name in fields}
            for source, fields in self.columns.items()
        }
        return Offer(
            self.label, "Take back", {name: getattr(choices, name) for name in self.options}, columns
        )

    def __str__(self) -> str:
        return self.sentence


Remark = str | Offer


def offers_in(remarks: Iterable[Remark]) -> tuple[Offer, ...]:
    return tuple(remark for remark in remarks if isinstance(remark, Offer))


class Doubt(NamedTuple):
    """An offer about one column. Its sentence has a place for the names of all columns that share it."""

    before: str
    after: str
    label: str
    choices: Mapping[str, Any]


def gathered(doubts: Iterable[tuple[str, str, Doubt]]) -> Iterator[Offer]:
    """One offer for each different sentence, given each doubt with its column's source and name."""
    groups = defaultdict(list)
    for source, name, doubt in doubts:
        groups[doubt[:3]].append((source, name, doubt.choices))
    for (before, after, label), group in groups.items():
        names = words.listing((name for _, name, _ in group), 12)
        yield Offer(before + names + after, label, columns={source: choices for source, _, choices in group})
