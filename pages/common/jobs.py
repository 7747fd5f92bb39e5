"""Long work in the background, with progress, Cancel and, on a shared server, a time limit."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any

import streamlit as st

from mmhc_core.errors import Cancelled, InputError
from mmhc_core.pipeline import COMPILING, is_compiled
from mmhc_core.structure.settings import DEFAULTS, Settings
from mmhc_core.work import OnProgress, Progress, Work
from pages.common.text import md
from pages.common.visitors import TIME_LIMIT

THREADS = 1 if TIME_LIMIT else None  # on a shared server no visitor takes every core


class Job:
    """Runs `action(progress)` on a thread. `subject` says what it was started for, and `settings`
    which kernels it needs."""

    def __init__(
        self, subject: Any, action: Callable[[OnProgress], Any], settings: Settings = DEFAULTS
    ) -> None:
        self.subject, self.compiles = subject, not is_compiled(settings)
        self.result: Any = None
        self.error = ""  # why there is no result
        self.progress = Progress("Starting", 0, None)
        self.started, self.seconds, self.cancelled = time.monotonic(), 0.0, False
        self._finished = threading.Event()
        threading.Thread(target=self._run, args=[action], daemon=True).start()

    def _run(self, action: Callable[[OnProgress], Any]) -> None:
        try:
            self.result = action(self._hear)
        except Cancelled:
            self.error = f"Cancelled. {self.progress.advice}"
        except InputError as error:
            self.error = str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("A job failed")
            self.error = f"The work failed ({type(error).__name__}); the server's log has the details."
        self.seconds = time.monotonic() - self.started
        self._finished.set()

    def _hear(self, progress: Progress) -> None:
        self.progress = progress
        if self.cancelled:
            raise Cancelled
        if TIME_LIMIT and time.monotonic() - self.started > TIME_LIMIT + 60 * self.compiles:
            advice = progress.advice or "Ask for less, or run MMHC Explorer on your own computer."
            raise InputError(f"Stopped at this shared server's limit of {TIME_LIMIT:g} seconds. {advice}")

    def cancel(self) -> None:
        self.cancelled = True

    def wait(self, seconds: float = 0) -> bool:
        """Whether the job has ended."""
        return self._finished.wait(seconds)


def working(subject: Any, action: Callable[[Work], Any], settings: Settings = DEFAULTS) -> Job:
    """A job for an action that takes its threads from the caller."""

    def with_threads(progress: OnProgress) -> Any:
        with Work(THREADS, progress) as work:
            return action(work)

    return Job(subject, with_threads, settings)


def watch(job: Job, key: str, draw: Callable[[Progress], None] | None = None) -> None:
    """Show a running job, with `draw` for its results so far. The page reruns when it ends."""

    @st.fragment(run_every=0.4)
    def watching() -> None:
        if job.wait(0.3 if job.cancelled else 0):
            st.rerun()
        progress, seconds = job.progress, time.monotonic() - job.started
        share = progress.done / progress.total if progress.total else 0.0
        text = f"{progress}, {seconds:.0f} s"
        if job.compiles:
            text = f"{COMPILING} ({seconds:.0f} s so far)"
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(min(share, 1.0), md(text))
            st.button("Cancel", key=f"cancel-{key}", on_click=job.cancel, disabled=job.cancelled)
        with st.container():
            if progress.advice:
                st.warning(md(progress.advice))
        if draw:
            draw(progress)

    watching()
