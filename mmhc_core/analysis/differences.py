"""What changed between two runs: what they were given, what they returned, and where they first part."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from mmhc_core import words
from mmhc_core.data.dataset import Dataset
from mmhc_core.graph.dag import Arc
from mmhc_core.structure.knowledge import MAX_PARENTS, Knowledge
from mmhc_core.structure.run import Run
from mmhc_core.structure.settings import RULES
from mmhc_core.structure.stage import Stage
from mmhc_core.structure.steps import Step

Parting = tuple[Step | None, Step | None]


@dataclass(frozen=True)
class Differences:
    settings: tuple[str, ...]  # each change, in a sentence
    knowledge: tuple[str, ...]
    data: tuple[str, ...]
    added: tuple[Arc, ...]
    removed: tuple[Arc, ...]
    turned: tuple[Arc, ...]  # as they point afterwards
    score_change: float
    comparable: bool  # whether both scores are on one scale: the same table, score and prior
    first: Parting | None  # the first decisions that differ; None for a run that had ended by then

    @property
    def changes(self) -> tuple[str, ...]:
        return self.data + self.settings + self.knowledge


def differences(before: Run, after: Run) -> Differences:
    """Set a run beside an earlier one.

    >>> import pandas as pd
    >>> from mmhc_core.pipeline import learn
    >>> frame = pd.DataFrame({"A": list("aabb") * 5, "B": list("xxyy") * 5})
    >>> found = differences(learn(frame), learn(frame, significance=1e-9))
    >>> found.changes, len(found.removed), found.first[1].variables
    (('Significance level: from 0.05 to 1e-09.',), 1, ('B',))
    """
    old, new = set(before.arcs), set(after.arcs)
    return Differences(
        settings=tuple(
            _from_to(rule.label, getattr(before.settings, name), getattr(after.settings, name), rule.none)
            for name, rule in RULES.items()
            if getattr(before.settings, name) != getattr(after.settings, name)
        ),
        knowledge=tuple(_knowledge_changes(before.knowledge, after.knowledge)),
        data=tuple(_data_changes(before.data, after.data)),
        added=tuple(arc for arc in after.arcs if arc not in old and arc[::-1] not in old),
        removed=tuple(arc for arc in before.arcs if arc not in new and arc[::-1] not in new),
        turned=tuple(arc for arc in after.arcs if arc[::-1] in old),
        score_change=after.score - before.score,
        comparable=_scale(before) == _scale(after) and not any(_data_changes(before.filled, after.filled)),
        first=_parting(before, after),
    )


def _scale(run: Run) -> tuple[str, float | None, float]:
    settings = run.settings
    return (
        settings.score,
        settings.ess if run.problem.score.uses_ess else None,
        settings.penalty(len(run.data.names)),
    )


def _from_to(label: str, old: object, new: object, none: str = "") -> str:
    def shown(value: object) -> str:
        if isinstance(value, bool):
            return "on" if value else "off"
        return none if value is None else f"{value:g}" if isinstance(value, float) else str(value)

    return f"{label}: from {shown(old)} to {shown(new)}."


def _listed(label: str, items: Iterable[str]) -> Iterator[str]:
    if text := words.listing(items):
        yield f"{label}: {text}."


def _knowledge_changes(old: Knowledge, new: Knowledge) -> Iterator[str]:
    for word, was, now in (("required", old.require, new.require), ("forbidden", old.forbid, new.forbid)):
        yield from _listed(f"Now {word}", map(words.arrows, sorted(set(now) - set(was))))
        yield from _listed(f"No longer {word}", map(words.arrows, sorted(set(was) - set(now))))
    tiers = [[sorted(tier) for tier in knowledge.tiers if tier] for knowledge in (old, new)]
    if tiers[0] != tiers[1]:
        was_text, now_text = (
            " then ".join(f"{{{words.listing(t)}}}" for t in side) or "none" for side in tiers
        )
        yield _from_to("Tiers", was_text, now_text)
    if old.max_parents != new.max_parents:
        yield _from_to(MAX_PARENTS.label, old.max_parents, new.max_parents, MAX_PARENTS.none)


def _data_changes(old: Dataset, new: Dataset) -> Iterator[str]:
    if old is new:
        return
    yield from _listed("Variables added", sorted(set(new.names) - set(old.names)))
    yield from _listed("Variables left out", sorted(set(old.names) - set(new.names)))
    if old.rows != new.rows:
        yield _from_to("Rows", f"{old.rows:,}", f"{new.rows:,}")
    retyped, relevelled, edited = [], [], []
    for name in sorted(set(old.names) & set(new.names)):
        was, now = old.number(name), new.number(name)
        if old.kinds[was] != new.kinds[now]:
            retyped.append(name)
        elif old.levels[was] != new.levels[now]:
            relevelled.append(name)
        elif old.rows == new.rows and not np.array_equal(_cells(old, was), _cells(new, now), equal_nan=True):
            edited.append(name)
    yield from _listed("Kind changed", retyped)
    yield from _listed("Levels changed", relevelled)
    yield from _listed("Values or their order changed", edited)


def _cells(data: Dataset, variable: int) -> np.ndarray:
    values = data.values[variable]
    return data.codes[variable] if values is None else values


def _decision(step: Step | None) -> Hashable:
    """What a step decided, without its numbers. The weakest test of a join is such a number."""
    if step is None:
        return None
    given = frozenset(() if step.kind == "join" else step.given)
    return step.kind, step.target, frozenset(step.variables), given, step.added, step.removed


def _parting(before: Run, after: Run) -> Parting | None:
    for ours, theirs in zip_longest(before.stages, after.stages):
        if type(ours) is type(theirs):
            old, new = ours.steps_beside(theirs)
        else:
            old, new = (stage.steps if stage else () for stage in (ours, theirs))
        for a, b in zip_longest(old, new):
            if _decision(a) != _decision(b):
                return a or _first_after(before, ours), b or _first_after(after, theirs)
    return None


def _first_after(run: Run, stage: Stage | None) -> Step | None:
    later = run.stages[run.stages.index(stage) + 1 :] if stage else ()
    return next((step for following in later for step in following.steps), None)
