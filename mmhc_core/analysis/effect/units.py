"""How amounts are written, so that a very large or small unit neither hides an effect nor inflates it."""

import math
from dataclasses import dataclass

import numpy as np

from mmhc_core import words
from mmhc_core.data.dataset import Dataset
from mmhc_core.model.conditions import amount

PLAIN = ("",)  # the ranges of a number that is no date


@dataclass(frozen=True)
class Units:
    """
    >>> [Units(deviation).step[0] for deviation in (0.02, 0.6, 40, 20_000)]
    ['0.01', 'one unit', 'one unit', '10,000']
    """

    deviation: float = 1.0

    @classmethod
    def of(cls, data: Dataset, name: str) -> "Units":
        if (values := data.values[data.number(name)]) is None:
            return cls()
        largest = np.nanmax(np.abs(values))
        return cls(float(np.nanstd(values / largest) * largest))

    @property
    def step(self) -> tuple[str, float]:
        """The name and size of a round amount by which rows do differ."""
        size = 10.0 ** math.floor(math.log10(2 * self.deviation))
        return ("one unit", 1) if 1 <= size <= 100 else (words.number(size), size)

    def written(self, value: float) -> str:
        return amount(value, PLAIN, self.deviation / 20)


def figures(estimate: float, low: float, high: float) -> list[str]:
    """With the digits that tell them apart.

    >>> figures(1.0004, 1.0001, 1.0007), figures(3.416, 2.502, 4.33)
    (['1.0004', '1.0001', '1.0007'], ['3.42', '2.5', '4.33'])
    """
    return [amount(value, PLAIN, (high - low) / 4) for value in (estimate, low, high)]
