"""Sweeps over one setting, and settings suggested by cross-validation."""

from dataclasses import asdict, replace
from functools import partial
from itertools import islice
from typing import Any

import streamlit as st

from mmhc_core import words
from mmhc_core.analysis.folds import Folds
from mmhc_core.analysis.sweep import SWEEPS, Suggestion, Sweep, without_effect
from mmhc_core.views.stability_charts import LINK_ROWS, link_presence, links_chart, sweep_chart, value_text
from pages.panels import progress, refusals
from pages.panels.controls import acting, chart, remembered, table
from pages.panels.text import md
from pages.state.inputs import Inputs
from pages.state.tasks import SUGGESTION, SWEEP
from pages.state.view import Status, View

HEADINGS = {
    "arcs": "Arcs",
    "log_likelihood": "Log-likelihood per held-out row",
    "standard_error": "Standard error",
    "shd": "SHD",
}


def panel(view: View) -> None:
    origin = view.run.data.origin
    binned = origin and any(column.included and column.binned for column in origin.columns)
    choices = [what for what in SWEEPS if binned or what != "bins"]
    idle = {what: without_effect(view.run, what) for what in choices}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        what = st.selectbox(
            "Setting to vary",
            choices,
            format_func=SWEEPS.__getitem__,
            width=260,
            **remembered(view.chosen, "sweep", choices, next(what for what in choices if not idle[what])),
        )
        task = SWEEP[what]
        status = view.status(task, progress.PATIENCE) if idle[what] else progress.status_unasked(view, task)
        st.button(
            "Sweep",
            type="secondary" if status.current or idle[what] else "primary",
            on_click=view.start,
            args=[task],
            disabled=bool(status.running) and not status.running_outdated,
        )
        st.button(
            "Suggest settings",
            help="Keeps each of your settings unless another value predicts held-out rows clearly better.",
            on_click=view.start,
            args=[SUGGESTION],
        )
    with st.container(key="report-suggested"):
        _suggestion(view)
    with st.container(key="report-idle"):
        if idle[what]:
            st.info(f"{md(idle[what])} Choose another setting.")
    progress.report(task, status, "Sweep")
    if status.running:
        progress.watch(status.running, task.name, partial(_so_far, view, status), view)
    elif found := status.current or status.outdated:
        found = _judged(view, found, status.current is not None)
        _charts(view, found, final=True)
        points = found.points.assign(value=[value_text(value) for value in found.points["value"].tolist()])
        table(points.rename(columns=HEADINGS | {"value": SWEEPS[what]}), 10, column_config={})
        if "shd" in points and (reference := view.inputs.reference):
            st.caption(f"SHD counts the errors against {md(reference.title)}, as Compare does.")
    elif not idle[what]:
        st.info(
            "How much does the network depend on this setting? Press **Sweep** to learn it at several "
            "values, and see which links come and go and which value best predicts held-out rows."
        )


def _judged(view: View, found: Sweep, current: bool) -> Sweep:
    """Errors are counted as the sweep is shown, so they are always those against the reference in use."""
    return found.against(view.reference) if current and view.reference else found


def _in_use(view: View, what: str) -> Any:
    if what == "bins":
        return view.memo("bins in use", lambda: Folds(view.run).current.bins)
    return view.run.data.rows if what == "rows" else getattr(view.run.settings, what)


def _with_value(what: str, value: Any, inputs: Inputs) -> Inputs:
    if what == "bins":
        return inputs.with_recipe(lambda recipe: replace(recipe, bins=value))
    if what == "rows":
        return inputs.with_source(lambda source: replace(source, rows=value))
    return inputs.with_settings(**{what: value})


def _so_far(view: View, status: Status[Sweep]) -> None:
    if found := status.so_far():
        _charts(view, _judged(view, found, not status.running_outdated), final=False)


def _charts(view: View, found: Sweep, final: bool) -> None:
    what, values = found.what, found.points["value"].tolist()

    def adopt(point: dict[str, Any]) -> None:
        view.change(f"the change to {SWEEPS[what]}", partial(_with_value, what, values[round(point["x"])]))

    adoptable = final and (what != "rows" or view.inputs.source.network is not None)
    on_point = adopt if adoptable else None
    current, present = _in_use(view, what), link_presence(found)
    changing = {pair: places for pair, places in present.items() if len(places) < len(values)}
    shown = present if len(present) <= LINK_ROWS else dict(islice(changing.items(), LINK_ROWS))
    measures, links = st.columns(2, gap="medium")
    with measures:
        if adoptable:
            st.markdown(
                f"**Click a point** to {'draw that many rows' if what == 'rows' else 'use its value'}."
            )
        else:
            st.markdown(
                "**Would more rows help?** Only if a curve has not levelled off." if final else "&nbsp;"
            )
        chart(sweep_chart(found, current), f"sweep-{what}", 490, on_point)
    with links:
        steady = words.count(len(present) - len(changing), "link")
        cut = f" Shown: {len(shown)} that vary." * (0 < len(shown) < len(present))
        st.markdown(f"**{steady} at every value**, {len(changing):,} at only some.{cut}")
        if shown:
            chart(links_chart(found, shown, current), f"links-{what}", 490, on_point)


def _changes(view: View, found: Suggestion) -> dict[str, Any]:
    inputs = view.inputs
    changes = {"bins": found.bins} if found.bins != inputs.table.recipe.bins else {}
    return changes | {
        name: new for name, new in asdict(found.settings).items() if new != getattr(inputs.settings, name)
    }


def _accept(view: View, changes: dict[str, Any]) -> None:
    def edit(now: Inputs) -> Inputs:
        for what, value in changes.items():
            now = _with_value(what, value, now)
        return now

    view.change("the suggested settings", edit)


def _suggestion(view: View) -> None:
    """One that is out of date is not shown."""
    status = view.status(SUGGESTION, progress.PATIENCE)
    if status.running or status.error:
        progress.report(SUGGESTION, replace(status, outdated=None), "Suggest settings")
    if status.running:
        progress.watch(status.running, SUGGESTION.name, view=view)
    elif found := status.current:
        sentence, offer = st.columns([5, 1], vertical_alignment="center")
        sentence.success(md(found.sentence))
        if changes := _changes(view, found):
            offer.button("Use these settings", type="primary", **acting("accept", _accept, view, changes))
    refusals.show("accept")
