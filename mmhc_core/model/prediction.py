"""The log probability of the observed cells of rows that a network was not fitted to.

*Numbers.* A density would depend on the units, and be infinite on a heap. So a number is scored by the slice
of its range that it falls in, less the log of that slice's share of the range's training rows. This is its
density against its own margin within the range. A model that knew only ranges would get the log probability
of the range, as a bin does, so numbers and bins are on one scale.

*Gaps* are summed over, by drawing each from its parents. Gaps that are not joined through a family are
summed apart, which keeps the draws few.
"""

import math
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import logsumexp

from mmhc_core.data.bins import assign
from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.graph.dag import children_of, topological
from mmhc_core.model.filler import MAX_FAMILY_CELLS, telling_cells
from mmhc_core.model.local.base import Columns, Local
from mmhc_core.model.local.fit_regression import slice_chances
from mmhc_core.model.local.margin import Margin
from mmhc_core.model.local.regression import Regression
from mmhc_core.model.rows import Family, Rows, rows_of
from mmhc_core.model.sampling import even_numbers
from mmhc_core.stats.cells import count, occurring

DRAWS = 128
GAPS_AT_ONCE = 20_000

Score = Callable[[Columns, np.ndarray], np.ndarray]  # of a variable's cells, given its parents


class Predictor:
    def __init__(
        self, rows: Rows, families: Mapping[str, Family], ess: float, fitted: Callable[[Family], Local]
    ) -> None:
        self._train, self._families, self._ess, self._fitted = rows, families, ess, fitted
        self._arcs = [(parent, name) for name, family in families.items() for parent in family[:-1]]

    def total(self, test: Dataset) -> float:
        scores = {name: self._score(name, test.cuts[at]) for at, name in enumerate(test.names)}
        parts = np.array_split(np.arange(test.rows), min(test.rows, 1 + test.gaps // GAPS_AT_ONCE))
        return math.fsum(self._total(test.take(rows), scores) for rows in parts)

    def _total(self, test: Dataset, scores: Mapping[str, Score]) -> float:
        given, known = rows_of(test), dict(zip(test.names, test.codes != GAP, strict=True))
        order = topological(test.names, self._arcs)
        groups, size = self._groups(known, order, test.rows) if test.gaps else ({}, 0)
        sums, terms, drawn = np.zeros((size, DRAWS)), [], dict[str, np.ndarray]()

        def guessed(name: str, at: np.ndarray) -> np.ndarray:
            """A column on some rows, with a line for each draw if it has gaps there."""
            column, missing = given.columns[name][at], ~known[name][at]
            if missing.any():
                column = np.tile(column, (DRAWS, 1))
                column[:, missing] = drawn[name][:, (~known[name]).cumsum()[at[missing]] - 1]
            return column

        for name in order:
            family = self._families[name]
            whole = np.all([known[member] for member in family], axis=0)
            columns = given.of(family, whole).columns
            terms.append(scores[name](columns, columns[name]).sum())
            if len(at := np.flatnonzero(known[name] & ~whole)):
                parents = {parent: guessed(parent, at) for parent in family[:-1]}
                logs = scores[name](parents, given.columns[name][at])
                sums[groups[name][at]] += np.broadcast_to(logs, (DRAWS, len(at))).T
            if len(at := np.flatnonzero(~known[name])):
                uniform = np.broadcast_to(even_numbers(name, DRAWS)[:, None], (DRAWS, len(at)))
                local = self._fitted(family if self._fits(family) else (name,))
                drawn[name] = local.draw({parent: guessed(parent, at) for parent in family[:-1]}, uniform)
        return math.fsum([*terms, (logsumexp(sums, axis=1) - math.log(DRAWS)).sum()])

    def _groups(self, known: Columns, order: list[str], rows: int) -> tuple[Columns, int]:
        """A number for each cell, shared by gaps that must be summed together and by their children."""
        telling = telling_cells(known, order, children_of(self._arcs))
        start = {name: at * rows for at, name in enumerate(order)}
        links = (
            np.empty((2, 0), int),
            *(
                np.add.outer([start[parent], start[child]], np.flatnonzero(~known[parent] & telling[child]))
                for parent, child in self._arcs
            ),
        )
        ends, cells = np.hstack(links), rows * len(order)
        graph = coo_array((np.ones(ends.shape[1]), tuple(ends)), (cells, cells))
        labels = connected_components(graph, directed=False)[1]
        linked = np.unique(labels[ends[0]])
        return dict(zip(order, np.searchsorted(linked, labels).reshape(-1, rows), strict=True)), len(linked)

    def _fits(self, family: Family) -> bool:
        return math.prod(self._train.shape(family)) <= MAX_FAMILY_CELLS

    def _score(self, name: str, cuts: tuple[float, ...]) -> Score:
        family = self._families[name]
        if name not in self._train.sizes:
            return self._number_score(family, np.array(cuts))
        if not self._train.tabular(family):
            return partial(self._logistic_score, family)
        return self._fitted(family).log_chance if self._fits(family) else partial(self._sparse_score, family)

    def _number_score(self, family: Family, cuts: np.ndarray) -> Score:
        column, copies = self._train.columns[family[-1]], self._train.copies
        margin, model = Margin(column, copies), self._fitted(family) if len(family) > 1 else None
        edges = margin.slices(cuts)
        ranges = assign(np.append(-np.inf, edges), cuts.tolist())
        in_slice = count([np.searchsorted(edges, column, "right")], [len(edges) + 1]) / copies
        in_range = np.bincount(ranges, in_slice)
        within = np.log(np.maximum(in_slice, 1 / copies) / np.maximum(in_range, 1 / copies)[ranges])
        alone = np.log((in_range + self._ess / len(in_range)) / (margin.rows + self._ess))

        def score(parents: Columns, own: np.ndarray) -> np.ndarray:
            at = np.searchsorted(edges, own, "right")
            if not isinstance(model, Regression):
                return alone[ranges[at]]
            return np.log(slice_chances(model, parents, own, edges, margin.rows)) - within[at]

        return score

    def _logistic_score(self, family: Family, parents: Columns, own: np.ndarray) -> np.ndarray:
        """One row's worth is spread over the levels, so that a wild parent costs no more than a surprise."""
        rows, size = len(self._train.columns[family[-1]]) / self._train.copies, self._train.sizes[family[-1]]
        return np.log((np.exp(self._fitted(family).log_chance(parents, own)) * rows + 1 / size) / (rows + 1))

    def _sparse_score(self, family: Family, parents: Columns, own: np.ndarray) -> np.ndarray:
        """As the family's table would score, by counting only the configurations that occur."""
        test = np.broadcast_arrays(*(parents[name] for name in family[:-1]), own)
        both = [
            np.append(self._train.columns[name], column) for name, column in zip(family, test, strict=True)
        ]
        shape, split = self._train.shape(family), len(both[0]) - test[0].size

        def log_smoothed_count(members: int) -> np.ndarray:
            cell, size = occurring(both[:members], shape[:members], len(both[0]))
            seen = count([cell[:split]], [size])[cell[split:]] / self._train.copies
            with np.errstate(divide="ignore"):
                return np.logaddexp(np.log(seen), math.log(self._ess) - np.log(shape[:members]).sum())

        return (log_smoothed_count(len(family)) - log_smoothed_count(len(family) - 1)).reshape(test[0].shape)
