"""Fitting a network to rows, and how well it predicts others. Gaps are handled by EM: see `gaps.py`."""

from collections.abc import Iterable

import pandas as pd

from mmhc_core.data.dataset import Dataset
from mmhc_core.data.prepare import as_dataset
from mmhc_core.errors import InputError
from mmhc_core.graph.dag import Arc
from mmhc_core.model.fitter import Fitter
from mmhc_core.model.network import Network
from mmhc_core.model.prediction import Predictor
from mmhc_core.model.ranges import can_list, likely_rows, range_table
from mmhc_core.model.rows import families
from mmhc_core.structure.settings import RULES
from mmhc_core.work import Work

ESS = RULES["ess"].default


def fit(data: Dataset | pd.DataFrame, arcs: Iterable[Arc], ess: float = ESS) -> Network:
    """The network with these arcs over every column, with local models estimated from the rows.

    >>> frame = pd.DataFrame({"A": ["no", "no", "yes", "yes"], "B": ["low", "high", "high", "high"]})
    >>> fit(frame, [("A", "B")], ess=4).query("B", evidence={"A": "yes"}).round(2).to_dict()
    {'low': 0.25, 'high': 0.75}
    """
    dataset, arcs = as_dataset(data, numbers=True), tuple(arcs)
    return Fitter(dataset, arcs, ess).network(families(dataset, arcs))


def probability_table(network: Network, name: str) -> pd.DataFrame:
    """One row for each configuration of a variable's parents, which form the index. Numbers go by range.

    The columns are P(level) for each level and, if the network was fitted, n(level), "rows" and "unseen".
    Where one of them would be a parent's name, it gains an underscore. A family with a number and over a
    million combinations lists those that a sample meets, with their "share" of it in place of counts.

    >>> network = fit(pd.DataFrame({"A": ["x", "y", "y"], "B": ["u", "u", "v"]}), [("A", "B")], ess=2)
    >>> probability_table(network, "B").reset_index()
       A  P(u)  P(v)  n(u)  n(v)  rows  unseen
    0  x  0.75  0.25     1     0     1   False
    1  y  0.50  0.50     1     1     2   False
    """
    name = network.variable(name)
    levels, parents = network.levels[name], network.parents[name]
    labels, axes = [f"P({level})" for level in levels], [network.levels[parent] for parent in parents]
    if name in network.models and not can_list(network.shape(name)):
        codes, chances, shares = likely_rows(network, name)
        index, labels = pd.MultiIndex(axes, codes, names=parents), [*labels, "share"]
        columns = [*chances, shares]
    else:
        index = pd.MultiIndex.from_product(axes, names=parents) if parents else None
        columns = list(range_table(network, name).reshape(-1, len(levels)).T)
    if network.counts is not None and name in network.counts:
        counts = network.counts[name].reshape(-1, len(levels))
        counts = counts.round().astype(int)  # with gaps, they are expected counts
        labels += [*(f"n({level})" for level in levels), "rows", "unseen"]
        columns += [*counts.T, counts.sum(axis=1), counts.sum(axis=1) == 0]
    for position in range(len(labels)):
        while labels[position] in parents:
            labels[position] += "_"
    return pd.DataFrame(dict(zip(labels, columns, strict=True)), index=index)


def log_likelihood(
    train: Dataset, test: Dataset, arcs: Iterable[Arc], ess: float = ESS, work: Work | None = None
) -> float:
    """The mean log probability of a test row under the network fitted to the training rows.

    Gaps are summed over, numbers are on the scale of bins (see `prediction.py`), and no table is too large.

    >>> import math, numpy as np
    >>> data = as_dataset(pd.DataFrame({"A": ["x", "y", "y", "y"], "B": ["u", "v", "u", "v"]}))
    >>> round(math.exp(log_likelihood(data, data.take(np.array([0])), [], ess=2)), 4)
    0.1667
    """
    if (train.names, train.levels, train.kinds) != (test.names, test.levels, test.kinds):
        raise InputError(
            "The training and test rows differ in variables or levels. Split one prepared table."
        )
    if not test.rows:
        raise InputError("There are no test rows. Hold out at least one.")
    arcs = tuple(arcs)
    chosen, fitter = families(train, arcs), Fitter(train, arcs, ess, work)
    return Predictor(fitter.rows, chosen, fitter.ess, fitter.local).total(test) / test.rows
