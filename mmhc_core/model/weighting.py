"""Weighted rows that stand for a network given its evidence, where no exact answer can be had.

Rows are drawn parents first and weighted by the likelihood of the evidence. Sharp evidence would leave
nearly all the weight on a few rows. So each of its ancestors is drawn from a standard normal number z, and
pilot runs find the normal distribution of those z that the evidence favours (adaptive importance sampling).
The weights correct for that, and some rows are always drawn the plain way, in case it misses something.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from mmhc_core import words
from mmhc_core.model.conditions import Condition, Span
from mmhc_core.model.joint import Joint
from mmhc_core.model.sampling import even_numbers, forward_sample

FEW_SAMPLES = 100  # an estimate worth fewer rows than this is called unreliable
PILOT_ROWS = 2_500
MOST_PILOTS = 24
GOOD_WORTH = 0.3  # of a pilot's rows; no better distribution is sought then
STEP_WORTH = 0.1  # weights are flattened until they are worth this much, so that each step is a safe one
PLAIN_EVERY = 8  # rows
MOST_ADAPTED = 200  # variables


@dataclass(frozen=True)
class Weighted:
    columns: dict[str, np.ndarray]
    weights: np.ndarray  # they sum to 1

    @property
    def worth(self) -> float:
        """In independent rows."""
        return float(1 / (self.weights @ self.weights))

    @property
    def accuracy(self) -> str:
        if self.worth >= FEW_SAMPLES:
            return f"Each probability is good to about ±{self.worth**-0.5:.2g}."
        return (
            f"The evidence is so rare that they are worth only {words.count(round(self.worth), 'row')}, "
            "which makes the estimates unreliable. Observe fewer variables."
        )


@dataclass(frozen=True)
class Proposal:
    """A normal distribution of the z of some variables: mean + root @ standard normal numbers."""

    names: tuple[str, ...]
    mean: np.ndarray
    root: np.ndarray

    def draw(self, rows: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
        """Variables × rows of z, and the log weights that make them standard normal again."""
        plain = ndtri([even_numbers(name, rows, seed) for name in self.names])
        z, share = self.mean[:, None] + self.root @ plain, 1 / PLAIN_EVERY
        z[:, ::PLAIN_EVERY] = plain[:, ::PLAIN_EVERY]
        own = self._standard(z)
        log_ratio = ((z * z).sum(axis=0) - (own * own).sum(axis=0)) / 2 - np.linalg.slogdet(self.root)[1]
        return z, -np.logaddexp(np.log(share), np.log1p(-share) + log_ratio)

    def towards(self, z: np.ndarray, weights: np.ndarray) -> "Proposal":
        """The distribution of these weighted rows, as far as it differs from this one by more than chance."""
        own, chance = self._standard(z), len(self.names) * (weights @ weights)
        shift = own @ weights
        own -= shift[:, None]
        variances, axes = np.linalg.eigh((own * weights) @ own.T)
        usual = np.abs(np.sqrt(np.abs(variances)) - 1) < np.sqrt(chance)  # the Marchenko–Pastur band
        widths = np.where(usual, 1, 1.1 * np.sqrt(np.maximum(variances, 1e-4)))
        shift *= max(0, 1 - chance / (shift @ shift + 1e-300))
        return Proposal(self.names, self.mean + self.root @ shift, self.root @ (axes * widths) @ axes.T)

    def _standard(self, z: np.ndarray) -> np.ndarray:
        return np.linalg.inv(self.root) @ (z - self.mean[:, None])


def weighted(network: Joint, observed: Mapping[str, Condition], rows: int) -> Weighted | None:
    """None if no row allows the evidence."""
    proposal = _adapted(network.part(observed), observed) if observed else None
    columns, _, log_weights = _draw(network, observed, proposal, rows, 0)
    return normalised(columns, log_weights)


def normalised(columns: dict[str, np.ndarray], log_weights: np.ndarray) -> Weighted | None:
    if not log_weights.max() > -np.inf:
        return None
    weights = np.exp(log_weights - log_weights.max())
    return Weighted(columns, weights / weights.sum())


def _draw(
    network: Joint, observed: Mapping[str, Condition], proposal: Proposal | None, rows: int, seed: int
) -> tuple[dict[str, np.ndarray], np.ndarray, np.ndarray]:
    z, corrections = proposal.draw(rows, seed) if proposal else (np.empty((0, rows)), np.zeros(rows))
    adapted = dict(zip(proposal.names if proposal else (), np.minimum(ndtr(z), 1 - 1e-16), strict=True))
    columns, log_weights = forward_sample(
        network,
        rows,
        lambda name: adapted[name] if name in adapted else even_numbers(name, rows, seed),
        observed,
    )
    return columns, z, log_weights + corrections


def _adapted(ancestors: Joint, observed: Mapping[str, Condition]) -> Proposal | None:
    """The best distribution that the pilots met, or None if that is the plain one."""
    free = sorted(
        name for name in ancestors.names if name not in observed or isinstance(observed[name], Span)
    )
    if not 0 < len(free) <= MOST_ADAPTED:
        return None
    proposal, best, most = Proposal(tuple(free), np.zeros(len(free)), np.eye(len(free))), None, 0.0
    for pilot in range(MOST_PILOTS):
        _, z, log_weights = _draw(ancestors, observed, proposal, PILOT_ROWS, pilot + 1)
        if not (rows := normalised({}, log_weights)):
            break
        if rows.worth > 0.8 * most:  # among poor ones, the later is the nearer
            best, most = proposal if pilot else None, max(most, rows.worth)
        if rows.worth > GOOD_WORTH * PILOT_ROWS:
            break
        proposal = proposal.towards(z, _flattened(log_weights))
    return best


def _flattened(log_weights: np.ndarray) -> np.ndarray:
    """The weights, raised to about the highest power up to 1 at which they are worth enough."""
    below = log_weights - log_weights.max()
    for power in 0.7 ** np.arange(120):
        weights = np.exp(below * power)
        if weights.sum() ** 2 >= STEP_WORTH * len(weights) * (weights @ weights):
            break
    return weights / weights.sum()
