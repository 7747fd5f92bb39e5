"""What is asked: which change of the exposure, and which measure of the outcome."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mmhc_core import words
from mmhc_core.analysis.effect.units import Units
from mmhc_core.data.cells import written
from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.errors import InputError

LEAST_ROWS = 5


@dataclass(frozen=True)
class Asked:
    """The arguments of `effect`. None stands for a default, which follows the data and the network."""

    exposure: str
    outcome: str
    levels: tuple[Any, Any] | None = None
    adjust: tuple[str, ...] | None = None
    event: str | None = None

    def renamed(self, rename: Callable[[str], str]) -> "Asked":
        adjust = None if self.adjust is None else tuple(map(rename, self.adjust))
        return replace(self, exposure=rename(self.exposure), outcome=rename(self.outcome), adjust=adjust)

    def __str__(self) -> str:
        return f"The effect of {self.exposure} on {self.outcome}"


@dataclass(frozen=True)
class Question:
    """What was asked, checked against the data and with the defaults filled in."""

    asked: Asked
    levels: tuple[Any, Any] | None  # two labels, two numbers, or None for one unit more
    event: str | None  # the level whose probability is meant, or None for a mean
    scores: tuple[float, ...] = ()  # what each level of the outcome counts for; NaN if it is off the scale
    counted: bool = False  # whether those are positions on a scale
    exposure_units: Units = field(default_factory=Units)
    outcome_units: Units = field(default_factory=Units)

    @property
    def exposure(self) -> str:
        return self.asked.exposure

    @property
    def outcome(self) -> str:
        return self.asked.outcome

    @property
    def groups(self) -> bool:
        """Whether two levels are compared, and not values of a number."""
        return self.levels is not None and isinstance(self.levels[0], str)

    @property
    def step(self) -> float:
        """The units of the exposure for which a slope is told. The numbers themselves are for one."""
        return self.exposure_units.step[1] if self.levels is None else 1

    def compared(self) -> list[str]:
        """The two levels as text."""
        return [each if isinstance(each, str) else f"{each:.15g}" for each in self.levels or ()]

    def response(self, data: Dataset) -> np.ndarray:
        """The outcome as a number in each row, with NaN for a gap."""
        at = data.number(self.outcome)
        if (values := data.values[at]) is not None:
            return values
        return np.append(self.scores, np.nan).take(data.codes[at], mode="clip")


def binned(data: Dataset) -> set[str]:
    return (
        {each.name for each in data.origin.columns if each.included and each.binned} if data.origin else set()
    )


def scale(data: Dataset, name: str) -> np.ndarray:
    """An ordered answer's points: its labels where those are numbers, and otherwise 1, 2, 3 and so on."""
    at = data.number(name)
    labels = data.levels[at][: data.points[at] or None]
    try:
        numbers = np.array(labels, float)
    except ValueError:
        numbers = np.zeros(len(labels))
    rising = np.isfinite(numbers).all() and (np.diff(numbers) > 0).all()
    return numbers if rising else np.arange(1.0, len(labels) + 1)


def question(data: Dataset, exposure: Any, outcome: Any, levels: Any, adjust: Any, event: Any) -> Question:
    exposure, outcome = data.named(data.numbers([exposure, outcome]))
    if exposure == outcome:
        raise InputError(f"{exposure} is both the exposure and the outcome. Choose two different variables.")
    event = None if event is None else _label(data, outcome, event)
    measured = _measure(data, Asked(exposure, outcome, None, _adjust(data, exposure, outcome, adjust), event))
    response = measured.response(data)
    rows = ~np.isnan(response) & (data.codes[data.number(exposure)] != GAP)
    if rows.sum() < LEAST_ROWS:
        raise InputError(
            f"Only {words.count(int(rows.sum()), 'row')} give both {exposure} and {outcome}. An effect needs "
            f"at least {LEAST_ROWS}."
        )
    if np.ptp(response[rows]) == 0:
        said = f"is {'always' if response[rows][0] else 'never'} {measured.event}" if measured.event else ""
        raise InputError(
            f"{outcome} {said or 'never varies'} in the rows that give {exposure}, so nothing can be "
            "compared."
        )
    compared = _levels(data, exposure, levels, rows)
    return replace(
        measured,
        levels=compared,
        asked=replace(measured.asked, levels=None if levels is None else compared),
        exposure_units=Units.of(data, exposure),
        outcome_units=Units.of(data, outcome),
    )


