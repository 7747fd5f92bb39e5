"""Work that goes on in the background: how far it has come, and whether its result still holds."""

import time
from collections.abc import Callable

import streamlit as st

from mmhc_core.engine.compiler import COMPILING, is_compiling
from pages.panels.text import md
from pages.state.jobs import Job
from pages.state.tasks import Task, Value
from pages.state.view import Status, View

UNASKED_CELLS, UNASKED_VARIABLES = 200_000, 40
PATIENCE = 0.15  # seconds; a job that ends by then is never shown as running


def watch(job: Job, key: str, draw: Callable[[], None] | None = None, view: View | None = None) -> None:
    """Show a running job, with `draw` for its results so far. The page reruns when it ends."""

    @st.fragment(run_every=0.4)
    def watching() -> None:
        if job.wait(0.3 if job.cancelled else 0) or (view and view.is_behind):
            st.rerun()
        progress, seconds = job.progress, time.monotonic() - job.started
        share = progress.done / progress.total if progress.total else 0.0
        text = f"{progress}, {seconds:.0f} s"
        if is_compiling() and not progress.done:
            text = f"{COMPILING} ({seconds:.0f} s so far)"
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(min(share, 1.0), md(text))
            st.button("Cancel", key=f"cancel-{key}", on_click=job.cancel, disabled=job.cancelled)
        with st.container():
            if progress.advice:
                st.warning(md(progress.advice))
        if draw:
            draw()

    watching()


def status_unasked(view: View, task: Task[Value]) -> Status[Value]:
    """On a small table an analysis starts by itself the first time, so that the page opens on a result."""
    data = view.run.data
    if data.codes.size <= UNASKED_CELLS and len(data.names) <= UNASKED_VARIABLES and not view.has_tried(task):
        view.start(task)
    return view.status(task, PATIENCE)


def report(task: Task, status: Status, again: str) -> None:
    """Say why the last job gave nothing, and whether what is shown under this is out of date."""
    with st.container(key=f"report-{task.name}"):
        if status.error:
            st.info(md(status.error))
        if status.running_outdated if status.running else status.outdated:
            what = "this began before" if status.running else "this is from before"
            st.warning(
                f"Out of date: {what} the data, knowledge or a setting changed. Press **{again}** to update.",
                icon=":material/history:",
            )
