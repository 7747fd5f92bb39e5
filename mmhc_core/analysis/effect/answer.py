"""The contrast for one set of adjusters."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from mmhc_core import words
from mmhc_core.analysis.effect.gaps import Chain, Link
from mmhc_core.analysis.effect.question import Question
from mmhc_core.analysis.effect.regression import Interval, Quantity, Regression, Setting, pooled
from mmhc_core.analysis.effect.terms import Sketch, Term, Variables, block, choose_terms
from mmhc_core.analysis.effect.variables import CURVED, STRAIGHT, Variable, arranged, exposure_of
from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.errors import InputError

FEWEST_FILLINGS, MOST_FILLINGS, FILLED_CELLS = 5, 30, 2_000_000
ROUGH_FILLINGS = 3  # at least, for the curve and for answers that do not lead
CURVE_POINTS, CURVE_TAIL = 21, 0.025
STEP = 1e-4  # of a standard deviation, for a slope
HINT_LEVEL = 0.01
RARE_ODDS = 20
LARGEST_LOG = 700  # of a float


class NoOverlap(InputError):
    """The adjusters fix the exposure."""


@dataclass(frozen=True, eq=False)
class Answer:
    adjusted_for: tuple[str, ...]
    difference: Interval
    ratio: Interval | None
    means: tuple[float, float] | None  # of the outcome at the two levels
    strength: float  # the contrast's t over the root of the residual degrees of freedom
    terms: tuple[Term, ...]
    logistic: bool
    rows: int
    gaps: int  # cells that were filled
    fillings: int
    hints: tuple[str, ...]  # variables that served only to fill the outcome
    skewed: tuple[str, ...]  # those whose curves also follow their normal scores


class Estimator:
    """`hints` may come after the outcome. Those that bear on where it is missing serve to fill it.

    A `whole` one leaves out the rows where the exposure is missing.
    """

    def __init__(
        self,
        data: Dataset,
        asked: Question,
        adjusters: Sequence[str],
        hints: Sequence[str] = (),
        seed: int = 0,
        whole: bool = False,
    ) -> None:
        self._asked, self._adjusters, self._seed = asked, tuple(adjusters), seed
        self._hints = _telling(data, asked, [name for name in hints if name not in adjusters])
        data = data.select(data.numbers([*adjusters, *self._hints, asked.exposure, asked.outcome]))
        data, rows = (
            arranged(data, asked.outcome) if data.gaps and not whole else (data, np.arange(data.rows))
        )
        response = asked.response(data)
        usable = data.codes[data.number(asked.outcome)] == GAP if self._hints else np.zeros(data.rows, bool)
        usable |= ~np.isnan(response)
        if whole:
            usable &= data.codes[data.number(asked.exposure)] != GAP
        rows = rows[usable[rows]]
        self._outcome = Variable.of_numbers(asked.outcome, response[rows])
        self._exposure = exposure_of(data, asked, rows)
        others = [
            Variable.of(data, name, rows)
            for name in data.names
            if name not in (asked.exposure, asked.outcome)
        ]
        others = [each for each in others if each.size > 1]
        self._helpers = [each for each in others if each.name in self._hints]
        self._variables = {
            each.name: each for each in (*others, self._exposure) if each.name not in self._hints
        }
        self._centre, self._unit = (0.0, 1.0) if asked.event is not None else self._outcome.spread
        self._scores = (self._outcome.points - self._centre) / self._unit
        known = (self._outcome.at >= 0) & (self._exposure.at >= 0)
        seen = {name: each.on(each.at[known]) for name, each in self._variables.items()}
        self._terms = choose_terms(seen, asked.exposure, self._scores[self._outcome.at[known]])
        self._gaps = sum(int((each.at < 0).sum()) for each in (*self._variables.values(), self._outcome))
        self._tables: list[tuple[Variables, np.ndarray]] = []

    def _fillings(self, rough: bool) -> list[tuple[Variables, np.ndarray]]:
        if not self._tables:
            cells = len(self._outcome.at) * sum(self._variables[t[0][0]].width(t[0][1]) for t in self._terms)
            count = _fillings_for(cells, rough)
            for at in Chain(list(self._links()), self._seed).fillings(count) if self._gaps else [{}]:
                variables = {name: each.on(at.get(name, each.at)) for name, each in self._variables.items()}
                self._tables.append((variables, self._scores[at.get(self._outcome.name, self._outcome.at)]))
        return self._tables

    def _links(self) -> Iterator[Link]:
        for name, each in self._variables.items():
            parts = [part for part in (STRAIGHT, CURVED) if ((name, part),) in self._terms]
            yield Link(each, parts, each is not self._exposure)
        yield from (Link(each, [STRAIGHT], False) for each in (self._outcome, *self._helpers))

    def _regression(self, variables: Variables, response: np.ndarray, terms: Sequence[Term]) -> Regression:
        return Regression(variables, terms, self._asked.exposure, response, self._asked.event is not None)

    def _settings(self, exposure: Variable) -> tuple[list[Setting], float]:
        """The two that are compared, and what their difference is multiplied by."""
        if exposure.compared:
            return [lambda part, at=at: exposure.table(part)[[at]] for at in exposure.compared], 1.0  # type: ignore[misc]
        if self._asked.levels:
            return [partial(exposure.line, points=np.array([value])) for value in self._asked.levels], 1.0
        step, values = STEP * exposure.spread[1], exposure.points[exposure.at]
        return [partial(exposure.line, points=values + side * step / 2) for side in (-1, 1)], 1 / step

    def answer(self, rough: bool = False) -> Answer:
        asked, differences, ratios, levels = self._asked, [], [], []
        for variables, response in self._fillings(rough):
            fit, exposure = self._regression(variables, response, self._terms), variables[asked.exposure]
            settings, factor = self._settings(exposure)
            start, end = map(fit.mean, settings)
            if not fit.identifies(start, end):
                raise NoOverlap(
                    f"No rows that are alike in {words.listing(self._adjusters)} differ in {asked.exposure} "
                    "as asked, so its effect cannot be told from theirs. Adjust for fewer variables."
                )
            found = fit.combined((-1, start), (1, end))
            groups = (
                [response[exposure.at == at] for at in exposure.compared] if asked.event is not None else []
            )
            # A group with no events, or nothing else, shows no noise. This gives it about the rule of three.
            differences.append(found._replace(variance=found.variance + sum(2 / len(g) ** 2 for g in groups)))
            levels.append((start.value, end.value))
            if asked.event is not None and min(levels[-1]) > 0 and all(group.any() for group in groups):
                found = fit.combined((-1 / start.value, start), (1 / end.value, end))
                ratios.append(found._replace(value=np.log(end.value / start.value)))
        total = pooled(differences)
        difference, means = np.array(total.interval()) * factor * self._unit, np.mean(levels, axis=0)
        if asked.event is not None and asked.levels:
            difference, means = difference.clip(-1, 1), means.clip(0, 1)
        logs = (
            np.array(pooled(ratios).interval()) * factor if len(ratios) == len(levels) else np.full(3, np.inf)
        )
        return Answer(
            self._adjusters,
            Interval(*difference.tolist()),
            Interval(*np.exp(logs).tolist())
            if np.abs(logs).max() < min(50 / asked.step, LARGEST_LOG)
            else None,
            tuple((self._centre + self._unit * means).tolist()) if asked.levels else None,
            abs(total.value) / max((total.variance * fit.freedom) ** 0.5, 1e-15),
            tuple(self._terms),
            fit.logistic,
            len(response),
            self._gaps,
            len(levels),
            self._hints,
            tuple(n for n, each in self._variables.items() if ((n, CURVED),) in self._terms and each.skewed),
        )

    def curve(self) -> pd.DataFrame | None:
        """The outcome's mean with a numeric exposure set to each of some values, with its interval."""
        if (exposure := self._exposure).compared:
            return None
        bend: Term = ((exposure.name, CURVED),)
        roomy = len(exposure.at) >= 4 * (len(self._terms) + exposure.width(CURVED))
        terms = [*self._terms, *([bend] if roomy and bend not in self._terms else [])]
        ends = exposure.quantiles([CURVE_TAIL, 1 - CURVE_TAIL])
        low, high = ends if ends[0] < ends[1] else exposure.points[[0, -1]]
        points = np.linspace(low, high, CURVE_POINTS)
        found: list[list[Quantity]] = []
        tables = self._fillings(True)
        for table in tables[: max(ROUGH_FILLINGS, len(tables) // 3)]:
            fit = self._regression(*table, terms)
            found.append(
                [fit.combined((1, fit.mean(partial(exposure.line, points=at)))) for at in points[:, None]]
            )
        means = self._centre + self._unit * np.array(
            [pooled(each).interval() for each in zip(*found, strict=True)]
        )
        means = means if self._asked.event is None else means.clip(0, 1)
        return pd.DataFrame(np.column_stack([points, means]), columns=["value", "mean", "low", "high"])

    def apart(self) -> float:
        """How far the adjusters fix the exposure.

        For two groups, the share of their rows whose odds of being in one are extreme beside the overall
        odds. For a number, the share of its variance that they explain.
        """
        variables, exposure = self._fillings(True)[0][0], self._asked.exposure
        terms = [term for term in self._terms if term[0][0] != exposure]
        if not (compared := self._exposure.compared):
            values = variables[exposure].columns(STRAIGHT)[:, 0]
            sketch = Sketch(values, (block(variables, term) for term in terms))
            return 1 - (sketch.left**2).sum() / max(len(values) - sketch.basis.shape[1], 1) / values.var(
                ddof=1
            )
        rows = np.isin(variables[exposure].at, compared)
        second = (variables[exposure].at[rows] == compared[1]).astype(float)
        variables = {name: each.on(each.at[rows]) for name, each in variables.items()}
        # Terms that only chance links to the group would make any small groups look apart.
        alone = Sketch(second)
        terms = [term for term in terms if alone.p_value(block(variables, term)) < HINT_LEVEL]
        chance, share = Regression(variables, terms, exposure, second, True).fitted.clip(0, 1), second.mean()
        towards, away = chance * (1 - share), (1 - chance) * share
        return float(np.mean((towards > RARE_ODDS * away) | (away > RARE_ODDS * towards)))

    @property
    def group_sizes(self) -> Mapping[str, int]:
        exposure = self._exposure
        return {exposure.labels[at]: int(exposure.counts[at]) for at in exposure.compared}


def _fillings_for(cells: int, rough: bool) -> int:
    count = int(np.clip(FILLED_CELLS // cells, FEWEST_FILLINGS, MOST_FILLINGS))
    return max(ROUGH_FILLINGS, count // 3) if rough else count


def _telling(data: Dataset, asked: Question, hints: Sequence[str]) -> tuple[str, ...]:
    missing, rows = data.codes[data.number(asked.outcome)] == GAP, np.arange(data.rows)
    if not missing.any():
        return ()
    sketch = Sketch(missing.astype(float))
    variables = (Variable.of(data, name, rows) for name in hints)
    return tuple(each.name for each in variables if sketch.p_value(each.columns(STRAIGHT)) < HINT_LEVEL)
