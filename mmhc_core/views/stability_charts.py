"""Pictures of resampling and of sweeps."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mmhc_core import words
from mmhc_core.analysis.bootstrap import Stability
from mmhc_core.analysis.consensus import DECIDED
from mmhc_core.analysis.sweep import SWEEPS, Sweep
from mmhc_core.graph.dag import Arc, link
from mmhc_core.views import palette
from mmhc_core.views.layout import label
from mmhc_core.views.pictures import picture, shares
from mmhc_core.views.player_charts import SMALL
from mmhc_core.views.scene import Scene

FAINT = 0.1  # weaker links are not drawn unless the threshold lets them in
MOST_LINKS = 2000  # in a picture, strongest first
HEAT_MAP_VARIABLES = 40
LINK_ROWS = 24
MEASURES = {
    "log_likelihood": "Log-likelihood per held-out row (higher is better)",
    "arcs": "Arcs",
    "shd": "Errors against the reference (SHD, lower is better)",
}


def plain(text: str, *most: int) -> str:
    """A name as plotly should show it: short, and never as markup."""
    return escape(label(text, *most), quote=False)


def _confidence(found: Stability, arc: Arc) -> str:
    return (
        "strength {}, this direction {}".format(*shares(found, arc)) if found.of(*arc)[0] else "never found"
    )


def edge_details(found: Stability, arcs: Sequence[Arc]) -> dict[Arc, tuple[float, str]]:
    """For each arc a width that shows its strength, and a tooltip."""
    return {
        arc: (0.5 + 3.5 * found.of(*arc)[0], f"{words.arrows(map(label, arc))}: {_confidence(found, arc)}")
        for arc in arcs
    }


def consensus_scene(names: Sequence[str], found: Stability, arcs: Sequence[Arc]) -> Scene:
    """The consensus arcs, over the links that did not make it."""
    kept, seen = {link(*arc) for arc in arcs}, found.edges[found.edges["strength"] >= FAINT].head(MOST_LINKS)
    edges = {arc: "weak" for arc in zip(seen["from"], seen["to"], strict=True) if link(*arc) not in kept}
    edges |= {arc: "agreed" if found.of(*arc)[1] >= DECIDED else "disputed" for arc in arcs}
    return picture(names, edges, edge_details=edge_details(found, list(edges)))


def heat_map(names: Sequence[str], found: Stability) -> go.Figure:
    """Strength times direction for each from → to, so the two cells of a link add up to its strength."""
    if len(names) > HEAT_MAP_VARIABLES:
        strongest = pd.unique(found.edges[["from", "to"]].to_numpy().ravel())
        names = list(strongest[:HEAT_MAP_VARIABLES]) or names[:HEAT_MAP_VARIABLES]
    both = np.array([[found.of(a, b) for b in names] for a in names])
    ticks = [plain(name) for name in names]
    cells = go.Heatmap(
        z=both.prod(axis=2),
        zmin=0,
        zmax=1,
        xgap=1,
        ygap=1,
        colorscale=[[0, "rgba(138,143,152,0.12)"], [1, palette.BLUE]],
        colorbar={"thickness": 10, "tickformat": ".0%", "outlinewidth": 0, "xpad": 2},
        text=[
            [
                f"{a} → {b}<br>{_confidence(found, (parent, child))}"
                for b, child in zip(ticks, names, strict=True)
            ]
            for a, parent in zip(ticks, names, strict=True)
        ],
        hoverinfo="text",
    )
    axis = {
        "tickvals": list(range(len(names))), "ticktext": ticks, "automargin": True, "showgrid": False,
        "zeroline": False, "tickfont": {"size": 12 if len(names) <= 20 else 8},
    }  # fmt: skip
    layout = {
        "xaxis": axis | {"tickangle": -90},
        "yaxis": axis | {"autorange": "reversed"},
    }
    return go.Figure(cells, SMALL | layout)


def value_text(value: Any) -> str:
    return "no limit" if value is None else words.number(value)


def _value_axis(found: Sweep, current: Any) -> dict[str, Any]:
    """Values stand evenly spaced, at x = 0, 1, 2 …, with a band behind the one in use."""
    values = found.points["value"].tolist()
    band = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "layer": "below", "line": {"width": 0}}
    return {
        "xaxis": {
            "tickvals": list(range(len(values))), "range": [-0.5, max(len(values), 1) - 0.5],
            "ticktext": [value_text(value) + "<br>in use" * (value == current) for value in values],
            "title": {"text": SWEEPS[found.what], "standoff": 12}, "automargin": True, "zeroline": False,
            "anchor": "free", "position": 0, "tickangle": 0,
        },
        "shapes": [
            band | {"x0": at - 0.4, "x1": at + 0.4, "fillcolor": palette.YELLOW, "opacity": 0.25}
            for at, value in enumerate(values) if value == current
        ],
        "showlegend": False, "hovermode": "closest", "hoverdistance": 40,
    }  # fmt: skip


def sweep_chart(found: Sweep, current: Any) -> go.Figure:
    """One panel for each measure. A point's x is its row in `found.points`."""
    points, figure = found.points, go.Figure(layout=SMALL | _value_axis(found, current))
    measures = [name for name in MEASURES if name in points]
    for panel, name in enumerate(measures):
        axis, top = str(panel + 1) if panel else "", 1 - panel / len(measures)
        domain = [max(0, top - 1 / len(measures)) + 0.02, top - 0.07]
        errors = points["standard_error"].tolist() if name == "log_likelihood" else None
        figure.add_scatter(
            x=list(range(len(points))), y=points[name].tolist(), yaxis=f"y{axis}", mode="lines+markers",
            error_y={"array": errors, "color": palette.GREY, "thickness": 1}, line={"color": palette.BLUE},
            marker={"size": 11}, unselected={"marker": {"opacity": 1}},
            hovertemplate="%{y:.5~g}<extra></extra>",
        )  # fmt: skip
        scale = {"domain": domain, "automargin": True, "nticks": 4, "zeroline": False}
        if errors is None:
            scale["range"] = np.array([-0.1, 1.15]) * max([*points[name], 3])
        figure.update_layout({f"yaxis{axis}": scale})
        figure.add_annotation(
            text=MEASURES[name], xref="paper", yref="paper", x=0, y=top, yanchor="top", showarrow=False
        )
    return figure


