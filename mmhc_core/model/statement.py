"""A query's answer as a sentence and a table, for the Query page and the report alike."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mmhc_core import words
from mmhc_core.errors import InputError
from mmhc_core.graph.dag import children_of, reach
from mmhc_core.model.conditions import Assignment, amount
from mmhc_core.model.effects import Effects, effects
from mmhc_core.model.fitter import Fitter, checked
from mmhc_core.model.matching import MEAN, Matches, Tally, matches, tallies
from mmhc_core.model.missing_link import MissingLink, missing_link
from mmhc_core.model.query import posteriors
from mmhc_core.model.rows import families
from mmhc_core.structure.run import Run

ASSUMPTIONS = (
    "An intervention's answer is an effect only if the arrows are causal and no common cause is missing from "
    "the table."
)


@dataclass(frozen=True, eq=False)
class Statement:
    """Seeing beside doing, and beside the rows. With no intervention, the evidence is also tried as one."""

    run: Run
    outcome: str
    evidence: dict[str, Any]
    do: dict[str, Any]
    before: pd.Series  # with an intervention, in the same observed cases
    seen: pd.Series  # had everything been observed
    effects: Effects
    matches: Matches
    tally: Tally | None  # None if nothing is fixed or no row matches
    accuracy: str

    @property
    def contradicted(self) -> bool:
        """Whether the matching rows differ from the network's answer by more than chance."""
        return self.tally is not None and self.tally.differs

    @cached_property
    def missing_link(self) -> MissingLink | None:
        if self.tally and self.tally.differs:
            return missing_link(self.run, self.outcome, self.matches, self.tally)
        return None

    @property
    def sentence(self) -> str:
        """The finding. Where the rows contradict the network, theirs comes first."""
        return " ".join(
            filter(None, [self.contradiction, self.expectation * bool(self.do or not self.contradicted)])
        )

    @property
    def contradiction(self) -> str:
        if not (self.tally and self.tally.differs):
            return ""
        tally, level = self.tally, self.tally.telling
        rows = f"{words.count(tally.rows, 'row')} where {described(self.evidence | self.do, self.matches)}"
        has = "has a mean of" if level is MEAN else f"is {level} in"
        return (
            f"In the {rows}, {self.outcome} {has} {self._in_rows(level, '95% interval ')}. The network's "
            f"{self.of(tally.expected, level)} is too far from that to be chance."
        )

    @property
    def expectation(self) -> str:
        """What the network says."""
        answers = [each.distribution for each in self.effects.answers] if self.do else [self.seen]
        if not answers:
            return self.effects.cannot_tell
        moves = (pd.DataFrame(answers) - self.before).round(9)
        level = MEAN if self.is_number else str((2 * moves.abs().max() + moves.max() / 1e3).idxmax())
        now = " or ".join(dict.fromkeys(self.of(each, level) for each in answers))
        claim, before = f"expects {self.outcome} to average {now}", self.of(self.before, level)
        if level is not MEAN:
            claim = f"gives a chance of {now} that {self.outcome} is {level}"
        if self.do:
            where = f" where {described(self.evidence)}" * bool(self.evidence)
            doing = f"If you make sure that {described(self.do)}{where}"
            return f"{doing}, the network {claim}, against {before} as things are."
        if self.evidence:
            return f"Where {described(self.evidence)}, the network {claim}, against {before} overall."
        return f"Overall, the network {claim}."

    @property
    def table(self) -> pd.DataFrame:
        """Text: a row for a number's mean and for each level, and a column for each answer."""
        levels = [*[MEAN] * self.is_number, *self.before.index]
        answers = {"Before": self.before} | ({"Observe": self.seen} if self.evidence or self.do else {})
        for number, answer in enumerate(self.effects.answers, 1):
            answers["Intervene" + f" {number}" * (len(self.effects.answers) > 1)] = answer.distribution
        table = pd.DataFrame({title: [self.of(each, at) for at in levels] for title, each in answers.items()})
        if self.tally:
            table.insert(0 if self.contradicted else 2, "Rows", [self._in_rows(level) for level in levels])
        table.insert(0, " ", ["Mean" if level is MEAN else level for level in levels])
        return table

    @property
    def notes(self) -> tuple[str, ...]:
        """All that a reader of the table needs besides."""
        assumed = ASSUMPTIONS * bool(self.effects.answers)
        return tuple(filter(None, [self.support, self.undetermined, self.no_path, assumed, self.accuracy]))

    @property
    def support(self) -> str:
        """Which rows the table speaks of. Smoothing leaves no probability at zero, so it says if none."""
        if not (self.evidence or self.do):
            return ""
        if not len(self.matches.at):
            return (
                "No row has this combination or comes near it, so it may be impossible. The answers rest on "
                "the network's assumptions alone."
            )
        if not self.tally:
            return f"None of the rows with this combination has {self.outcome}."
        near = f" Too few have the very value, so these have {self.matches.said()}." * bool(
            self.matches.widened
        )
        blank = len(self.matches.at) - self.tally.rows
        return (
            f"Rows: the {self.tally.rows:,} of {self.run.data.rows:,} that match, with 95% intervals.{near}"
            + f" Left out for a gap in {self.outcome}: {blank:,}." * bool(blank)
        )

    @property
    def undetermined(self) -> str:
        if len(self.effects.answers) < 2:
            return self.effects.cannot_tell
        cases = [
            f"{number} if {words.listing(map(words.arrows, answer.arcs))}"
            for number, answer in enumerate(self.effects.answers, 1)
        ]
        return f"The effect depends on arrows that the data do not determine: {'; '.join(cases)}."

    @property
    def no_path(self) -> str:
        """A missing arc reads as an effect of exactly zero, which the rows never show."""
        forced, answers = self.do or self.evidence, self.effects.answers
        if len(answers) != 1 or not np.allclose(answers[0].distribution, self.before, 0, 1e-9):
            return ""
        if self.outcome in reach(forced, children_of(self.run.arcs)):
            return ""
        return (
            f"No arrows lead from {words.listing(forced)} to {self.outcome}, so intervening changes nothing "
            "in this network. That does not show that there is no effect: a weak one gets no arc."
        )

    @property
    def is_number(self) -> bool:
        return "mean" in self.before.attrs

    def of(self, distribution: pd.Series, level: str | None) -> str:
        """A level's probability, or the mean, as text."""
        return self._text(distribution.attrs["mean"] if level is MEAN else distribution[level], level)

    def _text(self, value: float, level: str | None) -> str:
        return mean_text(value, self.before) if level is MEAN else f"{value:.1%}"

    def _in_rows(self, level: str | None, called: str = "") -> str:
        assert self.tally
        figure = self.tally.figure(level)
        value, low, high = (self._text(each, level) for each in figure)
        if math.isnan(figure.low):
            return value
        return f"{value} ({called}{low.rstrip('%')} to {high.rstrip('%')})"


