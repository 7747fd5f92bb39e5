"""Stochastic EM: fit the local models to the filled table, draw every gap again from them, and repeat.

If values are missing at random, this settles at the models under which the observed cells are likeliest.
Two things make it settle fast, and close to where exact EM would:

- A gap with no observed descendant is *barren*. It says nothing about the models or about its parents, so
  it is neither counted nor consulted, and is drawn from its parents alone.
- Rows with like chances share evenly spaced random numbers, so each level is drawn about as often as due.

A category's gap is drawn exactly from its Markov blanket. A number's moves to one of several candidates from
its own model, by how well each suits its children.

The table is held in canonical order, so the order and the names of rows, columns and levels decide nothing.
"""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtr, ndtri

from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.errors import Cancelled
from mmhc_core.graph.dag import Arc, children_of, parents_of, topological
from mmhc_core.model.local.base import Columns, Local
from mmhc_core.model.local.regression import Regression
from mmhc_core.model.local.table import draw_levels
from mmhc_core.model.rows import Family, rows_of
from mmhc_core.stats.canonical import canonical

MAX_FAMILY_CELLS = 2**22  # a larger family's table is nearly all prior, so its parents are left out
MAX_SWEEPS = 40
LEFT = 0.02  # of the error at the start, after `settle`
CANDIDATES = 6
STEPS = 0.45 ** np.arange(10)  # of a number's noise
ENOUGH_ROWS = 50  # that are complete for a family with a number, to choose its form from them alone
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
            if name in given.sizes:
                columns[name] = np.argsort(levels).astype(np.uint8).take(codes[at], mode="clip")
            else:
                columns[name] = np.nan_to_num(given.columns[name][at])
        self._rows = replace(given, columns=columns, copies=copies)
        self._gaps = {name: np.flatnonzero(~known) for name, known in self._known.items() if not known.all()}
        self._models: dict[Family, Local] = {}
        self.adopt(())
        self.sweep(self._gaps)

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
        self._telling = telling_cells(self._known, self._downward, self._children)
        self._models = {each: self._models[each] for each in self._families.values() if each in self._models}

    def settle(self) -> None:
        """Sweep until the start is forgotten, and on while the share of some level is still on the move."""
        share = max(len(rows) / len(self._known[name]) for name, rows in self._gaps.items())
        least = max(2, math.ceil(math.log(LEFT) / math.log(min(2 * share, 0.7))))
        moved = set(self._gaps)
        for sweep in range(1, MAX_SWEEPS + 1):
            # Models with numbers are slow to fit, and a few gaps hardly move them.
            moved = self.sweep(moved if least <= 3 else self._gaps)
            if not moved and sweep >= least:
                break

    def sweep(self, changed: Collection[str] = ()) -> set[str]:
        """One step of EM. Gives the variables whose filled levels moved by more than chance would do.

        A family with a number is fitted again only if it holds one that has `changed`.
        """
        for family in self._families.values():
            if self._rows.tabular(family) or any(name in changed for name in family):
                self._fit(family)
        return {name for name in self._downward if self._redraw(name)}

    def filled(self) -> Dataset:
        """The table as it is filled now, in its own order. Copies of a row follow each other."""
        data, copies = self._data, self._rows.copies
        back = (np.argsort(self._order.rows)[:, None] * copies + np.arange(copies)).ravel()
        data = data.take(np.arange(data.rows).repeat(copies)) if copies > 1 else data
        codes, values = data.codes.copy(), {}
        for name in self._gaps:
            number, column = data.number(name), self._rows.columns[name][back]
            if name in self._rows.sizes:
                codes[number] = self._order.levels[number].take(column)
            else:
                values[number] = column
        return data.filled(codes, values)

    def _fit(self, family: Family) -> None:
        if self._halt[0]:
            raise Cancelled
        at = self._telling[family[-1]] if family[-1] in self._gaps else slice(None)
        if family not in self._models and not self._rows.tabular(family):
            whole = np.all([self._known[name] for name in family], axis=0)
            at = whole if whole.sum() >= ENOUGH_ROWS * self._rows.copies else at
        self._models[family] = self._rows.of(family, at).fitted(family, self._ess, self._models.get(family))

    def _redraw(self, name: str) -> bool:
        if self._halt[0]:
            raise Cancelled
        at, model = self._gaps[name], self._models[self._families[name]]
        blanket = {member for each in (name, *self._children[name]) for member in self._families[each]}
        near = self._rows.of(blanket, at).columns
        if isinstance(model, Regression):
            self._rows.columns[name][at] = self._moved(name, model, near)
            return False
        size = self._rows.sizes[name]
        levels = np.arange(size)[:, None]
        log_chances = model.log_chance(near, levels) + self._suits(name, near, levels)
        drawn = self._rows.columns[name][at] = _balanced(log_chances, self._random)
        moved = np.abs(np.bincount(drawn, minlength=size) - np.bincount(near[name], minlength=size)).max()
        return moved > 2 + math.sqrt(len(at)) / 2

    def _suits(self, name: str, near: Columns, candidates: np.ndarray) -> np.ndarray:
        """The log likelihood of the children, for candidates × gaps."""
        at, trial = self._gaps[name], {**near, name: candidates}
        logs = np.zeros((len(candidates), len(at)))
        for child in self._children[name]:
            own = self._models[self._families[child]].log_chance(trial, near[child])
            logs += np.where(self._telling[child][at], own, 0)
        return logs

    def _moved(self, name: str, model: Regression, near: Columns) -> np.ndarray:
        """Ever shorter steps, until most gaps move. Each leaves a standard normal z so (Crank–Nicolson)."""
        random, rows = self._random, len(self._gaps[name])
        z, telling = random.standard_normal(rows), self._telling[name][self._gaps[name]]
        if telling.any():
            low, high = (ndtr(model.z_of(near, near[name], side).clip(-6, 6)) for side in ("left", "right"))
            z = np.where(telling, ndtri(low + random.random(rows) * (high - low)), z)
            for step in STEPS:
                noise, kept = step * random.standard_normal((CANDIDATES, rows)), np.sqrt(1 - step**2)
                candidates = np.vstack([z, kept * (kept * z + noise[0]) + noise[1:]])
                logs = self._suits(name, near, model.at(near, candidates))
                chosen = (logs + random.gumbel(size=logs.shape)).argmax(axis=0)
                z = candidates[chosen, np.arange(rows)]
                if (chosen[telling] > 0).mean() > 0.6:
                    break
        return model.at(near, z)


def telling_cells(known: Columns, downward: Sequence[str], children: Mapping[str, list[str]]) -> Columns:
    """The cells that are not barren. `downward` holds the variables with gaps, parents first."""
    telling = dict(known)
    for name in reversed(downward):
        for child in children[name]:
            telling[name] = telling[name] | telling[child]
    return telling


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
