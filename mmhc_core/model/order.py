"""The canonical order of a table that may hold numbers."""

from dataclasses import replace

import numpy as np

from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.stats.canonical import Canonical, canonical

RANK_LEVELS = 32


def order_of(data: Dataset) -> Canonical:
    """Numbers count by their ranks, since their ranges have rounded ends that depend on the units."""
    numbers = {at: values for at, values in enumerate(data.values) if values is not None}
    if not numbers:
        return canonical(data)
    codes, levels = data.codes.copy(), list(data.levels)
    for at, values in numbers.items():
        known = np.sort(values[codes[at] != GAP])
        edges = known[np.arange(1, RANK_LEVELS) * len(known) // RANK_LEVELS] if len(known) else known
        codes[at] = np.where(codes[at] == GAP, GAP, np.searchsorted(edges, values))
        levels[at] = tuple(f"{level:02}" for level in range(RANK_LEVELS))
    order = canonical(Dataset(data.names, tuple(levels), codes))
    codes = codes[:, order.rows]
    differs = (codes[:, 1:] != codes[:, :-1]).any(axis=0)
    tied = np.flatnonzero(~(np.append(True, differs) & np.append(differs, True)))
    rows, keys = order.rows.copy(), [numbers[at][order.rows[tied]] for at in order.variables if at in numbers]
    rows[tied] = rows[tied][np.lexsort([*keys, np.append(0, differs.cumsum())[tied]])]
    return replace(order, rows=rows)
