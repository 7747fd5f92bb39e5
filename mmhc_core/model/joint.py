"""A joint distribution, as a DAG with a local model for each variable. Inference works on this record."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from mmhc_core import words
from mmhc_core.data.bins import assign
from mmhc_core.errors import InputError
from mmhc_core.graph.dag import Arc, as_dag, reach, topological
from mmhc_core.model.local.base import Local
from mmhc_core.model.local.regression import Regression
from mmhc_core.model.local.table import Table

MAX_TABLE_CELLS = 20_000_000  # in all the tables of one network
MAX_PARENTS = 30  # a table has an axis for each
ROUNDING = 0.0101  # how far from 1 a row of rounded probabilities may sum


@dataclass(frozen=True, eq=False)
class Joint:
    """Variables, their parents, and for each a table or else another local model.

    A table's axes are the parents, then the variable. A number has cuts, and its levels are its ranges.
    """

    names: tuple[str, ...]
    levels: Mapping[str, tuple[str, ...]] = field(repr=False)
    parents: Mapping[str, tuple[str, ...]] = field(repr=False)
    tables: Mapping[str, np.ndarray] = field(repr=False)
    counts: Mapping[str, np.ndarray] | None = field(default=None, repr=False)  # if fitted to data
    models: Mapping[str, Local] = field(default_factory=dict, repr=False)  # of families with a number
    cuts: Mapping[str, tuple[float, ...]] = field(default_factory=dict, repr=False)  # each starts a range
    points: Mapping[str, int] = field(
        default_factory=dict, repr=False
    )  # an ordered answer's levels on its scale

    def __post_init__(self) -> None:
        self._check_structure()
        tables = {name: self._checked_table(name) for name in self.names if name not in self.models}
        object.__setattr__(self, "tables", tables)

    def _check_structure(self) -> None:
        if not self.names:
            raise InputError("The network has no variables. Give it at least one.")
        _refuse_repeats(self.names, "The network has the variable")
        for name in self.names:
            if not self.levels.get(name):
                raise InputError(f"{name!r} has no levels. List them.")
            if (name not in self.tables and name not in self.models) or name not in self.parents:
                raise InputError(f"{name!r} has no probability table. Give it one.")
            _refuse_repeats(self.levels[name], f"{name!r} has the level")
            _refuse_repeats(self.parents[name], f"{name!r} has the parent")
            for parent in self.parents[name]:
                self.variable(parent)
            self._check_numbers(name)
        as_dag(self.arcs, "the network")

    def _check_numbers(self, name: str) -> None:
        if (name in self.cuts) != isinstance(self.models.get(name), Regression):
            raise InputError(f"{name!r} needs both cuts and a regression to be a number, or else neither.")
        if name not in self.models and not self.cuts.keys().isdisjoint(self.parents[name]):
            raise InputError(f"{name!r} has a number for a parent, so it needs log odds in place of a table.")
        if (cuts := self.cuts.get(name)) is not None:
            rising = np.isfinite(cuts).all() and (np.diff(cuts) > 0).all()
            if not rising or len(cuts) + 1 != len(self.levels[name]):
                raise InputError(f"The cuts of {name!r} must rise, and be one fewer than its ranges.")

    def _checked_table(self, name: str) -> np.ndarray:
        """A read-only copy whose rows sum to 1, whatever rounding they went through."""
        table = np.array(self.tables[name], float, order="C")
        shape = self.shape(name)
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
        return self.models.get(name) or Table(self.parents[name], self.tables[name])

    def regression(self, name: str) -> Regression:
        """A number's local model."""
        if not isinstance(model := self.models.get(self.variable(name)), Regression):
            raise InputError(f"{name!r} is not a number. Choose one of {words.listing(self.cuts)}.")
        return model

    def shape(self, name: str) -> tuple[int, ...]:
        """That of a variable's table, by levels and ranges."""
        return tuple(len(self.levels[member]) for member in self.family(name))

    def codes(self, name: str, column: np.ndarray) -> np.ndarray:
        """The level or range of each cell."""
        return assign(column, self.cuts[name]) if name in self.cuts else column

    def part(self, wanted: Iterable[str], **changed: Mapping[str, Any]) -> "Joint":
        """The wanted variables and their ancestors, with other `parents`, `tables` or `models` if given."""
        kept = reach(wanted, changed.get("parents", self.parents))
        if len(kept) == len(self.names) and not changed:
            return self
        fields = {
            each: getattr(self, each) for each in ("levels", "parents", "tables", "models", "cuts", "points")
        }
        parts: dict[str, Any] = {
            each: {name: whole[name] for name in kept if name in whole}
            for each, whole in (fields | changed).items()
        }
        return Joint(tuple(name for name in self.names if name in kept), **parts)


SomeJoint = TypeVar("SomeJoint", bound=Joint)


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
