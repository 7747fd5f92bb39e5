"""Analyses of a run that go on in the background, whichever page is open."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from mmhc_core.structure.run import Run
from mmhc_core.work import OnProgress
from pages.common.jobs import THREADS, Job
from pages.common.study import Study
from pages.common.text import md

UNASKED_CELLS, UNASKED_VARIABLES = 200_000, 40


def begin(study: Study, run: Run, name: str, analyse: Callable[..., Any], *args: Any, **options: Any) -> None:
    """Start `analyse(run, ...)`. The job itself files the result, so no page has to wait for it."""

    def action(progress: OnProgress) -> None:
        study.results[name] = run, analyse(run, *args, threads=THREADS, progress=progress, **options)

    study.start(name, Job(run, action, run.settings))


def begin_unasked(study: Study, run: Run, name: str, start: Callable[[], None]) -> None:
    """On a small table an analysis starts by itself the first time, so that the page opens on a result."""
    small = run.data.codes.size <= UNASKED_CELLS and len(run.data.names) <= UNASKED_VARIABLES
    if small and name not in study.jobs and name not in study.results:
        start()


def running(study: Study, name: str, patience: float = 0.15) -> Job | None:
    """The job of this name, unless it has ended or is about to."""
    job = study.jobs.get(name)
    return job if job and not job.wait(patience) else None


def report(study: Study, run: Run, name: str, stale: bool, again: str) -> None:
    """Say why the last job gave nothing, and whether the result shown is out of date."""
    with st.container(key=f"report-{name.partition(' ')[0]}"):
        job = study.jobs.get(name)
        if job and job.error and job.subject is run:
            st.info(md(job.error))
        if stale:
            st.warning(
                f"Out of date: the data, settings or knowledge have changed. Press **{again}** to update.",
                icon=":material/history:",
            )
