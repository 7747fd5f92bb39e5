"""From columns of text to a DataFrame: names, rows and columns that hold no data, and types."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice, zip_longest

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mmhc_core import words
from mmhc_core.data.headings import Heading, attach
from mmhc_core.data.limits import check_shape
from mmhc_core.data.offers import Offer, Remark
from mmhc_core.data.read.header import Row
from mmhc_core.data.read.layout import Layout, quoted
from mmhc_core.data.read.numerals import typed_columns
from mmhc_core.data.read.reading import Reading, ReadOptions, distinct_names
from mmhc_core.data.read.totals import texts_of, total_rows
from mmhc_core.errors import InputError

CELLS_AT_ONCE = 500_000


def columns_from(rows: Iterable[Row], width: int) -> list[pa.ChunkedArray]:
    """Turn rows of exactly `width` cells into columns, with null for an empty cell."""
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    remaining, total = iter(rows), 0
    while batch := list(islice(remaining, CELLS_AT_ONCE // width + 1)):
        check_shape(total := total + len(batch), width)
        for column, texts in zip(chunks, zip(*batch, strict=True), strict=True):
            column.append(pa.array([text or None for text in texts], pa.string()))
    return [pa.chunked_array(column, pa.string()) for column in chunks]


def to_reading(
    columns: list[pa.ChunkedArray],
    layout: Layout,
    given: ReadOptions,
    used: ReadOptions,
    remarks: Iterable[Remark],
) -> Reading:
    """Empties `columns` as it goes, so that each one's memory is freed once it has its type."""
    said = [*layout.notes, *remarks]
    _drop_rows(columns, [""] * len(columns), "empty row", said)
    if layout.names:
        _drop_rows(columns, layout.names, "repeat", said, " of the header")
    if not len(columns[0]):
        raise InputError(
            "The table has names but no rows under them. Choose a file or sheet that holds data."
        )
    if skip_totals := given.skip_totals is not False:
        _drop_totals(columns, given, said)
    kept = [
        (" ".join(title.split()), label, column)
        for title, label, column in zip_longest(
            layout.header.names[: len(columns)], layout.header.labels[: len(columns)], columns, fillvalue=""
        )
        if title or not _is_empty(column)
    ]
    columns.clear()
    if layout.names and len(kept) > 1 and _is_index(kept[0][0], kept[0][2]):
        said.append("Skipped the first column, which has no name and numbers the rows.")
        del kept[0]
    if len(kept) == 1 and given.separator is None and given.sheet is None:
        raise InputError(
            "It holds a single column, not a table. Choose another file, or how this one is read."
        )
    names, made = distinct_names([title for title, _, _ in kept])
    if made and layout.names:
        said.append(f"Columns with no name or a repeated one were named {words.listing(made)}.")
    headings = [Heading(name, label) for name, (_, label, _) in zip(names, kept, strict=True)]
    named = {name: column for name, (_, _, column) in zip(names, kept, strict=True)}
    kept.clear()
    used = replace(used, header=layout.names is not None, skip_rows=layout.skip, skip_totals=skip_totals)
    typed, used = typed_columns(named, used, said)
    frame = pd.DataFrame(typed, copy=False)
    attach(frame, headings)
    return Reading(frame, used, remarks=tuple(said))


def _drop_totals(columns: list[pa.ChunkedArray], given: ReadOptions, notes: list[Remark]) -> None:
    rows = total_rows(columns, at_the_end=bool(given.skip_totals) or given.skip_footer != 0)
    if rows:
        cells = [[str(column[row].as_py() or "") for column in columns[:20]] for row in rows]
        notes.append(Offer(f"Skipped {quoted(cells)} of totals.", "Read as data", {"skip_totals": False}))
        _remove(columns, np.array(rows))


def _remove(columns: list[pa.ChunkedArray], rows: np.ndarray) -> None:
    keep = np.ones(len(columns[0]), bool)
    keep[rows] = False
    for position in range(len(columns)):
        columns[position] = columns[position].filter(keep)


def _is_empty(column: pa.ChunkedArray) -> bool:
    return all(pc.all(pc.equal(texts_of(part), "")).as_py() for part in (column[:1], column))


def _drop_rows(
    columns: list[pa.ChunkedArray], like: Row, noun: str, notes: list[Remark], more: str = ""
) -> None:
    rows = np.flatnonzero(pc.equal(texts_of(columns[0]), like[0])) if len(columns[0]) else np.empty(0, int)
    for column, cell in zip(columns[1:], like[1:], strict=False):
        if len(rows):
            rows = rows[np.asarray(pc.equal(texts_of(column.take(rows)), cell))]
    if len(rows):
        _remove(columns, rows)
        notes.append(f"Skipped {words.count(len(rows), noun)}{more}.")


def _is_index(title: str, column: pa.ChunkedArray) -> bool:
    return title in ("", "Unnamed: 0") and pc.count_distinct(texts_of(column)).as_py() == len(column)
