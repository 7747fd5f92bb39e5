"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice, zip_longest

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from mmhc_core.data.cells import written
from mmhc_core.data.limits import check_shape
from mmhc_core.data.read.grid import columns_from, to_reading
from mmhc_core.data.read.layout import HEAD, TAIL, find_footer, find_layout, footer_notes
from mmhc_core.data.read.ods_merges import Merge, merged_down
from mmhc_core.data.read.reading import Reading, ReadOptions, first_readable
from mmhc_core.data.read.sparse_sheets import closed_up
from mmhc_core.data.read.unpack import is_about_the_data

PROSE = 3  # spaces in a typical cell


def read_workbook(content: bytes, options: ReadOptions) -> Reading:
    book = CalamineWorkbook.from_filelike(io.BytesIO(closed_up(content)))
    sheets = {sheet.name: sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet}
    shown = [name for name, sheet in sheets.items() if sheet.visible == SheetVisibleEnum.Visible] or [*sheets]
    loaded: dict[str, CalamineSheet] = {}

    def load(name: str) -> CalamineSheet:
        if name not in loaded:
            try:
                loaded[name] = book.get_sheet_by_name(name, load_merged_cells=True)
            except MergedCellsNotSupported:
                loaded[name] = book.get_sheet_by_name(name, load_merged_cells=False)
        return loaded[name]

    def read(name: str) -> Reading:
        try:
            merges = load(name).merged_cell_ranges or []
        except MergedCellsNotSupported:
            merges = merged_down(content).get(name, [])
        return _read_sheet(load(name), merges, options)

    if options.sheet is None:
        shown.sort(key=lambda name: _promise(load(name)), reverse=True)
    return first_readable(tuple(sheets), shown, options, "sheet", read)


def _promise(sheet: CalamineSheet) -> tuple[bool, bool, int]:
    """How much of a table a sheet holds. Columns of sentences, and nearly empty ones, do not count."""
    rows = [row for row in islice(sheet.iter_rows(), HEAD) if row.count("") < len(row)] if sheet.start else []
    usable = 0
    for column in zip_longest(*rows, fillvalue=""):
        spaces = sorted(str(cell).count(" ") for cell in column if cell != "")
        usable += len(spaces) > len(column) / 4 and (
            spaces[len(spaces) // 2] < PROSE or len(set(column)) < len(column) / 4
        )
    height = sheet.height if len(rows) > HEAD / 2 else len(rows)
    return usable > 1, not is_about_the_data(sheet.name), usable * height


def _read_sheet(sheet: CalamineSheet, merges: Iterable[Merge], options: ReadOptions) -> Reading:
    check_shape(sheet.height - 1, sheet.width)
    blank = [""] * sheet.width  # one list for all empty rows
    rows = [blank] * (sheet.start[0] if sheet.start else 0)
    first = options.skip_rows or len(rows)
    cells = sheet.iter_rows() if sheet.start else ()
    rows += (
        blank if row.count("") == len(row) else [_text(cell) for cell in row[-sheet.width :]]
        for row in islice(cells, len(rows), None)
    )
    layout = find_layout(rows[: first + HEAD], options)
    _fill_merged(rows, sheet, merges, layout.start)
    body = rows[layout.start :]
    end = len(body) - find_footer(body[-max(TAIL, 2 * (options.skip_footer or 0)) :], body[:HEAD], options)
    footer = body[end:]
    while end and body[end - 1] is blank:
        end -= 1
    used = replace(options, separator=None, encoding=None, skip_footer=sum(map(any, footer)))
    return to_reading(
        columns_from(body[:end], sheet.width), layout, options, used, footer_notes(footer, options)
    )


def _fill_merged(rows: list[list[str]], sheet: CalamineSheet, merges: Iterable[Merge], start: int) -> None:
    """Repeat a value of the data down the rows that its cell is merged over."""
    for (top, left), (bottom, _) in merges:
        position = left - (sheet.start[1] if sheet.start else 0)
        if start <= top < len(rows) and 0 <= position < sheet.width:
            for row in filter(any, rows[top + 1 : bottom + 1]):
                row[position] = rows[top][position]


def _text(cell: object) -> str:
    """A cell as text. A stored 1.234 gains a zero, so that no decimal mark makes it a thousand."""
    if isinstance(cell, float):
        text = written(float(f"{cell:.15g}"))
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    return str(cell).upper() if isinstance(cell, bool) else str(cell).strip()