def link_presence(found: Sweep) -> dict[Arc, list[int]]:
    """The rows of `found.points` at which each link exists, the rarest link last."""
    row = {value: at for at, value in enumerate(found.points["value"].tolist())}
    present: dict[Arc, list[int]] = {}
    for value, a, b in found.links.itertuples(index=False):
        present.setdefault((a, b), []).append(row[value])
    return dict(sorted(present.items(), key=lambda item: (-len(item[1]), item[1])))


def links_chart(found: Sweep, present: Mapping[Arc, list[int]], current: Any) -> go.Figure:
    """A square wherever one of these links exists. Its x is a row of `found.points`."""
    names = [f"{plain(a)} – {plain(b)}" for a, b in present]
    marks = [(at, row) for row, places in enumerate(present.values()) for at in places]
    squares = go.Scatter(
        x=[at for at, _ in marks], y=[row for _, row in marks], mode="markers", hoverinfo="text",
        marker={"symbol": "square", "size": 12, "color": palette.BLUE}, unselected={"marker": {"opacity": 1}},
        hovertext=[names[row] for _, row in marks],
    )  # fmt: skip
    rows = {
        "tickvals": list(range(len(names))), "ticktext": names, "automargin": True, "zeroline": False,
        "range": [max(len(names), 8) - 0.5, -0.5], "tickfont": {"size": 12},
    }  # fmt: skip
    return go.Figure(squares, SMALL | _value_axis(found, current) | {"yaxis": rows})
