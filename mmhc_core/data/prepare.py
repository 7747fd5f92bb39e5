"""From a DataFrame to a `Dataset`."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mmhc_core import words
from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.data.limits import MAX_LEVELS, check_levels, check_shape
from mmhc_core.data.notes import code_notes, column_notes, data_notes
from mmhc_core.data.recipe import Column, ColumnReport, Gaps, Numbers, Origin, Recipe
from mmhc_core.data.screening import likely_codes, uninformative
from mmhc_core.data.values import exact_levels, values_of
from mmhc_core.data.variable import Variable, is_measured, make_variable, number_variable
from mmhc_core.errors import InputError
from mmhc_core.work import by_column


def prepare(
    frame: pd.DataFrame | Dataset,
    *,
    columns: Mapping[str, Column] | None = None,
    bins: int | None = None,
    gaps: Gaps = "fill",
    numbers: Numbers | None = None,
) -> Dataset:
    """Make each column a category, an ordered answer or a number, or leave it out. `.notes` says how.

    `columns` holds the choices for single columns. `numbers="bins"` cuts numbers into bins and makes every
    variable a category. So does `bins`, their number, which by default grows with the rows. `gaps` is "fill"
    (from the network, when it is learned), "level" or "drop".

    >>> frame = pd.DataFrame({"Id": range(60), "Age": [9, 30, 70] * 20, "Smoker": ["no", "yes", " Yes"] * 20})
    >>> data = prepare(frame, columns={"Age": Column(cuts=[18], labels=["child", "adult"])})
    >>> data.names, data.levels
    (('Age', 'Smoker'), (('child', 'adult'), ('no', 'yes')))
    >>> data.notes[0]
    'Left out Id: an identifier.'
    """
    recipe = Recipe({} if columns is None else columns, bins, gaps, numbers)
    if not isinstance(frame, Dataset):
        return apply_recipe(frame, recipe)
    if recipe == Recipe() and numbers is None:
        return frame
    if frame.origin is None:
        return apply_recipe(frame.frame, recipe)
    return apply_recipe(frame.origin.table, recipe)


def apply_recipe(frame: pd.DataFrame, recipe: Recipe) -> Dataset:
    data = _encode(frame, recipe)
    if recipe.gaps == "drop":
        data = _complete_rows(data)
    return replace(data, notes=(*data.notes, *data_notes(data)))


def prepare_split(
    origin: Origin, recipe: Recipe, train_rows: np.ndarray, test_rows: np.ndarray
) -> tuple[Dataset, Dataset]:
    """Two parts of `origin.table`, by position, with the same variables and levels.

    Cut points are fitted on the training rows alone.
    """
    rows = np.arange(len(origin.table))
    data = _encode(origin.table, recipe, rows[train_rows], origin.columns if recipe == origin.recipe else ())
    train, test = data.take(rows[train_rows]), data.take(rows[test_rows])
    return (_complete_rows(train), _complete_rows(test)) if recipe.gaps == "drop" else (train, test)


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


def _assembled(names: tuple[str, ...], variables: list[Variable], codes: np.ndarray, **rest: Any) -> Dataset:
    return Dataset(
        names,
        tuple(each.levels for each in variables),
        codes,
        kinds=tuple(each.kind for each in variables),
        values=tuple(each.values for each in variables),
        cuts=tuple(each.cuts or () if each.kind == "number" else () for each in variables),
        points=tuple(each.points for each in variables),
        **rest,
    )


def suspects_of(origin: Origin) -> dict[str, tuple[float, ...]]:
    """The likely missing codes of a table that was prepared earlier, as a saved project's was."""
    arrays = columns_of(origin.table)
    found = {
        each.source: likely_codes(values_of(arrays[each.source], origin.recipe.column(each.source)))
        for each in origin.columns
        if each.included
    }
    return {source: codes for source, codes in found.items() if codes}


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
    names = [str(name) for name in frame.columns.tolist()]
    _check_distinct(names)
    if frame.attrs:  # each column would get a deep copy of them
        frame = frame.copy(deep=False)
        frame.attrs = {}
    arrays = (column.array for _, column in frame.items())
    return {
        name: np.asarray(array) if type(array) is pd.arrays.NumpyExtensionArray else array
        for name, array in zip(names, arrays, strict=True)
    }


def _encode(
    frame: pd.DataFrame,
    recipe: Recipe,
    fit_rows: np.ndarray | None = None,
    known: Iterable[ColumnReport] = (),
) -> Dataset:
    """All rows of the columns that are included. Those that `known` includes stay so."""
    arrays = columns_of(frame)
    check_shape(*frame.shape)
    _check_known(recipe.columns, arrays)
    variables = by_column(
        lambda name: make_variable(name, arrays[name], recipe, fit_rows), arrays, len(frame)
    )
    codes = np.zeros((len(variables), len(frame)), np.uint8)
    for number, variable in enumerate(variables):
        if not variable.reason:
            codes[number] = variable.codes
    reasons, staying = uninformative(codes), {report.source for report in known if report.included}
    reports = []
    for number, (source, variable) in enumerate(zip(arrays, variables, strict=True)):
        column, reason = recipe.column(source), variable.reason or reasons.get(number, "")
        if (column.include or source in staying) and not variable.reason:
            reason = "empty" if reason == "empty" else ""
        name, binned = column.rename or source, variable.cuts is not None and variable.kind != "number"
        reports.append(
            ColumnReport(source, name, not reason, reason, binned, variable.cuts or (), variable.kind)
        )
    kept = [number for number, report in enumerate(reports) if report.included]
    from_reading = frame.attrs.get("notes")
    notes = [*(from_reading if isinstance(from_reading, tuple) else ()), *column_notes(reports)]
    if not kept:
        raise InputError(
            " ".join(["No column can be used.", *notes, "Check how the table was read, or include one."])
        )
    suspects = {reports[n].source: variables[n].suspects for n in kept if variables[n].suspects}
    origin = Origin(frame.copy(deep=False), recipe, tuple(reports), suspects)
    names = tuple(reports[number].name for number in kept)
    _check_distinct(names)
    return _assembled(
        names,
        [variables[number] for number in kept],
        codes if len(kept) == len(codes) else codes[kept],
        notes=(*notes, *code_notes(origin), *(note for number in kept for note in variables[number].notes)),
        origin=origin,
    )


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


def _check_distinct(names: Iterable[str]) -> None:
    for name, times in Counter(names).most_common(1):
        if times > 1:
            raise InputError(f"{times} columns are named {name!r}. Give each a name of its own.")
