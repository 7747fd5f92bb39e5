"""Finding the table in a grid of cells, for text files and workbooks alike: titles, header and footer."""

import re
from collections.abc import Sequence
from statistics import median_high
from typing import NamedTuple

from mmhc_core import words
from mmhc_core.data.cells import is_number
from mmhc_core.data.offers import Offer, Remark
from mmhc_core.data.read.header import (
    Header,
    Row,
    column_of,
    filled,
    header_of,
    is_numeric,
    is_value,
    name_votes,
    seen,
    spans,
)
from mmhc_core.data.read.reading import ReadOptions
from mmhc_core.data.read.totals import STATISTIC, SUMMARY
from mmhc_core.errors import InputError

HEAD = 300  # rows looked at from the top
TAIL = 40  # and from the bottom
_NOTE = re.compile(
    r"(sources?|notes?|data|generated|exported|created|printed|copyright|end of|page)\b|[*©†(]|n ?=|.*:( |$)",
    re.IGNORECASE,
)
_STAMP = re.compile(r"page \d+( of \d+)?|(printed|exported|generated)\b.*\d.*", re.IGNORECASE)


class Layout(NamedTuple):
    skip: int  # rows above the table
    names: Row | None  # the first row of the header, as it stands
    start: int  # the first row of data
    notes: tuple[Remark, ...]
    header: Header = Header(())


def find_layout(head: Sequence[Row], options: ReadOptions) -> Layout:
    """Where the table starts, from the first rows of the grid.

    >>> find_layout([["Survey", ""], ["", ""], ["Age", "Sex"], ["31", "f"], ["45", "m"]], ReadOptions())[:3]
    (2, ['Age', 'Sex'], 3)
    """
    used = [number for number in range(options.skip_rows or 0, len(head)) if any(head[number])]
    if not used:
        below = (
            f" below row {options.skip_rows:,}. Skip fewer rows" if options.skip_rows else ". Choose another"
        )
        raise InputError(f"There is no table in this file or sheet{below}.")
    skip = _first_row(head, used) if options.skip_rows is None else used[0]
    notes: list[Remark] = (
        [f"Skipped {quoted(head[:skip])} above the table."] if any(map(any, head[:skip])) else []
    )
    below_names = [number for number in used if number > skip]
    body = [head[number] for number in below_names]
    votes = name_votes(head[skip], body)
    if not (sum(votes) >= 0 if options.header is None else options.header):
        sentence = "The first row was read as data, so the columns are named Column 1, Column 2 and so on."
        offer = Offer(sentence, "Take the names from the first row", {"header": True})
        return Layout(skip, None, skip, (*notes, offer if options.header is None else sentence))
    header = Header(head[skip]) if options.header else header_of(head[skip], body)
    if header.extra:
        notes.append(_extra_rows(header, head[skip], body, below_names[0]))
    elif options.header is None and min(votes, default=0) < 0 and sum(votes) < 4:
        sentence = f"Took the names from {quoted([head[skip]])}, though some of them are values too."
        notes.append(Offer(sentence, "Read that row as data", {"header": False}))
    start = below_names[header.extra - 1] + 1 if header.extra else skip + 1
    return Layout(skip, head[skip], start, tuple(notes), header)


def _extra_rows(header: Header, first: Row, body: Sequence[Row], second: int) -> Remark:
    rows = quoted(body[: header.extra])
    if header.names is not first:
        return Offer(f"Read {rows} under the names as part of them.", "Read it as data", {"header": True})
    sentence = f"Skipped {rows} of units or descriptions under the names."
    if header.extra == 1 and all(body[0]):
        return Offer(sentence, "Take the names from that row", {"skip_rows": second})
    return sentence if header.extra > 1 else Offer(sentence, "Read as data", {"header": True})


def find_footer(tail: Sequence[Row], sample: Sequence[Row], options: ReadOptions) -> int:
    """How many of the grid's last rows are under the table. `sample` holds the first rows of data."""
    used = [number for number, row in enumerate(tail) if any(row)]
    if options.skip_footer is not None:
        if options.skip_footer > len(used):
            raise InputError(
                f"skip_footer is more than the {len(used):,} rows that can be skipped. Lower it."
            )
        return len(tail) - [*used, len(tail)][len(used) - options.skip_footer]
    rows = [row for row in sample if any(row)]
    end = len(tail)
    for number in reversed(used if rows else []):
        apart = any(not any(row) for row in tail[max(0, number - 6) : number])
        # In a sorted table, a level such as "Average" occurs only among the last rows.
        may_sum_up = options.skip_totals is not False and _label(tail[number], tail)
        if may_sum_up and _is_summary(tail[number], rows, SUMMARY):
            end = number
        elif may_sum_up and _is_summary(tail[number], rows, STATISTIC):
            above = any(
                _is_summary(row, rows, SUMMARY) for row in tail[max(0, number - 6) : number] if any(row)
            )
            end = number if apart or above or (end < len(tail) and not _is_name(tail[number], rows)) else end
        elif _is_note(tail[number], rows, apart):
            end = number
        if end != number:
            break
    return len(tail) - end


