"""Filling gaps by drawing each from its Markov blanket in the current network.

This assumes that values are missing at random. All draws are made in canonical order, so the filled table
does not depend on the order or the names of rows, columns and levels.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from mmhc_core import words
from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.graph.dag import Arc
from mmhc_core.stats.canonical import canonical
from mmhc_core.structure.settings import Settings
from mmhc_core.work import Work

MAX_FAMILY_CELLS = 2**22  # a larger family's table is nearly all prior, and is left out of the draws
SWEEPS = 3
FILL_ROUNDS = 4


def fill_gaps(
    data: Dataset, settings: Settings, learn: Callable[[Dataset], Iterable[Arc]], work: Work
) -> Dataset:
    """The table with every gap filled. `learn` gives the arcs of a complete table."""
    if not data.gaps:
        return data
    filler = GapFiller(data, settings.ess, settings.seed)
    filled = filler.refill(())
    for _ in range(FILL_ROUNDS):
        filled = filler.refill(learn(filled))
    return filled


def how_gaps_were_filled(data: Dataset, settings: Settings) -> str:
    """For the methods paragraph."""
    return (
        f"Missing values ({words.count(data.gaps, 'cell')}) were assumed to be missing at random, and "
        f"were imputed in {FILL_ROUNDS} rounds of learning a network and drawing each from its Markov "
        f"blanket (seed {settings.seed})."
    )


class GapFiller:
    """Holds the current guess at every gap. The first is drawn from each column's own distribution."""

    def __init__(self, data: Dataset, ess: float, seed: int) -> None:
        self.data, self.ess, self.generator = data, ess, np.random.default_rng(seed)
        self.order = canonical(data)
        self.sizes = [len(levels) for levels in data.levels]
        self.gaps = [self.order.rows[column[self.order.rows] == GAP] for column in data.codes]
        self.codes = np.where(data.codes == GAP, np.uint8(0), data.codes)

    def _cells(self, family: list[int], rows: np.ndarray | slice) -> np.ndarray:
        cells = self.codes[family[0], rows].astype(np.intp)
        for member in family[1:]:
            cells *= self.sizes[member]
            cells += self.codes[member, rows]
        return cells

    def _log_table(self, family: list[int]) -> np.ndarray:
        """ln P(last member | the others), flat, from the rows where the last member was observed."""
        shape = [self.sizes[member] for member in family]
        cells, size = self._cells(family, slice(None)), int(np.prod(shape))
        counts = np.bincount(cells, minlength=size) - np.bincount(
            cells[self.gaps[family[-1]]], minlength=size
        )
        table = counts.reshape(-1, shape[-1]) + self.ess / size
        return np.log(table / table.sum(axis=1, keepdims=True)).ravel()

    def _draw(self, variable: int, factors: list[tuple[list[int], np.ndarray]]) -> None:
        rows, levels = self.gaps[variable], self.order.levels[variable]
        self.codes[variable, rows] = 0
        log_odds = self.generator.gumbel(size=(len(levels), len(rows)))
        for family, table in factors:
            stride = int(np.prod([self.sizes[member] for member in family[family.index(variable) + 1 :]]))
            log_odds += table[self._cells(family, rows) + stride * levels[:, None]]
        self.codes[variable, rows] = levels[log_odds.argmax(axis=0)]

    def refill(self, arcs: Iterable[Arc]) -> Dataset:
        """Draw every gap again under this network, and return the complete table."""
        parents: list[list[int]] = [[] for _ in self.sizes]
        for parent, child in map(self.data.numbers, arcs):
            parents[child].append(parent)
        for _ in range(SWEEPS if any(parents) else 1):
            factors: list[list[tuple[list[int], np.ndarray]]] = [[] for _ in self.sizes]
            for child in self.order.variables.tolist():
                family = [*parents[child], child]
                if np.prod([self.sizes[member] for member in family], dtype=float) > MAX_FAMILY_CELLS:
                    family = [child]
                if any(len(self.gaps[member]) for member in family):
                    factor = family, self._log_table(family)
                    for member in family:
                        factors[member].append(factor)
            for variable in self.order.variables.tolist():
                if len(self.gaps[variable]):
                    self._draw(variable, factors[variable])
        return replace(self.data, codes=self.codes.copy())
