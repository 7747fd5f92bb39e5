"""CSV in which no cell can be taken for a formula.

A spreadsheet runs a cell that starts with =, +, - or @. Unless it is a plain number or a range such as
-3.5 to < -1.9, which is no valid formula, such a cell gets a leading apostrophe. So does one that has only
apostrophes before that character, which makes the change reversible.
"""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

_RISKY = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_NUMBER = r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?"
_HARMLESS = re.compile(rf"{_NUMBER}(?: to (?:< )?{_NUMBER})?", re.ASCII)
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
_CELLS_AT_ONCE = 500_000


def write_csv(frame: pd.DataFrame) -> str:
    """The columns as CSV, without the index. A gap is an empty cell.

    >>> print(write_csv(pd.DataFrame({"=A1": ["-1", "-x", "a, b"]})), end="")
    '=A1
    -1
    '-x
    "a, b"
    """
    gap = '""' if frame.shape[1] == 1 else ""  # a blank line would not count as a row
    columns = [_cells_of(column, gap) for _, column in frame.items()]
    parts = [",".join(_cell(name) for name in frame.columns)]
    step = _CELLS_AT_ONCE // max(len(columns), 1) + 1
    for start in range(0, len(frame) if columns else 0, step):
        block = [cells(slice(start, start + step)) for cells in columns]
        parts.append("\n".join(map(",".join, zip(*block, strict=True))))
    return "\n".join([*parts, ""])


def unprotected(cell: str) -> str:
    """A cell of `write_csv` as it was before.

    >>> unprotected("'=1+1"), unprotected("'tis")
    ('=1+1', "'tis")
    """
    return cell[1:] if cell.startswith("'") and _RISKY.match(cell) else cell


def _cells_of(column: pd.Series, gap: str) -> Callable[[slice], list[str]]:
    """What gives the texts of some rows. Each different value that is not a float is looked at once."""
    if column.dtype == np.float64 and not np.isneginf(numbers := column.to_numpy()).any():
        return lambda rows: [
            repr(each).removesuffix(".0") if each == each else gap for each in numbers[rows].tolist()
        ]
    values = (
        column if isinstance(column.dtype, pd.CategoricalDtype) else column.astype(str).astype("category")
    )
    cells = [_cell(value) or gap for value in values.cat.categories]
    texts, codes = np.array([*cells, gap], object), values.cat.codes.to_numpy()
    return lambda rows: texts[codes[rows]].tolist()


def _cell(value: object) -> str:
    text = str(value)
    if _RISKY.match(text) and not _HARMLESS.fullmatch(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
