"""Fitting a network to rows, and how well it predicts others. Gaps are handled by EM: see `gaps.py`."""

import math
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.data.prepare import as_dataset
from mmhc_core.errors import InputError
from mmhc_core.graph.dag import Arc
from mmhc_core.model.gaps import completed
from mmhc_core.model.joint import check_tables
from mmhc_core.model.local.base import Local
from mmhc_core.model.local.table import Table
from mmhc_core.model.network import Network
from mmhc_core.model.rows import Family, Rows, families, rows_of
from mmhc_core.stats.cells import count, occurring
from mmhc_core.structure.settings import RULES

ESS = RULES["ess"].default


def fit(data: Dataset | pd.DataFrame, arcs: Iterable[Arc], ess: float = ESS) -> Network:
    """The network with these arcs over every column, with probabilities estimated from the rows.

    >>> frame = pd.DataFrame({"A": ["no", "no", "yes", "yes"], "B": ["low", "high", "high", "high"]})
    >>> fit(frame, [("A", "B")], ess=4).query("B", evidence={"A": "yes"}).round(2).to_dict()
    {'low': 0.25, 'high': 0.75}
    """
    dataset, arcs = as_dataset(data), tuple(arcs)
    return Fitter(dataset, arcs, ess).network(families(dataset, arcs))


class Fitter:
    """Fits a graph and those equivalent to it, each family once and all to the same rows."""

    def __init__(self, data: Dataset, arcs: tuple[Arc, ...], ess: float) -> None:
        self._data, self._arcs, self._ess = data, arcs, RULES["ess"].check("ess", ess)
        self._fitted: dict[Family, Local] = {}
        self.work = 0  # cells read and written so far

    def network(self, chosen: Mapping[str, Family]) -> Network:
        given = rows_of(self._data)
        check_tables({name: given.shape(family) for name, family in chosen.items()})
        rows = completed(self._data, self._arcs, self._ess)
        for family in set(chosen.values()) - self._fitted.keys():
            self._fitted[family] = rows.fitted(family, self._ess)
            self.work += self._data.rows * rows.copies * len(family) // 4
        tables = {name: table for name in chosen if isinstance(table := self._fitted[chosen[name]], Table)}
        self.work += sum(table.chances.size for table in tables.values())
        return Network(
            names=tuple(chosen),
            levels={name: self._data.levels[self._data.number(name)] for name in chosen},
            parents={name: family[:-1] for name, family in chosen.items()},
            tables={name: table.chances for name, table in tables.items()},
            counts={name: table.counts for name, table in tables.items() if table.counts is not None},
        )


def probability_table(network: Network, name: str) -> pd.DataFrame:
    """One row for each configuration of a variable's parents, which form the index.

    The columns are P(level) for each level and, if the network was fitted, n(level), "rows" and "unseen".
    Where one of them would be a parent's name, it gains an underscore.

    >>> network = fit(pd.DataFrame({"A": ["x", "y", "y"], "B": ["u", "u", "v"]}), [("A", "B")])
    >>> probability_table(network, "B").reset_index()
       A  P(u)  P(v)  n(u)  n(v)  rows  unseen
    0  x  0.75  0.25     1     0     1   False
    1  y  0.50  0.50     1     1     2   False
    """
    name = network.variable(name)
    levels, parents = network.levels[name], network.parents[name]
    labels = [f"P({level})" for level in levels]
    columns = list(network.tables[name].reshape(-1, len(levels)).T)
    if network.counts is not None:
        counts = network.counts[name].reshape(-1, len(levels))
        counts = counts.round().astype(int)  # with gaps, they are expected counts
        labels += [*(f"n({level})" for level in levels), "rows", "unseen"]
        columns += [*counts.T, counts.sum(axis=1), counts.sum(axis=1) == 0]
    for position in range(len(labels)):
        while labels[position] in parents:
            labels[position] += "_"
    index = (
        pd.MultiIndex.from_product([network.levels[p] for p in parents], names=parents) if parents else None
    )
    return pd.DataFrame(dict(zip(labels, columns, strict=True)), index=index)


def log_likelihood(train: Dataset, test: Dataset, arcs: Iterable[Arc], ess: float = ESS) -> float:
    """The mean log probability of a test row under the network fitted to the training rows.

    A family with a gap in a row adds nothing for that row. Only configurations that occur are counted, so
    no table is too large.

    >>> data = as_dataset(pd.DataFrame({"A": ["x", "y", "y", "y"], "B": ["u", "v", "u", "v"]}))
    >>> round(math.exp(log_likelihood(data, data.take(np.array([0])), [], ess=2)), 4)
    0.1667
    """
    ess = RULES["ess"].check("ess", ess)
    if (train.names, train.levels) != (test.names, test.levels):
        raise InputError(
            "The training and test rows differ in variables or levels. Split one prepared table."
        )
    if not test.rows:
        raise InputError("There are no test rows. Hold out at least one.")
    arcs = tuple(arcs)
    chosen, rows = families(train, arcs).values(), completed(train, arcs, ess)
    return sum(_family_likelihood(rows, rows_of(test), family, ess) for family in chosen) / test.rows


def _family_likelihood(train: Rows, test: Rows, family: Family, ess: float) -> float:
    test = test.of(family, np.all([test.columns[name] != GAP for name in family], axis=0))
    both = [np.append(train.columns[name], test.columns[name]) for name in family]
    shape, split = train.shape(family), len(train.columns[family[-1]])

    def log_smoothed_count(members: int) -> float:
        """Over the test rows, the sum of ln(training rows with the same levels + the prior's share)."""
        cell, size = occurring(both[:members], shape[:members], len(both[0]))
        seen, wanted = count([cell[:split]], [size]) / train.copies, count([cell[split:]], [size])
        with np.errstate(divide="ignore"):
            return float(wanted @ np.logaddexp(np.log(seen), math.log(ess) - np.log(shape[:members]).sum()))

    return log_smoothed_count(len(family)) - log_smoothed_count(len(family) - 1)
