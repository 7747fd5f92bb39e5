"""Fitting a number to its parents.

The centre is fitted by least squares, once to the values and once to their normal scores, which suit skewed
and bounded numbers. The values win unless the scores predict the rows clearly better. A spread and a shape
for the noise are added where they pay. Last, if the model's values would not be distributed as the column
is, a scale sees to that.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.special import ndtr, ndtri

from mmhc_core.model.local.base import Columns
from mmhc_core.model.local.design import Design, Form, Menu
from mmhc_core.model.local.margin import Margin
from mmhc_core.model.local.regression import LEAST_SPREAD, Noise, Regression
from mmhc_core.model.local.terms import Sum

EVEN_DRAWS = 10_946  # a Fibonacci number, with the one before it as the step, makes the most even lattice
EVEN_STEP = 6_765
NEARLY_NORMAL = 0.997  # a correlation of values and normal scores at which they would give the same model
HEAP_STEPS = 12
ROWS_FOR_A_SHAPE = 40


def fit_regression(parents: Columns, own: np.ndarray, sizes: Mapping[str, int], copies: int) -> Regression:
    margin = Margin(own, copies)
    if not parents or len(margin.values) == 1:
        return fit_alone(parents, own, copies)
    menu, scores = Menu(parents, sizes, len(own), copies), margin.normal_scores(own)[1]
    as_values = Fitting(menu.for_number(own), scored=False)
    if np.corrcoef(own, scores)[0, 1] > NEARLY_NORMAL and not margin.heaps.any():
        return as_values.fit(parents, own, margin, copies, menu)
    # Both get a scale, or the one that has it would win by that alone.
    by_value = as_values.fit(parents, own, margin, copies, menu, with_scale=True)
    by_score = Fitting(menu.for_number(scores), scored=True).fit(parents, own, margin, copies, menu)
    edges = margin.slices(np.empty(0))
    gain = np.log(slice_chances(by_score, parents, own, edges, margin.rows)).sum()
    gain -= np.log(slice_chances(by_value, parents, own, edges, margin.rows)).sum()
    return by_score if gain / copies > math.log(margin.rows) else by_value.refitted(parents, own, copies)


def fit_alone(_: Columns, own: np.ndarray, copies: int) -> Regression:
    """The column's own distribution."""
    scale = Margin(own if len(own) else np.zeros(1), copies).scale(np.sort(_even_z()))
    return Regression(Sum(np.zeros(1)), Noise.normal(1), scale=scale, fitting=fit_alone)


def slice_chances(
    model: Regression, parents: Columns, own: np.ndarray, edges: np.ndarray, rows: float
) -> np.ndarray:
    """The probability of the slice that holds each value. One row's worth is spread over all the slices."""
    at, ends = np.searchsorted(edges, own, "right"), np.array([-np.inf, *edges, np.inf])
    chances = model.share(parents, ends[at + 1]) - model.share(parents, ends[at])
    return (chances * rows + 1 / (len(edges) + 1)) / (rows + 1)


@dataclass(frozen=True)
class Fitting:
    """The choices behind a regression, so that it can be fitted again without making them anew."""

    centre: Form
    scored: bool
    spread: Form = ()

    def __call__(self, parents: Columns, own: np.ndarray, copies: int) -> Regression:
        return self.fit(parents, own, Margin(own, copies), copies)

    def fit(
        self,
        parents: Columns,
        own: np.ndarray,
        margin: Margin,
        copies: int,
        menu: Menu | None = None,
        with_scale: bool = False,
    ) -> Regression:
        """With a menu, it chooses the form of the spread too."""
        design = Design(self.centre, parents, len(own), copies)
        if self.scored and margin.heaps.any():
            centre, centres, sd = _fit_through_heaps(design, *margin.normal_scores(own))
            return _scaled(Regression(centre, Noise.normal(sd), fitting=self), centres, 1.0, margin, True)
        target = margin.normal_scores(own)[1] if self.scored else own
        centre, centres = design.least_squares(target)
        residuals, free = target - centres, margin.rows - design.parameters()
        if free < 1 or not residuals.any():
            residuals, free = target - target.mean(), margin.rows
        sizes = np.abs(residuals) / np.abs(residuals).mean()
        form = menu.for_number(sizes, every_parent=False) if menu and sizes.std() > 1e-6 else self.spread
        spread, spreads = _fit_spread(Design(form, parents, len(own), copies), sizes)
        noise = _fit_noise(residuals / spreads * math.sqrt(margin.rows / free), margin.rows)
        least = 0.0 if margin.values[0] >= 0 else -np.inf
        model = Regression(centre, noise, spread, None, least, replace(self, spread=form))
        return _scaled(model, centres, spreads, margin, self.scored or with_scale)


