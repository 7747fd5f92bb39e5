"""Any DataFrame in a project, without pickle.

A column of a plain numpy type is one raw array. Any other is a list of its different cells and an array of
positions in that list. A cell that JSON lacks is a list that starts with the name of its type; one of a
type not known here is kept as the text that `prepare` would make of it.
"""

import datetime as dt
import json
import math
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionDtype

from mmhc_core.data.cells import written
from mmhc_core.data.headings import Heading, attach, headings_of
from mmhc_core.data.limits import check_shape
from mmhc_core.files.project.archive import Reader, Writer, expect, finite, texts, typed


class _Kind(NamedTuple):
    type: type
    parts: Callable[[Any], Any]
    build: Callable[..., Any]


def _as_text(value: Any) -> list[str]:
    return [str(value)]


def _numpy_number(dtype: str, text: str) -> Any:
    expect(np.dtype(dtype).kind in "iufc", "a cell has an unknown type")
    return np.dtype(dtype).type(text)


_KINDS = {  # a subclass comes before its base
    "NA": _Kind(type(pd.NA), lambda _: [], lambda: pd.NA),
    "NaT": _Kind(type(pd.NaT), lambda _: [], lambda: pd.NaT),
    "datetime64": _Kind(np.datetime64, _as_text, np.datetime64),
    "timedelta64": _Kind(
        np.timedelta64, lambda v: [int(v.view("i8")), np.datetime_data(v)[0]], np.timedelta64
    ),
    "numpy": _Kind(np.number, lambda v: [v.dtype.name, str(v)], _numpy_number),
    "float": _Kind(float, _as_text, float),
    "decimal": _Kind(Decimal, _as_text, Decimal),
    "bytes": _Kind(bytes, lambda v: [v.hex()], bytes.fromhex),
    "Timestamp": _Kind(pd.Timestamp, _as_text, pd.Timestamp),
    "Timedelta": _Kind(pd.Timedelta, _as_text, pd.Timedelta),
    "Period": _Kind(pd.Period, lambda v: [str(v), v.freqstr], pd.Period),
    "Interval": _Kind(pd.Interval, lambda v: [v.left, v.right, v.closed], pd.Interval),
    "datetime": _Kind(dt.datetime, _as_text, dt.datetime.fromisoformat),
    "date": _Kind(dt.date, _as_text, dt.date.fromisoformat),
    "time": _Kind(dt.time, _as_text, dt.time.fromisoformat),
    "timedelta": _Kind(dt.timedelta, lambda v: [v.days, v.seconds, v.microseconds], dt.timedelta),
    "tuple": _Kind(tuple, list, lambda *parts: parts),
    "list": _Kind(list, list, lambda *parts: list(parts)),
}


def pack_cell(value: Any) -> Any:
    """A value as JSON.

    >>> pack_cell((1, math.inf)), unpack_cell(["date", "2020-02-29"])
    (['tuple', 1, ['float', 'inf']], datetime.date(2020, 2, 29))
    """
    if value is None or type(value) in (str, int, bool) or (type(value) is float and math.isfinite(value)):
        return value
    if isinstance(value, np.bool_):
        return bool(value)
    for name, kind in _KINDS.items():
        if isinstance(value, kind.type):
            return [name, *map(pack_cell, kind.parts(value))]
    return written(value)


def unpack_cell(saved: Any) -> Any:
    if isinstance(saved, list):
        return _KINDS[saved[0]].build(*map(unpack_cell, saved[1:]))
    return saved if saved is None else typed(saved, str, int, float, bool)


def pack_table(frame: pd.DataFrame, writer: Writer) -> dict[str, Any]:
    return {
        "rows": len(frame),
        "index": _pack_index(frame.index, writer),
        "labels": _pack_index(frame.columns, writer),
        "columns": [_pack_column(column, writer) for _, column in frame.items()],
        "notes": [str(note) for note in frame.attrs.get("notes") or ()],
        "headings": [[label, dict(codes), text] for _, label, codes, text in headings_of(frame).values()],
    }


def unpack_table(saved: dict[str, Any], reader: Reader) -> pd.DataFrame:
    rows, columns = typed(saved["rows"], int), typed(saved["columns"], list)
    check_shape(rows, len(columns))
    frame = pd.DataFrame(dict(enumerate(_unpack_column(each, reader, rows) for each in columns)), copy=False)
    frame.index = _unpack_index(saved["index"], reader, rows)
    frame.columns = _unpack_index(saved["labels"], reader, len(columns))
    if notes := texts(saved["notes"]):
        frame.attrs["notes"] = notes
    described = zip(map(str, frame.columns.tolist()), saved["headings"], strict=False)
    attach(
        frame,
        (
            Heading(
                name,
                typed(label, str),
                {level: finite(code) for level, code in codes.items()},
                typed(text, bool),
            )
            for name, (label, codes, text) in described
        ),
    )
    return frame


