"""Keeping a data editor in step with values that live elsewhere, without ever mounting it again.

The editor reports all the cells that differ from the data it was sent, and forgets an edit once it is sent
that same value. So an edited cell goes on being sent its old value: a second click then shows as the end of
the edit, however soon it comes. An edit that no longer holds, as after Undo, is sent its own value once,
which makes the editor drop it and ask for the page again.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

Cell = tuple[int, str]  # its row and column
Edits = dict[Cell, Any]


@dataclass
class CellEdits:
    _sent: pd.DataFrame = field(default_factory=pd.DataFrame)
    _held: Edits = field(default_factory=dict)  # by the editor, when it last reported
    _under: Edits = field(default_factory=dict)  # the values under those of its edits that hold

    def news(self, edited_rows: Mapping[int, Mapping[str, Any]]) -> Edits:
        """What the visitor has changed since the last report."""
        held = {(row, name): value for row, cells in edited_rows.items() for name, value in cells.items()}
        ended = {
            cell: self._under.pop(cell) for cell in self._held.keys() - held.keys() if cell in self._under
        }
        new = {cell: value for cell, value in held.items() if self._held.get(cell, ...) != value}
        self._under |= {cell: self._sent.at[cell] for cell in new if cell not in self._under}
        self._held = held
        return ended | new

    def to_send(self, actual: pd.DataFrame, keep_refused: bool = False) -> pd.DataFrame:
        """The data for the editor, so that it shows `actual`."""
        self._sent = actual.copy()
        for cell, value in self._held.items():
            if not keep_refused and actual.at[cell] != value:
                self._under.pop(cell, None)
            self._sent.at[cell] = self._under.get(cell, value)
        return self._sent
