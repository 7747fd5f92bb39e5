"""The distribution of one column."""

import html
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from mmhc_core.data.bins import number_label
from mmhc_core.data.overview import bar_edges
from mmhc_core.data.values import Values

BARS = 60
HEIGHT = 260
LABELLED_CUTS = 12
FILL = "#8a97a8"
CUT = "#0072b2"


def histogram(values: Values, cuts: Sequence[float]) -> go.Figure:
    """The numbers of a column, with a dashed line at each cut point. Only the bars' heights are sent.

    >>> figure = histogram(Values(np.array([1.0, 1.0, 2.0, 4.0])), [2])
    >>> figure.data[0].y, figure.layout.shapes[0].x0
    ((2, 1, 0, 1), 2)
    """
    numbers = values.ascending[np.isfinite(values.ascending)]
    edges = bar_edges(numbers, cuts, min(BARS, max(10, round(2 * len(numbers) ** 0.5))))
    counts = np.histogram(numbers, edges)[0]
    scale = 1000 if values.dates else 1  # plotly's dates are in milliseconds
    figure = _figure(
        go.Bar(
            x=(scale * (edges[:-1] + edges[1:]) / 2).tolist(),
            y=counts.tolist(),
            hovertemplate="Around %{x}: %{y:,} rows<extra></extra>",
        )
    )
    beyond = len(numbers) - int(counts.sum())
    return figure.update_layout(
        bargap=0.03,
        xaxis_type="date" if values.dates else "linear",
        xaxis_title=f"Far values that are not drawn: {beyond:,}" if beyond else None,
        shapes=[
            {
                "type": "line",
                "x0": scale * cut,
                "x1": scale * cut,
                "y0": 0,
                "y1": 1,
                "yref": "paper",
                "line": {"color": CUT, "dash": "dash"},
            }
            for cut in cuts
        ],
        annotations=[
            {
                "x": scale * cut,
                "y": 1,
                "yref": "paper",
                "yanchor": "bottom",
                "showarrow": False,
                "text": number_label(cut, values.dates),
            }
            for cut in (cuts if len(cuts) <= LABELLED_CUTS else ())
        ],
    )


def level_chart(levels: Sequence[str], counts: Sequence[int]) -> go.Figure:
    """The rows at each level.

    >>> level_chart(["<5", "5+"], [3, 4]).layout.xaxis.ticktext
    ('&lt;5', '5+')
    """
    positions = list(range(len(levels)))
    bars = go.Bar(
        x=positions,
        y=list(counts),
        customdata=[html.escape(level, quote=False) for level in levels],
        hovertemplate="%{customdata}: %{y:,} rows<extra></extra>",
    )
    ticks = [html.escape(level if len(level) <= 24 else level[:23] + "…", quote=False) for level in levels]
    return _figure(bars).update_xaxes(tickvals=positions, ticktext=ticks)


def _figure(bars: go.Bar) -> go.Figure:
    layout = {"height": HEIGHT, "margin": {"l": 0, "r": 0, "t": 24, "b": 0}, "yaxis_title": "Rows"}
    return go.Figure(bars.update(marker_color=FILL), layout)
