"""One test or one score on request, by name, from the kernels that learning uses."""

import math
from collections.abc import Iterable

import pandas as pd

from mmhc_core import words
from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.data.prepare import as_dataset
from mmhc_core.errors import InputError
from mmhc_core.graph.dag import Arc, as_dag, parents_of
from mmhc_core.stats.g2 import G2
from mmhc_core.stats.independence import TestResult
from mmhc_core.stats.registry import score_for
from mmhc_core.stats.sample import Sample
from mmhc_core.stats.score import ESS, score_of


def _complete(data: Dataset, names: list[str]) -> Sample:
    """Only these variables, on the rows where none of them has a gap."""
    numbers = data.numbers(names)
    codes = data.codes[numbers]
    if data.gaps:
        codes = codes.compress((codes != GAP).all(axis=0), axis=1)
    if not codes.shape[1]:
        raise InputError(f"No row is complete in {words.listing(data.named(numbers))}. Use other variables.")
    return Sample.of(Dataset(data.named(numbers), tuple(data.levels[number] for number in numbers), codes))


def g2_test(data: pd.DataFrame | Dataset, x: str, y: str, given: Iterable[str] = ()) -> TestResult:
    """Test whether x and y are independent given some other variables. The test is never skipped.

    >>> frame = pd.DataFrame({"A": list("aabb") * 5, "B": list("xxyy") * 5})
    >>> print(g2_test(frame, "A", "B"))
    G² = 27.7, df = 1, p = 1.4e-07
    """
    names = [x, y, *([given] if isinstance(given, str) else given)]
    if len(set(names)) < len(names):
        raise InputError(f"The variables of a test must all differ, but are {words.listing(names)}.")
    return G2().results(_complete(as_dataset(data, names), names), 0, range(2, len(names)), [1])[0]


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
