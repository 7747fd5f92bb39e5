"""A prepared table of categories, ordered answers and numbers.

Every variable has levels, and one byte a cell for its level. A number's levels are ranges, and it has its
values besides.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mmhc_core import words
from mmhc_core.data.bins import assign
from mmhc_core.data.recipe import Kind, Origin
from mmhc_core.errors import InputError

GAP = 255  # the code of a missing cell


@dataclass(frozen=True, eq=False)
class Dataset:
    """Variables, their levels and the level of each cell.

    A variable's number is its position in `names`, everywhere in the package. Without `kinds`, all are
    categories.
    """

    names: tuple[str, ...]
    levels: tuple[tuple[str, ...], ...] = field(repr=False)
    codes: np.ndarray = field(repr=False)  # uint8, variables × rows
    notes: tuple[str, ...] = ()  # what was done to the table, in words
    origin: Origin | None = field(default=None, repr=False)
    kinds: tuple[Kind, ...] = field(default=(), repr=False)
    values: tuple[np.ndarray | None, ...] = field(default=(), repr=False)  # a number's, by row; NaN for a gap
    cuts: tuple[tuple[float, ...], ...] = field(default=(), repr=False)  # each starts a range of a number
    points: tuple[int, ...] = field(default=(), repr=False)  # an ordered answer's leading levels on its scale

    def __post_init__(self) -> None:
        self.codes.flags.writeable = False
        for name, default in (("kinds", "category"), ("values", None), ("cuts", ()), ("points", 0)):
            object.__setattr__(self, name, tuple(getattr(self, name)) or (default,) * len(self.names))
        values = [None if each is None else _frozen(each) for each in self.values]
        object.__setattr__(self, "values", tuple(values))

    @cached_property
    def categorical(self) -> bool:
        """Whether every variable is a category."""
        return all(kind == "category" for kind in self.kinds)

    @property
    def rows(self) -> int:
        return self.codes.shape[1]

    @cached_property
    def gaps(self) -> int:
        """The number of missing cells."""
        if self.codes.max(initial=0) < GAP:
            return 0
        return sum(int(np.count_nonzero(column == GAP)) for column in self.codes)

    @property
    def frame(self) -> pd.DataFrame:
        """The table, with numbers as floats and the rest as categoricals; a gap is NaN."""
        return pd.DataFrame({name: self._column(number) for number, name in enumerate(self.names)})

    def _column(self, number: int) -> Any:
        if self.kinds[number] == "number":
            return self.values[number]
        codes = np.where(self.codes[number] == GAP, np.int16(-1), self.codes[number])
        return pd.Categorical.from_codes(codes, list(self.levels[number]), self.kinds[number] == "ordered")

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    def number(self, name: str) -> int:
        """The position of a variable, or an error that says why there is none."""
        if str(name) in self._numbers:
            return self._numbers[str(name)]
        for column in self.origin.columns if self.origin else ():
            if column.name == name and not column.included:
                raise InputError(f"{name!r} was left out of the data ({column.reason}). Include it first.")
        raise InputError(words.unknown("variable", name, self.names))

    def numbers(self, names: Iterable[str]) -> list[int]:
        return [self.number(name) for name in names]

    def named(self, numbers: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.names[number] for number in numbers)

    def pairs(self, numbers: np.ndarray) -> tuple[tuple[str, str], ...]:
        """Sorted pairs of names, from an array of two columns."""
        return tuple(sorted((self.names[a], self.names[b]) for a, b in numbers.tolist()))

    def take(self, rows: np.ndarray) -> "Dataset":
        """The same variables on the rows at these positions."""
        values = tuple(None if each is None else each.take(rows) for each in self.values)
        return replace(self, codes=self.codes.take(rows, axis=1), values=values, origin=None)

    def select(self, numbers: Sequence[int]) -> "Dataset":
        """The variables at these positions, in this order."""
        fields: dict[str, Any] = {
            name: tuple(getattr(self, name)[number] for number in numbers)
            for name in ("names", "levels", "kinds", "values", "cuts", "points")
        }
        return Dataset(codes=self.codes[list(numbers)], **fields)

    def filled(self, codes: np.ndarray, values: Mapping[int, np.ndarray] | None = None) -> "Dataset":
        """The same variables with other cells. `values` goes by position, and sets those numbers' codes too.

        >>> data = Dataset(("x",), (("< 5", "≥ 5"),), np.array([[0, GAP]], np.uint8), kinds=("number",),
        ...                values=(np.array([1.5, np.nan]),), cuts=((5.0,),))
        >>> data.filled(data.codes, {0: np.array([1.5, 7.0])}).codes.tolist()
        [[0, 1]]
        """
        codes, values = np.array(codes, np.uint8), values or {}
        for number, column in values.items():
            codes[number] = assign(column, self.cuts[number])
        return replace(
            self, codes=codes, values=tuple(values.get(v, old) for v, old in enumerate(self.values))
        )


def _frozen(values: np.ndarray) -> np.ndarray:
    """A read-only view, so that a column which needed no change shares its memory with the table."""
    view = np.ascontiguousarray(values, np.float64).view()
    view.flags.writeable = False
    return view
