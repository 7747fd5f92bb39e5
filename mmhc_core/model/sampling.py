"""Drawing rows from a network, parents first. Observed variables are held fixed and weight the row."""

from collections.abc import Callable, Mapping

import numpy as np

from mmhc_core.model.joint import Joint


def forward_sample(
    network: Joint, rows: int, uniform: Callable[[str], np.ndarray], observed: Mapping[str, int]
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Each variable's column, and each row's log likelihood of what was observed.

    `uniform(name)` gives the random numbers from which a variable is drawn.
    """
    columns: dict[str, np.ndarray] = {}
    log_weights = np.zeros(rows)
    for name in network.order:
        if name in observed:
            columns[name] = np.broadcast_to(observed[name], rows)
            log_weights += network.local(name).log_chance(columns, columns[name])
        else:
            columns[name] = network.local(name).draw(columns, uniform(name))
    return columns, log_weights