def footer_notes(footer: Sequence[Row], options: ReadOptions) -> list[Remark]:
    if not any(map(any, footer)):
        return []
    sentence = f"Skipped {quoted(footer)} under the table."
    fits = options.skip_footer is None and all(len(row) > 1 for row in footer if any(row))
    return [Offer(sentence, "Read as data", {"skip_footer": 0}) if fits else sentence]


def extent(row: Row) -> int:
    """The number of cells up to the last that is filled."""
    return next((end for end in range(len(row), 0, -1) if row[end - 1]), 0)


def _first_row(head: Sequence[Row], used: list[int]) -> int:
    """The first row of the table, which may be the upper of two rows of names."""
    first = _after_titles(head)
    for upper in (first - 1, first - 2):
        if upper in used and spans(head[upper], head[upper + 1], [head[n] for n in used if n > upper + 1]):
            return upper
    while len(rest := [number for number in used if number > first]) > 2:
        if not _is_wide_title(
            head[first], head[rest[0]], [head[number] for number in rest[1:]], rest[0] > first + 1
        ):
            break
        first = rest[0]
    return first


def _after_titles(head: Sequence[Row]) -> int:
    """The rows above the table. They are emptier than the table's, and are not only numbers."""
    rows = [row for row in head if any(row)]
    rows = rows[len(rows) // 3 :]
    full, reach, width = (median_high(map(measure, rows)) for measure in (filled, extent, len))
    for number, row in enumerate(head):
        if not any(row):
            continue
        first = next(filter(None, row))
        if first.startswith("#") and (len(row) != width or extent(row) < reach):
            continue
        sparse = filled(row) <= full / 2 and (full > 2 or extent(row) < reach)
        apart = not all(map(any, head[number : min(number + 8, len(head) - len(rows))]))
        short = extent(row) < reach and (apart or first.endswith(":") or len(row) < width - 1)
        if not (sparse or short) or is_number(first) or seen(row, rows) == filled(row):
            return number
    return next(number for number, row in enumerate(head) if any(row))


def _is_wide_title(row: Row, following: Row, body: Sequence[Row], apart: bool) -> bool:
    """Whether a row is a title though it fills the table's width: the next one makes better names."""
    votes = name_votes(following, body)
    named = filled(following) >= extent(body[0]) and len(set(following) - {""}) == filled(following)
    if not named or not votes or min(votes) < 0 or sum(votes) < 4 or any(map(is_value, following)):
        return False
    repeated = filled(row) > 1 and len(set(row) - {""}) == 1
    return (
        apart
        or repeated
        or row[0].endswith(":")
        or sum(bool(_STAMP.fullmatch(cell)) for cell in row) in (1, 2)
        or (any(map(is_value, row)) and not row[0].isdigit() and filled(row) <= 6)
    )


def _label(row: Row, sample: Sequence[Row]) -> str:
    """A row's first cell, unless that is a number or recurs in its column."""
    first = next(filter(None, row))
    return (
        "" if is_number(first) or column_of(sample, row.index(first)).count(first.casefold()) > 1 else first
    )


def _is_summary(row: Row, sample: Sequence[Row], pattern: re.Pattern[str]) -> bool:
    label = _label(row, sample)
    return bool(pattern.fullmatch(label)) and all(is_number(cell) or cell in ("", label, "-") for cell in row)


def _is_name(row: Row, sample: Sequence[Row]) -> bool:
    """Whether a label such as "Max" may be one of a column of names."""
    column = column_of(sample, row.index(_label(row, sample)))
    return not is_numeric(column) and len(set(column)) > len(column) / 2


def _is_note(row: Row, sample: Sequence[Row], apart: bool) -> bool:
    full, reach, width = (median_high(map(measure, sample)) for measure in (filled, extent, len))
    if apart and not any(row[: max(map(extent, sample[: len(sample) // 2 + 1]))]):  # a stray cell beside it
        return True
    if not (label := _label(row, sample)):
        return False
    if full > 1 and label.startswith("#") and len(row) != width:
        return True
    column = column_of(sample[: len(sample) // 2], row.index(label))
    spaces = max(cell.count(" ") for cell in column or [""])
    alike = any(map(_NOTE.match, column))
    foreign = is_numeric(column) or len(row) < min(width, reach)
    prose = (bool(_NOTE.match(label)) and not alike) or label.count(" ") > spaces + (0 if foreign else 2)
    sparse = filled(row) <= max(1, full / 2) and full > 1
    return (sparse and (apart or prose)) or (len(row) < width and apart and prose)


def quoted(rows: Sequence[Row]) -> str:
    texts = [" ".join(" ".join(row).split()) for row in rows if any(row)]
    return f"{words.count(len(texts), 'row')} (“{texts[0][:50]}{'…' if texts[1:] or texts[0][50:] else ''}”)"
