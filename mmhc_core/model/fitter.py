"""Fitting the families of a graph, and of those equivalent to it, each once and all to the same rows."""

from collections.abc import Iterable, Mapping
from functools import cached_property, partial
from weakref import WeakKeyDictionary

import numpy as np

from mmhc_core.data.bins import assign
from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.errors import Cancelled
from mmhc_core.graph.dag import Arc, reach
from mmhc_core.model.conditions import Assignment, Conditions, Cuts, conditions
from mmhc_core.model.gaps import FILLING, completed, is_completed
from mmhc_core.model.joint import check_tables
from mmhc_core.model.local.base import Local
from mmhc_core.model.local.table import Table
from mmhc_core.model.network import Network
from mmhc_core.model.ranges import can_list
from mmhc_core.model.rows import MOST_ROWS, Family, Rows, rows_of
from mmhc_core.stats.cells import count
from mmhc_core.structure.settings import RULES
from mmhc_core.work import Progress, Work

NUMBER_WORK = 40  # for each cell of such a family, in table cells
FAMILY_WORK = 300_000  # for such a family, however few its rows
MOST_KEPT = 4  # models for each variable of a table; those used longest ago make room
FILLING_FITS = 10  # EM takes about as long as fitting every family so often

# Models with numbers are slow to fit and small to keep, and every intervention on a run needs them again.
_kept = WeakKeyDictionary[Dataset, dict[object, Local]]()


class Fitter:
    def __init__(self, data: Dataset, arcs: tuple[Arc, ...], ess: float, work: Work | None = None) -> None:
        self.data, self._arcs, self.ess = data, frozenset(arcs), RULES["ess"].check("ess", ess)
        self._given, self._job, self._fitted = rows_of(data), work or Work(), dict[Family, Local]()
        self.work = 0  # about the cells read and written so far, as if nothing had been kept

    @cached_property
    def rows(self) -> Rows:
        return completed(self.data, self._arcs, self.ess, self._job)

    def local(self, family: Family) -> Local:
        if family not in self._fitted:
            if self._job.halt[0]:
                raise Cancelled
            rows = self._rows_for(family)
            length = self.data.rows * rows.copies
            if rows.tabular(family):
                self._fitted[family] = rows.fitted(family, self.ess)
                self.work += length * len(family) // 4
            else:
                kept, key = _kept.setdefault(self.data, {}), self._key(family)
                found: Local | None = kept.pop(key, None)
                self._fitted[family] = kept[key] = found or rows.fitted(family, self.ess)
                if len(kept) > (most := MOST_KEPT * len(self.data.names) + 100):
                    for old in list(kept)[: -most * 3 // 4]:
                        kept.pop(old, None)
                self.work += NUMBER_WORK * min(length, MOST_ROWS) * len(family)
        return self._fitted[family]

    def network(self, chosen: Mapping[str, Family]) -> Network:
        data, cuts = self.data, {name: cuts for name, cuts in cuts_of(self.data).items() if name in chosen}
        check_tables({name: self._given.shape(family) for name, family in chosen.items()})
        fitted = {name: self.local(family) for name, family in chosen.items()}
        tables = {name: local.chances for name, local in fitted.items() if isinstance(local, Table)}
        self.work += sum(table.size for table in tables.values())
        counts = {name: self._counts(family, cuts) for name, family in chosen.items()}
        return Network(
            names=tuple(chosen),
            levels={name: data.levels[data.number(name)] for name in chosen},
            parents={name: family[:-1] for name, family in chosen.items()},
            tables=tables,
            counts={name: each for name, each in counts.items() if each is not None},
            models={name: local for name, local in fitted.items() if name not in tables},
            cuts=cuts,
            points={name: points for name in chosen if (points := data.points[data.number(name)])},
        )

    def part(self, chosen: Mapping[str, Family], names: Iterable[str]) -> Network:
        """The network of these variables and their ancestors, which is all that a query on them needs."""
        return self.network(needed(chosen, names))

    def prepare(self, chosen: Mapping[str, Family]) -> None:
        """Do the slow part of fitting these families now, with progress. Later fitters find it kept."""
        slow = [family for family in chosen.values() if not self._given.tabular(family)]
        if self.data.gaps:
            self._job.run([lambda: self.rows], partial(Progress, FILLING, 0, None))
        for done, family in enumerate(slow):
            self._job.report(partial(Progress, "Fitting the variables' models", done, len(slow)))
            self.local(family)

    def work_left(self, chosen: Mapping[str, Family]) -> int:
        """About what fitting these families would take, in table cells, given what has been kept."""
        kept, rows = _kept.get(self.data, {}), min(self.data.rows, MOST_ROWS)
        numeric = [family for family in chosen.values() if not self._given.tabular(family)]
        work = sum(
            FAMILY_WORK + NUMBER_WORK * rows * len(family)
            for family in numeric
            if self._key(family) not in kept
        )
        if self._gappy.isdisjoint(chosen) or is_completed(self.data, self._arcs, self.ess):
            return work
        numbers = self.data.kinds.count("number")
        return work + FILLING_FITS * (self.data.codes.size + numbers * (FAMILY_WORK + NUMBER_WORK * rows))

    def _key(self, family: Family) -> object:
        return family, self._gappy.isdisjoint(family) or (self._arcs, self.ess)

    def _rows_for(self, family: Family) -> Rows:
        return self.rows if self._gappy.intersection(family) else self._given

    @cached_property
    def _gappy(self) -> frozenset[str]:
        return frozenset(self.data.named(np.flatnonzero(self.data.codes.max(axis=1, initial=0) == GAP)))

    def _counts(self, family: Family, cuts: Cuts) -> np.ndarray | None:
        if isinstance(local := self.local(family), Table):
            return local.counts
        shape = [len(self.data.levels[number]) for number in self.data.numbers(family)]
        if not can_list(shape):
            return None
        if (rows := self._rows_for(family)) is self._given:
            return count(list(self.data.codes[self.data.numbers(family)]), shape)
        codes = [
            assign(rows.columns[name], cuts[name]) if name in cuts else rows.columns[name] for name in family
        ]
        return count(codes, shape) / rows.copies


def needed(chosen: Mapping[str, Family], names: Iterable[str]) -> dict[str, Family]:
    """The families of these variables and of their ancestors."""
    found = reach(names, {name: list(family) for name, family in chosen.items()})
    return {name: family for name, family in chosen.items() if name in found}


def checked(
    data: Dataset, evidence: Assignment | None, do: Assignment | None
) -> tuple[Conditions, Conditions]:
    """What is observed and what is set, for a network that is yet to be fitted."""
    return conditions(dict(zip(data.names, data.levels, strict=True)), cuts_of(data), evidence, do)


def cuts_of(data: Dataset) -> Cuts:
    return {
        name: cuts
        for name, cuts, kind in zip(data.names, data.cuts, data.kinds, strict=True)
        if kind == "number"
    }
