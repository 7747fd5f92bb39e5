"""Sheets of an .xlsx file with a stray cell far from the table.

The parser takes memory for every cell of the rectangle around a sheet's contents: 0.9 GB for one cell at
Z1048576. So long empty stretches are closed up first, by giving the cells beyond them nearer addresses.
"""

import io
import re
import zipfile
from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise

from mmhc_core.data.limits import MAX_VARIABLES, check_shape, check_size

LONGEST_GAP = 20
SMALL = 2_000_000  # cells in a rectangle that costs little
_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]{1,3})(\d+)["'][^>]*(?<!/)>""")
_ADDRESSES = re.compile(rb"""(<(?:\w+:)?(?:c|row|mergeCell|dimension)\s[^>]*?\br(?:ef)?=["'])([A-Z\d:]+)""")


def closed_up(content: bytes) -> bytes:
    """A workbook with no sheet that is far larger than its contents. One past the limits is refused."""
    if not content.startswith(b"PK"):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_size(sum(member.file_size for member in archive.infolist()), "Unpacked, the file")
        sparse = [
            name
            for name in archive.namelist()
            if "sheets/" in name and name.endswith(".xml") and _may_be_sparse(archive, name)
        ]
        if not sparse:
            return content
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as copy:
            for name in archive.namelist():
                copy.writestr(
                    name, _readdressed(archive.read(name)) if name in sparse else archive.read(name)
                )
    return buffer.getvalue()


def _may_be_sparse(archive: zipfile.ZipFile, name: str) -> bool:
    size = archive.getinfo(name).file_size
    with archive.open(name) as member:
        corner = re.search(rb'dimension ref="\w+:([A-Z]{1,3})(\d+)"', member.read(4096))
    if corner is None:
        return size < 10 * SMALL  # a larger sheet takes long to look through
    rows, columns = int(corner[2]), _column(corner[1])
    if rows * columns > max(SMALL, size / 2):  # a cell takes over 20 bytes
        return True
    check_shape(rows - 1, min(columns, MAX_VARIABLES))  # the rest may be formatting
    return False


def _readdressed(sheet: bytes) -> bytes:
    filled = _CELL.findall(sheet)
    columns, rows = (
        {_column(letters) for letters in {each[0] for each in filled}},
        {int(each[1]) for each in filled},
    )
    if not filled or max(columns) * max(rows) <= SMALL:
        return sheet
    new_column, new_row = _closing(columns), _closing(rows)
    check_shape(new_row(max(rows)) - 1, new_column(max(columns)))

    def moved(address: re.Match[bytes]) -> bytes:
        letters = _letters(new_column(_column(address[1]))) if address[1] else b""
        return b"%s%d" % (letters, new_row(int(address[2])))

    return _ADDRESSES.sub(lambda found: found[1] + re.sub(rb"([A-Z]*)(\d+)", moved, found[2]), sheet)


def _closing(used: Iterable[int]) -> Callable[[int], int]:
    """The new place of each row or column, once no gap between those in use is longer than `LONGEST_GAP`."""
    old = [0, *sorted(used)]
    new = [0, *accumulate(min(after - before, LONGEST_GAP) for before, after in pairwise(old))]

    def place(number: int) -> int:
        at = bisect_right(old, number) - 1
        return new[at] + min(number - old[at], LONGEST_GAP - 1)

    return place


def _column(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(letters[::-1]))


def _letters(column: int) -> bytes:
    rest, last = divmod(column - 1, 26)
    return (_letters(rest) if rest else b"") + bytes([ord("A") + last])
