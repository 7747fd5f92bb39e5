"""Resampling: how often each link comes back, and the network that most resamples agree on."""

from functools import partial

import streamlit as st

from mmhc_core import words
from mmhc_core.analysis.bootstrap import OPTIONS, THRESHOLD, Stability, bootstrap, method_for
from mmhc_core.graph.dag import link
from mmhc_core.structure.run import Run
from mmhc_core.views.layout import WHOLE_UP_TO, layered
from mmhc_core.views.pictures import arc_roles, picture
from mmhc_core.views.scene import Scene, encode
from mmhc_core.views.stability_charts import HEAT_MAP_VARIABLES, consensus_scene, heat_map
from mmhc_core.work import Progress
from pages.common import analyses, graph
from pages.common.controls import bound, chart, ruled, table
from pages.common.jobs import watch
from pages.common.study import Study

NAME = "stability"
INVITATION = (
    "Would other rows from the same source give this network? Press **Resample** to learn it again many "
    "times, on rows drawn from yours, and see which links come back."
)
WAITING = (
    "Learning the first resample. If this is slow, cancel and choose the subsample method, or lower the max "
    "conditioning size."
)
MEANING = (
    "A link's **strength**, drawn as its width, is the share of resamples that found it. Its **direction "
    "confidence** is the share of those in which it pointed this way; 50% means no evidence either way. Both "
    "measure sampling noise alone: a hidden common cause gives a strong link too."
)


def panel(study: Study, run: Run) -> None:
    options = study.view.setdefault("resampling", {name: rule.default for name, rule in OPTIONS.items()})
    begin = partial(analyses.begin, study, run, NAME, bootstrap, **options)
    analyses.begin_unasked(study, run, NAME, begin)
    if job := analyses.running(study, NAME):
        watch(job, NAME, partial(_so_far, study, job.subject))
        return
    shown = options | {"method": method_for(run, options["method"])}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, rule in OPTIONS.items():
            with st.container(width=170):
                ruled(f"resampling-{name}", rule, shown[name], partial(options.__setitem__, name))
        st.button("Resample", type="secondary" if study.fresh(NAME) else "primary", on_click=begin)
    about, found = study.results.get(NAME, (run, None))
    analyses.report(study, run, NAME, bool(found) and not study.fresh(NAME), "Resample")
    if about and found:
        _result(study, about, found)
    else:
        _no_result(study, run, INVITATION)


def _no_result(study: Study, about: Run, message: str) -> None:
    drawing, side = st.columns([5, 4], gap="medium")
    with drawing:
        _draw(study, about, picture(about.data.names, arc_roles(about)))
    side.info(message)
    side.caption(MEANING)


def _draw(study: Study, about: Run, scene: Scene) -> None:
    """A result that is out of date may be about other variables than the study's layout."""
    names = about.data.names
    own = study.run is None or names != study.run.data.names
    layout = study.layout
    if own and len(names) <= WHOLE_UP_TO:
        layout = study.memo(("layout", about), lambda: layered(names, about.arcs))
    graph.show(study, encode([scene], layout), NAME, height="max(400px, 100vh - 220px)", layout_is_own=own)


def _so_far(study: Study, about: Run, progress: Progress) -> None:
    if progress.partial and progress.partial.resamples:
        _result(study, about, progress.partial, final=False)
    else:
        _no_result(study, about, WAITING)


def _result(study: Study, about: Run, found: Stability, final: bool = True) -> None:
    drawing, side = st.columns([5, 4], gap="medium")
    names = about.data.names
    with side:
        threshold = _threshold(study, found) if final else found.threshold
        arcs = found.consensus(threshold)
        now, before = ({link(*arc) for arc in each} for each in (arcs, about.arcs))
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
        _draw(study, about, consensus_scene(names, found, arcs))
    st.caption(MEANING)
    st.subheader("Links", anchor=False)
    rows = found.edges.set_axis(["From", "To", "Strength", "Direction confidence"], axis="columns")
    links = [link(*arc) for arc in zip(rows["From"], rows["To"], strict=True)]
    rows["In the consensus"], rows["In the learned network"] = (
        [each in chosen for each in links] for chosen in (now, before)
    )
    share = st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1, color="blue")
    table(rows.round(3), 12, column_config={"Strength": share, "Direction confidence": share})


def _threshold(study: Study, found: Stability) -> float:
    """The visitor's choice for this result, or else the one that the strengths suggest."""
    about, chosen = study.view.get("threshold", (None, None))
    threshold = chosen if about is found else found.threshold
    with st.container(horizontal=True, vertical_alignment="center"):
        st.slider(
            THRESHOLD.label,
            0.0,
            1.0,
            step=0.01,
            format="percent",
            help=f"{THRESHOLD.help} The default, {found.threshold:.0%}, best parts strong links from noise.",
            **bound("threshold", round(threshold, 2), lambda new: study.view.update(threshold=(found, new))),
        )
        st.button("Default", on_click=study.view.pop, args=["threshold", None], disabled=about is not found)
    return threshold
