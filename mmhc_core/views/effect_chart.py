"""The curve of a numeric exposure. It stands apart so that the report loads no plotly."""

import plotly.graph_objects as go

from mmhc_core.analysis.effect.result import Effect
from mmhc_core.views import palette
from mmhc_core.views.player_charts import SMALL
from mmhc_core.views.stability_charts import plain


def curve_chart(found: Effect) -> go.Figure:
    assert found.curve is not None
    curve, share = found.curve, found.question.event is not None
    band = {"x": curve["value"], "mode": "lines", "line": {"width": 0}, "hoverinfo": "skip"}
    figure = go.Figure(
        [
            go.Scatter(y=curve["low"], **band),
            go.Scatter(y=curve["high"], fill="tonexty", fillcolor="rgba(0, 158, 115, 0.2)", **band),
            go.Scatter(
                x=curve["value"], y=curve["mean"], mode="lines", line={"color": palette.GREEN}, name=""
            ),
        ]
    )
    outcome = plain(found.asked.outcome) + (f" is {plain(found.question.event or '')}" if share else ", mean")
    figure.update_xaxes(title=f"{plain(found.asked.exposure)}, set for every row")
    figure.update_yaxes(title=outcome, tickformat=".3~%" if share else "")
    return figure.update_layout(showlegend=False, **SMALL)
