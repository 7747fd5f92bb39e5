"""From a DataFrame to a `Dataset`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mmhc_core import words
from mmhc_core.data.column import make_variable
from mmhc_core.data.counts import count_offers, repeated_rows
from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.data.headings import Heading, headings_of
from mmhc_core.data.limits import MAX_LEVELS, check_levels, check_shape
from mmhc_core.data.notes import column_notes, data_notes, missing_notes
from mmhc_core.data.number import is_measured, number_variable
from mmhc_core.data.offers import Offer, gathered
from mmhc_core.data.recipe import Column, ColumnReport, Gaps, Markers, Names, Numbers, Origin, Recipe
from mmhc_core.data.screening import uninformative
from mmhc_core.data.values import exact_levels, values_of
from mmhc_core.data.variable import Variable
from mmhc_core.errors import InputError
from mmhc_core.work import by_column

COUNTS = "the count of each row"
Made = dict[str, tuple[object, Variable]]  # by source, the latest variable and the choices that gave it


def prepare(
    frame: pd.DataFrame | Dataset,
    *,
    columns: Mapping[str, Column] | None = None,
    bins: int | None = None,
    gaps: Gaps = "fill",
    numbers: Numbers | None = None,
    markers: Markers = "missing",
    counts: str | None = None,
    names: Names = "names",
) -> Dataset:
    """Make each column a category, an ordered answer or a number, or leave it out. `.notes` says how.

    `columns` holds the choices for single columns. `numbers="bins"` cuts numbers into bins and makes every
    variable a category. So does `bins`, their number, which by default grows with the rows. `gaps` is "fill"
    (from the network, when it is learned), "level" or "drop". `markers="keep"` takes such numbers as -99 for
    data. `counts` is the column that says how many rows each stands for. `names="labels"` names the variables
    by their labels in the file.

    >>> frame = pd.DataFrame({"Id": range(60), "Age": [9, 30, 70] * 20, "Smoker": ["no", "yes", " Yes"] * 20})
    >>> data = prepare(frame, columns={"Age": Column(cuts=[18], labels=["child", "adult"])})
    >>> data.names, data.levels
    (('Age', 'Smoker'), (('child', 'adult'), ('no', 'yes')))
    >>> data.notes[0]
    'Left out Id: an identifier.'
    """
    recipe = Recipe({} if columns is None else columns, bins, gaps, numbers, markers, counts, names)
    if not isinstance(frame, Dataset):
        return apply_recipe(frame, recipe)
    if recipe == Recipe() and numbers is None:
        return frame
    if frame.origin is None:
        return apply_recipe(frame.frame, recipe)
    return apply_recipe(frame.origin.table, recipe)


def apply_recipe(frame: pd.DataFrame, recipe: Recipe, made: Made | None = None) -> Dataset:
    """Pass the same `made` with the same frame, and only columns with new choices are prepared again."""
    data = _encode(frame, recipe, made=made)
    if recipe.gaps == "drop":
        data = _complete_rows(data)
    more = tuple(data_notes(data))
    return replace(data, notes=data.notes + more) if more else data


def prepare_split(
    origin: Origin, recipe: Recipe, train_rows: np.ndarray, test_rows: np.ndarray
) -> tuple[Dataset, Dataset]:
    """Two parts of `origin.table`, by position, with the same variables and levels.

    Cut points are fitted on the training rows alone.
    """
    data = _encode(origin.table, recipe, train_rows, origin.columns if recipe == origin.recipe else ())
    rows = np.arange(data.rows)
    train, test = data.take(rows[train_rows]), data.take(rows[test_rows])
    return (_complete_rows(train), _complete_rows(test)) if recipe.gaps == "drop" else (train, test)


def row_by_row(origin: Origin) -> Origin:
    """The same origin with a row of its table for each that it stands for, so with no counts."""
    recipe = origin.recipe
    if recipe.counts is None:
        return origin
    table = origin.table.take(repeated_rows(columns_of(origin.table), recipe.counts))
    return replace(
        origin, table=table, recipe=replace(recipe.changed(recipe.counts, include=False), counts=None)
    )


def with_offers(origin: Origin) -> Origin:
    """An origin that was saved, with the offers that its table gives rise to."""
    with suppress(InputError):  # the saved result stands, even if this release would refuse its recipe
        if again := _encode(origin.table, origin.recipe, known=origin.columns).origin:
            return replace(origin, offers=again.offers)
    return origin


def as_dataset(
    data: Dataset | pd.DataFrame, names: Iterable[str] | None = None, *, numbers: bool = False
) -> Dataset:
    """Complete columns exactly as they are: every different value is a level.

    With `numbers`, a column of measurements is a number instead: one of floats with many different values,
    or one of whole numbers with more than there may be levels.

    >>> as_dataset(pd.DataFrame({"A": [2.0, 10.0], "B": ["a", "A"], "C": [None, 1]}), ["B", "A"]).levels
    (('2', '10'), ('A', 'a'))
    """
    if isinstance(data, Dataset):
        return data
    arrays = columns_of(data)
    if names is not None:
        wanted = dict.fromkeys(map(str, names))
        _check_known(wanted, arrays)
        arrays = {name: array for name, array in arrays.items() if name in wanted}
    check_shape(len(data), len(arrays))
    variables = [_exact_variable(name, array, numbers) for name, array in arrays.items()]
    return _assembled(tuple(arrays), variables, np.array([each.codes for each in variables], np.uint8))


def _exact_variable(name: str, array: Any, numbers: bool) -> Variable:
    variable = None
    if numbers and array.dtype.kind in "iuf":
        values = values_of(array, Column())
        if is_measured(values) if array.dtype.kind == "f" else len(values.distinct) > MAX_LEVELS:
            variable = number_variable(name, values)
    variable = variable or Variable(*exact_levels(array))
    check_levels(name, len(variable.levels))
    if variable.codes.min() < 0:
        raise InputError(
            f"{name!r} has {words.count(int((variable.codes < 0).sum()), 'missing cell')}. Drop those rows, "
            "or use prepare(frame, gaps='level') or prepare(frame, gaps='drop')."
        )
    return variable._replace(codes=variable.codes.astype(np.uint8))


def _assembled(names: tuple[str, ...], variables: list[Variable], codes: np.ndarray) -> Dataset:
    every = dict(zip(Variable._fields, zip(*variables, strict=True), strict=True))
    return Dataset(
        names,
        every["levels"],
        codes,
        kinds=every["kind"],
        values=every["values"],
        cuts=tuple([each.cuts or () if each.kind == "number" else () for each in variables]),
        points=every["points"],
    )


def columns_of(frame: pd.DataFrame) -> dict[str, Any]:
    """The arrays behind a table, by name. They are not copies."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(
            f"Expected a DataFrame, not a {type(frame).__name__}. To read a file, use read_table."
        )
    if 0 in frame.shape:
        raise InputError(
            f"The table has no {'columns' if len(frame) else 'rows'}. Choose one that holds data."
        )
    names = list(map(str, frame.columns.tolist()))
    _check_distinct(names)
    # The one private call to pandas: a Series of each column takes longer to make than preparing it does.
    return dict(zip(names, frame._iter_column_arrays(), strict=True))


