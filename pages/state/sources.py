"""Where a study's table comes from: an example, a file, or a sample from a known network."""

import secrets
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from mmhc_core.data.limits import MAX_ROWS
from mmhc_core.data.read import DETECT, Reading, ReadOptions, read
from mmhc_core.examples import Example
from mmhc_core.files.networks import is_network, read_network
from mmhc_core.model.network import Network
from mmhc_core.rules import Rule

ROWS = Rule(5_000, "Rows", "How many rows to draw from the known network.", int, 2, MAX_ROWS)
SEED = Rule(0, "Sample seed", "The same seed draws the same rows.", int, 0, 2**32 - 1)


def new_id() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True, eq=False)
class Source:
    title: str
    example: Example | None = None
    network: Network | None = None  # the truth, where it is known
    rows: int = ROWS.default
    seed: int = SEED.default
    content: bytes = b""
    options: ReadOptions = DETECT
    reading: Reading | None = None
    other_sheets: Mapping[str, ReadOptions] = field(default_factory=dict)
    id: str = field(default_factory=new_id)  # stays when it is read or sampled another way

    @classmethod
    def of_example(cls, example: Example) -> "Source":
        return cls(example.title, example, example.network, example.rows, example.seed)

    @classmethod
    def of_file(cls, name: str, content: bytes, options: ReadOptions = DETECT) -> "Source":
        if is_network(name):
            return cls(name, network=read_network(content, name))
        return cls(name, content=content).reread(options)

    @property
    def rows_read(self) -> Hashable:
        """Equal for sources that give the same table."""
        return self.id, self.rows, self.seed, self.reading and self.reading.detected

    def reread(self, options: ReadOptions) -> "Source":
        return replace(self, options=options, reading=read(self.content, self.title, options))

    def on_sheet(self, sheet: str) -> "Source":
        """Each sheet keeps its own reading options."""
        assert self.reading
        sheets = {**self.other_sheets, str(self.reading.detected.sheet): self.options}
        return replace(self, other_sheets=sheets).reread(replace(sheets.get(sheet, DETECT), sheet=sheet))

    def table(self) -> pd.DataFrame:
        if self.network:
            return self.network.sample(self.rows, self.seed)
        if self.example:
            return self.example.table()
        assert self.reading, "a saved project keeps its table in its data"
        return self.reading.frame
