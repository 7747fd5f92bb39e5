"""The results and jobs of one dataset, each under the basis that its task gives it."""

import threading
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Generic

from mmhc_core.structure.run import Run
from mmhc_core.work import OnProgress
from pages.state.inputs import Inputs
from pages.state.jobs import Job
from pages.state.tasks import Task, Value

KEPT = 4  # results of each task, so that Undo seldom has to compute one again


@dataclass(frozen=True, eq=False)
class Result(Generic[Value]):
    value: Value
    inputs: Inputs  # whose names the value uses
    saved: bool = False  # it came from a project, so computing it again might give another


class Results:
    def __init__(self) -> None:
        self._results: dict[Task, dict[Hashable, Result]] = {}  # the one used last comes last
        self.jobs: dict[Task, Job] = {}
        self._lock = threading.RLock()

    def copy(self) -> "Results":
        copy = Results()
        with self._lock:
            copy._results = {task: dict(kept) for task, kept in self._results.items()}
        return copy

    def file(
        self, task: Task[Value], inputs: Inputs, value: Value, *, saved: bool = False, outdated: bool = False
    ) -> None:
        """`outdated` is for a value that was computed from other inputs, which are no longer known."""
        basis = object() if outdated else task.basis(inputs)
        with self._lock:
            kept = self._results.setdefault(task, {})
            kept.pop(basis, None)
            kept[basis] = Result(value, inputs, saved)
            for spare in [key for key, result in kept.items() if not result.saved][:-KEPT]:
                del kept[spare]

    def current(self, task: Task[Value], inputs: Inputs) -> Result[Value] | None:
        basis = task.basis(inputs)
        with self._lock:
            kept = self._results.get(task, {})
            if basis in kept:
                kept[basis] = kept.pop(basis)
            return kept.get(basis)

    def latest(self, task: Task[Value]) -> Result[Value] | None:
        with self._lock:
            return next(reversed(self._results.get(task, {}).values()), None)

    def job_for(self, task: Task, inputs: Inputs) -> Job | None:
        """The job that is computing the current result, or that failed to."""
        job = self.jobs.get(task)
        return job if job and not job.succeeded and task.basis(job.inputs) == task.basis(inputs) else None

    def start(self, task: Task, inputs: Inputs, run: Run | None = None) -> None:
        """The job files its result itself, so no page has to wait for it."""

        def action(progress: OnProgress) -> None:
            self.file(task, inputs, task.compute(inputs, run, progress))

        with self._lock:
            self._drop(task)
            self.jobs[task] = Job(inputs, action)

    def ensure(self, task: Task, inputs: Inputs, run: Run | None = None) -> None:
        with self._lock:
            if not (self.job_for(task, inputs) or self.current(task, inputs)):
                self.start(task, inputs, run)

    def drop_needless_jobs(self, inputs: Inputs) -> None:
        with self._lock:
            for task, job in list(self.jobs.items()):
                if not task.asked_for and task.basis(job.inputs) != task.basis(inputs):
                    self._drop(task)

    def _drop(self, task: Task) -> None:
        if job := self.jobs.pop(task, None):
            job.cancel()

    def cancel_jobs(self) -> None:
        with self._lock:
            for task in list(self.jobs):
                self._drop(task)
