"""The points behind a test or a score, with the line or curve that was fitted through them."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from mmhc_core.stats.worked import Scatter
from mmhc_core.views import palette
from mmhc_core.views.player_charts import SMALL
from mmhc_core.views.stability_charts import plain

STEPS = 12  # an axis with at most so many different values has its points spread a little
SPREAD = 0.25  # of the least distance between those values


def _spread(values: np.ndarray, seed: int) -> np.ndarray:
    """Answers on a scale would otherwise hide each other."""
    different = np.unique(values.round(9))
    if len(different) > STEPS:
        return values
    reach = SPREAD * (np.diff(different).min() if len(different) > 1 else 1)
    return values + np.random.default_rng(seed).uniform(-reach, reach, len(values))


def scatter_charts(plots: Sequence[Scatter]) -> list[go.Figure]:
    """Plots of the same response share their heights, so that their slopes can be compared by eye."""
    heights = [_spread(plot.points["y"].to_numpy(), 1) for plot in plots]
    figures = []
    for plot, own in zip(plots, heights, strict=True):
        alike = np.concatenate(
            [y for other, y in zip(plots, heights, strict=True) if other.y_label == plot.y_label]
        )
        room = np.ptp(alike) / 20 or 1
        figure = _chart(plot, own)
        figures.append(figure.update_yaxes(range=[alike.min() - room, alike.max() + room]))
    return figures


def _chart(plot: Scatter, heights: np.ndarray) -> go.Figure:
    points = go.Scatter(
        x=_spread(plot.points["x"].to_numpy(), 0), y=heights, mode="markers", hoverinfo="skip",
        marker={"color": palette.GREY, "size": 5, "opacity": 0.7 if len(heights) < 200 else 0.35},
    )  # fmt: skip
    fitted = go.Scatter(
        x=plot.fitted["x"], y=plot.fitted["y"], mode="markers" if plot.levels else "lines",
        line={"color": palette.BLUE, "width": 3}, hovertemplate="%{y:.3~g}<extra></extra>",
        marker={"symbol": "line-ew", "size": 26, "line": {"color": palette.BLUE, "width": 4}},
    )  # fmt: skip
    x, y = (
        {"title": {"text": plain(name, 40), "standoff": 14}, "automargin": True, "zeroline": False}
        for name in (plot.x_label, plot.y_label)
    )
    if plot.levels:
        x |= {"tickvals": list(range(len(plot.levels))), "ticktext": [plain(each) for each in plot.levels]}
    return go.Figure([points, fitted], SMALL | {"xaxis": x, "yaxis": y, "showlegend": False})
