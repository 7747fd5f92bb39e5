"""The charts beside the player: the max-min choice, and the score curve."""

import math
from collections.abc import Collection, Sequence
from html import escape

import numpy as np
import plotly.graph_objects as go

from mmhc_core import words
from mmhc_core.structure.facts import Finding
from mmhc_core.views import palette
from mmhc_core.views.changes import NOTHING
from mmhc_core.views.layout import label
from mmhc_core.views.search_story import SearchStory

BARS = 9
SMALL = {"margin": {"l": 0, "r": 4, "t": 4, "b": 0}, "dragmode": False, "font": {"size": 13}}


def _length(log_p: float) -> float:
    """−log₁₀ p runs from 0 into the thousands; its own log keeps both ends readable."""
    return math.log1p(-log_p / math.log(10))


def association_chart(
    findings: Sequence[Finding], significance: float, joining: Collection[str] = ()
) -> go.Figure:
    """One bar for each variable's weakest test, with the subset that gave it."""
    shown = [(finding, finding.test) for finding in findings if finding.test]
    lengths = [_length(test.log_p) for _, test in shown]
    line = _length(math.log(significance))
    longest = max([*lengths, 2.5 * line])
    looks = [
        ("✕ ", palette.RED) if finding.verdict == "independent"
        else ("✓ ", palette.BLUE) if finding.variable in joining
        else ("", palette.GREY)
        for finding, _ in shown
    ]  # fmt: skip
    subsets = [
        words.braces(label(name, 24 // len(finding.given)) for name in finding.given)
        if finding.given
        else "alone"
        for finding, _ in shown
    ]
    bars = go.Bar(
        x=lengths,
        y=list(range(len(shown))),
        orientation="h",
        marker_color=[colour for _, colour in looks],
        hovertext=[
            escape(f"{finding.variable} given {words.braces(finding.given)}: {test}", quote=False)
            for finding, test in shown
        ],
        hoverinfo="text",
    )
    inside = [length > 0.6 * longest for length in lengths]
    notes = go.Scatter(
        x=[length if within else max(length, line) for length, within in zip(lengths, inside, strict=True)],
        y=list(range(len(shown))),
        mode="text",
        text=[f" {escape(subset, quote=False)} " for subset in subsets],
        textposition=["middle left" if within else "middle right" for within in inside],
        textfont_color=["white" if within else palette.GREY for within in inside],
        hoverinfo="skip",
    )
    ticks = {0.0: "1", line: words.number(significance)}
    for power in (10, 100, 1000, 10_000, 100_000):
        if math.log1p(power) > max(ticks) + longest / 6:
            ticks[math.log1p(power)] = f"10<sup>−{power}</sup>"
    names = [
        mark + escape(label(finding.variable, 15), quote=False)
        for (mark, _), (finding, _) in zip(looks, shown, strict=True)
    ]
    threshold = {"type": "line", "x0": line, "x1": line, "yref": "paper", "y0": 0, "y1": 1}
    layout = {
        "xaxis": {
            "tickvals": list(ticks), "ticktext": list(ticks.values()), "range": [0, longest * 1.02],
            "title": {"text": "weakest test's p {and subset}", "standoff": 10},
            "automargin": True,
        },
        "yaxis": {
            "tickvals": list(range(len(shown))), "ticktext": names, "automargin": True,
            "range": [max(len(shown), 4) - 0.5, -0.5],
        },
        "shapes": [threshold | {"line": {"color": palette.RED, "dash": "dash", "width": 2}}],
    }  # fmt: skip
    return go.Figure([bars, notes], SMALL | layout | {"showlegend": False})


def score_chart(story: SearchStory, frame: int, so_far: bool = False) -> go.Figure:
    """The score at each frame, which is also its x. `so_far` hides what is still to come."""
    scores = np.array([beat.score for beat in story.beats])
    result, low, high = len(scores) - 1, scores.min(), scores.max()
    room = (high - low) / 12 or 1
    scores = scores[: frame + 1] if so_far else scores
    downhill = np.flatnonzero(np.diff(scores) < -NOTHING) + 1
    hover = "step %{x}: %{y:,.1f}<extra></extra>"

    def marks(name: str, frames: Sequence[int], **marker: object) -> go.Scatter:
        at = np.array(frames, int)
        return go.Scatter(
            x=at + 1, y=scores[at], name=name, mode="markers", marker=marker, hovertemplate=hover
        )

    steps, dots = np.arange(len(scores)) + 1, result < 200  # more would merge, and be slow to draw
    traces = [
        go.Scatter(
            x=steps, y=np.maximum.accumulate(scores), name="best so far", hoverinfo="skip", mode="lines",
            line={"color": palette.GREEN, "dash": "dot", "shape": "hv"},
        ),
        go.Scatter(
            x=steps, y=scores, showlegend=False, mode="lines+markers" if dots else "lines",
            hovertemplate=hover, line={"color": palette.GREY}, marker={"size": 5},
        ),
        marks("downhill", downhill.tolist(), color=palette.RED, symbol="triangle-down", size=9),
        marks("returned", [] if so_far else [result], color=palette.GREEN, symbol="star", size=14),
        marks("now", [frame], color=palette.BLUE, symbol="circle-open", size=16, line={"width": 3}),
    ]  # fmt: skip
    traces[-1].showlegend = False
    for trace in traces:
        trace.update(unselected={"marker": {"opacity": 1}})
    layout = {
        "legend": {
            "orientation": "h",
            "y": 1,
            "yanchor": "bottom",
            "x": 0,
            "itemwidth": 30,
            "font": {"size": 12},
        },
        "xaxis": {
            "title": {"text": "step (click to go there)", "standoff": 10},
            "automargin": True,
            "range": [-0.03 * result, 1.04 * result + 1.5],
        },
        "yaxis": {"automargin": True, "range": [low - room, high + room], "tickformat": ",.0f"},
        "hovermode": "closest",
        "hoverdistance": 40,
    }
    return go.Figure(traces, SMALL | layout)
