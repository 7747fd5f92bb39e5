"""A category with a number among its parents: each level's log odds are a sum of terms.

With a curve for a term, a level can be likeliest in a middle band of a number. The weights maximise the
likelihood under a weak ridge, which keeps them finite where a number parts the levels perfectly.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from mmhc_core.model.local.base import Columns
from mmhc_core.model.local.design import Design, Form, Menu
from mmhc_core.model.local.table import draw_levels
from mmhc_core.model.local.terms import Sum

RIDGE = 0.1  # a normal prior on each weight, of about ±3 in log odds for one standard deviation of a parent
PRIOR_ROWS = 0.5  # shared evenly among the levels, so that none is impossible


@dataclass(frozen=True, eq=False)
class Logistic:
    log_odds: Sum  # an output for each level
    form: Form = ()  # if fitted
    weights: np.ndarray | None = None  # levels × (the centre, then the form's features)

    def draw(self, parents: Columns, uniform: np.ndarray) -> np.ndarray:
        chances = np.exp(self._log_chances(parents))
        rows = np.arange(chances[0].size).reshape(chances.shape[1:])
        return draw_levels(chances.reshape(len(chances), -1).T, rows, uniform)

    def log_chance(self, parents: Columns, own: np.ndarray) -> np.ndarray:
        logs = self._log_chances(parents)
        rows = np.arange(logs[0].size).reshape(logs.shape[1:])
        return logs.take(own.astype(np.intp) * rows.size + rows)

    def refitted(self, parents: Columns, own: np.ndarray, copies: int) -> "Logistic":
        design = Design(self.form, parents, len(own), copies)
        start = self.weights
        if start is None:
            start = np.zeros((len(self.log_odds.base), 1 + len(design.gram)))
        weights = _likeliest(design, own, start)
        return replace(self, log_odds=design.sum(weights[:, 0], weights[:, 1:]), weights=weights)

    def _log_chances(self, parents: Columns) -> np.ndarray:
        return _normalised(np.array(self.log_odds(parents)))


def fit_logistic(
    parents: Columns, own: np.ndarray, sizes: Mapping[str, int], size: int, copies: int
) -> Logistic:
    """Lines first. Curves and interactions are judged by how much one step from there would gain."""
    menu, even = Menu(parents, sizes, len(own), copies), Sum(np.zeros(size))
    plain = Logistic(even, menu.plain).refitted(parents, own, copies)
    if size == 1:
        return plain
    log_odds = np.array(plain.log_odds(parents))
    chances = np.exp(_normalised(log_odds))
    weights = chances * (1 - chances)
    weights += 0.05 * weights.mean(axis=1, keepdims=True)  # so that one surprising row cannot buy a curve
    form = menu.for_levels(log_odds + ((own == np.arange(size)[:, None]) - chances) / weights, weights)
    return plain if form == menu.plain else Logistic(even, form).refitted(parents, own, copies)


def _normalised(log_odds: np.ndarray) -> np.ndarray:
    shifted = log_odds - log_odds.max(axis=0)
    return shifted - np.log(np.exp(shifted).sum(axis=0))


def _likeliest(design: Design, own: np.ndarray, start: np.ndarray) -> np.ndarray:
    """The search runs on uncorrelated features, where it needs few steps."""
    from scipy.optimize import minimize  # slow to load, and tables of categories never need it

    size, rows = len(start), len(own) / design.copies
    ridge = RIDGE / rows * np.diag(np.arange(start.shape[1]) > 0)
    features = np.vstack([np.ones(len(own)), design.features])
    mixing = np.linalg.cholesky(features @ features.T / len(own) + ridge)
    unmixing = np.linalg.inv(mixing)
    features, ridge = unmixing @ features, unmixing @ ridge @ unmixing.T
    wanted = ((own == np.arange(size)[:, None]) * rows + PRIOR_ROWS / size) / (rows + PRIOR_ROWS)

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(start.shape)
        logs, pull = _normalised(weights @ features), weights @ ridge
        slope = (np.exp(logs) - wanted) @ features.T / len(own) + pull
        return np.vdot(pull, weights) / 2 - np.vdot(wanted, logs) / len(own), slope.ravel()

    options = {"gtol": 1e-3 / rows**0.5, "ftol": 0, "maxiter": 300}
    found = minimize(loss, (start @ mixing).ravel(), jac=True, method="L-BFGS-B", options=options)
    return found.x.reshape(start.shape) @ unmixing
