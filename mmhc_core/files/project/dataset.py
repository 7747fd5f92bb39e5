"""The saved form of the prepared table, its filled gaps and where it came from."""

from dataclasses import replace

import numpy as np

from mmhc_core.data import limits
from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.data.recipe import ColumnReport, Origin, Recipe
from mmhc_core.files.project.archive import (
    Json,
    Reader,
    Writer,
    expect,
    texts,
    typed,
)
from mmhc_core.files.project.table import pack_cell, pack_table, unpack_cell, unpack_table


def pack_tables(data: Dataset, filled: Dataset, writer: Writer) -> Json:
    return {
        "data": _pack_data(data, writer),
        "filled": writer.array(filled.codes, np.uint8) if data.gaps else None,
        "origin": data.origin and _pack_origin(data.origin, writer),
    }


def unpack_tables(saved: Json, reader: Reader) -> tuple[Dataset, Dataset]:
    """The table with its gaps, and with them filled."""
    data = _unpack_data(saved["data"], reader)
    if saved["origin"] is not None:
        data = replace(data, origin=_unpack_origin(saved["origin"], reader, data))
    return data, _unpack_filled(saved["filled"], reader, data) if data.gaps else data


def tables_from_version_1(saved: Json) -> Json:
    return {key: saved[key] for key in ("data", "filled", "origin")}


def _pack_data(data: Dataset, writer: Writer) -> Json:
    codes = writer.array(data.codes, np.uint8)
    return {"names": data.names, "levels": data.levels, "notes": data.notes, "codes": codes}


def _unpack_data(saved: Json, reader: Reader) -> Dataset:
    names, levels = texts(saved["names"]), tuple(map(texts, saved["levels"]))
    rows = typed(saved["codes"]["shape"][-1], int)
    limits.check_shape(rows, len(names))
    expect(
        rows > 0 and 2 <= len(names) == len(set(names)) == len(levels), "its variables do not make a table"
    )
    codes = reader.array(saved["codes"], np.uint8, len(names), rows)
    for name, own, column in zip(names, levels, codes, strict=True):
        expect(1 <= len(own) == len(set(own)) <= limits.MAX_LEVELS, f"{name!r} has impossible levels")
        expect(((column < len(own)) | (column == GAP)).all(), f"{name!r} has a cell with no level")
    return Dataset(names, levels, codes, texts(saved["notes"]))


def _unpack_filled(saved: Json, reader: Reader, data: Dataset) -> Dataset:
    codes = reader.array(saved, np.uint8, *data.codes.shape)
    for name, levels, filled, seen in zip(data.names, data.levels, codes, data.codes, strict=True):
        sound = filled.max() < len(levels) and ((filled == seen) | (seen == GAP)).all()
        expect(sound, f"the filled cells of {name!r} do not fit the data")
    return replace(data, codes=codes)


def _pack_origin(origin: Origin, writer: Writer) -> Json:
    return {
        "table": pack_table(origin.table, writer),
        "recipe": origin.recipe.to_json(),
        "columns": [
            report._asdict() | {"cuts": list(map(pack_cell, report.cuts))} for report in origin.columns
        ],
    }


def _unpack_origin(saved: Json, reader: Reader, data: Dataset) -> Origin:
    table = unpack_table(saved["table"], reader)
    reports = tuple(
        ColumnReport(
            typed(each["source"], str),
            typed(each["name"], str),
            typed(each["included"], bool),
            typed(each["reason"], str),
            typed(each["binned"], bool),
            tuple(typed(unpack_cell(cut), float, int, np.float64) for cut in each["cuts"]),
        )
        for each in saved["columns"]
    )
    included = tuple(report.name for report in reports if report.included)
    fits = included == data.names and len(reports) == table.shape[1] and len(table) >= data.rows
    expect(fits, "the original table does not fit the prepared one")
    return Origin(table, Recipe.from_json(saved["recipe"]), reports)
