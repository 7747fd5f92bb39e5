"""An effect, and how it reads."""

import math
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from mmhc_core import words
from mmhc_core.analysis.effect.answer import Answer
from mmhc_core.analysis.effect.question import Asked, Question
from mmhc_core.analysis.effect.regression import Interval
from mmhc_core.analysis.effect.roles import ADJUSTED, Order, Reading
from mmhc_core.analysis.effect.variables import CURVED
from mmhc_core.graph.adjustment import Path
from mmhc_core.graph.dag import Arc

MOST_PATHS = 8


@dataclass(frozen=True)
class Doubt:
    """Variables that only learned arrows put after the exposure, and the answer if they came before it."""

    variables: tuple[str, ...]
    answer: Answer


@dataclass(frozen=True, eq=False, repr=False)
class Effect:
    """What `effect` returns. `str` gives it as a sentence."""

    question: Question
    answers: tuple[Answer, ...]  # several, if it depends on undetermined arrows; the first leads
    unadjusted: Answer
    reading: Reading  # of the leading answer
    order: Order
    doubt: Doubt | None
    which_first: Arc | None  # the two variables whose order would settle most
    curve: pd.DataFrame | None
    cautions: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def asked(self) -> Asked:
        return self.question.asked

    @property
    def estimate(self) -> float:
        return self.answers[0].difference.estimate

    @property
    def low(self) -> float:
        """With `high`, the 95% interval. Where there are several answers, it spans all of theirs."""
        return min(answer.difference.low for answer in self.answers)

    @property
    def high(self) -> float:
        return max(answer.difference.high for answer in self.answers)

    @property
    def adjusted_for(self) -> tuple[str, ...]:
        return self.answers[0].adjusted_for

    @property
    def crude(self) -> Interval:
        return self.unadjusted.difference

    @property
    def ratio(self) -> Interval | None:
        return self.answers[0].ratio

    @cached_property
    def paths(self) -> list[Path]:
        return self.reading.diagram.paths(self.adjusted_for, MOST_PATHS)

    def amount(self, found: Interval) -> str:
        """A difference in the outcome's units, which for a probability are percentage points."""
        estimate, low, high = (value * (1 if self.question.event is None else 100) for value in found)
        return f"{words.signed(estimate)} ({words.number(low)} to {words.number(high)})"

    @property
    def measure(self) -> str:
        asked = self.question
        return (
            f"mean {asked.outcome}"
            if asked.event is None
            else f"the chance that {asked.outcome} is {asked.event}"
        )

    @property
    def unit(self) -> str:
        if self.question.event is not None:
            return "percentage points"
        return "points of its scale" if self.question.counted else ""

    def _change(self) -> str:
        exposure, levels = self.question.exposure, self.question.levels
        if levels is None:
            bends = ((exposure, CURVED),) in self.answers[0].terms
            return f"one unit more of {exposure}" + ", averaged along a curve," * bends
        start, end = (level if isinstance(level, str) else f"{level:.15g}" for level in levels)
        return f"changing {exposure} from {start} to {end}"

    def condition(self, answer: Answer) -> str:
        """What would have to be so for this to be the answer."""
        sets = [set(each.adjusted_for) for each in self.answers]
        open_ones = [name for name in self.reading.roles if len({name in each for each in sets}) > 1]
        before = words.listing((name for name in open_ones if name in answer.adjusted_for), 3)
        after = words.listing((name for name in open_ones if name not in answer.adjusted_for), 3)
        if before and after:
            return f"if {before} came before {self.question.exposure} and {after} after"
        return f"if {before or after} came {'before' if before else 'after'} {self.question.exposure}"

    def __str__(self) -> str:
        exposure, outcome = self.question.exposure, self.question.outcome
        found, factor = self.answers[0].difference, 1 if self.question.event is None else 100
        size = f"{words.number(abs(found.estimate) * factor)} {self.unit}".strip()
        interval = f"95% interval {words.number(found.low * factor)} to {words.number(found.high * factor)}"
        verb = "raise" if found.estimate >= 0 else "lower"
        adjusted = f"adjusted for {words.listing(self.adjusted_for, 4) or 'nothing'}"
        if len(self.answers) > 1:
            each = "; ".join(f"{self.amount(one.difference)} {self.condition(one)}" for one in self.answers)
            unit = f", in {self.unit} with 95% intervals," if self.unit else ", with 95% intervals,"
            said = f"what {self._change()} does to {self.measure}{unit} depends on what came first: {each}"
        elif found.low > 0 or found.high < 0:
            said = f"{self._change()} {verb}s {self.measure} by {size} ({interval}), {adjusted}"
        else:
            said = (
                f"{self._change()} has no clear effect on {self.measure}: it may {verb} it by {size} "
                f"({interval}), {adjusted}"
            )
        if doubt := self.doubt:
            said += (
                f"; but {self.amount(doubt.answer.difference)} if {words.listing(doubt.variables, 2)} came "
                f"before {exposure}, against the learned arrows"
            )
        if self.order == "reversed":
            return (
                f"The network has {outcome} leading to {exposure}, not the reverse; only if that is wrong, "
                f"{said}."
            )
        if self.order == "open":
            return f"If {exposure} comes before {outcome}, {said}."
        return f"{said[0].upper()}{said[1:]}."

    def __repr__(self) -> str:
        return f"<Effect: {self}>"

    def _named(self) -> list[tuple[str, Answer]]:
        several = len(self.answers) > 1
        named = [("I" + self.condition(each)[1:] if several else "Adjusted", each) for each in self.answers]
        named += [("If the learned arrows are backwards", self.doubt.answer)] if self.doubt else []
        return [*named, ("Crude", self.unadjusted)]

    def frame(self) -> pd.DataFrame:
        """Each answer and the crude one, as numbers."""
        rows = [
            (name, *each.difference, *(each.ratio or [math.nan] * 3), each.rows, "; ".join(each.adjusted_for))
            for name, each in self._named()
        ]
        header = [
            "answer",
            "estimate",
            "low",
            "high",
            "ratio",
            "ratio_low",
            "ratio_high",
            "rows",
            "adjusted_for",
        ]
        return pd.DataFrame(rows, columns=header)

    def table(self) -> pd.DataFrame:
        """The same as text."""
        title = "Difference" + (f", in {self.unit}" if self.unit else "")
        rows = [
            {"Estimate": name, title: self.amount(each.difference)}
            | ({"Ratio": "{} ({} to {})".format(*map(words.number, each.ratio))} if each.ratio else {})
            for name, each in self._named()
        ]
        return pd.DataFrame(rows).fillna("")

    def reasons(self) -> pd.DataFrame:
        """Every other variable: whether it is adjusted for, and why."""
        reading, rows = self.reading, []
        for name, role in reading.roles.items():
            used, why = name in self.adjusted_for, reading.why(name)
            if used != (role in ADJUSTED):
                chosen = "your choice, though it is" if used else "your choice;"
                why = f"{chosen} {why}" if self.asked.adjust is not None else "the rows have no room for it"
            rows.append((name, used, role, why))
        rank = list(ADJUSTED).index
        rows.sort(key=lambda row: (not row[1], rank(row[2]) if row[2] in ADJUSTED else -1))
        return pd.DataFrame(rows, columns=["variable", "adjusted", "role", "why"])