def mean_text(value: float, usual: pd.Series) -> str:
    """A mean, with the digits that count beside the number's usual spread."""
    return "" if math.isnan(value) else amount(value, tuple(usual.index), usual.attrs["sd"] / 5)


def described(chosen: Assignment, found: Matches | None = None) -> str:
    """
    >>> described({"sex": "F", "age": (30, None), "dose": 2.5})
    'sex is F, age is ≥ 30 and dose is 2.5'
    """

    def one(name: str, given: Any) -> str:
        if isinstance(given, tuple | list):
            low, high = given
            given = f"≤ {high}" if low is None else f"≥ {low}" if high is None else f"{low} to {high}"
        return f"{name} is {'near ' * bool(found and name in found.widened)}{given}"

    return words.listing((one(*each) for each in chosen.items()), len(chosen))


def statement(
    run: Run, outcome: str, evidence: Assignment | None = None, do: Assignment | None = None
) -> Statement:
    """The answer to a query on a run. Only the families that it needs are fitted.

    >>> from mmhc_core.pipeline import learn
    >>> rain = ["yes"] * 30 + ["no"] * 70
    >>> run = learn(pd.DataFrame({"rain": rain, "wet": rain[:25] + rain[:24:-1]}))
    >>> statement(run, "wet", {"rain": "yes"}).table["Rows"].tolist()
    ['16.7% (5.6 to 34.7)', '83.3% (65.3 to 94.4)']
    """
    data, ess = run.data, run.settings.ess
    outcome = data.names[data.number(outcome)]
    checked(data, evidence, do)
    evidence, do = ({str(name): given for name, given in (each or {}).items()} for each in (evidence, do))
    fixed = evidence | do
    if outcome in fixed:
        raise InputError(f"The outcome, {outcome}, is itself fixed. Choose another, or free it.")
    network = Fitter(data, run.arcs, ess).part(families(data, run.arcs), [outcome, *fixed])
    forced, given = (do, evidence) if do else (evidence, {})
    before, seen = (posteriors(network, each, targets=outcome) for each in (given, fixed))
    found = (
        effects(data, run.arcs, ess, outcome, forced, given, run.knowledge.directs) if fixed else Effects(())
    )
    rows = matches(data, fixed)
    return Statement(
        run,
        outcome,
        evidence,
        do,
        before.distributions[outcome],
        seen.distributions[outcome],
        found,
        rows,
        tallies(rows, network, [outcome], seen).get(outcome) if fixed else None,
        found.note or seen.note,
    )
