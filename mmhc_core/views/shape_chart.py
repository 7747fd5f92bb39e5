"""A small plot of what one arc does."""

from html import escape

import plotly.graph_objects as go

from mmhc_core.model.shapes import Shape
from mmhc_core.views import palette
from mmhc_core.views.layout import label
from mmhc_core.views.player_charts import SMALL

COLOURS = (palette.BLUE, palette.ORANGE, palette.GREEN, palette.PURPLE, palette.SKY, palette.RED)
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")


def _plain(text: object, most: int = 24) -> str:
    return escape(label(str(text), most), quote=False)


def shape_chart(shape: Shape, child: str, numeric_child: bool) -> go.Figure:
    """A number's mean, or the chance of each level: of two the last, and of many those that move most."""
    points = shape.points.iloc[:, -1:] if shape.points.shape[1] == 2 else shape.points
    moving = (points.max() - points.min()).nlargest(len(COLOURS)).index
    points, curve = points.loc[:, points.columns.isin(moving)], points.index.dtype.kind == "f"
    places = list(points.index) if curve else list(range(len(points)))
    figure = go.Figure(
        [
            go.Scatter(
                x=places,
                y=points[level],
                name=_plain(level, 18),
                mode="lines" if curve else "lines+markers",
                line={"color": colour, "dash": dash},
                hovertemplate="%{y:.3~r}" if numeric_child else "%{y:.1%}",
            )
            for level, colour, dash in zip(points, COLOURS, DASHES, strict=False)
        ]
    )
    several = points.shape[1] > 1
    title = f"mean {child}" if numeric_child else child if several else f"{child} = {points.columns[0]}"
    figure.update_layout(SMALL, showlegend=several, xaxis_title=_plain(points.index.name))
    figure.update_yaxes(title=_plain(title), automargin=True)
    if not numeric_child:
        figure.update_yaxes(tickformat=".1~%", rangemode="tozero")
    if not curve:
        figure.update_xaxes(tickvals=places, ticktext=[_plain(level, 18) for level in points.index])
    return figure
