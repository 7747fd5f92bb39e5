"""What one drawing of a page shows: a run, and all else as it stands towards that run."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic

from mmhc_core.errors import InputError
from mmhc_core.files.project import Project
from mmhc_core.graph.dag import Arc
from mmhc_core.graph.reference import Match
from mmhc_core.structure.run import Run
from mmhc_core.views.layout import Layout
from pages.state.inputs import Inputs
from pages.state.jobs import Job
from pages.state.places import Places, named
from pages.state.results import Result
from pages.state.selections import Selections
from pages.state.study import Study
from pages.state.tasks import RUN, STABILITY, Task, Value

MEMO_ENTRIES = 24


@dataclass(frozen=True)
class Status(Generic[Value]):
    """Where a task stands. The values are under the names that the page shows."""

    current: Value | None = None
    outdated: Value | None = None  # the latest result, if there is no current one
    running: Job | None = None
    running_outdated: bool = False
    so_far: Callable[[], Value | None] = lambda: None
    error: str = ""  # why the job for these inputs gave nothing


class Memo:
    """What a tab has derived from the run that it shows. It is emptied when that is another."""

    def __init__(self) -> None:
        self._about: tuple[Result[Run], Hashable, Run] | None = None
        self._values: dict[Hashable, Any] = {}

    def run(self, result: Result[Run], inputs: Inputs) -> Run:
        if not self._about or self._about[:2] != (result, inputs.table):
            self._about, self._values = (result, inputs.table, result.value.on(inputs.data)), {}
        return self._about[2]

    def get(self, run: Run, key: Hashable, build: Callable[[], Value]) -> Value:
        values, key = self._values, (run, key)
        values[key] = value = values.pop(key) if key in values else build()
        if len(values) > MEMO_ENTRIES:
            del values[next(iter(values))]
        return value


class View:
    """`wanted` are the study's inputs, and `inputs` those of the run: the same, unless a slow one waits."""

    def __init__(self, study: Study, chosen: Selections, memo: Memo) -> None:
        self.study, self.chosen, self._memo = study, chosen, memo
        self.wanted, self._findings = study.now()
        self._results, self.change = self._findings.results, study.changer(self.wanted)
        current = self._results.current(RUN, self.wanted)
        result = current or self._results.latest(RUN)
        if result is None:
            raise NoRun
        self.is_current, then = current is not None, result.inputs
        earlier = replace(self.wanted, table=then.table, settings=then.settings, known=then.known)
        self.inputs = self.wanted if current else earlier
        self.run = memo.run(result, self.inputs)
        chosen.follow(self.inputs.names, self.run)

    @property
    def is_behind(self) -> bool:
        """Whether the study has changed since, as another tab can make it."""
        return self.study.inputs is not self.wanted

    def memo(self, key: Hashable, build: Callable[[], Value]) -> Value:
        """Remember something derived from the run. `key` must hold all else that it depends on."""
        return self._memo.get(self.run, key, build)

    def start(self, task: Task) -> None:
        """For callbacks, so the task's own options are taken as they are by now."""
        self._results.start(task, replace(self.inputs, resampling=self.study.inputs.resampling), self.run)

    def ensure(self, task: Task) -> None:
        self._results.ensure(task, self.inputs, self.run)

    def file(self, task: Task[Value], inputs: Inputs, value: Value) -> None:
        """Keep a result that came about some other way."""
        self._results.file(task, inputs, value)

    def has_tried(self, task: Task) -> bool:
        return task in self._results.jobs or self._results.latest(task) is not None

    def status(self, task: Task[Value], patience: float = 0) -> Status[Value]:
        job, names = self._results.jobs.get(task), self.inputs.names
        running = job if job and not job.wait(patience) else None
        own = job is not None and task.basis(job.inputs) == task.basis(self.inputs)
        current = self._results.current(task, self.inputs)
        value = None
        if result := current or self._results.latest(task):
            value = self.memo(result, lambda: task.renamed(result.value, result.inputs.names.into(names)))

        def so_far() -> Value | None:
            if running and (partial := running.progress.partial):
                return task.renamed(partial, running.inputs.names.into(names))
            return None

        return Status(
            current=value if current else None,
            outdated=None if current else value,
            running=running,
            running_outdated=bool(running) and not own,
            so_far=so_far,
            error=job.error if job and own else "",
        )

    @cached_property
    def truth(self) -> tuple[Arc, ...]:
        """The true arcs among the run's variables."""
        truth, names = self.inputs.truth, set(self.run.data.names)
        return tuple(filter(names.issuperset, truth.named_for(self.inputs.table).arcs)) if truth else ()

    @cached_property
    def reference(self) -> Match | None:
        """The reference in use, unless it shares too little with the data."""
        with suppress(InputError):
            return self.inputs.reference.matched(self.inputs.table) if self.inputs.reference else None
        return None

    @property
    def places(self) -> Places:
        findings, arcs = self._findings, self.truth or self.run.arcs
        findings.places = findings.places.fitted(self.inputs.table, arcs, self.run.knowledge.tiers)
        return findings.places

    @property
    def layout(self) -> Layout:
        """Without what was dragged, which the player adds."""
        return named(self.places.laid, self.inputs.table)

    @property
    def dragged(self) -> Layout:
        return named(self.places.dragged, self.inputs.table)

    def drag(self, moved: Layout) -> None:
        places, source = self._findings.places, self.inputs.names.source
        dragged = {**places.dragged, **{source(name): place for name, place in moved.items()}}
        self._findings.places = replace(places, dragged=dragged, untidied=None)

    def tidy(self) -> None:
        before, tidy = self.places, Places.tidy(self.inputs.table, self.run.arcs, self.run.knowledge.tiers)
        self._findings.places = replace(tidy, untidied=before if before.dragged else None)

    def put_back(self) -> None:
        self._findings.places = self.places.untidied or self.places

    def project(self) -> Project:
        inputs, stability = self.inputs, self.status(STABILITY)
        reference = inputs.reference
        return Project(
            self.run,
            {**self.layout, **self.dragged},
            stability.current,
            reference.named_for(inputs.table) if reference else None,
            reference.title if reference else "",
            inputs.resampling,
            inputs.threshold,
            stability.outdated,
            inputs.all_knowledge,
            kept=inputs.named_kept,
        )


class NoRun(Exception):
    """Nothing has been learned from the study's dataset yet."""
