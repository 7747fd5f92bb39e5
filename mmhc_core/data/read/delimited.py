"""CSV, TSV and other text.

The csv module defines how a file is read, and names the line of a fault. Arrow reads the body instead,
many times faster, when every line is one row of the right width.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import IO, NamedTuple

import pyarrow as pa
import pyarrow.csv

from mmhc_core import words
from mmhc_core.data.cells import is_number
from mmhc_core.data.limits import check_shape
from mmhc_core.data.offers import Offer, Remark
from mmhc_core.data.read.grid import columns_from, to_reading
from mmhc_core.data.read.header import Row
from mmhc_core.data.read.layout import HEAD, TAIL, Layout, extent, find_footer, find_layout, footer_notes
from mmhc_core.data.read.reading import SEPARATORS, NoTable, Reading, ReadOptions
from mmhc_core.data.read.text import encoding_remarks, encodings_of
from mmhc_core.errors import InputError

HEAD_BYTES = 1_000_000
TAIL_BYTES = 200_000
_HINT = re.compile(rb'"?sep=([^\r\n])"?[,;\t ]*(\r\n?|\n)', re.IGNORECASE)


class Record(NamedTuple):
    cells: list[str]
    line: int  # its first, counting from 1
    lines: int
    start: int  # in bytes
    end: int


def read_delimited(file: IO[bytes], options: ReadOptions) -> Reading:
    content, encoding, remarks = _as_utf8(file.read(), options)
    hint = _HINT.match(content)
    separator = options.separator or (
        hint[1].decode() if hint else _separator(content, options.skip_rows or 0)
    )
    used, start = replace(options, sheet=None, encoding=encoding, separator=separator), content[:HEAD_BYTES]
    try:
        columns, layout, skipped, notes = _parse(content, separator, options)
        del content  # the bytes are freed before the columns get types
        return to_reading(columns, layout, options, replace(used, skip_footer=skipped), [*notes, *remarks])
    except InputError as error:
        tried = replace(used, skip_rows=options.skip_rows or 0, skip_footer=options.skip_footer or 0)
        raise NoTable(str(error), tried, offers=tuple(_other_separators(start, separator))) from error


def _as_utf8(content: bytes, options: ReadOptions) -> tuple[bytes, str, list[Remark]]:
    encodings = [options.encoding] if options.encoding else encodings_of(content)
    if not encodings:
        raise InputError(
            "The file is not text, nor any other kind of table that can be read. Save it as CSV."
        )
    encoding, remarks = encodings[0], encoding_remarks(content, encodings)
    if encoding not in ("ascii", "utf-8"):
        content = content.decode(encoding).encode()
    content = content.removeprefix(b"\xef\xbb\xbf")
    if re.match(rb'\s*(<(!doctype|html|table|\?xml)|\[\s*[\[{]|\{\s*")', content, re.IGNORECASE):
        raise InputError(
            "The file holds HTML, XML or JSON, not rows of a table. Save it as CSV or as a workbook."
        )
    if content.lstrip().startswith(b"Graph Nodes:"):
        raise InputError("The file is a Tetrad graph, not a table. Use it under Compare on the Network page.")
    return content, encoding, remarks


def _parse(
    content: bytes, separator: str, options: ReadOptions
) -> tuple[list[pa.ChunkedArray], Layout, int, list[Remark]]:
    """The columns, where they start, how many rows under them were skipped, and notes."""
    hint = _HINT.match(content)
    head = []
    for record in islice(_records(content, separator), HEAD + (options.skip_rows or 0)):
        check_shape(0, extent(record.cells))
        head.append(record)
    rows = [[] if hint and record.line == 1 else record.cells for record in head]
    layout = find_layout(rows, options)
    body = head[layout.start :]
    start = head[layout.start - 1].end if layout.start else 0
    tail = _tail(content, start, separator)
    sample = [record.cells for record in body]
    footer = tail[len(tail) - find_footer([record.cells for record in tail], sample, options) :]
    end = footer[0].start if footer else len(content)
    quoted = content.startswith(b'"', start)
    layout, width = _fit_names(layout, [record.cells for record in body if record.start < end], quoted)
    notes = footer_notes([record.cells for record in footer], options)
    if options.separator is None and width > 1 and _is_a_message(rows, separator):
        raise InputError("It holds a few lines of text, not a table. Choose another file.")
    columns = _regular_body(content, start, end, separator, _storage(sample, width))
    if columns is None:
        records = _records(content, separator, start, end, body[0].line if body else 1)
        columns = columns_from(_checked(records, width, layout, notes), width)
    return columns, layout, sum(any(record.cells) for record in footer), notes


def _is_a_message(rows: list[list[str]], separator: str) -> bool:
    """Whether a file is a few lines of words, such as "Sorry, no access", that happen to have separators."""
    lines = [row for row in rows if any(row)]
    cells = [cell for row in lines for cell in row if cell]
    if not 1 < len(lines) <= 4 or len(set(cells)) < len(cells):
        return False
    if separator == " ":
        return sum(map(is_number, cells)) < len(lines) - 1
    return all(" " in "".join(row) for row in lines) and not any(map(is_number, cells))


def _split(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _lines(content: bytes, skip: int = 0) -> list[str]:
    start = io.StringIO(content[:HEAD_BYTES].decode(errors="ignore"), newline="")
    lines = [line for line in islice(start, skip, skip + HEAD) if line.strip()]
    return [line for line in lines if not line.startswith("#")] or lines


def _agreement(lines: list[str], separator: str) -> float:
    """The share of the lines that have the commonest number of fields, if that is over one."""
    try:
        widths = Counter(map(len, _split(lines, separator)))
    except csv.Error:
        return 0
    return max((times for width, times in widths.items() if width > 1), default=0) / max(1, widths.total())


def _separator(content: bytes, skip: int) -> str:
    """The separator that gives the most lines the same number of fields."""
    agreement = partial(_agreement, _lines(content, skip))
    best = max((separator for separator in SEPARATORS if separator != " "), key=agreement)
    if agreement(best) >= 0.5:
        return best
    return " " if agreement(" ") >= 0.8 else best if agreement(best) >= 0.2 else ","


def _other_separators(content: bytes, tried: str) -> Iterator[Offer]:
    lines = _lines(content)
    for mark in (
        sorted(set(re.findall(r'[^\w\s"]|\t', "".join(lines[:1]))) - {tried}) if len(lines) > 1 else ()
    ):
        if _agreement(lines, mark) >= 0.95:
            name = SEPARATORS.get(mark, mark)
            yield Offer(
                f"Each line has the same number of “{name}”.",
                f"Use “{name}” as the separator",
                {"separator": mark},
            )


def _records(
    content: bytes, separator: str, start: int = 0, end: int | None = None, line: int = 1
) -> Iterator[Record]:
    taken: list[str] = []
    position = start

    def feed() -> Iterator[str]:
        nonlocal position
        stream = io.BytesIO(content)
        stream.seek(start)
        for text in io.TextIOWrapper(stream, "utf-8", newline=""):
            if end is not None and position >= end:
                return
            if len(text) > HEAD_BYTES:  # splitting it would take many times its size
                check_shape(0, text.count(separator) + 1)
            position += len(text.encode())
            taken.append(text)
            yield text

    begin = start
    try:
        for cells in _split(feed(), separator):
            if len(taken) > 1:
                list(_split((text.rstrip(" \r\n") + "\n" for text in taken), separator, strict=True))
            yield Record([cell.strip() for cell in cells], line, len(taken), begin, position)
            line, begin = line + len(taken), position
            taken.clear()
    except csv.Error as error:
        raise InputError(
            f"Line {line} opens a quotation mark that is not closed where its field ends, or has a field "
            "that is too long. Correct that line."
        ) from error


def _tail(content: bytes, start: int, separator: str) -> list[Record]:
    """The last records, as far back as each is one line."""
    cut, position = max(start, len(content) - TAIL_BYTES), len(content)
    records: list[Record] = []
    for line in reversed(content[cut:].splitlines(keepends=True)[cut > start :]):
        if line.count(b'"') % 2 or (len(records) >= TAIL and any(any(each.cells) for each in records)):
            break
        cells = [cell.strip() for cell in next(_split([line.decode()], separator))]
        records.append(Record(cells, 0, 1, position - len(line), position))
        position -= len(line)
    return records[::-1]


def _fit_names(layout: Layout, sample: list[list[str]], starts_quoted: bool) -> tuple[Layout, int]:
    """The number of fields in a row, and the layout with as many names."""
    rows = [row for row in sample if any(row)]
    usual = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    if layout.names is None:
        return layout, max(usual, 1)
    names, width = list(layout.header.names), len(layout.header.names)
    if len(rows) > 1 and all(len(row) == width + 1 for row in rows):
        if not any(row[-1] for row in rows):
            names.append("")
        elif starts_quoted and len({row[0] for row in rows}) == len(rows):  # R's row names have no name
            names.insert(0, "")
    elif extent(names) <= usual < width:
        names = names[:usual]
    return layout._replace(
        names=names if not layout.header.extra else layout.names, header=layout.header._replace(names=names)
    ), len(names)


def _storage(sample: list[list[str]], width: int) -> dict[str, pa.DataType]:
    """A type for each column. Repeated texts are stored once for as long as the file is in memory too."""
    different = (len({row[at] for row in sample if at < len(row)}) for at in range(width))
    return {
        str(at): pa.dictionary(pa.int32(), pa.string()) if texts < HEAD / 5 else pa.string()
        for at, texts in enumerate(different)
    }


def _regular_body(
    content: bytes, start: int, end: int, separator: str, types: dict[str, pa.DataType]
) -> list[pa.ChunkedArray] | None:
    """The columns, or None unless each line is one row with a field for each type."""
    while end > start and content[end - 1] in b"\r\n":
        end -= 1
    lines = (content.count(b"\n", start, end) or content.count(b"\r", start, end)) + 1
    quoted = content.find(b'"', start, end) >= 0
    check_shape(lines, len(types))
    padded = quoted and content.find(f'{separator} "'.encode(), start, end) >= 0
    if padded or separator == " " or not separator.isascii():
        return None
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(content)[start:end],
            pyarrow.csv.ReadOptions(column_names=list(types), block_size=max(1 << 20, len(types) << 14)),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=quoted),
            pyarrow.csv.ConvertOptions(
                column_types=types,
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        return None
    return table.columns if len(table) == lines or not quoted else None


def _checked(records: Iterable[Record], width: int, layout: Layout, notes: list[Remark]) -> Iterator[Row]:
    """The rows that are not empty. One with too few or too many fields is an error."""
    long, comments = [], []
    for record in records:
        cells = record.cells
        if not any(cells):
            continue
        if len(cells) < width and cells[0].startswith("#") and extent(cells) <= max(1, width / 2):
            comments.append(record.line)
            continue
        if len(cells) < min(width, extent(layout.names or ()) or width) or any(cells[width:]):
            raise InputError(
                f"The row at line {record.line} has {words.count(len(cells), 'field')}, not {width}. "
                "Correct that line; a value that holds the separator needs quotation marks around it."
            )
        if record.lines > 1:
            long.append(record.line)
        yield cells[:width] + [""] * (width - len(cells))
    if comments:
        notes.append(f"Skipped {words.count(len(comments), 'comment')}, starting with line {comments[0]}.")
    if long:
        notes.append(f"Quoted text spans lines in {words.count(len(long), 'row')}, first at line {long[0]}.")
