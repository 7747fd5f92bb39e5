"""The outcome's regression, and its mean over all rows with the exposure set to one value (standardisation).

Variances are the leverage-corrected sandwich (HC2) by the delta method, so they need neither normal noise nor
the same noise everywhere.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, stdtrit

from mmhc_core.analysis.effect.terms import Term, Variables, block, product, whitening

EVENTS_A_COLUMN = 3  # with fewer of the rarer level, a logistic fit is too biased and a linear one is used
Setting = Callable[[str], np.ndarray]  # the exposure's columns, by part: one row, or one for each row


class Interval(NamedTuple):
    """An estimate with its 95% interval."""

    estimate: float
    low: float
    high: float


class Quantity(NamedTuple):
    value: float
    variance: float
    freedom: float

    def interval(self) -> Interval:
        half = float(stdtrit(self.freedom, 0.975)) * self.variance**0.5
        return Interval(self.value, self.value - half, self.value + half)


def pooled(each: Sequence[Quantity]) -> Quantity:
    """Rubin's rules, over the fillings."""
    values, variances, freedoms = np.array(each).T
    between = (1 + 1 / len(each)) * values.var(ddof=1) if len(each) > 1 else 0.0
    total = variances.mean() + between
    share = between / total if between else 0.0
    freedom = 1 / (share**2 / max(len(each) - 1, 1) + 1 / freedoms.mean())
    return Quantity(float(values.mean()), float(total), float(freedom))


@dataclass(frozen=True)
class Mean:
    by_row: np.ndarray
    gradient: np.ndarray  # of its average, in the coefficients

    @property
    def value(self) -> float:
        return float(self.by_row.mean())


class Regression:
    """Least squares, or logistic for a response of 0 and 1 with enough of both."""

    def __init__(
        self, variables: Variables, terms: Sequence[Term], exposure: str, response: np.ndarray, event: bool
    ) -> None:
        self._variables, self._exposure, rows = variables, exposure, len(response)
        self._moving = [term for term in terms if term[0][0] == exposure]
        still = [block(variables, term) for term in terms if term not in self._moving]
        self._still = np.hstack([np.ones((rows, 1)), *still])
        columns = np.hstack([self._still, *(block(variables, term) for term in self._moving)])
        gram = columns.T @ columns / rows
        self._whiten, adjusting = _in_two_blocks(gram, self._still.shape[1])
        self._design = design = columns @ self._whiten
        self._unwhiten = gram @ self._whiten
        self._response, self.freedom = response, max(rows - design.shape[1], 1)
        enough = event and EVENTS_A_COLUMN * design.shape[1] <= min(response.sum(), rows - response.sum())
        logistic = _logistic(design, self._softened(response)) if enough else None
        self.logistic = logistic is not None
        coefficients = _linear(design, response, adjusting) if logistic is None else logistic
        self._coefficients = self._whiten @ coefficients
        self._base = self._still @ self._coefficients[: self._still.shape[1]]
        self.fitted, self._weights = self._at(design @ coefficients)
        self._bread = np.linalg.pinv((design.T * self._weights) @ design, hermitian=True)
        leverage = self._weights * np.einsum(
            "ij,ij->i", design @ self._bread if self.logistic else design / rows, design
        )
        squares = (response - self.fitted) ** 2
        alone = leverage > 0.99  # a row that the fit passes through says nothing of its own noise
        self._noise = np.where(alone, squares.sum() / self.freedom, squares / np.maximum(1 - leverage, 0.01))

    def _softened(self, response: np.ndarray) -> np.ndarray:
        """One more row, spread over all, keeps a logistic fit finite where a column separates the levels."""
        return response + (response.mean() - response) / (len(response) + 1)

    def _at(self, predictor: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mean and its slope, with the softening undone."""
        if not self.logistic:
            return predictor, np.ones(len(predictor))
        chance, rows = expit(predictor), len(predictor)
        return chance + (chance - self._response.mean()) / rows, chance * (1 - chance) * (1 + 1 / rows)

    def mean(self, setting: Setting) -> Mean:
        rows, blocks = len(self._base), [np.empty((len(self._base), 0))]
        for (_, part), *others in self._moving:
            own = setting(part)
            blocks.append(
                product(
                    [
                        np.broadcast_to(own, (rows, own.shape[1])),
                        *(block(self._variables, (each,)) for each in others),
                    ]
                )
            )
        moving = np.hstack(blocks)
        by_row, slopes = self._at(self._base + moving @ self._coefficients[self._still.shape[1] :])
        return Mean(by_row, np.concatenate([slopes @ self._still, slopes @ moving]) / rows)

    def identifies(self, start: Mean, end: Mean) -> bool:
        """Whether the rows can tell the change from what the adjusters do."""
        gradient = end.gradient - start.gradient
        lost = gradient - self._unwhiten @ (self._whiten.T @ gradient)
        return bool(np.linalg.norm(lost) <= 1e-3 * np.linalg.norm(gradient))

    def combined(self, *means: tuple[float, Mean]) -> Quantity:
        """A weighted sum of means. Its freedom is Satterthwaite's, so a small group widens the interval."""
        by_row = np.sum([weight * mean.by_row for weight, mean in means], axis=0)
        gradient = np.sum([weight * mean.gradient for weight, mean in means], axis=0)
        pull = (self._design @ (self._bread @ (self._whiten.T @ gradient))) ** 2
        shares = pull * self._weights / max((pull * self._weights).sum(), np.finfo(float).tiny)
        freedom = np.clip(1 / max((shares**2).sum(), 1e-12) - 1, 1, self.freedom)
        return Quantity(
            float(by_row.mean()), float(pull @ self._noise + by_row.var() / len(by_row)), float(freedom)
        )


def _in_two_blocks(gram: np.ndarray, first: int) -> tuple[np.ndarray, int]:
    """A whitening whose leading columns span the `first` ones, and how many those are."""
    sizes, identity = np.sqrt(np.diag(gram)), np.eye(len(gram))
    leading = identity[:, :first] @ whitening(gram[:first, :first], sizes[:first])
    rest = identity[:, first:] - leading @ (leading.T @ gram[:, first:])
    return np.hstack([leading, rest @ whitening(rest.T @ gram @ rest, sizes[first:])]), leading.shape[1]


def _linear(design: np.ndarray, response: np.ndarray, adjusting: int) -> np.ndarray:
    """The adjusters are projected out first (Frisch–Waugh–Lovell), which leaves a fit of a few columns."""
    from statsmodels.regression.linear_model import OLS

    held, own = design[:, :adjusting], design[:, adjusting:]
    projected = response @ held / len(response)
    return np.append(
        projected, OLS(response - held @ projected, own, hasconst=False).fit().params if own.size else []
    )


def _logistic(design: np.ndarray, response: np.ndarray) -> np.ndarray | None:
    from statsmodels.discrete.discrete_model import Logit

    share = response.mean()
    start = design.mean(axis=0) * np.log(share / (1 - share))
    quiet = {"disp": False, "warn_convergence": False, "skip_hessian": True, "callback": lambda _: None}
    for first in (start, np.zeros_like(start)):
        with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
            found = Logit(response, design, check_rank=False, hasconst=True).fit(first, maxiter=40, **quiet)
            if found.mle_retvals["converged"] and np.isfinite(found.params).all():
                return found.params
    return None