def _encode(
    frame: pd.DataFrame,
    recipe: Recipe,
    fit_rows: np.ndarray | None = None,
    known: Iterable[ColumnReport] = (),
    made: Made | None = None,
) -> Dataset:
    """All rows of the columns that are included. Those that `known` includes stay so."""
    arrays = columns_of(frame)
    headings = headings_of(frame, arrays)
    check_shape(*frame.shape)
    _check_known(recipe.columns, arrays)
    repeats = None if recipe.counts is None else repeated_rows(arrays, recipe.counts)
    rows = len(frame) if repeats is None else len(repeats)

    def variable_of(source: str) -> Variable:
        if source == recipe.counts:
            return Variable(reason=COUNTS)
        array = arrays[source] if repeats is None else arrays[source].take(repeats)
        return make_variable(headings[source], array, recipe, fit_rows)

    def kept_variable(source: str) -> Variable:
        assert made is not None
        choices, latest = (recipe.column(source), recipe.choices()), made.get(source)
        if latest is None or latest[0] != choices:
            made[source] = latest = choices, variable_of(source)
        return latest[1]

    variables = by_column(variable_of if made is None else kept_variable, arrays, rows)
    codes = np.zeros((len(variables), rows), np.uint8)
    for number, variable in enumerate(variables):
        if not variable.reason:
            codes[number] = variable.codes
    reports = tuple(_reports(list(headings.values()), variables, uninformative(codes), recipe, known))
    kept = [number for number, report in enumerate(reports) if report.included]
    from_reading = frame.attrs.get("notes")
    notes = [*(from_reading if isinstance(from_reading, tuple) else ()), *column_notes(reports)]
    if not kept:
        raise InputError(
            " ".join(["No column can be used.", *notes, "Check how the table was read, or include one."])
        )
    names = tuple(reports[number].name for number in kept)
    _check_distinct(names)
    codes = codes if len(kept) == len(codes) else codes[kept]
    data = _assembled(names, [variables[number] for number in kept], codes)
    offers = (
        *(count_offers(arrays, data, [reports[number].source for number in kept]) if repeats is None else ()),
        *gathered(
            (each.source, each.name, doubt)
            for each, variable in zip(reports, variables, strict=True)
            for doubt in variable.doubts
        ),
        *_label_offers(reports, recipe),
    )
    origin = Origin(frame.copy(deep=False), recipe, reports, offers)
    notes += missing_notes(origin, {reports[number].source: variables[number].absent for number in kept})
    notes += [*map(str, offers), *(note for number in kept for note in variables[number].notes)]
    return replace(data, notes=tuple(notes), origin=origin)


