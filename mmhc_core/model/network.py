"""A Bayesian network, as users hold it: a joint distribution that can be sampled and asked."""

from numbers import Integral

import numpy as np
import pandas as pd

from mmhc_core import words
from mmhc_core.data import limits
from mmhc_core.errors import InputError
from mmhc_core.model.conditions import Assignment
from mmhc_core.model.joint import Joint
from mmhc_core.model.query import posteriors
from mmhc_core.model.sampling import forward_sample


class Network(Joint):
    """Variables, their parents and their local models.

    >>> network = Network(
    ...     names=("Rain", "Wet"),
    ...     levels={"Rain": ("no", "yes"), "Wet": ("no", "yes")},
    ...     parents={"Rain": (), "Wet": ("Rain",)},
    ...     tables={"Rain": np.array([0.8, 0.2]), "Wet": np.array([[0.9, 0.1], [0.0, 1.0]])},
    ... )
    >>> network.arcs, network.sample(100, seed=0).shape
    ((('Rain', 'Wet'),), (100, 2))
    """

    def sample(self, rows: int, seed: int = 0) -> pd.DataFrame:
        """Independent rows drawn from the network, with numbers as floats and the rest as categoricals."""
        most = min(limits.MAX_ROWS, limits.MAX_CELLS // len(self.names))
        if not _is_whole(rows) or not 1 <= rows <= most:
            raise InputError(
                f"rows must be a whole number from 1 to {most:,} for a network of "
                f"{words.count(len(self.names), 'variable')}, but is {rows!r}."
            )
        if not _is_whole(seed) or seed < 0:
            raise InputError(f"seed must be a whole number, 0 or more, but is {seed!r}.")
        random = np.random.default_rng(seed)
        columns, _ = forward_sample(self, int(rows), lambda _: random.random(rows), {})
        return pd.DataFrame({name: self._column(name, columns[name]) for name in self.names})

    def _column(self, name: str, cells: np.ndarray) -> np.ndarray | pd.Categorical:
        if name in self.cuts:
            return cells
        return pd.Categorical.from_codes(cells, list(self.levels[name]), name in self.points)

    def query(
        self, target: str, evidence: Assignment | None = None, do: Assignment | None = None
    ) -> pd.Series:
        """The distribution of `target`, having observed `evidence` and set `do` by intervention.

        A number's is by range. Its `attrs` hold "exact", a "note" on a rough answer, and a number's "mean"
        and "sd".
        """
        answer = posteriors(self, evidence, do, [target])
        distribution = answer.distributions[str(target)]
        distribution.attrs.update(exact=answer.exact, note=answer.note)
        return distribution


def _is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)
