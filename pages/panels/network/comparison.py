"""Comparing with the true network, an uploaded one, or a pinned run."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from mmhc_core import words
from mmhc_core.analysis.compare import RIGHT_MEANS, compare
from mmhc_core.analysis.differences import differences
from mmhc_core.errors import InputError
from mmhc_core.files.networks import REFERENCE_SUFFIXES, Reference, read_reference
from mmhc_core.structure.run import Run
from mmhc_core.structure.steps import Step
from mmhc_core.views.changes import change_roles, describe
from mmhc_core.views.pictures import comparison_roles
from pages.panels.controls import acting, remembered, table
from pages.panels.links import step_button
from pages.panels.network.canvas import Canvas, ask_why
from pages.panels.progress import watch
from pages.panels.text import md
from pages.panels.upload import uploader
from pages.state.names import Names, renamed_run
from pages.state.tasks import BASELINE
from pages.state.view import View

TRUE, UPLOADED, PINNED = "The true network", "An uploaded network", "A pinned run"
UNRESTRICTED = "Hill climbing without MMPC"


def tool(view: View, canvas: Canvas) -> None:
    canvas.on_pick = lambda picked: ask_why(view, *picked["edge"]) if "edge" in picked else None
    inputs = view.inputs
    choices = [TRUE, UPLOADED, PINNED, UNRESTRICTED][0 if inputs.truth else 1 :]
    against = st.selectbox("Compare with", choices, **remembered(view.chosen, "against", choices))
    if against == UPLOADED:
        _uploaded(view)
    if reference := {TRUE: inputs.truth, UPLOADED: inputs.uploaded_reference}.get(against):
        _comparison(view, reference.named_for(inputs.table), canvas)
    elif against == PINNED and (pinned := _pinned(view)):
        _differences(view, pinned)
        _beside(view, "Pinned", pinned, canvas)
    elif against == UNRESTRICTED and (baseline := _baseline(view)):
        _beside(view, "No MMPC", baseline, canvas)


def _uploaded(view: View) -> None:
    def use(name: str, content: bytes) -> None:
        graph = read_reference(content, name, view.run.data.names)
        view.change(f"the upload of {name}", lambda now: now.with_reference(name, graph))

    def clear() -> None:
        view.change("clearing the reference", lambda now: replace(now, uploaded_reference=None))

    uploader("A network file, or a graph as text", "reference", use, " ".join(REFERENCE_SUFFIXES))
    if reference := view.inputs.uploaded_reference:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"Compared with **{md(reference.title)}**.", width="stretch")
            st.button("Clear", **acting("clear-reference", clear))


def _pinned(view: View) -> Run | None:
    """The pinned run under the names of this one, unless it is this one."""
    run, pinned = view.run, view.inputs.pinned
    pin = acting("pin", view.change, "pinning a run", lambda now: replace(now, pinned=run))
    st.button("Pin this run", disabled=pinned is run, **pin)
    if pinned is None or pinned is run:
        st.caption("Pin this run, then change a setting, the data or the knowledge to see what changes.")
        return None
    return view.memo(pinned, lambda: renamed_run(pinned, Names(pinned.data).into(view.inputs.names)))


def _baseline(view: View) -> Run | None:
    """The same search over every pair, once it is ready."""
    view.ensure(BASELINE)
    status = view.status(BASELINE, 0.5)
    if status.running:
        watch(status.running, BASELINE.name, view=view)
    elif status.error:
        st.info(md(status.error))
        st.button("Try again", on_click=view.start, args=[BASELINE])
    return status.current


def _beside(view: View, title: str, other: Run, canvas: Canvas) -> None:
    run, reference = view.run, view.inputs.reference
    table(_costs(view, {"This run": run, title: other}))
    counted = f"Errors are counted against {md(reference.title)}. " if reference and view.reference else ""
    st.caption(f"{counted}From here on the other run is the reference, and each difference is an error.")
    plain = canvas.edges
    _comparison(view, Reference(other.data.names, other.arcs), canvas)
    names, now, then = set(run.data.names), set(run.arcs), set(other.arcs)
    gone = [arc for arc in sorted(then - now) if names.issuperset(arc)]
    canvas.edges = plain | change_roles(sorted(now - then), gone)


def _costs(view: View, runs: dict[str, Run]) -> pd.DataFrame:
    reference = view.inputs.reference
    truth = reference and reference.named_for(view.inputs.table)
    columns = {}
    for title, run in runs.items():
        figures = {
            "Tests": run.effort["test"],
            "Tables scored": run.effort["count table"],
            "Seconds": run.seconds,
        }
        figures |= {"Arcs": len(run.arcs), "Score": run.score}
        if truth:
            with suppress(InputError):  # it may be about other variables than this run's
                figures["Errors (SHD)"] = compare(run, truth.names, truth.arcs, truth.undirected).shd
        columns[title] = {name: words.number(value) for name, value in figures.items()}
    return pd.DataFrame(columns).reset_index(names="")


def _comparison(view: View, reference: Reference, canvas: Canvas) -> None:
    found = view.memo(
        reference, partial(compare, view.run, reference.names, reference.arcs, reference.undirected)
    )
    canvas.edges = comparison_roles(found)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.metric(
            "Errors",
            found.shd,
            help="Links that are missing, extra or misoriented (the structural Hamming distance, SHD).",
            width="content",
        )
        st.markdown(md(found.tally), width="stretch")
    st.caption(RIGHT_MEANS)
    st.write(md(found.verdict))
    for side, names in (
        ("reference", found.reference.unmatched.reference),
        ("data", found.reference.unmatched.learned),
    ):
        if names:
            st.warning(md(f"Only in the {side}, and so not compared: {words.listing(names, 30)}."))
    if found.shd:
        stages = ", ".join(f"{stage} {errors}" for stage, errors in found.by_stage.items() if errors)
        st.caption(
            f"Errors by the stage that caused them: {stages}. Tick one, or click it in the graph, to see why."
        )

        def explain_row() -> None:
            for row in st.session_state["errors"].selection.rows:
                ask_why(view, *found.errors.iloc[row][["from", "to"]])

        table(found.errors, 5, key="errors", on_select=explain_row, selection_mode="single-row")
    if len(found.node_scores):
        with canvas.below:
            st.subheader("Both graphs scored, variable by variable", anchor=False)
            table(found.node_scores)


def _in_words(step: Step | None) -> str:
    if step is None:
        return "nothing more"
    if step.kind == "screen" and not step.variables:
        return f"for target {step.target}, keep every variable in play"
    if step.target is None:
        return "return the best graph" if step.kind == "return" else describe(step)
    verb = "drop" if step.kind == "screen" else step.kind
    given = f" given {words.braces(step.given)}" if step.given and step.kind != "join" else ""
    return f"for target {step.target}, {verb} {words.listing(step.variables, 3)}{given}"


def _differences(view: View, pinned: Run) -> None:
    found = view.memo(("differences", pinned), lambda: differences(pinned, view.run))
    score = f" The score changes by {words.signed(found.score_change)}." if found.comparable else ""
    arcs = f"Arcs: {len(found.added)} added, {len(found.removed)} removed, {len(found.turned)} turned.{score}"
    st.markdown("\n".join(f"- {md(sentence)}" for sentence in (*found.changes, arcs)))
    if found.first is None:
        st.write("The two runs make the same decisions throughout.")
        return
    then, now = found.first
    st.write(md(f"They first part here. Pinned: {_in_words(then)}. Now: {_in_words(now)}."))
    if now:
        step_button(view, now, "Watch where they part", "watch-parting")
