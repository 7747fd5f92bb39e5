"""Every test and score. A new one is a file beside this, and an entry here."""

import numpy as np

from mmhc_core import words
from mmhc_core.errors import InputError
from mmhc_core.stats.bdeu import Bdeu
from mmhc_core.stats.bdmix import Bdmix
from mmhc_core.stats.bic import Bic
from mmhc_core.stats.canonical import variable_order
from mmhc_core.stats.g2 import G2
from mmhc_core.stats.independence import Test
from mmhc_core.stats.mixed.design import design_of
from mmhc_core.stats.mixed.roles import needs_regressions
from mmhc_core.stats.mixed.score import Gaussian
from mmhc_core.stats.mixed.stack import RANK
from mmhc_core.stats.mixed.test import Wilks
from mmhc_core.stats.qnml import Qnml
from mmhc_core.stats.sample import Sample
from mmhc_core.stats.score import Score

TESTS: tuple[Test, ...] = (Wilks(), G2())
SCORES: dict[str, Score] = {score.key: score for score in (Bdeu(), Bic(), Qnml(), Bdmix())}


def test_for(sample: Sample) -> Test:
    """The first test that accepts the sample."""
    return next(test for test in TESTS if test.accepts(sample))


def score_for(sample: Sample, key: str) -> Score:
    if key not in SCORES:
        raise InputError(words.unknown("score", key, SCORES))
    if not SCORES[key].accepts(sample):
        raise InputError(
            f"The {SCORES[key].label} score does not suit these variables. Choose another score."
        )
    return Gaussian(SCORES[key], sample) if needs_regressions(sample) else SCORES[key]


def order_for(sample: Sample) -> np.ndarray:
    """The variables in the order that breaks ties."""
    return (
        np.argsort(sample.shared(design_of).spans[:, RANK])
        if needs_regressions(sample)
        else variable_order(sample)
    )
