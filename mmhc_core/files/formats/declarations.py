"""What a network file declares, gathered piece by piece and checked the same way for every format."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from mmhc_core import words
from mmhc_core.errors import InputError
from mmhc_core.model.joint import MAX_TABLE_CELLS, check_tables
from mmhc_core.model.network import Network


@dataclass
class Declarations:
    levels: dict[str, tuple[str, ...]] = field(default_factory=dict)
    parents: dict[str, tuple[str, ...]] = field(default_factory=dict)
    tables: dict[str, np.ndarray] = field(default_factory=dict)
    cells: int = 0

    def add_variable(self, name: str, levels: Iterable[str]) -> None:
        if not name:
            raise InputError("A variable has no name. Give it one.")
        if name in self.levels:
            raise InputError(f"The variable {name!r} is declared twice. Rename or remove one.")
        self.levels[name] = tuple(levels)
        if not self.levels[name]:
            raise InputError(f"{name!r} has no levels. Only discrete variables can be read: list its levels.")

    def add_table(self, name: str, parents: Sequence[str]) -> np.ndarray:
        """A table of NaN for the reader to fill; its axes are the parents, then the variable."""
        for member in (*parents, name):
            if member not in self.levels:
                raise InputError(words.unknown("variable", member, self.levels))
        if name in self.tables:
            raise InputError(f"{name!r} has two probability tables. Remove one.")
        shape = tuple(len(self.levels[member]) for member in (*parents, name))
        self.cells += math.prod(shape)
        earlier = self.tables.items() if self.cells > MAX_TABLE_CELLS else ()
        check_tables({other: table.shape for other, table in earlier} | {name: shape})
        self.parents[name], self.tables[name] = tuple(parents), np.full(shape, np.nan)
        return self.tables[name]

    def add_flat_table(self, name: str, parents: Sequence[str], text: str) -> None:
        """A table from one list of numbers, in which the variable's own level changes fastest."""
        table = self.add_table(name, parents)
        table.flat[:] = probabilities(text, table.size, name)

    def network(self) -> Network:
        for name, table in self.tables.items():
            if np.isnan(table).any():
                raise InputError(f"The table of {name!r} lacks some probabilities. Give every row.")
        return Network(tuple(self.levels), self.levels, self.parents, self.tables)


def probabilities(text: str, amount: int, name: str) -> list[float]:
    """Exactly `amount` numbers, parted by commas or spaces, from the table of `name`."""
    try:
        numbers = [float(word) for word in text.replace(",", " ").split()]
    except ValueError as error:
        word = str(error).partition(": ")[2][:40]
        raise InputError(f"The table of {name!r} holds {word}, which is not a number. Correct it.") from None
    if len(numbers) != amount:
        raise InputError(f"The table of {name!r} has {len(numbers):,} numbers where it needs {amount:,}.")
    return numbers
