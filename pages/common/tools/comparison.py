"""Comparing with the true network, an uploaded one, or a pinned run."""

from contextlib import suppress
from functools import partial

import pandas as pd
import streamlit as st

from mmhc_core import words
from mmhc_core.analysis.compare import Comparison, compare
from mmhc_core.analysis.differences import differences
from mmhc_core.errors import InputError
from mmhc_core.files.networks import Reference, read_reference
from mmhc_core.pipeline import learn_with
from mmhc_core.structure.run import Run
from mmhc_core.structure.steps import Step
from mmhc_core.views.search_story import change_roles, describe
from pages.common.controls import remembered, table
from pages.common.jobs import watch, working
from pages.common.links import step_button
from pages.common.study import Study
from pages.common.text import md
from pages.common.tools import Canvas

TRUE, UPLOADED, PINNED = "The true network", "An uploaded network", "A pinned run"
BASELINE = "Hill climbing without MMPC"


def _why(study: Study, a: str, b: str) -> None:
    study.view.update(a=a, b=b, tool="Why?")


def _upload(study: Study) -> None:
    if file := st.session_state["reference"]:
        with study.trying():
            reference = read_reference(file.getvalue(), file.name)
            assert study.run
            compare(study.run, reference.names, reference.arcs, reference.undirected)
            study.reference = reference


def tool(study: Study, run: Run, canvas: Canvas) -> None:
    canvas.on_pick = lambda picked: _why(study, *picked["edge"]) if "edge" in picked else None
    choices = [TRUE, UPLOADED, PINNED, BASELINE][0 if study.true_reference else 1 :]
    against = st.selectbox("Compare with", choices, **remembered(study, "against", choices[0], choices))
    reference = study.true_reference if against == TRUE else study.reference
    other = None
    if against == UPLOADED:
        st.file_uploader("An edge list, BIF or Tetrad text", key="reference", on_change=_upload, args=[study])
    elif against == PINNED:
        st.button("Pin this run", on_click=setattr, args=[study, "pinned", run], disabled=study.pinned is run)
        if study.pinned is None or study.pinned is run:
            st.caption("Pin this run, then change a setting, the data or the knowledge to see what changes.")
            return
        _differences(study, other := study.pinned, run)
    elif against == BASELINE and not (other := _baseline(study, run)):
        return
    if other:
        table(_costs(study, {"This run": run, "Pinned" if against == PINNED else "No MMPC": other}))
        reference = Reference(other.data.names, other.arcs)
        st.caption("From here on the other run is the reference: SHD says how far apart the two are.")
    if reference:
        found = study.memo(
            reference, lambda: compare(run, reference.names, reference.arcs, reference.undirected)
        )
        _comparison(study, found, canvas)
    if other:
        names, now, then = set(run.data.names), set(run.arcs), set(other.arcs)
        gone = [arc for arc in sorted(then - now) if names.issuperset(arc)]
        canvas.edges = dict.fromkeys(run.arcs, "arc") | change_roles(sorted(now - then), gone)


def _baseline(study: Study, run: Run) -> Run | None:
    """The same search over every pair, once it is ready."""
    if "baseline" not in study.jobs or study.jobs["baseline"].subject is not run:
        settings = run.settings.changed(mmpc=False, refine=False)
        study.start(
            "baseline", working(run, partial(learn_with, run.filled, settings, run.knowledge), settings)
        )
    job = study.jobs["baseline"]
    if not job.wait(0.5):
        watch(job, "baseline")
    elif job.error:
        st.info(md(job.error))
        st.button("Try again", on_click=study.start, args=["baseline", None])
    return job.result


def _costs(study: Study, runs: dict[str, Run]) -> pd.DataFrame:
    truth = study.true_reference or study.reference
    columns = {}
    for title, run in runs.items():
        figures = {"Tests": run.mmpc.tests, "Tables scored": run.search.tables, "Seconds": run.seconds}
        figures |= {"Arcs": len(run.arcs), "Score": run.score}
        if truth:
            with suppress(InputError):  # it may be about other variables than this run's
                figures["Errors (SHD)"] = compare(run, truth.names, truth.arcs, truth.undirected).shd
        columns[title] = {name: words.number(value) for name, value in figures.items()}
    return pd.DataFrame(columns).reset_index(names="")


def _comparison(study: Study, found: Comparison, canvas: Canvas) -> None:
    kinds = ("right", "missing", "extra", "misoriented")
    canvas.edges = {arc: kind for kind in kinds for arc in getattr(found, kind)}
    shd, precision, recall = st.columns(3)
    shd.metric(
        "SHD", found.shd, help="Structural Hamming distance: links missing, extra or marked differently."
    )
    precision.metric(
        "Precision", f"{found.precision:.0%}", help="The share of learned links that are in the reference."
    )
    recall.metric(
        "Recall", f"{found.recall:.0%}", help="The share of the reference's links that were learned."
    )
    st.write(md(found.verdict))
    for side, names in (("reference", found.unmatched.reference), ("data", found.unmatched.learned)):
        if names:
            st.warning(md(f"Only in the {side}, and so not compared: {words.listing(names, 30)}."))
    if found.shd:
        stages = ", ".join(f"{stage} {errors}" for stage, errors in found.by_stage.items() if errors)
        st.caption(
            f"Errors by the stage that caused them: {stages}. Tick one, or click it in the graph, to see why."
        )

        def explain_row() -> None:
            for row in st.session_state["errors"].selection.rows:
                _why(study, *found.errors.iloc[row][["from", "to"]])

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


def _differences(study: Study, pinned: Run, run: Run) -> None:
    found = study.memo(("differences", pinned), lambda: differences(pinned, run))
    score = f" The score changes by {words.signed(found.score_change)}." if found.comparable else ""
    arcs = f"Arcs: {len(found.added)} added, {len(found.removed)} removed, {len(found.turned)} turned.{score}"
    st.markdown("\n".join(f"- {md(sentence)}" for sentence in (*found.changes, arcs)))
    if found.first is None:
        st.write("The two runs make the same decisions throughout.")
        return
    then, now = found.first
    st.write(md(f"They first part here. Pinned: {_in_words(then)}. Now: {_in_words(now)}."))
    if now:
        step_button(study, run, now, "Watch where they part", "watch-parting")
