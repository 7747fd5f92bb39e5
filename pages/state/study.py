"""A visitor's inputs with their history, and what was computed from them. Several tabs may share one."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from mmhc_core.errors import InputError
from mmhc_core.files.project import Project
from pages.state.history import History
from pages.state.inputs import Change, Edit, Inputs
from pages.state.places import Places
from pages.state.results import Results
from pages.state.tasks import RUN, STABILITY

QUICK_SECONDS = 2  # after a slower run, a change waits for the button


@dataclass
class Findings:
    """What is kept for one dataset, for as long as Undo or Redo can lead to it."""

    results: Results = field(default_factory=Results)
    places: Places = field(default_factory=Places)
    slow: bool = False

    @classmethod
    def of_project(cls, inputs: Inputs, project: Project) -> "Findings":
        layout = {inputs.names.source(name): place for name, place in project.layout.items()}
        findings = cls(places=Places(layout, layout))
        findings.results.file(RUN, inputs, project.run, saved=True)
        if project.outdated_stability:
            findings.results.file(STABILITY, inputs, project.outdated_stability, saved=True, outdated=True)
        if found := project.stability:
            used = replace(inputs, resampling=inputs.resampling.of(found))
            findings.results.file(STABILITY, used, found, saved=True)
        return findings


class Study:
    def __init__(self, inputs: Inputs, findings: Findings | None = None) -> None:
        self.history = History(inputs)
        self._findings = {inputs.source.id: findings or Findings()}
        self._lock = threading.RLock()

    def copy(self) -> "Study":
        """A study that goes its own way from here."""
        with self._lock:
            copy = Study(self.inputs)
            copy.history = self.history
            copy._findings = {key: replace(f, results=f.results.copy()) for key, f in self._findings.items()}
        return copy

    @property
    def inputs(self) -> Inputs:
        return self.history.now

    def now(self) -> tuple[Inputs, Findings]:
        with self._lock:
            return self.inputs, self._findings[self.inputs.source.id]

    def change(self, what: str, edit: Edit) -> None:
        """Apply an edit to the inputs as they are now. If it is refused, nothing changes."""
        with self._lock:
            self._move(self.history.then(what, edit(self.inputs)))

    def changer(self, drawn: Inputs) -> Change:
        """`change` for the callbacks of a page, which another tab may have left showing another dataset."""

        def change(what: str, edit: Edit) -> None:
            with self._lock:
                if self.inputs.source.id != drawn.source.id:
                    raise InputError(
                        f"Nothing was changed: another tab has opened {self.inputs.source.title}."
                    )
                self.change(what, edit)

        return change

    def open(self, inputs: Inputs, findings: Findings | None = None) -> None:
        """Go on to another dataset. Undo leads back to this one."""
        with self._lock:
            self._findings[inputs.source.id] = findings or Findings()
            self._move(self.history.then(f"opening {inputs.source.title}", inputs))

    def undo(self, drawn: History | None = None) -> None:
        self._step(History.undone, drawn)

    def redo(self, drawn: History | None = None) -> None:
        self._step(History.redone, drawn)

    def _step(self, step: Callable[[History], History], drawn: History | None) -> None:
        """`drawn` is the history that the button named a step of."""
        with self._lock:
            if drawn is not None and drawn is not self.history:
                raise InputError("Nothing was changed: another tab has made a change since.")
            self._move(step(self.history))

    def _move(self, history: History) -> None:
        inputs, findings = self.now()
        if history.now.source.id == inputs.source.id:
            findings.results.drop_needless_jobs(history.now)
        else:
            findings.results.cancel_jobs()
        self.history, self._findings = history, {key: self._findings[key] for key in history.source_ids}

    def learn(self) -> None:
        """Start the present inputs' run, however slow."""
        inputs, findings = self.now()
        if not findings.results.current(RUN, inputs):
            findings.results.start(RUN, inputs)

    def catch_up(self, patience: float = 1.0) -> None:
        """Relearn if something has changed and that is quick, and wait a little for the result."""
        inputs, findings = self.now()
        results = findings.results
        self._note_pace(findings)
        if not findings.slow:
            results.ensure(RUN, inputs)
        if job := results.job_for(RUN, inputs):
            job.wait(max(0, job.started + patience - time.monotonic()))
        self._note_pace(findings)

    @staticmethod
    def _note_pace(findings: Findings) -> None:
        job = findings.results.jobs.get(RUN)
        if job and job.succeeded and (result := findings.results.current(RUN, job.inputs)):
            findings.slow = result.value.seconds > QUICK_SECONDS

    def close(self) -> None:
        self.now()[1].results.cancel_jobs()
