"""Drawing rows from a network, parents first. Observed variables are held fixed and weight the row."""

import zlib
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from mmhc_core.model.conditions import Condition, Span
from mmhc_core.model.joint import Joint


def forward_sample(
    network: Joint, rows: int, uniform: Callable[[str], np.ndarray], observed: Mapping[str, Condition]
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Each variable's column, and each row's log likelihood of what was observed.

    `uniform(name)` gives the random numbers from which a variable is drawn.
    """
    columns: dict[str, np.ndarray] = {}
    log_weights = np.zeros(rows)
    for name in network.order:
        seen = observed.get(name)
        if seen is None:
            columns[name] = network.local(name).draw(columns, uniform(name))
        elif isinstance(seen, Span):
            columns[name], logs = network.regression(name).draw_between(
                columns, seen.low, seen.high, uniform(name)
            )
            log_weights += logs
        else:
            log_weights += network.local(name).log_chance(columns, np.array(seen))
            columns[name] = np.broadcast_to(seen, rows)
    return columns, log_weights


def even_numbers(name: str, rows: int, seed: int = 0) -> np.ndarray:
    """Evenly spaced numbers from 0 to 1, shuffled in a way that is the variable's own (a Latin hypercube).

    So a variable meets the same numbers in every query, and one that a change cannot reach does not move.
    """
    random = np.random.default_rng([seed, zlib.crc32(name.encode(errors="replace"))])
    return (random.permutation(rows) + 0.5) / rows


def even_sample(network: Joint, rows: int) -> dict[str, np.ndarray]:
    return forward_sample(network, rows, partial(even_numbers, rows=rows), {})[0]
