"""What an arc does: how its child moves with its parent, while the other parents are held fixed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mmhc_core import words
from mmhc_core.errors import InputError
from mmhc_core.graph.dag import Arc
from mmhc_core.model.joint import Joint
from mmhc_core.model.local.base import Columns
from mmhc_core.model.sampling import even_numbers, even_sample

ROWS = 2_000  # sampled, to see where a parent lies
CONTEXTS = 200  # of those rows, in which the other parents are held
POINTS = 25
OUTER = 0.02  # of a number's rows, left out at each end
AGAINST = 0.1  # an arc has a sign if it moves the other way by no more than this part


@dataclass(frozen=True)
class Shape:
    """`points` has a row for each value or level of the parent. Its columns are the child's "mean", or the
    probability of each of its levels."""

    sign: int | None  # 1 or -1; 0 if the child goes both ways or none; None if an end has no order
    points: pd.DataFrame


def arc_shape(network: Joint, parent: str, child: str) -> Shape:
    """The sign of one arc, and the points of its plot.

    >>> from mmhc_core.examples import EXAMPLES
    >>> shape = arc_shape(EXAMPLES["asia"].network, "smoke", "lung")
    >>> shape.sign, shape.points["yes"].round(2).to_dict()
    (1, {'yes': 0.1, 'no': 0.01})
    """
    parent, child = network.variable(parent), network.variable(child)
    if parent not in network.parents[child]:
        raise InputError(f"The network has no arc {words.arrows((parent, child))}. Choose one of its arcs.")
    grid, heights = _heights(network, parent, child, even_sample(network.part([child]), ROWS))
    index = pd.Index(grid if parent in network.cuts else network.levels[parent], name=parent)
    columns = ["mean"] if child in network.cuts else list(network.levels[child])
    return Shape(_sign(network, parent, child, heights), pd.DataFrame(heights.mean(axis=2).T, index, columns))


def arc_signs(network: Joint) -> dict[Arc, int | None]:
    """Every arc's sign, as in `Shape`. A category of two levels rises from its first to its last."""
    sample = even_sample(network, ROWS)
    return {
        arc: _sign(network, *arc, _heights(network, *arc, sample)[1])
        if all(_on_scale(network, name) for name in arc)
        else None
        for arc in network.arcs
    }


def _heights(network: Joint, parent: str, child: str, sample: Columns) -> tuple[np.ndarray, np.ndarray]:
    """The parent's points, and the child's mean or chances as (1 or levels) × points × contexts."""
    grid: np.ndarray = np.arange(len(network.levels[parent]))
    if parent in network.cuts:
        least, low, high, most = np.quantile(sample[parent], [0, OUTER, 1 - OUTER, 1])
        grid = np.linspace(low, high, POINTS) if low < high else np.unique([least, most])
    columns = {name: sample[name][:CONTEXTS] for name in network.parents[child]} | {parent: grid[:, None]}
    local = network.local(child)
    if child in network.cuts:  # mirrored pairs, so that a change of spread is not taken for one of the mean
        uniform = even_numbers(child, CONTEXTS) / 4
        heights = sum(
            local.draw(columns, each) for each in (uniform, 0.5 - uniform, 0.5 + uniform, 1 - uniform)
        )
        return grid, np.broadcast_to(heights / 4, (1, len(grid), CONTEXTS))
    levels = np.arange(len(network.levels[child]))[:, None, None]
    return grid, np.broadcast_to(
        np.exp(local.log_chance(columns, levels)), (len(levels), len(grid), CONTEXTS)
    )


def _on_scale(network: Joint, name: str) -> int:
    """How many of a variable's leading points or levels are in order."""
    return POINTS if name in network.cuts else network.points.get(name, 2 * (len(network.levels[name]) == 2))


def _sign(network: Joint, parent: str, child: str, heights: np.ndarray) -> int | None:
    along, up = _on_scale(network, parent), _on_scale(network, child)
    if not along or not up:
        return None
    if child not in network.cuts:  # its mean place on its scale
        heights = np.tensordot([np.arange(up)], heights[:up] / heights[:up].sum(axis=0).clip(1e-300), 1)
    steps = np.diff(heights[0, :along], axis=0)
    steps = steps[np.abs(steps) > 1e-12 * np.abs(heights).max()]
    rise, fall = steps[steps > 0].sum(), -steps[steps < 0].sum()
    return int(np.sign(rise - fall)) if min(rise, fall) <= AGAINST * max(rise, fall) else 0
