"""Stochastic EM: fit the local models to the filled table, draw every gap again from them, and repeat.

If values are missing at random, this settles at the models under which the observed cells are likeliest.
Two things make it settle fast, and close to where exact EM would:

- A gap with no observed descendant is *barren*. It says nothing about the models or about its parents, so
  it is neither counted nor consulted, and is drawn from its parents alone.
- Rows with like chances share evenly spaced random numbers, so each level is drawn about as often as due.

The table is held in canonical order, so the order and the names of rows, columns and levels decide nothing.
"""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.errors import Cancelled
from mmhc_core.graph.dag import Arc, children_of, parents_of, topological
from mmhc_core.model.local.base import Local
from mmhc_core.model.local.table import draw_levels
from mmhc_core.model.rows import Family, rows_of
from mmhc_core.stats.canonical import canonical

MAX_FAMILY_CELLS = 2**22  # a larger family's table is nearly all prior, so its parents are left out
MAX_SWEEPS = 40
LEFT = 0.02  # of the error at the start, after `settle`
BLOCK = 32  # rows that share evenly spaced random numbers


class Filler:
    """Holds the current guess at every gap. The first is drawn from each column's own distribution."""

    def __init__(self, data: Dataset, ess: float, seed: int, halt: np.ndarray, copies: int = 1) -> None:
        self._data, self._ess, self._halt = data, ess, halt
        self._random, self._order = np.random.default_rng(seed), canonical(data)
        self._rank = {name: at for at, name in enumerate(data.named(self._order.variables))}
        at, given = self._order.rows.repeat(copies), rows_of(data)
        columns, self._known = {}, {}
        for name, levels, codes in zip(data.names, self._order.levels, data.codes, strict=True):
            self._known[name] = codes[at] != GAP
            columns[name] = np.argsort(levels).astype(np.uint8).take(codes[at], mode="clip")
        self._rows = replace(given, columns=columns, copies=copies)
        self._gaps = {name: np.flatnonzero(~known) for name, known in self._known.items() if not known.all()}
        self.adopt(())
        self.sweep()

    def adopt(self, arcs: Iterable[Arc]) -> None:
        """Draw from this network from now on."""
        parents = parents_of(arcs)
        self._families: dict[str, Family] = {}
        for name in self._rank:
            family = (*sorted(parents[name], key=self._rank.__getitem__), name)
            family = family if math.prod(self._rows.shape(family)) <= MAX_FAMILY_CELLS else (name,)
            if not self._gaps.keys().isdisjoint(family):
                self._families[name] = family
        kept = [(parent, name) for name, family in self._families.items() for parent in family[:-1]]
        self._children = children_of(kept)
        self._downward = [name for name in topological(self._rank, kept) if name in self._gaps]
        self._telling = dict(self._known)  # the cells that are not barren
        for name in reversed(self._downward):
            for child in self._children[name]:
                self._telling[name] = self._telling[name] | self._telling[child]
        self._models: dict[str, Local] = {}

    def settle(self) -> None:
        """Sweep until the start is forgotten, and on while the share of some level is still on the move."""
        share = max(len(rows) / len(self._known[name]) for name, rows in self._gaps.items())
        least = max(2, math.ceil(math.log(LEFT) / math.log(min(2 * share, 0.7))))
        for sweep in range(1, MAX_SWEEPS + 1):
            if not self.sweep() and sweep >= least:
                break

    def sweep(self) -> bool:
        """One step of EM. Says whether any variable's filled levels moved by more than chance would do."""
        for name, family in self._families.items():
            self._fit(name, family)
        return any([self._redraw(name) for name in self._downward])  # noqa: C419 (each must be drawn)

    def filled(self) -> Dataset:
        """The table as it is filled now, in its own order. Copies of a row follow each other."""
        data, copies = self._data, self._rows.copies
        back = (np.argsort(self._order.rows)[:, None] * copies + np.arange(copies)).ravel()
        codes = data.codes.repeat(copies, axis=1)
        for name in self._gaps:
            number = data.number(name)
            codes[number] = self._order.levels[number].take(self._rows.columns[name][back])
        return replace(data, codes=codes)

    def _fit(self, name: str, family: Family) -> None:
        if self._halt[0]:
            raise Cancelled
        rows = self._rows.of(family, self._telling[name] if name in self._gaps else slice(None))
        if name in self._models:
            self._models[name] = self._models[name].refitted(rows.columns, rows.columns[name], rows.copies)
        else:
            self._models[name] = rows.fitted(family, self._ess)

    def _redraw(self, name: str) -> bool:
        if self._halt[0]:
            raise Cancelled
        at, size, children = self._gaps[name], self._rows.sizes[name], self._children[name]
        blanket = {member for each in (name, *children) for member in self._families[each]}
        near = dict(self._rows.of(blanket, at).columns)
        before, near[name] = near[name], np.arange(size)[:, None]
        log_chances = np.zeros((size, len(at))) + self._models[name].log_chance(near, near[name])
        for child in children:
            log_chances += self._models[child].log_chance(near, near[child]) * self._telling[child][at]
        drawn = self._rows.columns[name][at] = _balanced(log_chances, self._random)
        moved = np.abs(np.bincount(drawn, minlength=size) - np.bincount(before, minlength=size)).max()
        return moved > 2 + math.sqrt(len(at)) / 2


def _balanced(log_chances: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """For each column of levels × rows, a level drawn by its chances."""
    chances = np.exp(log_chances - log_chances.max(axis=0))
    size, rows = chances.shape
    likeness = (np.arange(size) @ chances) / chances.sum(axis=0) * (np.iinfo(np.uint16).max // size)
    spaced = random.permuted(np.broadcast_to(np.arange(BLOCK), (-(-rows // BLOCK), BLOCK)), axis=1)
    uniform = np.empty(rows)
    uniform[np.argsort(likeness.astype(np.uint16), kind="stable")] = (
        spaced + random.random((len(spaced), 1))
    ).ravel()[:rows] / BLOCK
    return draw_levels(chances.T, np.arange(rows), uniform)
