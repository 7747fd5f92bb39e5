"""One test or one score on request, by name, from the kernels that learning uses."""

import math
from collections.abc import Iterable

import numpy as np
import pandas as pd

from mmhc_core import words
from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.data.prepare import as_dataset
from mmhc_core.errors import InputError
from mmhc_core.graph.dag import Arc, as_dag, parents_of
from mmhc_core.stats.independence import TestResult
from mmhc_core.stats.registry import score_for, test_for
from mmhc_core.stats.sample import Sample
from mmhc_core.stats.score import ESS, score_of


def _complete(data: Dataset, names: list[str]) -> Sample:
    """Only these variables, on the rows where none of them has a gap."""
    data = data.select(data.numbers(names))
    if data.gaps:
        data = data.take(np.flatnonzero((data.codes != GAP).all(axis=0)))
    if not data.rows:
        raise InputError(f"No row is complete in {words.listing(names)}. Use other variables.")
    return Sample.of(data)


def g2_test(data: pd.DataFrame | Dataset, x: str, y: str, given: Iterable[str] = ()) -> TestResult:
    """Test whether x and y are independent given some other variables, as learning would.

    A DataFrame's columns are taken as categories; `prepare` it to keep its numbers. A test of categories is
    never skipped.

    >>> frame = pd.DataFrame({"A": list("aabb") * 5, "B": list("xxyy") * 5})
    >>> print(g2_test(frame, "A", "B"))
    G² = 27.7, df = 1, p = 1.4e-07
    """
    names = [x, y, *([given] if isinstance(given, str) else given)]
    if len(set(names)) < len(names):
        raise InputError(f"The variables of a test must all differ, but are {words.listing(names)}.")
    data = as_dataset(data, names)
    # How a number enters is settled on the whole table, as in learning.
    sample = _complete(data, names) if data.categorical or data.gaps else Sample.of(data)
    target, other, *held = sample.data.numbers(names)
    return test_for(sample).results(sample, target, held, [other])[0]


def graph_score(
    data: pd.DataFrame | Dataset, arcs: Iterable[Arc], score: str, ess: float = ESS.default
) -> float:
    """The natural-log score of a DAG over all the columns, without the structure prior.

    >>> round(graph_score(pd.DataFrame({"A": list("ab") * 10}), [], "bic"), 2)
    -15.36
    """
    ess, arcs, data = ESS.check("ess", ess), as_dag(arcs), as_dataset(data)
    if data.gaps:
        raise InputError("A score needs complete data. Use run.filled, or prepare with gaps='drop'.")
    data.numbers(name for arc in arcs for name in arc)
    sample, parents = Sample.of(data), parents_of(arcs)
    scorer = score_for(sample, score).scorer(sample, ess, 0)
    return math.fsum(score_of(scorer, v, data.numbers(parents[name])) for v, name in enumerate(data.names))


def bdeu(data: pd.DataFrame | Dataset, arcs: Iterable[Arc], ess: float = ESS.default) -> float:
    """The natural-log BDeu score of a DAG over all the columns, without the structure prior.

    >>> frame = pd.DataFrame({"A": list("aabb") * 5, "B": list("xxyy") * 5})
    >>> round(bdeu(frame, [("A", "B")], ess=2) - bdeu(frame, [], ess=2), 2)
    11.7
    """
    return graph_score(data, arcs, "bdeu", ess)
