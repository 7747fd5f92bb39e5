"""Complete rows in the form that local models take, and the choice of a model for a family."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from mmhc_core.data.dataset import Dataset
from mmhc_core.graph.dag import Arc, as_dag, parents_of
from mmhc_core.model.local.base import Columns, Local
from mmhc_core.model.local.table import fit_table

Family = tuple[str, ...]  # the parents, then the variable


@dataclass(frozen=True, eq=False)
class Rows:
    """Columns without gaps. Where a table was filled in several ways, each of its rows is here that often."""

    columns: Columns
    sizes: Mapping[str, int]  # each category's number of levels
    copies: int = 1

    def of(self, names: Iterable[str], at: np.ndarray | slice) -> "Rows":
        return replace(self, columns={name: self.columns[name][at] for name in names})

    def shape(self, family: Family) -> tuple[int, ...]:
        return tuple(self.sizes[name] for name in family)

    def fitted(self, family: Family, ess: float) -> Local:
        """The local model of the family's last member."""
        parents, own = {name: self.columns[name] for name in family[:-1]}, self.columns[family[-1]]
        return fit_table(parents, own, self.shape(family), ess, self.copies)


def rows_of(data: Dataset) -> Rows:
    sizes = dict(zip(data.names, map(len, data.levels), strict=True))
    return Rows(dict(zip(data.names, data.codes, strict=True)), sizes)


def families(data: Dataset, arcs: Iterable[Arc]) -> dict[str, Family]:
    """Each variable's family, once the arcs are known to form a DAG over the data's variables."""
    arcs = as_dag(arcs)
    data.numbers(name for arc in arcs for name in arc)
    parents = parents_of(arcs)
    return {name: (*parents[name], name) for name in data.names}
