"""Telling names from data, and reading names that take several rows, as survey tools write them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from mmhc_core.data.cells import DATE, GAP_TEXTS, is_number

Row = Sequence[str]  # trimmed cells
WIDEST = 60  # columns looked at to tell names from data
ENOUGH = 10  # rows of data from which to tell that a row above them is none
_PLACEHOLDERS = {"response", "open-ended response"}  # SurveyMonkey's, under a question of one column
_IMPORT_ID = re.compile(r"""\{["']ImportId["']""")  # Qualtrics' third row


class Header(NamedTuple):
    names: Row
    labels: Row = ()
    extra: int = 0  # the rows under the first that belong to it


def column_of(rows: Sequence[Row], position: int) -> list[str]:
    cells = (row[position].casefold() for row in rows if position < len(row))
    return [cell for cell in cells if cell not in GAP_TEXTS]


def filled(row: Row) -> int:
    return len(row) - row.count("")


def seen(row: Row, rows: Sequence[Row]) -> int:
    """How many of a row's cells recur in their columns."""
    return sum(cell.casefold() in column_of(rows, at) for at, cell in enumerate(row[:WIDEST]) if cell)


def is_value(cell: str) -> bool:
    return is_number(cell) or bool(DATE.fullmatch(cell))


def is_numeric(column: list[str]) -> bool:
    return sum(map(is_value, column[:20])) > 0.7 * len(column[:20])


def _is_closed(column: list[str]) -> bool:
    """Whether a column repeats its values so much that a new one would be a surprise."""
    return (
        len(column) >= 2 * ENOUGH
        and sum(times == 1 for times in Counter(column).values()) <= len(column) / 50
    )


def name_votes(row: Row, body: Sequence[Row]) -> list[int]:
    """Each cell votes: a word that is foreign to its column is a name, and a value that recurs is data."""
    if len(body) and len(row) == len(body[0]) - 1:
        row = ["", *row] if body[0][-1] else row
    numbered = _is_numbering(row) and seen(row, body) < filled(row[:WIDEST])
    again = sum(other == row for other in body)
    repeated = 0 < again <= max(1, len(body) / 20)  # as a header is where files were joined
    votes = []
    for position, cell in enumerate(row[:WIDEST]):
        column = column_of(body, position)
        if cell.casefold() in GAP_TEXTS or not column:
            continue
        if is_value(cell):
            votes.append(1 if numbered or not any(map(is_value, column)) else -1)
        elif cell.casefold() in column and not repeated:
            votes.append(-1 if len(set(column)) > 1 or len(column) == len(body) else 0)  # a tick is its name
        elif is_numeric(column):
            votes.append(4)
        elif column.count(cell.casefold()) > again:
            votes.append(-1)
        else:
            votes.append(3 if _is_closed(column) else int(len(set(column)) <= len(column) / 2))
    return votes


def _is_numbering(row: Row) -> bool:
    """Whether the numbers in a row could be names: 1, 2, 3, or years."""
    numbers = [int(cell) for cell in row if re.fullmatch(r"[0-9]{1,9}", cell)]
    steps = {after - before for before, after in pairwise(numbers)}
    years = bool(steps) and min(steps) > 0 and numbers[0] >= 1900 and numbers[-1] <= 2100
    return len(numbers) == sum(map(is_number, row)) and (years or (len(numbers) > 2 and steps == {1}))


def header_of(first: Row, below: Sequence[Row]) -> Header:
    """The names, given their first row and the rows under it that are not empty.

    >>> header_of(["Id", "Rate", ""], [["", "Bus", "Tram"], *[["1", "good", "bad"]] * 3]).names
    ['Id', 'Rate: Bus', 'Rate: Tram']
    """
    for extra, row in enumerate(below[:2], 1):
        if any(map(_IMPORT_ID.match, row)):
            return Header(first, below[0] if extra == 2 else (), extra)
    if below and spans(first, below[0], below[1:]):
        return Header(_joined(first, below[0]), extra=1)
    extra = 0
    while extra < 2 and len(below) > ENOUGH and _describes(below[extra], below[2:]):
        extra += 1
    return Header(first, below[0] if extra and filled(below[0]) > filled(first) / 2 else (), extra)


def spans(upper: Row, lower: Row, body: Sequence[Row]) -> bool:
    """Whether two rows name the columns together: a question over its first column, and items under it."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    for place, (_, item) in enumerate(pairs):
        if item.casefold() in _PLACEHOLDERS and not is_value(upper[0]) and pairs[place][0]:
            return item.casefold() not in column_of(body, place)
    start = next(place for place, (question, _) in enumerate(pairs) if question)
    items = [place for place, (question, item) in enumerate(pairs) if item and not question and place > start]
    if not items or not body or (filled(upper) < 2 and not start) or any(map(is_value, upper)):
        return False
    if any(question and following and is_value(item) for (question, item), (following, _) in pairwise(pairs)):
        return False  # a question of one column has no items, so this is data with a remark beside it
    unnamed = [place for place, (_, item) in enumerate(pairs) if not item and column_of(body, place)]
    if any(place and not pairs[place][0] for place in unnamed) or not (
        unnamed or len(set(lower) - {""}) < filled(lower)
    ):
        return False
    foreign = 0
    for place in [place for place, (_, item) in enumerate(pairs) if item][:WIDEST]:
        column, item = column_of(body, place), lower[place].casefold()
        if item in column and len(set(column)) > 1 and not is_value(item):
            return False
        if is_value(item):
            foreign += len(set(column)) == 1 or (_is_closed(column) and not any(map(is_value, column)))
        else:
            foreign += len(set(column)) == 1 or is_numeric(column) or _is_closed(column)
    return foreign > 0 or (bool(unnamed) and not seen(lower, body) and not any(map(is_value, lower)))


def _joined(upper: Row, lower: Row) -> list[str]:
    names, question = [], ""
    for above, item in zip_longest(upper, lower, fillvalue=""):
        question = above or question
        if not item or item.casefold() in _PLACEHOLDERS:
            names.append(above)
        else:
            names.append(f"{question.rstrip(':')}: {item}" if question else item)
    return names


def _describes(row: Row, body: Sequence[Row]) -> bool:
    """Whether a row under the names gives units or questions: only words, foreign to their columns."""
    if all(cell in ("", "-") for cell in row):
        return True
    columns = [
        column_of(body, at) for at, cell in enumerate(row[:WIDEST]) if cell.casefold() not in GAP_TEXTS
    ]
    foreign = any(map(is_numeric, columns)) or sum(map(_is_closed, columns)) > 1
    return foreign and not any(map(is_value, row)) and not seen(row, body)
