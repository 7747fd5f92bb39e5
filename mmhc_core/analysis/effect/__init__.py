"""`effect`: by how much one variable changes another. See docs/effects.md.

The network and the knowledge choose what to adjust for (`roles`); the estimate comes from the rows
(`answer`).
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from mmhc_core import words
from mmhc_core.analysis.effect.answer import Answer, Estimator, NoOverlap
from mmhc_core.analysis.effect.cautions import about_overlap, about_the_set, notes
from mmhc_core.analysis.effect.question import Question, question
from mmhc_core.analysis.effect.result import Doubt, Effect
from mmhc_core.analysis.effect.roles import Reading, Readings, readings
from mmhc_core.analysis.effect.terms import Sketch, affordable, most_needed
from mmhc_core.analysis.effect.variables import COMPARED, STRAIGHT, Variable, exposure_of
from mmhc_core.data.dataset import Dataset
from mmhc_core.errors import InputError
from mmhc_core.graph.dag import Arc, neighbours_of
from mmhc_core.structure.run import Run, check_run

MOST_SETS = 8  # of adjusters that are estimated
LEARNED_LATER = ("mediator", "collider", "after the outcome", "after the exposure")


def effect(
    run: Run,
    exposure: str,
    outcome: str,
    levels: Sequence[Any] | None = None,
    adjust: Iterable[str] | None = None,
    event: str | None = None,
) -> Effect:
    """The average change in the outcome if every row's exposure went from one level to another.

    That is a difference of means, or for a category of the probability of `event`, by default its last level.
    `levels` defaults to the exposure's first and last, and for a number to one unit more. `adjust` defaults
    to all that neither the knowledge nor the network puts after the exposure or the outcome.

    >>> import pandas as pd
    >>> from mmhc_core import learn
    >>> z, u, noise = np.random.default_rng(0).normal(size=(3, 2000))
    >>> frame = pd.DataFrame({"z": z, "x": z + u > 0, "y": 2 * (z + u > 0) + z + noise})
    >>> found = effect(learn(frame, tiers=[["z"], ["x"], ["y"]]), "x", "y")
    >>> found.adjusted_for, round(found.estimate), round(found.crude.estimate)
    (('z',), 2, 3)
    """
    check_run(run)
    data = _counted_once(run)
    asked = question(data, exposure, outcome, levels, adjust, event)
    possible, sets = readings(run, asked.exposure, asked.outcome), _Sets(run, data, asked)
    inseparable: tuple[str, ...] = ()
    if (chosen := asked.asked.adjust) is None:
        fitted, inseparable = _fit_each(sets, possible)
    else:
        sets.check_room(chosen)
        estimator = sets.estimator(chosen)
        fitted = [
            (min(possible.each, key=lambda each: each.objections(chosen)), estimator, estimator.answer())
        ]
    reading, estimator, lead = fitted[0]
    answers = _different([answer for *_, answer in fitted])
    doubt = _doubt(run, sets, reading, answers) if chosen is None else None
    found = Effect(
        asked,
        answers,
        Estimator(data, asked, (), whole=True).answer(),
        reading,
        possible.order,
        doubt,
        _which_first(run, possible, fitted, len(answers) > 1, doubt, inseparable),
        estimator.curve(),
        inseparable,
        run.data.rows - data.rows,
    )
    overlap = about_overlap(found, estimator.apart() if lead.adjusted_for else 0, estimator.group_sizes)
    return replace(
        found,
        cautions=(*about_the_set(found, possible), *overlap),
        notes=tuple(notes(found, data, run.knowledge)),
    )


def _counted_once(run: Run) -> Dataset:
    """A row that was entered twice would narrow the interval, and is no more evidence."""
    if not len(repeats := run.problem.sample.repeats):
        return run.data
    return replace(run.data.take(np.delete(np.arange(run.data.rows), repeats)), origin=run.data.origin)


class _Sets:
    """Sets of adjusters for one question, and what the rows have room for."""

    def __init__(self, run: Run, data: Dataset, asked: Question) -> None:
        self._run, self._data, self._asked, response = run, data, asked, asked.response(data)
        self._rows = np.flatnonzero(~np.isnan(response))
        self._response = Variable.of_numbers("", response[self._rows]).columns(STRAIGHT)[:, 0]
        self._exposure, self._made = exposure_of(data, asked, self._rows), dict[str, Variable]()

    def _variables(self, names: Sequence[str]) -> list[Variable]:
        self._made |= {n: Variable.of(self._data, n, self._rows) for n in names if n not in self._made}
        return [self._made[name] for name in names]

    def check_room(self, names: Sequence[str]) -> None:
        columns, rows = sum(each.width(STRAIGHT) for each in self._variables(names)), len(self._rows)
        if columns > (most := max(most_needed(rows), min(rows - 10, 200))):
            raise InputError(
                f"Those adjusters take {words.count(columns, 'column')}, and {words.count(rows, 'row')} "
                f"allow {most:,}. Adjust for fewer, or merge their levels."
            )

    def within_room(self, reading: Reading, more: Sequence[str] = ()) -> tuple[str, ...]:
        diagram = reading.diagram
        needed = {a for a, b in diagram.arcs if b in {diagram.exposure, diagram.outcome} | diagram.mediators}
        candidates = self._variables([*reading.adjusters, *more])
        return tuple(affordable(candidates, needed | set(more), self._exposure, self._response))

    def by_weight(self, names: Sequence[str]) -> tuple[str, ...]:
        """Those first that explain most of both the exposure and the outcome."""

        def weight(variable: Variable) -> float:
            both = self._response, self._exposure.columns(COMPARED)[:, -1]
            return np.prod(
                [1 - Sketch(each, [variable.columns(STRAIGHT)]).left.var() / each.var() for each in both]
            )

        return tuple(each.name for each in sorted(self._variables(names), key=weight, reverse=True))

    def estimator(self, names: Sequence[str]) -> Estimator:
        run, asked = self._run, self._asked
        hints = [name for name in neighbours_of(run.arcs)[asked.outcome] if name != asked.exposure]
        return Estimator(self._data, asked, names, hints, run.settings.seed)


Fitted = list[tuple[Reading, Estimator, Answer]]


def _fit_each(sets: _Sets, possible: Readings) -> tuple[Fitted, tuple[str, ...]]:
    """An answer for each set that some reading gives. Of many, those from the largest to the smallest.

    With them, the variables found only in sets that fix the exposure, and so give no answer.
    """
    distinct = list({each.adjusters: each for each in reversed(possible.each)}.values())
    distinct.sort(key=possible.each.index)
    fitted: Fitted = []
    fixing: list[str] = []
    for at in np.unique(np.linspace(0, len(distinct) - 1, MOST_SETS).round().astype(int)):
        estimator = sets.estimator(names := sets.within_room(distinct[at]))
        try:
            fitted.append((distinct[at], estimator, estimator.answer(rough=bool(fitted))))
        except NoOverlap:
            if not fitted and at == len(distinct) - 1:
                raise
            fixing += [name for name in names if name not in fixing]
    answered = {name for *_, answer in fitted for name in answer.adjusted_for}
    return fitted, sets.by_weight([name for name in fixing if name not in answered])


def _differ(one: Answer, other: Answer) -> bool:
    """Whether the estimates lie further apart than half of the narrower margin."""
    margin = min(each.difference.high - each.difference.low for each in (one, other)) / 2
    return (
        abs(one.difference.estimate - other.difference.estimate) > margin / 2
        and one.adjusted_for != other.adjusted_for
    )


def _different(answers: Sequence[Answer]) -> tuple[Answer, ...]:
    kept: list[Answer] = []
    for answer in answers:
        if all(_differ(answer, other) for other in kept):
            kept.append(answer)
    return tuple(kept)


def _deciding(possible: Readings, fitted: Fitted) -> Arc | None:
    """The undetermined link at the exposure or the outcome whose direction leaves the least spread."""
    estimates = {reading.adjusters: answer.difference.estimate for reading, _, answer in fitted}
    known = [each for each in possible.each if each.adjusters in estimates]
    exposure, outcome = known[0].diagram.exposure, known[0].diagram.outcome
    arcs = set(chain.from_iterable(each.directed for each in known))
    links = [(a, b) for b in (exposure, outcome) for a in known[0].roles if {(a, b), (b, a)} <= arcs]

    def left(link: Arc) -> float:
        sides = (
            [estimates[each.adjusters] for each in known if arc in each.directed]
            for arc in (link, link[::-1])
        )
        return float(sum(map(np.ptp, sides)))

    return min(links, key=left, default=None)


def _doubt(run: Run, sets: _Sets, reading: Reading, answers: Sequence[Answer]) -> Doubt | None:
    """Arrows are sometimes learned backwards, so see what hangs on those that no knowledge supports."""
    pair = reading.diagram.exposure, reading.diagram.outcome
    doubted = [
        name
        for name, role in reading.roles.items()
        if role in LEARNED_LATER and not any(run.knowledge.directs(each, name) for each in pair)
    ]
    with suppress(NoOverlap):
        if doubted and (names := sets.within_room(reading, doubted)):
            other = sets.estimator(names).answer(rough=True)
            if all(_differ(other, answer) for answer in answers):
                return Doubt(sets.by_weight([name for name in doubted if name in names]), other)
    return None


def _which_first(
    run: Run,
    possible: Readings,
    fitted: Fitted,
    several: bool,
    doubt: Doubt | None,
    inseparable: Sequence[str],
) -> Arc | None:
    diagram = fitted[0][0].diagram
    pair = diagram.exposure, diagram.outcome
    unsettled = not (run.knowledge.forbids(*pair) or run.knowledge.forbids(*pair[::-1]))
    if unsettled and possible.order == "reversed":
        return pair
    if inseparable and not run.knowledge.forbids(diagram.exposure, inseparable[0]):
        return inseparable[0], diagram.exposure
    if several and (link := _deciding(possible, fitted)):
        return link
    for name in doubt.variables if doubt else ():
        for each in pair:
            if (each, name) in diagram.arcs:
                return name, each
    return pair if unsettled and possible.order == "open" else None