def _fit_through_heaps(
    design: Design, start: np.ndarray, middle: np.ndarray, end: np.ndarray
) -> tuple[Sum, np.ndarray, float]:
    """EM, where a cell says only in which stretch its normal score lies. A heap's stretch is a long one."""
    centre, centres = design.least_squares(middle)
    long = np.flatnonzero(end - start > 0.05)
    expected, variance = middle.copy(), max(float(np.var(middle - centres)), 0.01)
    for _ in range(HEAP_STEPS):
        sd = math.sqrt(variance)
        low = np.clip((start[long] - centres[long]) / sd, -6, 5)
        high = np.clip((end[long] - centres[long]) / sd, -5, 6).clip(low + 0.01)
        at_low, at_high = (np.exp(-z * z / 2) / math.sqrt(2 * math.pi) for z in (low, high))
        chance = ndtr(high) - ndtr(low)
        shift = (at_low - at_high) / chance
        within = variance * (1 + (low * at_low - high * at_high) / chance - shift**2).sum() / len(middle)
        expected[long] = np.clip(centres[long] + sd * shift, start[long], end[long])
        centre, centres = design.least_squares(expected)
        variance = max(float(np.var(expected - centres) + within), 1e-4)
    return centre, centres, math.sqrt(variance)


def _fit_spread(design: Design, sizes: np.ndarray) -> tuple[Sum | None, np.ndarray | float]:
    """The residuals' mean size in each row, if that makes them likelier under a Laplace distribution."""
    if design.form:
        spread, spreads = design.least_squares(sizes)
        spreads = np.maximum(spreads, LEAST_SPREAD)
        if (np.log(spreads) + sizes / spreads).mean() < 1:
            return spread, spreads
    return None, 1.0


def _fit_noise(residuals: np.ndarray, rows: float) -> Noise:
    """Normal, unless the residuals' own quantiles describe them better than they cost."""
    sd = math.sqrt(residuals @ residuals / len(residuals))
    normal, reach = Noise.normal(sd), -ndtri(min(4 / rows, 0.5))
    if rows < ROWS_FOR_A_SHAPE:
        return normal
    z, ascending = np.linspace(-reach, reach, 1 + 2 * round(reach / 0.55)), np.sort(residuals)
    points = np.interp(ndtr(z) * len(ascending) - 0.5, np.arange(len(ascending)), ascending)
    steps = np.maximum(np.diff(points), 0.02 * sd * np.diff(z))
    own = Noise(z, np.append(0, steps.cumsum()))
    own = Noise(z, own.residuals - own.at(_even_z()).mean())
    gain = rows * (own.log_density(ascending) - normal.log_density(ascending)).mean()
    return own if gain > len(z) * math.log(rows) / 4 else normal


def _scaled(
    model: Regression, centres: np.ndarray, spreads: np.ndarray | float, margin: Margin, needed: bool
) -> Regression:
    """The model with a scale, unless its values have the column's distribution already."""
    spreads = np.broadcast_to(spreads, centres.shape)
    rows = np.argsort(centres + 1e-6 * centres.std() * spreads)
    rows = rows[((np.arange(EVEN_DRAWS) + 0.5) * len(rows) / EVEN_DRAWS).astype(int)]
    latent = np.sort(centres[rows] + spreads[rows] * model.noise.at(_even_z()))
    if not (needed or margin.stepped or margin.heaps.any()):
        shares = np.searchsorted(latent, margin.values) / EVEN_DRAWS
        misfit = np.abs(shares - (margin.before + margin.after) / 2).max()
        if (
            misfit < 0.01 + 0.8 / math.sqrt(margin.rows)
            and shares[0] + 1 - shares[-1] < 0.002 + 5 / margin.rows
        ):
            return model
    return replace(model, scale=margin.scale(latent))


@cache
def _even_z() -> np.ndarray:
    """Standard normal numbers of which every run is evenly spread."""
    return ndtri((np.arange(EVEN_DRAWS) * EVEN_STEP % EVEN_DRAWS + 0.5) / EVEN_DRAWS)
