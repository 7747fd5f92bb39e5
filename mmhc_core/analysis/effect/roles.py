"""What to adjust for, and why.

A sparse network drops weak confounders, so its arcs are not trusted to say what matters. They and the
knowledge say only what comes *after* the exposure or the outcome. All the rest is adjusted for: where the
network is right that is as valid as the smallest set, and where it lacks an arc it is still valid.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from mmhc_core.data.copies import find_copies, find_number_copies
from mmhc_core.data.dataset import Dataset
from mmhc_core.errors import InputError
from mmhc_core.graph.adjustment import Diagram
from mmhc_core.graph.dag import Arc
from mmhc_core.model.orientations import Orientation, orientations
from mmhc_core.structure.knowledge import Knowledge
from mmhc_core.structure.run import Run

MOST_PARTS = 128  # of the equivalence class

ADJUSTED = {
    "confounder": "a common cause of {exposure} and {outcome} in the network",
    "cause of the exposure": "leads to {exposure}, and may touch {outcome} too weakly for an arc",
    "cause of the outcome": "leads to {outcome}, and may touch {exposure} too weakly for an arc",
    "earlier": "known to come before {exposure}, so it may be a weak common cause",
    "possible confounder": "nothing puts it after {exposure}, so it may be a weak common cause",
}
AVOIDED = {
    "mediator": "a mediator: it carries part of the effect, which adjusting takes away",
    "collider": "a collider: both {exposure} and {outcome} lead to it, so adjusting invents an association",
    "after the outcome": "a consequence of {outcome}, so adjusting distorts the effect",
    "after the exposure": "a consequence of {exposure}, so it may be a mediator or a collider",
    "later": "known to come later, so it may be a mediator or a collider",
    "in doubt": "beyond {outcome} in the network, so a mediator or a consequence if its arrows are backwards",
    "copy": "a copy of {exposure} or {outcome}",
}
Order = Literal["known", "learned", "open", "reversed"]  # what says that the exposure comes first


@dataclass(frozen=True, eq=False)
class Reading:
    """One way to direct the undetermined arrows, and the role that it gives each other variable."""

    diagram: Diagram
    directed: frozenset[Arc]
    roles: dict[str, str]

    @property
    def adjusters(self) -> tuple[str, ...]:
        return tuple(name for name, role in self.roles.items() if role in ADJUSTED)

    def why(self, name: str) -> str:
        text = (ADJUSTED | AVOIDED)[self.roles[name]]
        return text.format(exposure=self.diagram.exposure, outcome=self.diagram.outcome)

    def objections(self, given: Collection[str]) -> int:
        return sum(self.roles[name] in AVOIDED for name in given) + bool(self.diagram.bias(given))


@dataclass(frozen=True)
class Readings:
    each: tuple[Reading, ...]  # the first leads; as a rule it has the most adjusters
    order: Order
    complete: bool


def check_order(known: Knowledge, exposure: str, outcome: str) -> None:
    if (
        _earlier(known, outcome, exposure)
        or exposure in Diagram(known.require, exposure, outcome).after_outcome
    ):
        raise InputError(
            f"By the knowledge given, {outcome} comes before {exposure}, so {exposure} cannot change it. "
            "Swap the exposure and the outcome, or change the knowledge."
        )


def readings(run: Run, exposure: str, outcome: str) -> Readings:
    """The readings in which the outcome does not lead to the exposure, unless it does in all."""
    known = run.knowledge
    required = Diagram(known.require, exposure, outcome)
    check_order(known, exposure, outcome)
    halves = list(islice(orientations(run.arcs, [exposure], [outcome], known.directs), MOST_PARTS))
    diagrams = [Diagram(half.dag, exposure, outcome) for half in halves]
    forwards = [
        half for half, seen in zip(halves, diagrams, strict=True) if exposure not in seen.after_outcome
    ]
    parts = list(islice(_parts(run, forwards or halves, exposure, outcome), MOST_PARTS + 1))
    copies, found = _copies(run.data, exposure, outcome), []
    for part in parts:
        diagram = Diagram(part.dag, exposure, outcome)
        others = (name for name in run.data.names if name not in (exposure, outcome))
        roles = {name: "copy" if name in copies else _role(name, diagram, known) for name in others}
        found.append(Reading(diagram, part.directed, roles))
    found = [each for each in found if exposure not in each.diagram.after_outcome] or found
    order: Order = "open"
    if _earlier(known, exposure, outcome) or outcome in required.after_exposure:
        order = "known"
    elif exposure in found[0].diagram.after_outcome:
        order = "reversed"
    elif _only(known, exposure, outcome):
        order = "known"
    elif all(outcome in seen.after_exposure for seen in diagrams):
        order = "learned"
    found.sort(key=lambda each: (-len(each.adjusters), -len(each.diagram.confounders)))
    if exposure in found[0].diagram.after_outcome:
        found.insert(0, _turned_round(found[0], known))
    return Readings(tuple(found), order, len(parts) <= MOST_PARTS)


def _turned_round(reading: Reading, known: Knowledge) -> Reading:
    """If the arrows from the outcome to the exposure are backwards, those into the outcome may be too."""
    seen = reading.diagram
    safe = Diagram(seen.arcs, seen.outcome, seen.exposure).before_outcome
    beyond = [
        n for n in reading.adjusters if n in seen.before_outcome - safe and not _only(known, n, seen.exposure)
    ]
    return replace(reading, roles=reading.roles | dict.fromkeys(beyond, "in doubt"))


def _parts(run: Run, halves: list[Orientation], exposure: str, outcome: str) -> Iterator[Orientation]:
    """Once every link at the two is directed, it is settled what comes after them."""
    for half in halves:
        pair, directed = (exposure, outcome), half.directed
        yield from orientations(half.dag, pair, run.data.names, lambda *arc, given=directed: arc in given)


def _copies(data: Dataset, *names: str) -> set[str]:
    levelled = [at for at, kind in enumerate(data.kinds) if kind != "number"]
    groups = [[levelled[at] for at in group] for group in find_copies(data.codes[levelled])]
    named = map(data.named, groups + find_number_copies(data.values))
    return {name for group in named if not set(names).isdisjoint(group) for name in group}


def _earlier(known: Knowledge, first: str, second: str) -> bool:
    """By the tiers, which a forbidden arc is no substitute for: a longer path may lead round it."""
    if not known.forbids(second, first):
        return False
    return (second, first) not in known.forbid or Knowledge(tiers=known.tiers).forbids(second, first)


def _only(known: Knowledge, first: str, second: str) -> bool:
    """Whether an arc between the two could point from the first, and no other way."""
    return known.directs(first, second) and not known.forbids(first, second)


def _role(name: str, seen: Diagram, known: Knowledge) -> str:
    exposure, outcome = seen.exposure, seen.outcome
    if not _earlier(known, name, exposure):
        if name in seen.mediators:
            return "mediator"
        if name in seen.after_outcome:
            return "collider" if name in seen.after_exposure else "after the outcome"
        if name in seen.after_exposure:
            return "after the exposure"
        later = _earlier if name in seen.before_exposure else _only
        if any(later(known, each, name) or _earlier(known, each, name) for each in (exposure, outcome)):
            return "later"
    if name in seen.before_exposure:
        return "confounder" if name in seen.before_outcome else "cause of the exposure"
    if name in seen.before_outcome:
        return "cause of the outcome"
    return "earlier" if _only(known, name, exposure) else "possible confounder"
