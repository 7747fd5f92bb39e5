"""The log of the chi-squared tail, which stays finite where scipy's `logsf` underflows."""

import math
from typing import NamedTuple

import numpy as np

from mmhc_core.engine.jit import inlined, routine
from mmhc_core.engine.records import record

TABLED = 512  # degrees of freedom
LOG_GAMMAS = np.array([math.inf, *(math.lgamma(dof / 2) for dof in range(1, TABLED))])
FAR = 40  # from here on the asymptotic series reaches full precision; for even dof it is exact anywhere


@routine
def log_tail(statistic: float, dof: int) -> float:
    """ln P(χ² ≥ statistic): ln Q(dof / 2, statistic / 2), after DLMF 8.7.1, 8.11.2 and 8.9.2.

    >>> round(math.exp(log_tail(3.841459, 1)), 6), round(log_tail(1600, 1), 2)
    (0.05, -803.92)
    """
    if dof == 0 or statistic <= 0:
        return 0.0
    a, x = dof / 2, statistic / 2
    front = a * math.log(x) - x - (float(LOG_GAMMAS[dof]) if dof < TABLED else math.lgamma(a))
    if x < a + 1:
        term = series = 1 / a
        while term > series * 1e-16:
            a += 1
            term *= x / a
            series += term
        return math.log1p(-series * math.exp(front))
    if x > FAR + a or dof % 2 == 0:
        term = series = inverse = 1 / x
        while abs(term) > series * 1e-16:
            a -= 1
            term *= a * inverse
            series += term
        return front + math.log(series)
    b = x + 1 - a
    c, d = 1e300, 1 / b
    fraction, step, change = d, 0, 0.0
    while abs(change - 1) > 1e-15:
        step += 1
        numerator = step * (a - step)
        b += 2
        c, d = b + numerator / c, 1 / (b + numerator * d)
        change = c * d
        fraction *= change
    return front + math.log(fraction)


@record
class Threshold(NamedTuple):
    """A significance level. It brackets its critical values as it goes, which spares most tails."""

    log_level: float
    bounds: (
        np.ndarray
    )  # by dof: the largest statistic seen not to be significant, and the smallest seen to be


def make_threshold(level: float) -> Threshold:
    return Threshold(math.log(level), np.full((2, TABLED), [[0.0], [math.inf]]))


@inlined
def is_significant(threshold: Threshold, statistic: float, dof: int) -> bool:
    bounds = threshold.bounds
    if dof >= bounds.shape[1]:
        return log_tail(statistic, dof) < threshold.log_level
    if bounds[0, dof] < statistic < bounds[1, dof]:
        bounds[int(log_tail(statistic, dof) < threshold.log_level), dof] = statistic
    return statistic >= bounds[1, dof]