def _adjust(data: Dataset, exposure: str, outcome: str, adjust: Any) -> tuple[str, ...] | None:
    if adjust is None:
        return None
    given = adjust if isinstance(adjust, Iterable) and not isinstance(adjust, str) else [adjust]
    names = data.named(sorted(set(data.numbers(given))))
    for name, part in ((exposure, "exposure"), (outcome, "outcome")):
        if name in names:
            raise InputError(f"{name} is the {part}, so it cannot be adjusted for. Take it out of adjust.")
    return names


def _label(data: Dataset, name: str, given: Any) -> str:
    at = data.number(name)
    if data.kinds[at] == "number":
        raise InputError(
            f"{name} is a number, so its mean is compared and it takes no event. Leave that out."
        )
    for label in (str(given), written(given)):
        if label in data.levels[at]:
            return label
    raise InputError(words.unknown(f"level of {name}", str(given), data.levels[at]))


def has_mean(data: Dataset, name: str) -> bool:
    """Whether an outcome is averaged unless a level is asked for."""
    kind = data.kinds[data.number(name)]
    return kind == "number" or (kind == "ordered" and name not in binned(data) and len(scale(data, name)) > 2)


def _measure(data: Dataset, asked: Asked) -> Question:
    at = data.number(asked.outcome)
    labels = data.levels[at]
    if data.kinds[at] == "number":
        return Question(asked, None, None)
    if asked.event is None and has_mean(data, asked.outcome):
        points = scale(data, asked.outcome).tolist()
        scores = (*points, *[math.nan] * (len(labels) - len(points)))
        return Question(asked, None, None, scores, list(map(written, points)) != list(labels[: len(points)]))
    event = labels[: data.points[at] or None][-1] if asked.event is None else asked.event
    return Question(asked, None, event, tuple(float(label == event) for label in labels))


def _levels(data: Dataset, exposure: str, given: Any, rows: np.ndarray) -> tuple[Any, Any] | None:
    at = data.number(exposure)
    values, labels = data.values[at], data.levels[at]
    seen = [labels[code] for code in np.unique(data.codes[at][rows])]
    if len(seen) < 2 if values is None else np.ptp(values[rows]) == 0:
        raise InputError(
            f"{exposure} never varies in the rows that give the outcome, so nothing can be compared."
        )
    if given is None:
        on_scale = [label for label in seen if label in labels[: data.points[at] or None]]
        ends = on_scale if len(on_scale) > 1 else seen
        return (ends[0], ends[-1]) if values is None else None
    if isinstance(given, str) or not isinstance(given, Iterable) or len(given := list(given)) != 2:
        raise InputError(f'levels must be two values of {exposure}, such as ("no", "yes"), but is {given!r}.')
    start, end = (
        _label(data, exposure, each) if values is None else _value(exposure, each, values[rows])
        for each in given
    )
    if start == end:
        raise InputError(f"Both levels of {exposure} are {start}. Choose two different ones.")
    for label in (start, end) if values is None else ():
        if label not in seen:
            raise InputError(f"No row with {exposure} = {label} gives the outcome. Compare other levels.")
    return start, end


def _value(name: str, given: Any, values: np.ndarray) -> float:
    try:
        value = float(given)
    except (TypeError, ValueError, OverflowError):
        value = math.nan
    if not values.min() <= value <= values.max():
        raise InputError(
            f"{name} is a number, and the rows say nothing outside {values.min():.15g} to "
            f"{values.max():.15g}. Compare two values in that range, not {given!r}."
        )
    return value
