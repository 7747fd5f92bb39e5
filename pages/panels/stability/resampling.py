"""Resampling: how often each link comes back, and the network that most resamples agree on."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from mmhc_core import words
from mmhc_core.analysis.bootstrap import OPTIONS, THRESHOLD, Stability
from mmhc_core.graph.dag import link
from mmhc_core.views.layout import WHOLE_UP_TO, layered
from mmhc_core.views.pictures import BY_YOU, arc_roles, picture
from mmhc_core.views.scene import Scene, encode
from mmhc_core.views.stability_charts import HEAT_MAP_VARIABLES, consensus_scene, heat_map
from pages.panels import graph, progress
from pages.panels.controls import acting, bound, chart, ruled, table
from pages.state.tasks import STABILITY
from pages.state.view import Status, View

INVITATION = (
    "Would other rows from the same source give this network? Press **Resample** to learn it again many "
    "times, on rows drawn from yours, and see which links come back."
)
WAITING = "Learning the first resample. If this is slow, cancel and lower the max conditioning size."
MEANING = (
    "A link's **strength**, drawn as its width, is the share of resamples that found it. Its **direction "
    "confidence** is the share of those in which it pointed this way; 50% means no evidence either way. Both "
    "measure sampling noise alone: a hidden common cause gives a strong link too."
)


def panel(view: View) -> None:
    status = progress.status_unasked(view, STABILITY)
    if not status.running or status.running_outdated:
        _options(view, status)
    progress.report(STABILITY, status, "Resample")
    if status.running:
        progress.watch(status.running, STABILITY.name, partial(_so_far, view, status), view)
    elif found := status.current or status.outdated:
        _result(view, found)
    else:
        _no_result(view, INVITATION)


def _options(view: View, status: Status[Stability]) -> None:
    def put(name: str, value: Any) -> None:
        what = f"the change to {OPTIONS[name].label}"
        view.change(what, lambda now: replace(now, resampling=replace(now.resampling, **{name: value})))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, rule in OPTIONS.items():
            with st.container(width=170):
                ruled(f"resampling-{name}", rule, getattr(view.inputs.resampling, name), partial(put, name))
        st.button(
            "Resample",
            type="secondary" if status.current else "primary",
            on_click=view.start,
            args=[STABILITY],
        )


def _no_result(view: View, message: str) -> None:
    drawing, side = st.columns([5, 4], gap="medium")
    with drawing:
        _draw(view, picture(view.run.data.names, arc_roles(view.run)))
    side.info(message)
    side.caption(MEANING)


def _draw(view: View, scene: Scene) -> None:
    names, run, height = tuple(scene.names), view.run, "max(400px, 100vh - 220px)"
    if names == run.data.names:
        graph.show(view, encode([scene], view.layout), "stability", height=height)
    else:
        layout = view.memo(
            ("layout", names), lambda: layered(names, run.arcs) if len(names) <= WHOLE_UP_TO else {}
        )
        graph.show_alone(encode([scene], layout), "stability", height)


def _so_far(view: View, status: Status[Stability]) -> None:
    if (found := status.so_far()) and found.resamples:
        _result(view, found, final=False)
    else:
        _no_result(view, WAITING)


def _result(view: View, found: Stability, final: bool = True) -> None:
    """One that is out of date may name variables that have left the data."""
    drawing, side = st.columns([5, 4], gap="medium")
    named = sorted({*found.edges["from"], *found.edges["to"], *found.knowledge.names})
    names = tuple(dict.fromkeys([*view.run.data.names, *named]))
    with side:
        threshold = found.threshold if view.inputs.threshold is None else view.inputs.threshold
        if final:
            _threshold(view, threshold, found.threshold)
        arcs = found.consensus(threshold)
        now, before = ({link(*arc) for arc in each} for each in (arcs, view.run.arcs))
        st.markdown(
            f"**Consensus of {words.count(found.resamples, 'resample')}: {words.count(len(arcs), 'arc')}.** "
            f"It keeps {len(now & before):,} of the {words.count(len(before), 'link')} learned "
            f"and adds {len(now - before):,}."
        )
        chart(heat_map(names, found), "heat-map", 385)
        cut = f" Shown: the {HEAT_MAP_VARIABLES} variables with the strongest links."
        st.caption(
            "The share of resamples with an arrow from row to column."
            + cut * (len(names) > HEAT_MAP_VARIABLES)
        )
    with drawing:
        _draw(view, consensus_scene(names, found, arcs))
    st.caption(MEANING)
    st.subheader("Links", anchor=False)
    rows = found.edges.set_axis(["From", "To", "Strength", "Direction confidence"], axis="columns")
    links = [link(*arc) for arc in zip(rows["From"], rows["To"], strict=True)]
    rows["In the consensus"], rows["In the learned network"] = (
        [each in chosen for each in links] for chosen in (now, before)
    )
    imposed = [found.knowledge.directs(*arc) for arc in zip(rows["From"], rows["To"], strict=True)]
    if any(imposed):
        rows["Direction confidence"] = rows["Direction confidence"].mask(imposed)
        rows.insert(4, "Direction", [BY_YOU * each for each in imposed])
    share = st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1, color="blue")
    table(rows.round(3), 12, column_config={"Strength": share, "Direction confidence": share})


def _threshold(view: View, threshold: float, suggested: float) -> None:
    def put(value: float | None) -> None:
        view.change(f"the change to {THRESHOLD.label}", lambda now: replace(now, threshold=value))

    with st.container(horizontal=True, vertical_alignment="center"):
        st.slider(
            THRESHOLD.label,
            0.0,
            1.0,
            step=0.01,
            format="percent",
            help=f"{THRESHOLD.help} The default, {suggested:.0%}, best parts strong links from noise.",
            **bound("threshold", round(threshold, 2), put),
        )
        st.button("Default", disabled=view.inputs.threshold is None, **acting("default-threshold", put, None))
