"""Complete rows in the form that local models take, and the choice of a model for a family."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from mmhc_core.data.dataset import Dataset
from mmhc_core.graph.dag import Arc, as_dag, parents_of
from mmhc_core.model.local.base import Columns, Local
from mmhc_core.model.local.fit_regression import fit_alone, fit_regression
from mmhc_core.model.local.logistic import Logistic, fit_logistic
from mmhc_core.model.local.margin import tame
from mmhc_core.model.local.table import fit_table
from mmhc_core.model.local.terms import Sum

MOST_ROWS = 100_000  # for a family with a number; more would move its weights by under 0.003 of its noise

Family = tuple[str, ...]  # the parents, then the variable


@dataclass(frozen=True, eq=False)
class Rows:
    """A table's columns. Where it was filled in several ways, each of its rows is here that often."""

    columns: Columns
    sizes: Mapping[str, int]  # each category's number of levels
    copies: int = 1

    def of(self, names: Iterable[str], at: np.ndarray | slice) -> "Rows":
        return replace(self, columns={name: self.columns[name][at] for name in names})

    def tabular(self, family: Family) -> bool:
        return all(name in self.sizes for name in family)

    def shape(self, family: Family) -> tuple[int, ...]:
        """That of the family's table; nothing if it has none."""
        return tuple(self.sizes[name] for name in family) if self.tabular(family) else ()

    def fitted(self, family: Family, ess: float, like: Local | None = None) -> Local:
        """The local model of the family's last member: of the same form as another, or of the best."""
        rows, name = self if self.tabular(family) else self._usable(family), family[-1]
        parents, own = {parent: rows.columns[parent] for parent in family[:-1]}, rows.columns[name]
        if len(family) > 1 and not self.tabular(family) and len(own) < 2 * self.copies:
            return Logistic(Sum(np.zeros(self.sizes[name]))) if name in self.sizes else fit_alone({}, own, 1)
        if like:
            return like.refitted(parents, own, self.copies)
        if self.tabular(family):
            return fit_table(parents, own, self.shape(family), ess, self.copies)
        if name in self.sizes:
            return fit_logistic(parents, own, self.sizes, self.sizes[name], self.copies)
        return fit_regression(parents, own, self.sizes, self.copies)

    def _usable(self, family: Family) -> "Rows":
        """The rows without a wild value, and of very many only an even spread."""
        numbers = [self.columns[name] for name in family if name not in self.sizes]
        rows = self.of(family, np.all([tame(column, self.copies) for column in numbers], axis=0))
        if (step := math.ceil(len(rows.columns[family[-1]]) / MOST_ROWS)) <= 1:
            return rows
        columns = [rows.columns[name] for name in (*sorted(family[:-1]), family[-1])]
        key = sum(column * (math.sqrt(at + 2) / (column.std() or 1)) for at, column in enumerate(columns))
        return rows.of(family, np.argsort(key)[step // 2 :: step])


def rows_of(data: Dataset) -> Rows:
    columns, sizes = {}, dict[str, int]()
    for name, levels, codes, values in zip(data.names, data.levels, data.codes, data.values, strict=True):
        columns[name] = codes if values is None else values
        sizes |= {name: len(levels)} if values is None else {}
    return Rows(columns, sizes)


def families(data: Dataset, arcs: Iterable[Arc]) -> dict[str, Family]:
    """Each variable's family, once the arcs are known to form a DAG over the data's variables."""
    arcs = as_dag(arcs)
    data.numbers(name for arc in arcs for name in arc)
    parents = parents_of(arcs)
    return {name: (*parents[name], name) for name in data.names}