def _pack_index(index: pd.Index, writer: Writer) -> dict[str, Any]:
    names = [pack_cell(name) for name in index.names]
    if isinstance(index, pd.RangeIndex):
        return {"names": names, "range": [index.start, index.stop, index.step]}
    levels = [index.get_level_values(level) for level in range(index.nlevels)]
    return {
        "names": names,
        "multi" if isinstance(index, pd.MultiIndex) else "flat": [
            _pack_column(each, writer) for each in levels
        ],
    }


def _unpack_index(saved: dict[str, Any], reader: Reader, length: int | None) -> pd.Index:
    if "range" in saved:
        index = pd.RangeIndex(*saved["range"])
        expect(length in (None, len(index)), "an index has the wrong length")
        reader.spend(8 * len(index))
    else:
        columns = [_unpack_column(each, reader, length) for each in saved.get("multi") or saved["flat"]]
        levels = [pd.Index(column, dtype=column.dtype, tupleize_cols=False) for column in columns]
        index = pd.MultiIndex.from_arrays(levels) if "multi" in saved else levels[0]
    return index.set_names([unpack_cell(name) for name in saved["names"]])


def _pack_column(column: pd.Series | pd.Index, writer: Writer) -> dict[str, Any]:
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        stored, categories = writer.array(column.array.codes, np.int32), _pack_index(dtype.categories, writer)
        return {"codes": stored, "categories": categories, "ordered": bool(dtype.ordered)}
    if isinstance(dtype, np.dtype) and dtype.kind in "biufcMm":
        return {"values": writer.array(column.to_numpy(), dtype)}
    if isinstance(dtype, ExtensionDtype):
        with suppress(TypeError, ValueError, NotImplementedError):  # not every type can be made from its name
            codes, different = pd.factorize(column.array, use_na_sentinel=False)
            cells = [pack_cell(value) for value in different.tolist()]
            rebuilt = _typed_cells(cells, str(dtype))
            if rebuilt.dtype.kind == dtype.kind and len(rebuilt) == len(cells):
                return {"codes": writer.array(codes, np.int32), "cells": cells, "dtype": str(dtype)}
    codes, cells = _factorize_objects(column.astype(object).tolist())
    return {"codes": writer.array(codes, np.int32), "cells": cells, "dtype": "object"}


def _factorize_objects(values: list[Any]) -> tuple[np.ndarray, list[Any]]:
    """Unlike pandas, keep 1, 1.0 and True apart, and None and NaN."""
    places: dict[Any, int] = {}
    keys = (value if type(value) is str else (repr(pack_cell(value)),) for value in values)
    codes = np.fromiter((places.setdefault(key, len(places)) for key in keys), np.int32, len(values))
    return codes, [pack_cell(values[first]) for first in np.unique(codes, return_index=True)[1]]


def _typed_cells(cells: list[Any], name: str) -> Any:
    values = np.fromiter(map(unpack_cell, cells), object, len(cells))
    if name == "object":
        return values
    dtype = pd.api.types.pandas_dtype(name)
    if not isinstance(dtype, ExtensionDtype) or (isinstance(dtype, pd.SparseDtype) and dtype.kind in "SUV"):
        raise TypeError(f"a column has the unknown type {name}")
    return pd.array(values.tolist(), dtype=dtype)


def _unpack_column(saved: dict[str, Any], reader: Reader, rows: int | None) -> pd.Series:
    if "values" in saved:
        return pd.Series(reader.array(saved["values"], None, rows), copy=False)
    codes = reader.array(saved["codes"], np.int32, rows)
    if "categories" in saved:
        categories = _unpack_index(saved["categories"], reader, None)
        return pd.Series(pd.Categorical.from_codes(codes, categories, typed(saved["ordered"], bool)))
    cells = typed(saved["cells"], list)
    expect(((codes >= 0) & (codes < len(cells))).all(), "a column refers to a cell that it does not have")
    sizes = np.array([len(cell if isinstance(cell, str) else json.dumps(cell)) for cell in cells], np.int64)
    reader.spend(int(sizes @ np.bincount(codes, minlength=len(cells))))
    different = _typed_cells(cells, typed(saved["dtype"], str))
    return pd.Series(different.take(codes), dtype=different.dtype, copy=False)
