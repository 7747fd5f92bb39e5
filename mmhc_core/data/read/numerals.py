"""Giving columns of text their types: which hold numbers, and with what decimal mark."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mmhc_core.data import cells
from mmhc_core.data.limits import MAX_LEVELS
from mmhc_core.data.offers import Offer, Remark
from mmhc_core.data.read.answers import are_coded_answers
from mmhc_core.data.read.marked_gaps import marked_gaps
from mmhc_core.data.read.reading import ReadOptions
from mmhc_core.data.values import mostly_numbers
from mmhc_core.work import by_column

SAMPLE = 1000  # rows looked at to decide whether a column needs parsing
LARGEST = 1e15  # a float holds every whole number under this


class _Sample(NamedTuple):
    """What the first rows of a column say."""

    words: bool = False  # whether they hold text and no number, or codes that only look like numbers
    points: int = 0  # values that are numbers only with a decimal point
    commas: int = 0
    doubtful: str = ""  # a value such as 1,234, which is a different number with each mark


def typed_columns(
    columns: dict[str, pa.ChunkedArray], options: ReadOptions, notes: list[Remark]
) -> tuple[dict[str, Any], ReadOptions]:
    """Numbers as numpy arrays and the rest as strings, and the options that were used. Empties `columns`."""
    samples = {name: _sample(column) for name, column in columns.items()}
    for name, column in columns.items():
        if not samples[name].words and _stays_text(name, column, options):
            samples[name] = _Sample(words=True)
    decimal = options.decimal or _decimal(samples, options.separator, notes)
    markers: set[str] = set()

    def convert(name: str) -> Any:
        column, sample = columns.pop(name).cast(pa.large_string()), samples[name]
        mark = options.decimal or _majority(sample.points, sample.commas) or decimal
        converted = column if sample.words else _parsed(column, mark, options.decimal is None, markers)
        if len(column) > 100 * SAMPLE:
            pa.default_memory_pool().release_unused()
        return converted

    rows = max(map(len, columns.values()), default=0)
    typed = dict(zip(samples, by_column(convert, samples, rows), strict=True))
    texts = {name: column for name, column in typed.items() if not isinstance(column, np.ndarray)}
    marked, remarks = marked_gaps(texts, markers, options.na_is_missing)
    if symbols := sorted(markers.intersection(cells.SYMBOLS)):
        notes.append(f"Read {' or '.join(symbols)} among numbers as missing.")
    notes += remarks
    for name, column in (texts | marked).items():
        typed[name] = pd.arrays.ArrowStringArray(column, dtype=pd.StringDtype("pyarrow", np.nan))
    return typed, replace(options, decimal=decimal, na_is_missing=bool(marked))


def _sample(column: pa.ChunkedArray) -> _Sample:
    texts = pc.utf8_trim_whitespace(pc.unique(column[:SAMPLE].cast(pa.string())).drop_null())
    if not pc.any(pc.match_substring_regex(texts, r"^[^a-zA-Z]*[\d０-９]")).as_py():
        return _Sample(words=not cells.is_gap(texts).all())
    if not pc.any(pc.match_substring_regex(texts, "[.,]")).as_py():
        return _Sample()
    point, comma = cells.to_numbers(texts, "."), cells.to_numbers(texts, ",")
    by_point, by_comma = ~np.isnan(point), ~np.isnan(comma)
    doubtful = texts.filter(by_point & by_comma & (point != comma))[:1].to_pylist()
    return _Sample(
        False, int((by_point & ~by_comma).sum()), int((by_comma & ~by_point).sum()), "".join(doubtful)
    )


def _stays_text(name: str, column: pa.ChunkedArray, options: ReadOptions) -> bool:
    """Whether cells that read as numbers are codes, or lists of answers."""
    if name in (options.split or ()):
        return True
    texts = pc.unique(column[:SAMPLE].cast(pa.string()))
    if (
        len(texts) <= MAX_LEVELS
        and len(column) > SAMPLE
        and pc.any(pc.match_substring_regex(texts, r"^0\d|[.,]")).as_py()
    ):
        texts = pc.unique(column.cast(pa.string()))
    texts = pc.utf8_trim_whitespace(texts.drop_null())
    if not pc.any(pc.match_substring_regex(texts, r"^0\d|,|\.[12]0$")).as_py():
        return False
    if options.decimal != "," and are_coded_answers(texts[:SAMPLE].to_pylist()):
        return True
    return cells.are_codes(texts)


def _majority(points: int, commas: int) -> str:
    return "" if points == commas else "." if points > commas else ","


def _decimal(samples: dict[str, _Sample], separator: str | None, notes: list[Remark]) -> str:
    """The table's decimal mark, for the columns whose own values do not show theirs."""
    mark = _majority(
        sum(each.points for each in samples.values()), sum(each.commas for each in samples.values())
    )
    doubts = {
        name: each.doubtful for name, each in samples.items() if each.doubtful and each.points == each.commas
    }
    chosen = mark or ("," if separator == ";" and any("," in text for text in doubts.values()) else ".")
    if chosen == ",":
        notes.append("Read commas in numbers as decimal marks.")
    for name, text in doubts.items():
        if not mark and ("," in text or separator == ";"):
            number = cells.written(cells.to_numbers(pa.array([text]), chosen)[0])
            other = "." if chosen == "," else ","
            sentence = (
                f"{name}: {text} is ambiguous and was read as {number}. If wrong, set the decimal mark."
            )
            label = f"Read it as {cells.written(cells.to_numbers(pa.array([text]), other)[0])}"
            notes.append(Offer(sentence, label, {"decimal": other}))
    return chosen


def _parsed(column: pa.ChunkedArray, mark: str, either_mark: bool, markers: set[str]) -> Any:
    """The column as numbers if it holds only numbers and gaps. Adds to `markers` those that it uses."""
    if mark == ".":
        with suppress(pa.ArrowInvalid):
            numbers = pc.cast(column, pa.float64()).to_numpy()
            if np.count_nonzero(np.abs(numbers) < LARGEST) == len(column) - column.null_count:
                return _narrowed(numbers)
    encoded = pc.dictionary_encode(column.combine_chunks())
    texts = pc.utf8_trim_whitespace(encoded.dictionary)
    numbers = cells.to_numbers(texts, mark)
    if either_mark and np.isnan(numbers).any():
        numbers, lost = numbers.copy(), np.isnan(numbers)
        numbers[lost] = cells.to_numbers(texts.filter(lost), "," if mark == "." else ".")
    numeric = ~np.isnan(numbers)
    others = ~numeric & ~cells.is_gap(texts)
    if numeric.any() and not others.any():
        markers.update(texts.filter(~numeric).to_pylist())
        return _narrowed(np.append(numbers, np.nan)[pc.fill_null(encoded.indices, -1).to_numpy()])
    if mostly_numbers(numeric, others):  # prepare will bin these, and knows only the decimal point
        plain = pc.if_else(numeric, pc.cast(pa.array(numbers), texts.type), texts)
        return pa.chunked_array([plain.take(encoded.indices)])
    return column


def _narrowed(numbers: np.ndarray) -> np.ndarray:
    whole = (np.abs(numbers) < LARGEST).all() and (numbers == np.floor(numbers)).all()
    return numbers.astype(np.int64) if whole else np.require(numbers, requirements="W")
