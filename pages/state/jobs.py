"""Long work in the background, with progress, Cancel and, on a shared server, a time limit."""

import logging
import threading
import time
from collections.abc import Callable

from mmhc_core.engine.compiler import seconds_compiling
from mmhc_core.errors import Cancelled, InputError
from mmhc_core.work import OnProgress, Progress
from pages.server.visitors import TIME_LIMIT
from pages.state.inputs import Inputs

THREADS = 1 if TIME_LIMIT else None  # on a shared server no visitor takes every core


class Job:
    """Runs `action(progress)` on a thread, for `inputs`."""

    def __init__(self, inputs: Inputs, action: Callable[[OnProgress], None]) -> None:
        self.inputs, self._compiled_before = inputs, seconds_compiling()
        self.error = ""  # why there is no result
        self.progress = Progress("Starting", 0, None)
        self.started, self.cancelled = time.monotonic(), False
        self._finished = threading.Event()
        threading.Thread(target=self._run, args=[action], daemon=True).start()

    def _run(self, action: Callable[[OnProgress], None]) -> None:
        try:
            action(self._hear)
        except Cancelled:
            self.error = f"Cancelled. {self.progress.advice}"
        except InputError as error:
            self.error = str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("A job failed")
            self.error = f"The work failed ({type(error).__name__}); the server's log has the details."
        self._finished.set()

    def _hear(self, progress: Progress) -> None:
        self.progress, held_up = progress, seconds_compiling() - self._compiled_before
        if self.cancelled:
            raise Cancelled
        if TIME_LIMIT and time.monotonic() - self.started > TIME_LIMIT + held_up:
            advice = progress.advice or "Ask for less, or run MMHC Explorer on your own computer."
            raise InputError(f"Stopped at this shared server's limit of {TIME_LIMIT:g} seconds. {advice}")

    def cancel(self) -> None:
        self.cancelled = True

    def wait(self, seconds: float = 0) -> bool:
        """Whether the job has ended."""
        return self._finished.wait(seconds)

    @property
    def succeeded(self) -> bool:
        return self.wait() and not self.error