def _reports(
    headings: list[Heading],
    variables: list[Variable],
    reasons: Mapping[int, str],
    recipe: Recipe,
    known: Iterable[ColumnReport],
) -> Iterator[ColumnReport]:
    """`reasons` are those of the variables that turned out constant or empty."""
    staying = {report.source for report in known if report.included}
    taken = (
        Counter(text for heading in headings for text in {heading.name, heading.label})
        if recipe.names == "labels"
        else {}
    )
    for number, ((source, label, *_), variable) in enumerate(zip(headings, variables, strict=True)):
        column, reason = recipe.column(source), variable.reason or reasons.get(number, "")
        if (column.include or source in staying) and not variable.reason:
            reason = "empty" if reason == "empty" else ""
        name = source if not (taken and label) else label if taken[label] == 1 else f"{label} ({source})"
        binned = variable.cuts is not None and variable.kind != "number"
        yield ColumnReport(
            source,
            column.rename or name,
            not reason,
            reason,
            binned,
            variable.cuts or (),
            variable.kind,
            label,
        )


def _label_offers(reports: Iterable[ColumnReport], recipe: Recipe) -> Iterator[Offer]:
    described = [report for report in reports if report.included and report.label not in ("", report.name)]
    if described and recipe.names == "names":
        example = f"{described[0].source} is “{described[0].label[:80]}”"
        sentence = f"The file describes {words.count(len(described), 'variable')}: {example}."
        yield Offer(sentence, "Name the variables by their labels", {"names": "labels"})


def _complete_rows(data: Dataset) -> Dataset:
    rows = np.flatnonzero(data.codes.max(axis=0) < GAP)
    if len(rows) == data.rows:
        return data
    if not len(rows):
        raise InputError(
            "Every row has a gap, so none would be left. Fill the gaps or make them a level instead."
        )
    note = f"Dropped {words.count(data.rows - len(rows), 'row')} with gaps, which leaves {len(rows):,}."
    return replace(data.take(rows), notes=(*data.notes, note), origin=data.origin)


def _check_known(names: Iterable[str], known: Mapping[str, Any]) -> None:
    for name in names:
        if name not in known:
            raise InputError(words.unknown("column", name, known))


def _check_distinct(names: Sequence[str]) -> None:
    if len(set(names)) < len(names):
        [(name, times)] = Counter(names).most_common(1)
        raise InputError(f"{times} columns are named {name!r}. Give each a name of its own.")
