"""What every local model can do.

Models work on many rows at once. A column holds a category's codes or a number's values, and the columns
of one call broadcast against each other, so that one of them can hold several candidates for each row.
"""

from collections.abc import Mapping
from typing import Protocol, Self

import numpy as np

Columns = Mapping[str, np.ndarray]


class Local(Protocol):
    """The distribution of one variable, given its parents."""

    def draw(self, parents: Columns, uniform: np.ndarray) -> np.ndarray:
        """For each row, the level or the value at this share of the distribution."""

    def log_chance(self, parents: Columns, own: np.ndarray) -> np.ndarray:
        """ln P(own | parents). For a number it is a density, up to a factor that parents do not change."""

    def refitted(self, parents: Columns, own: np.ndarray, copies: int) -> Self:
        """A model of the same form for other rows, which hold each row of the table `copies` times."""
