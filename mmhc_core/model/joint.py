"""A joint distribution, as a DAG with a local model for each variable. Inference works on this record."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from mmhc_core import words
from mmhc_core.errors import InputError
from mmhc_core.graph.dag import Arc, as_dag, topological
from mmhc_core.model.local.base import Local
from mmhc_core.model.local.table import Table

MAX_TABLE_CELLS = 20_000_000  # in all the tables of one network
MAX_PARENTS = 30  # a table has an axis for each
ROUNDING = 0.0101  # how far from 1 a row of rounded probabilities may sum

Assignment = Mapping[str, Any]  # the level of each of some variables, by label


@dataclass(frozen=True, eq=False)
class Joint:
    """Variables, their parents and their tables. A table's axes are the parents, then the variable."""

    names: tuple[str, ...]
    levels: Mapping[str, tuple[str, ...]] = field(repr=False)
    parents: Mapping[str, tuple[str, ...]] = field(repr=False)
    tables: Mapping[str, np.ndarray] = field(repr=False)
    counts: Mapping[str, np.ndarray] | None = field(default=None, repr=False)  # if fitted to data

    def __post_init__(self) -> None:
        self._check_structure()
        tables = {name: self._checked_table(name) for name in self.names}
        object.__setattr__(self, "tables", tables)

    def _check_structure(self) -> None:
        if not self.names:
            raise InputError("The network has no variables. Give it at least one.")
        _refuse_repeats(self.names, "The network has the variable")
        for name in self.names:
            if not self.levels.get(name):
                raise InputError(f"{name!r} has no levels. List them.")
            if name not in self.tables or name not in self.parents:
                raise InputError(f"{name!r} has no probability table. Give it one.")
            _refuse_repeats(self.levels[name], f"{name!r} has the level")
            _refuse_repeats(self.parents[name], f"{name!r} has the parent")
            for parent in self.parents[name]:
                self.variable(parent)
        as_dag(self.arcs, "the network")

    def _checked_table(self, name: str) -> np.ndarray:
        """A read-only copy whose rows sum to 1, whatever rounding they went through."""
        table = np.array(self.tables[name], float, order="C")
        shape = tuple(len(self.levels[member]) for member in self.family(name))
        if table.shape != shape:
            raise InputError(f"The table of {name!r} has the shape {table.shape}, but needs {shape}.")
        if not ((table >= 0) & (table <= 1 + ROUNDING)).all():
            raise InputError(f"The table of {name!r} holds a value that is not from 0 to 1. Correct it.")
        sums = table.sum(axis=-1, keepdims=True)
        worst = sums.flat[np.abs(sums - 1).argmax()]
        if abs(worst - 1) > ROUNDING:
            raise InputError(f"A row in the table of {name!r} sums to {worst:.6g}. Make it sum to 1.")
        if abs(worst - 1) > 1e-13:
            table /= sums
        table.flags.writeable = False
        return table

    @cached_property
    def arcs(self) -> tuple[Arc, ...]:
        return tuple(sorted((parent, name) for name in self.names for parent in self.parents[name]))

    @cached_property
    def order(self) -> tuple[str, ...]:
        """The variables, parents first."""
        return tuple(topological(self.names, self.arcs))

    def family(self, name: str) -> tuple[str, ...]:
        """The variables on the axes of a table."""
        return (*self.parents[name], name)

    def variable(self, name: object) -> str:
        """A caller's name for a variable, checked."""
        if str(name) not in self.levels:
            raise InputError(words.unknown("variable", name, self.names))
        return str(name)

    def local(self, name: str) -> Local:
        return Table(self.parents[name], self.tables[name])


def check_tables(shapes: Mapping[str, Sequence[int]]) -> None:
    """Refuse tables of these shapes, before any is made, if they are too large to hold."""
    widest = max(shapes, key=lambda name: len(shapes[name]), default="")
    if len(shapes.get(widest, ())) > MAX_PARENTS + 1:
        raise InputError(f"The table of {widest!r} is too large: give it at most {MAX_PARENTS} parents.")
    cells = {name: math.prod(shape) for name, shape in shapes.items()}
    if sum(cells.values()) > MAX_TABLE_CELLS:
        largest = max(cells, key=cells.__getitem__)
        raise InputError(
            f"The table of {largest!r} is too large: it has {cells[largest]:,} cells, and a whole network "
            f"may have {MAX_TABLE_CELLS:,}. Give it fewer parents, or merge levels."
        )


def _refuse_repeats(items: Iterable[str], subject: str) -> None:
    for item, times in Counter(items).items():
        if times > 1:
            raise InputError(f"{subject} {item!r} more than once. Rename or remove one.")
