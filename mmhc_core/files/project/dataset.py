"""The saved form of the prepared table, its filled gaps and where it came from."""

from dataclasses import replace
from itertools import pairwise
from typing import Any, get_args

import numpy as np

from mmhc_core.data import limits
from mmhc_core.data.bins import assign
from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.data.prepare import with_offers
from mmhc_core.data.recipe import ColumnReport, Kind, Origin, Recipe
from mmhc_core.files.project.archive import Json, Reader, Writer, expect, finite, texts, typed
from mmhc_core.files.project.table import pack_cell, pack_table, unpack_cell, unpack_table


def pack_tables(data: Dataset, filled: Dataset, writer: Writer) -> Json:
    return {
        "data": _pack_data(data, writer),
        "filled": _pack_filled(data, filled, writer) if data.gaps else None,
        "origin": data.origin and _pack_origin(data.origin, writer),
    }


def unpack_tables(saved: Json, reader: Reader) -> tuple[Dataset, Dataset]:
    """The table with its gaps, and with them filled."""
    origin = None if saved["origin"] is None else _unpack_origin(saved["origin"], reader)
    data = _unpack_data(saved["data"], reader, origin)
    return data, _unpack_filled(saved["filled"], reader, data) if data.gaps else data


def tables_from_version_1(saved: Json) -> Json:
    """Every variable was a category and every number was data. They stay so when the recipe is edited."""
    size, origin = len(saved["data"]["names"]), saved["origin"]
    plain = {"kinds": ["category"] * size, "values": [None] * size, "cuts": [[]] * size, "points": [0] * size}
    if origin is not None:
        columns = [each | {"kind": "category", "label": ""} for each in origin["columns"]]
        origin = origin | {
            "recipe": origin["recipe"] | {"numbers": "bins", "markers": "keep"},
            "columns": columns,
        }
        origin["table"] = origin["table"] | {"headings": []}
    filled = saved["filled"] and {"codes": saved["filled"], "values": [None] * size}
    return {"data": saved["data"] | plain, "filled": filled, "origin": origin}


def _pack_data(data: Dataset, writer: Writer) -> Json:
    plain = {name: getattr(data, name) for name in ("names", "levels", "notes", "kinds", "cuts", "points")}
    reports = data.origin.columns if data.origin else ()
    places = {report.name: place for place, report in enumerate(reports) if report.included}

    def packed(name: str, values: np.ndarray) -> Any:
        """The values, or the position of the original column that holds just those."""
        if data.origin and name in places:
            column = data.origin.table.iloc[:, places[name]].to_numpy()
            if column.dtype.kind in "iuf" and np.array_equal(column, values, equal_nan=True):
                return places[name]
        return writer.array(values, np.float64)

    values = [
        None if each is None else packed(name, each)
        for name, each in zip(data.names, data.values, strict=True)
    ]
    return plain | {"codes": writer.array(data.codes, np.uint8), "values": values}


def _unpack_data(saved: Json, reader: Reader, origin: Origin | None) -> Dataset:
    names, levels = texts(saved["names"]), tuple(map(texts, saved["levels"]))
    rows = typed(saved["codes"]["shape"][-1], int)
    limits.check_shape(rows, len(names))
    sizes = {len(saved[key]) for key in ("levels", "kinds", "values", "cuts", "points")}
    expect(
        rows > 0 and len(names) >= 2 and sizes == {len(set(names))} == {len(names)},
        "its variables do not make a table",
    )
    codes = reader.array(saved["codes"], np.uint8, len(names), rows)
    if origin:
        included = tuple(report.name for report in origin.columns if report.included)
        expect(
            included == names and (len(origin.table) >= rows or origin.recipe.counts is not None),
            "the original table does not fit the prepared one",
        )

    def values(entry: Any) -> np.ndarray:
        if origin and isinstance(entry, int):
            return origin.table.iloc[:, entry].to_numpy(np.float64)
        return reader.array(entry, np.float64, rows)

    data = Dataset(
        names,
        levels,
        codes,
        texts(saved["notes"]),
        origin,
        tuple(map(_kind, saved["kinds"])),
        tuple(None if each is None else values(each) for each in saved["values"]),
        tuple(tuple(map(finite, each)) for each in saved["cuts"]),
        tuple(typed(each, int) for each in saved["points"]),
    )
    for number in range(len(names)):
        _check_variable(data, number)
    return data


def _kind(saved: Any) -> Kind:
    expect(saved in get_args(Kind), "a variable is of an unknown kind")
    return saved


def _check_variable(data: Dataset, number: int) -> None:
    name, levels, codes = data.names[number], data.levels[number], data.codes[number]
    kind, values, cuts = data.kinds[number], data.values[number], data.cuts[number]
    expect(1 <= len(levels) == len(set(levels)) <= limits.MAX_LEVELS, f"{name!r} has impossible levels")
    expect(((codes < len(levels)) | (codes == GAP)).all(), f"{name!r} has a cell with no level")
    expect(0 <= data.points[number] <= len(levels) * (kind == "ordered"), f"{name!r} has an impossible scale")
    expect((kind == "number") == (values is not None), f"the values of {name!r} do not fit its kind")
    if values is not None:
        ranges = len(levels) == len(cuts) + 1 and all(low < high for low, high in pairwise(cuts))
        inside = ranges and np.array_equal(assign(values, cuts).astype(np.uint8), codes)
        expect(inside and not np.isinf(values).any(), f"the values of {name!r} do not fit its ranges")


def _pack_filled(data: Dataset, filled: Dataset, writer: Writer) -> Json:
    """The codes, and for each number the values in its gaps."""
    values = [
        None if each is None else writer.array(each[seen == GAP], np.float64)
        for each, seen in zip(filled.values, data.codes, strict=True)
    ]
    return {"codes": writer.array(filled.codes, np.uint8), "values": values}


def _unpack_filled(saved: Json, reader: Reader, data: Dataset) -> Dataset:
    codes, values = reader.array(saved["codes"], np.uint8, *data.codes.shape), list(data.values)
    for number, (name, filled, seen) in enumerate(zip(data.names, codes, data.codes, strict=True)):
        gaps = seen == GAP
        sound = filled.max() < len(data.levels[number]) and ((filled == seen) | gaps).all()
        expect(sound, f"the filled cells of {name!r} do not fit the data")
        if (known := values[number]) is not None and gaps.any():
            values[number] = column = known.copy()
            column[gaps] = reader.array(saved["values"][number], np.float64, int(gaps.sum()))
    return replace(data, codes=codes, values=tuple(values))


def _pack_origin(origin: Origin, writer: Writer) -> Json:
    return {
        "table": pack_table(origin.table, writer),
        "recipe": origin.recipe.to_json(),
        "columns": [
            report._asdict() | {"cuts": list(map(pack_cell, report.cuts))} for report in origin.columns
        ],
    }


def _unpack_origin(saved: Json, reader: Reader) -> Origin:
    table = unpack_table(saved["table"], reader)
    reports = tuple(
        ColumnReport(
            typed(each["source"], str),
            typed(each["name"], str),
            typed(each["included"], bool),
            typed(each["reason"], str),
            typed(each["binned"], bool),
            tuple(typed(unpack_cell(cut), float, int, np.float64) for cut in each["cuts"]),
            _kind(each["kind"]),
            typed(each["label"], str),
        )
        for each in saved["columns"]
    )
    sources = [report.source for report in reports]
    expect(
        sources == list(map(str, table.columns.tolist())), "the original table does not fit the prepared one"
    )
    return with_offers(Origin(table, Recipe.from_json(saved["recipe"]), reports))
