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
from mmhc_core.analysis.effect.units import figures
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
    inseparable: tuple[str, ...] = ()  # with these, which may come before the exposure, there is no answer
    repeats: int = 0  # rows that were left out as entered twice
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

    @property
    def bends(self) -> bool:
        return ((self.question.exposure, CURVED),) in self.answers[0].terms

    @cached_property
    def turn(self) -> int | None:
        """The row of the curve at which it is clearly above both its ends, or below them."""
        if self.curve is None or self.question.levels or not self.bends:
            return None
        mean, low, high = (self.curve[name].to_numpy() for name in ("mean", "low", "high"))
        top, bottom = int(mean.argmax()), int(mean.argmin())
        if low[top] > high[[0, -1]].max():
            return top
        return bottom if high[bottom] < low[[0, -1]].min() else None

    def _figures(self, found: Interval) -> list[str]:
        factor = self.question.step * (1 if self.question.event is None else 100)
        return figures(*(value * factor for value in found))

    def amount(self, found: Interval) -> str:
        """A difference in the outcome's units, which for a probability are percentage points."""
        return "+" * (found.estimate > 0) + "{} ({} to {})".format(*self._figures(found))

    def level(self, mean: float) -> str:
        """The outcome's mean or probability, as text."""
        asked = self.question
        return asked.outcome_units.written(mean) if asked.event is None else f"{words.number(100 * mean)}%"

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
        asked = self.question
        if asked.levels is None:
            step = asked.exposure_units.step[0]
            return f"{step} more of {asked.exposure}" + ", averaged along a curve," * self.bends
        return "changing {} from {} to {}".format(asked.exposure, *asked.compared())

    def condition(self, answer: Answer) -> str:
        """What would have to be so for this to be the answer."""
        sets = [set(each.adjusted_for) for each in self.answers]
        open_ones = [name for name in self.reading.roles if len({name in each for each in sets}) > 1]
        before = words.listing((name for name in open_ones if name in answer.adjusted_for), 3)
        after = words.listing((name for name in open_ones if name not in answer.adjusted_for), 3)
        if before and after:
            return f"if {before} came before {self.question.exposure} and {after} after"
        return f"if {before or after} came {'before' if before else 'after'} {self.question.exposure}"

    def _turning(self) -> str:
        assert self.curve is not None and self.turn is not None
        asked, points = self.question, self.curve.iloc[[0, self.turn, -1]]
        start, turn, end = (
            f"{self.level(mean)} at {asked.exposure} = {asked.exposure_units.written(value)}"
            for value, mean in zip(points["value"], points["mean"], strict=True)
        )
        there, back = ("raises", "lowers")[:: 1 if points["mean"].argmax() == 1 else -1]
        return (
            f"more {asked.exposure} first {there} {self.measure}, from {start} to {turn}, and then {back} it "
            f"to {end}"
        )

    def _finding(self) -> str:
        found = self.answers[0].difference
        estimate, low, high = self._figures(found)
        size, interval = f"{estimate.lstrip('−')} {self.unit}".strip(), f"95% interval {low} to {high}"
        verb = "raise" if found.estimate >= 0 else "lower"
        adjusted = f"adjusted for {words.listing(self.adjusted_for, 4) or 'nothing'}"
        if len(self.answers) > 1:
            each = "; ".join(f"{self.amount(one.difference)} {self.condition(one)}" for one in self.answers)
            unit = f", in {self.unit} with 95% intervals," if self.unit else ", with 95% intervals,"
            return f"what {self._change()} does to {self.measure}{unit} depends on what came first: {each}"
        if self.turn is not None:
            step = self.question.exposure_units.step[0]
            return f"{self._turning()}; on average, {step} more {verb}s it by {size} ({interval}), {adjusted}"
        if found.low > 0 or found.high < 0:
            return f"{self._change()} {verb}s {self.measure} by {size} ({interval}), {adjusted}"
        return (
            f"{self._change()} has no clear effect on {self.measure}: it may {verb} it by {size} "
            f"({interval}), {adjusted}"
        )

    def __str__(self) -> str:
        exposure, outcome, said = self.question.exposure, self.question.outcome, self._finding()
        if self.inseparable:
            said += f"; but there is no answer if {words.listing(self.inseparable, 2)} came before {exposure}"
        if doubt := self.doubt:
            said += (
                f"; but {self.amount(doubt.answer.difference)} if {words.listing(doubt.variables, 2)} came "
                f"before {exposure}"
            )
        if self.order == "reversed":
            return (
                f"The network has {outcome} leading to {exposure}, not the reverse; only if that is wrong, "
                f"{said}."
            )
        given = [f"{exposure} comes before {outcome}"] * (self.order == "open")
        given += ["the learned arrows are right"] * bool(self.doubt or self.order == "learned")
        return f"If {' and '.join(given)}, {said}." if given else f"{said[0].upper()}{said[1:]}."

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
        """The same as text, for the sentence's step of a numeric exposure."""
        asked = self.question
        title = "Difference" + (f", in {self.unit}" if self.unit else "")
        title += f", for {asked.exposure_units.step[0]} more" * (asked.step != 1)
        rows = [
            {"Estimate": name, title: self.amount(each.difference)}
            | ({"Ratio": self._ratio(each.ratio)} if each.ratio else {})
            for name, each in self._named()
        ]
        return pd.DataFrame(rows).fillna("")

    def _ratio(self, found: Interval) -> str:
        return "{} ({} to {})".format(*figures(*(value**self.question.step for value in found)))

    def curve_table(self) -> pd.DataFrame:
        """Some points of the curve as text; none if there is no curve."""
        asked, points = self.question, [] if self.curve is None else self.curve.to_numpy()[::4].tolist()
        return pd.DataFrame(
            [[asked.exposure_units.written(value), *map(self.level, means)] for value, *means in points],
            columns=[f"{asked.exposure} set to", f"Then {self.measure}", "95% from", "to"],
        )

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
