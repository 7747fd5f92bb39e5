"""Pictures of a query: every variable as a card of bars, and one outcome's answers side by side."""

from collections.abc import Collection, Mapping, Sequence
from itertools import islice

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mmhc_core.graph.dag import Arc, neighbours_of
from mmhc_core.model.matching import MEAN, Tally
from mmhc_core.model.statement import mean_text
from mmhc_core.structure.run import Run
from mmhc_core.views import palette
from mmhc_core.views.layout import Layout, layered
from mmhc_core.views.pictures import arc_roles
from mmhc_core.views.player_charts import SMALL
from mmhc_core.views.scene import Bar
from mmhc_core.views.stability_charts import plain

CARD_ROWS = 6
NEAR = 8  # cards that can still be read on a laptop
RANKED = 10


def nearest(outcome: str, arcs: Sequence[Arc]) -> list[str]:
    """The outcome and the variables fewest links away from it.

    >>> nearest("C", [("A", "B"), ("B", "C"), ("D", "E")])
    ['C', 'B', 'A']
    """
    found, neighbours = [outcome], neighbours_of(arcs)
    for name in islice(found, NEAR):
        found += [other for other in neighbours[name] if other not in found]
    return found[:NEAR]


def card_layout(
    levels: Mapping[str, Sequence[str]], arcs: Sequence[Arc], numbers: Collection[str] = ()
) -> Layout:
    """Each card gets a little more room than it takes, so that the dashes of a short arc still show."""
    sizes = {
        name: (230.0, 44.0 + 22 * (min(len(each), CARD_ROWS) + (name in numbers)))
        for name, each in levels.items()
    }
    return layered(list(levels), arcs, sizes)


def card_bars(before: pd.Series, bounds: np.ndarray) -> list[Bar]:
    """A bar for each level, from its lowest and highest probability now. Unlikely levels share the last.

    >>> before = pd.Series(0.125, list("abcdefgh"))
    >>> card_bars(before, np.array([before, before]))[-1]
    ('(3 others)', 0.375, 0.375, 0.375)
    """
    values = np.vstack([before, bounds]).T
    labels = list(before.index)
    if len(labels) > CARD_ROWS:
        order = np.argsort(-values[:, :2].max(axis=1), kind="stable")
        kept, rest = np.sort(order[: CARD_ROWS - 1]), order[CARD_ROWS - 1 :]
        labels = [*before.index[kept], f"({len(rest)} others)"]
        values = np.vstack([values[kept], values[rest].sum(axis=0).clip(max=1)])
    return [(level, *row) for level, row in zip(labels, values.tolist(), strict=True)]


def card_lines(before: pd.Series, now: Sequence[pd.Series], tally: Tally | None) -> list[str]:
    """What a card says in words: a number's mean, and the rows' figure where it contradicts the bars."""
    lines = []
    if "mean" in before.attrs:
        means = [each.attrs["mean"] for each in now]
        ends = dict.fromkeys(mean_text(end(means), before) for end in (min, max) if means)
        mean, earlier = " to ".join(ends) or "?", mean_text(before.attrs["mean"], before)
        lines.append(f"mean {mean}" + f", was {earlier}" * (mean != earlier))
    if tally and tally.differs:
        value = tally.figure(level := tally.telling).value
        lines.append(
            "≠ rows: " + (f"mean {mean_text(value, before)}" if level is MEAN else f"{value:.0%} {level}")
        )
    return lines


def histogram_chart(
    bars: pd.DataFrame, name: str, now: str, rows: np.ndarray | None, dates: bool
) -> go.Figure:
    """A number from `histogram`: bars for `now`, a line for before, and dots for the matching rows."""
    middles = (bars["low"] + bars["high"]) / 2
    x = pd.to_datetime(middles, unit="s") if dates else middles
    figure = go.Figure([go.Bar(x=x, y=bars["now"], name=now, marker_color=palette.SKY)], SMALL)
    if not bars["before"].equals(bars["now"]):
        figure.add_scatter(
            x=x, y=bars["before"], name="Before", mode="lines", line={"shape": "hvh", "color": palette.GREY}
        )
    if rows is not None:
        counts = np.bincount(np.searchsorted(bars["low"][1:], rows, "right"), minlength=len(bars))
        figure.add_scatter(
            x=x,
            y=counts / len(rows),
            name="Rows",
            mode="markers",
            marker={"color": palette.ORANGE, "size": 6},
        )
    return figure.update_layout(
        bargap=0.05,
        xaxis={"title": {"text": plain(name), "standoff": 4}, "automargin": True},
        yaxis={"tickformat": ".1~%", "automargin": True, "nticks": 4},
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "x": 0},
    )


def node_roles(outcome: str, observed: Collection[str], forced: Collection[str]) -> dict[str, str]:
    return {outcome: "outcome"} | dict.fromkeys(observed, "observed") | dict.fromkeys(forced, "forced")


def edge_roles(run: Run, shown: Collection[str], forced: Collection[str]) -> dict[Arc, str]:
    """The arcs among the cards. One counts as cut only if it certainly points into a forced variable."""
    return {
        (parent, child): "cut" if child in forced and role == "compelled" else role
        for (parent, child), role in arc_roles(run).items()
        if parent in shown and child in shown
    }


def ranking_chart(ranking: pd.DataFrame) -> go.Figure:
    """The variables that would move the outcome most, from `influence`."""
    top = ranking[ranking["shift"] > 0].head(RANKED)
    rows = list(range(len(top)))
    details = [
        f"If {plain(name)} is {plain(level)}, {plain(moved)} goes from {before:.1%} to {after:.1%}"
        for name, _, _, level, moved, before, after in top.itertuples(index=False)
    ]
    common = {"y": rows, "hovertext": details, "hoverinfo": "text"}
    traces = [
        go.Bar(x=top["shift"], orientation="h", name="on average", marker_color=palette.BLUE, **common),
        go.Scatter(
            x=top["largest shift"], mode="markers", name="at most",
            marker={"symbol": "diamond", "size": 9, "color": palette.GREY}, **common,
        ),
    ]  # fmt: skip
    layout = {
        "xaxis": {"tickformat": ".1~%", "automargin": True, "rangemode": "tozero", "showgrid": True},
        "yaxis": {
            "tickvals": rows, "ticktext": [plain(name) for name in top["variable"]], "automargin": True,
            "range": [max(len(top), 4) - 0.5, -0.5],
        },
        "legend": {"orientation": "h", "y": 1, "yanchor": "bottom", "x": 0},
    }  # fmt: skip
    return go.Figure(traces, SMALL | layout)
