"""The user's choices about a table, and the record of what came of them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from itertools import pairwise
from numbers import Integral, Real
from typing import Any, Literal, NamedTuple, get_args

import pandas as pd

from mmhc_core import words
from mmhc_core.data.cells import written
from mmhc_core.data.limits import MAX_LEVELS
from mmhc_core.data.offers import Offer
from mmhc_core.errors import InputError, blaming_input

Kind = Literal["category", "ordered", "number"]

Gaps = Literal["fill", "level", "drop"]
Numbers = Literal["keep", "bins"]
Markers = Literal["missing", "keep"]
Names = Literal["names", "labels"]
Method = Literal["quantile", "width"]


@dataclass(frozen=True, repr=False, kw_only=True)
class Column:
    """How to prepare one column. Whatever is not given is decided from its values.

    >>> Column(missing=[-99], cuts=[18, 65], labels=["child", "adult", "senior"])
    Column(missing=(-99,), cuts=(18, 65), labels=('child', 'adult', 'senior'))
    """

    include: bool | None = None
    rename: str | None = None
    kind: Kind | None = None
    order: tuple[str, ...] = ()  # the levels on the scale, lowest first; the others lie outside it
    merge: Mapping[str, str] = field(default_factory=dict)  # level → new name; equal names are one level
    missing: tuple[str | float, ...] = ()  # values that stand for a gap
    markers: Markers | None = None  # what becomes of such numbers as -99, if not as in the other columns
    bins: int | None = None
    method: Method = "quantile"
    cuts: tuple[float, ...] = ()  # each starts a bin
    labels: tuple[str, ...] = ()  # one for each bin
    categories: bool = False  # every number is a level
    keep_case: bool = False  # "Aa" and "aa" are different levels
    pool: int = 0  # levels with fewer rows become one
    gaps_as_level: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.merge, Mapping) or not all(
            isinstance(new, str | Real) and str(new).strip() for new in self.merge.values()
        ):
            raise InputError("merge must give each level its new name, such as {'Y': 'yes', 'y.': 'yes'}.")
        object.__setattr__(self, "merge", {str(old): str(new) for old, new in self.merge.items()})
        object.__setattr__(self, "missing", tuple(map(_plain, _several(self.missing))))
        object.__setattr__(self, "cuts", tuple(map(_plain, _several(self.cuts))))
        object.__setattr__(self, "labels", tuple(map(str, _several(self.labels))))
        object.__setattr__(self, "order", tuple(dict.fromkeys(map(written, _several(self.order)))))
        object.__setattr__(self, "bins", _checked_bins(self.bins))
        object.__setattr__(self, "pool", _plain(self.pool))
        if self.include not in (None, True, False):
            raise InputError(f"include must be True, False or None, not {self.include!r}.")
        if self.rename is not None and not (isinstance(self.rename, str) and self.rename.strip()):
            raise InputError(f"rename must be a name that is not blank, not {self.rename!r}.")
        if not isinstance(self.pool, int) or self.pool < 0:
            raise InputError(f"pool must be a number of rows, 0 or more, not {self.pool!r}.")
        _check_choice("method", self.method, Method)
        self._check_binning()
        if self.markers is not None:
            _check_choice("markers", self.markers, Markers)
        if self.kind is not None:
            _check_choice("kind", self.kind, Kind)
        if self.kind == "number" and replace(self, kind=None, order=()).asks_for_levels:
            raise InputError(
                "A number has no levels to merge, pool or give to its gaps. Choose another kind."
            )

    def _check_binning(self) -> None:
        if any(isinstance(cut, str) for cut in self.cuts) or any(a >= b for a, b in pairwise(self.cuts)):
            raise InputError(f"Cut points must be numbers in rising order, not {words.listing(self.cuts)}.")
        if len(set(self.labels)) < len(self.labels) or not all(map(str.strip, self.labels)):
            raise InputError("Give each bin a label of its own, and none that is blank.")
        if self.cuts and self.bins:
            raise InputError("Give either cuts or bins, not both.")
        if self.categories and self.asks_for_bins:
            raise InputError("A column is either binned or used as categories. Choose one of the two.")

    @property
    def asks_for_bins(self) -> bool:
        return bool(self.bins or self.cuts or self.labels or self.method != "quantile")

    @property
    def asks_for_levels(self) -> bool:
        return bool(self.categories or self.merge or self.pool or self.order or self.gaps_as_level)

    @property
    def needs_numbers(self) -> bool:
        return self.asks_for_bins or self.kind == "number"

    def choices(self) -> dict[str, Any]:
        """The fields that differ from their defaults."""
        mine = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: value for name, value in mine.items() if value != getattr(AUTOMATIC, name)}

    def __repr__(self) -> str:
        return f"Column({', '.join(f'{name}={value!r}' for name, value in self.choices().items())})"


@dataclass(frozen=True)
class Recipe:
    """Every choice about a table. `columns` goes by the table's own names, before any renaming.

    >>> recipe = Recipe({"Age": Column(cuts=[18, 65])}, gaps="drop")
    >>> Recipe.from_json(recipe.to_json()) == recipe
    True
    """

    columns: Mapping[str, Column] = field(default_factory=dict)
    bins: int | None = None
    gaps: Gaps = "fill"
    numbers: Numbers | None = None  # None becomes "bins" if `bins` is given, and otherwise "keep"
    markers: Markers = "missing"  # what becomes of such numbers as -99, far outside a column's values
    counts: str | None = None  # the column that says how many rows each stands for
    names: Names = "names"  # whether the file's variable labels name the variables

    def __post_init__(self) -> None:
        if not isinstance(self.columns, Mapping) or not all(
            isinstance(column, Column) for column in self.columns.values()
        ):
            raise InputError("columns must give a Column for each name, such as {'Age': Column(bins=4)}.")
        object.__setattr__(self, "columns", {str(name): column for name, column in self.columns.items()})
        object.__setattr__(self, "bins", _checked_bins(self.bins))
        object.__setattr__(self, "numbers", self.numbers or ("bins" if self.bins else "keep"))
        _check_choice("gaps", self.gaps, Gaps)
        _check_choice("numbers", self.numbers, Numbers)
        _check_choice("markers", self.markers, Markers)
        _check_choice("names", self.names, Names)
        object.__setattr__(self, "counts", None if self.counts is None else str(self.counts))

    def choices(self) -> dict[str, Any]:
        """The keywords of `prepare`, other than `columns`, that give this recipe.

        >>> Recipe(bins=4).choices(), Recipe(numbers="bins").choices()
        ({'bins': 4}, {'numbers': 'bins'})
        """
        implied = vars(Recipe(bins=self.bins)) | {"bins": None, "columns": self.columns}
        return {name: value for name, value in vars(self).items() if value != implied[name]}

    def column(self, source: str) -> Column:
        return self.columns.get(source, AUTOMATIC)

    def changed(self, source: str, **choices: Any) -> "Recipe":
        """This recipe with other choices for one column."""
        return self.with_columns({source: choices})

    def with_columns(self, choices: Mapping[str, Mapping[str, Any]]) -> "Recipe":
        """The same for several columns, by source."""
        columns = {
            **self.columns,
            **{name: replace(self.column(name), **own) for name, own in choices.items()},
        }
        return replace(self, columns={name: each for name, each in columns.items() if each != AUTOMATIC})

    def to_json(self) -> dict[str, Any]:
        columns = {
            source: {name: list(v) if isinstance(v, tuple) else v for name, v in column.choices().items()}
            for source, column in self.columns.items()
        }
        return vars(self) | {"columns": columns}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Recipe":
        with blaming_input("The saved choices about the columns are damaged"):
            columns = {source: Column(**choices) for source, choices in saved.get("columns", {}).items()}
            return cls(**{**saved, "columns": columns})


class ColumnReport(NamedTuple):
    """What became of one column."""

    source: str
    name: str
    included: bool = True
    reason: str = ""  # why it was left out
    binned: bool = False
    cuts: tuple[float, ...] = ()  # of its bins, or of a number's ranges
    kind: Kind = "category"
    label: str = ""  # the file's description of it


@dataclass(frozen=True, eq=False)
class Origin:
    """What a `Dataset` was made from, so that it can be made again with other choices."""

    table: pd.DataFrame = field(repr=False)
    recipe: Recipe
    columns: tuple[ColumnReport, ...] = field(repr=False)
    offers: tuple[Offer, ...] = field(default=(), repr=False)


def _several(values: Any) -> Iterable[Any]:
    if values is None:
        return ()
    return values if isinstance(values, Iterable) and not isinstance(values, str) else (values,)


def _plain(value: Any) -> str | float:
    """A value that JSON can hold and whose repr is valid Python."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    return (
        float(value)
        if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
        else str(value)
    )


def _checked_bins(bins: Any) -> int | None:
    if bins is not None and not (isinstance(bins, Integral) and 2 <= int(bins) <= MAX_LEVELS):
        raise InputError(f"bins must be a whole number from 2 to {MAX_LEVELS}, not {bins!r}.")
    return None if bins is None else int(bins)


def _check_choice(name: str, value: object, allowed: Any) -> None:
    if value not in get_args(allowed):
        raise InputError(f"{name} must be one of {', '.join(map(repr, get_args(allowed)))}, not {value!r}.")


AUTOMATIC = Column()
