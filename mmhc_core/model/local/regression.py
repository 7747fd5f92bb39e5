"""A number: a centre that the parents move, plus noise, read off a scale.

    value = scale(centre(parents) + spread(parents) × noise(z)),  where z is standard normal

With no spread, no scale and normal noise this is the textbook regression. `noise` gives the residuals any
shape. `scale` gives the values any margin, with bounds, whole numbers or a heap of zeros. What lies inside
its brackets is called *latent*.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import log_ndtr, ndtr, ndtri

from mmhc_core.model.local.base import Columns
from mmhc_core.model.local.terms import Sum

LEAST_SPREAD = 0.1
FAR = 1e3  # in z; further out, the rows could not be told apart anyway

Side = Literal["left", "right"]


@dataclass(frozen=True, eq=False)
class Noise:
    """The residual at some values of z, joined by straight lines that go on beyond the first and last."""

    z: np.ndarray
    residuals: np.ndarray  # rising

    @classmethod
    def normal(cls, sd: float) -> "Noise":
        return cls(np.array([0.0, 1.0]), np.array([0.0, sd]))

    def at(self, z: np.ndarray) -> np.ndarray:
        return _along(z, self.z, self.residuals)[0]

    def z_of(self, residuals: np.ndarray) -> np.ndarray:
        return _along(residuals, self.residuals, self.z)[0]

    def log_density(self, residuals: np.ndarray) -> np.ndarray:
        """Up to a constant."""
        z, slopes = _along(residuals, self.residuals, self.z)
        return np.log(slopes) - z * z / 2


@dataclass(frozen=True, eq=False)
class Scale:
    """The value at some latent points, joined by straight lines, and level beyond the first and last.

    A value that is listed twice is a heap: a whole stretch of the latent axis gives it.
    """

    latent: np.ndarray
    values: np.ndarray

    def at(self, latent: np.ndarray) -> np.ndarray:
        return np.interp(latent, self.latent, self.values)

    def latent_of(self, values: np.ndarray, side: Side) -> np.ndarray:
        """The left or the right end of the stretch that gives each value."""
        place = np.searchsorted(self.values, values, side)
        before, after = np.maximum(place - 1, 0), np.minimum(place, len(self.values) - 1)
        with np.errstate(divide="ignore", invalid="ignore"):
            part = (values - self.values[before]) / (self.values[after] - self.values[before])
            inside = self.latent[before] * (1 - part) + self.latent[after] * part
        return np.where(before < after, inside, np.where(place == 0, -np.inf, np.inf))


@dataclass(frozen=True, eq=False)
class Regression:
    """
    >>> height = Regression(Sum(np.array([170.0])), Noise.normal(10))
    >>> height.draw({}, np.array([0.5, 0.975])).round(1), height.share({}, np.array(170.0))
    (array([170. , 189.6]), np.float64(0.5))
    """

    centre: Sum
    noise: Noise
    spread: Sum | None = None
    scale: Scale | None = None
    least: float = -np.inf  # without a scale, lower values are raised to this
    fitting: Callable[[Columns, np.ndarray, int], "Regression"] | None = None  # how it was fitted, if it was

    def draw(self, parents: Columns, uniform: np.ndarray) -> np.ndarray:
        return self.at(parents, ndtri(np.clip(uniform, 1e-300, 1 - 1e-16)))

    def log_chance(self, parents: Columns, own: np.ndarray) -> np.ndarray:
        """A heap has a probability, and any other value a density. Past a bound is as good as at it."""
        centre, spread = self.centre(parents)[0], self._spread(parents)
        own = np.clip(own, *(self.scale.values[[0, -1]] if self.scale else (self.least, np.inf)))
        low, high = self._latent(own, "left"), self._latent(own, "right")
        point = low >= high
        logs = self.noise.log_density((np.where(point, low, 0) - centre) / spread) - np.log(spread)
        if point.all():
            return logs
        return np.where(point, logs, _log_between(*(self._z(end, centre, spread) for end in (low, high))))

    def refitted(self, parents: Columns, own: np.ndarray, copies: int) -> "Regression":
        return self.fitting(parents, own, copies) if self.fitting else self

    def at(self, parents: Columns, z: np.ndarray) -> np.ndarray:
        latent = self.centre(parents)[0] + self._spread(parents) * self.noise.at(z)
        return self.scale.at(latent) if self.scale else np.maximum(latent, self.least)

    def z_of(self, parents: Columns, values: np.ndarray, side: Side = "left") -> np.ndarray:
        """The least or the greatest z that gives each value."""
        return self._z(self._latent(values, side), self.centre(parents)[0], self._spread(parents))

    def share(self, parents: Columns, values: np.ndarray) -> np.ndarray:
        """The probability of being below each value."""
        return ndtr(self.z_of(parents, values))

    def draw_between(
        self, parents: Columns, low: float, high: float, uniform: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Values from `low` up to but not including `high`, and the log probability of being there."""
        start, end = self.z_of(parents, np.array([[low], [high]]))
        upper = start + end > 0  # shares near 1 have few digits left, so the upper tail is mirrored
        near, far = (ndtr(np.where(upper, -z, z)) for z in (start, end))
        z = ndtri(np.clip(near + uniform * (far - near), 1e-300, 1 - 1e-16))
        values = np.clip(self.at(parents, np.where(upper, -z, z)), low, np.nextafter(high, low))
        return values, _log_between(start, end)

    def _spread(self, parents: Columns) -> np.ndarray | float:
        return np.maximum(self.spread(parents)[0], LEAST_SPREAD) if self.spread else 1.0

    def _latent(self, values: np.ndarray, side: Side) -> np.ndarray:
        if self.scale:
            return self.scale.latent_of(values, side)
        return np.where(values <= self.least if side == "left" else values < self.least, -np.inf, values)

    def _z(self, latent: np.ndarray, centre: np.ndarray, spread: np.ndarray | float) -> np.ndarray:
        return np.clip(self.noise.z_of((latent - centre) / spread), -FAR, FAR)


def _along(x: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The height and the slope of a broken line."""
    piece = np.searchsorted(xs[1:-1], x) if len(xs) > 2 else 0
    slopes = (np.diff(ys) / np.diff(xs))[piece]
    return ys[piece] + (x - xs[piece]) * slopes, slopes


def _log_between(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """ln P(low < z < high), also far out in a tail."""
    upper = low + high > 0
    small, large = log_ndtr(np.where(upper, -high, low)), log_ndtr(np.where(upper, -low, high))
    with np.errstate(divide="ignore"):
        return large + np.log(-np.expm1(np.minimum(small - large, 0)))
