"""One dataset, with all that a visitor has chosen and learned about it. Every page is a view of this."""

import secrets
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, TypeVar

from mmhc_core import words
from mmhc_core.data.dataset import Dataset
from mmhc_core.data.prepare import apply_recipe
from mmhc_core.data.recipe import Recipe
from mmhc_core.errors import InputError
from mmhc_core.examples import EXAMPLES
from mmhc_core.files.networks import Reference
from mmhc_core.files.project import Project
from mmhc_core.graph.dag import Arc
from mmhc_core.pipeline import learn, learn_with
from mmhc_core.structure.knowledge import Knowledge
from mmhc_core.structure.run import Run
from mmhc_core.structure.settings import Settings
from mmhc_core.views.layout import WHOLE_UP_TO, Layout, layered
from mmhc_core.work import Work
from pages.common.jobs import Job, working
from pages.common.sources import Source

Value = TypeVar("Value")
QUICK_SECONDS = 2  # after a slower run, a change waits for the button
MEMO_ENTRIES = 24
SELECTIONS = ("a", "b", "outcome", "query outcome", "target")  # the entries of a view that name a variable


@cache
def _load_kernels(score: str, refine: bool) -> None:
    """A process's first run spends seconds on loading the engine, which says nothing about the data."""
    learn(EXAMPLES["asia"].table(500), score=score, refine=refine, threads=1)


def _learn(data: Dataset, settings: Settings, knowledge: Knowledge, work: Work) -> Run:
    _load_kernels(settings.score, settings.refine)
    return learn_with(data, settings, knowledge, work)


def _inputs(run: Run) -> tuple[Dataset, Settings, Knowledge]:
    return run.data, run.settings, run.knowledge


def _new_names(before: Dataset, after: Dataset) -> dict[str, str]:
    """What each variable that remains is called now."""
    old, new = (
        {c.source: c.name for c in d.origin.columns if c.included} if d.origin else {}
        for d in (before, after)
    )
    return {name: new[source] for source, name in old.items() if source in new}


class Study:
    def __init__(self, source: Source, settings: Settings, data: Dataset | None = None) -> None:
        self.source, self.settings, self.knowledge = source, settings, Knowledge()
        self.data = data or apply_recipe(source.table(), Recipe())
        self.run: Run | None = None
        self.layout: Layout = {}
        self.moved: Layout = {}  # where nodes were dragged to
        self.reference: Reference | None = None  # an uploaded one
        self.pinned: Run | None = None
        self.jobs: dict[str, Job] = {}
        self.results: dict[str, tuple[Run | None, Any]] = {}  # of analyses, with the run that each is about
        self.view: dict[Hashable, Any] = {}  # what the pages have selected
        self.message = ""  # shown once
        self.edition = secrets.token_hex(4)  # changes with the data, and when an edit is refused
        self._slow = False
        self._memo: dict[Hashable, Any] = {}

    @classmethod
    def of_project(cls, title: str, project: Project) -> "Study":
        run = project.run
        study = cls(Source(title), run.settings, run.data)
        study.knowledge, study.reference, study.layout = run.knowledge, project.reference, project.layout
        study.adopt(run)
        if project.stability:
            study.results["stability"] = run, project.stability
        return study

    def project(self) -> Project:
        assert self.run
        reference = self.reference or self.true_reference
        return Project(self.run, {**self.layout, **self.moved}, self.fresh("stability"), reference)

    @contextmanager
    def trying(self) -> Iterator[None]:
        """For callbacks: refused input becomes a message, and the study stays as it was."""
        try:
            yield
        except InputError as error:
            self.message, self.edition = str(error), secrets.token_hex(4)

    @property
    def recipe(self) -> Recipe:
        return self.data.origin.recipe if self.data.origin else Recipe()

    def change_source(self, source: Source) -> None:
        """The same file read another way, or another sample. Choices about columns that remain are kept."""
        table = source.table()
        kept = {
            name: column for name, column in self.recipe.columns.items() if name in map(str, table.columns)
        }
        self._change_data(apply_recipe(table, Recipe(kept, self.recipe.bins, self.recipe.gaps)))
        self.source = source

    def change_recipe(self, recipe: Recipe) -> None:
        assert self.data.origin
        self._change_data(apply_recipe(self.data.origin.table, recipe))

    def _change_data(self, data: Dataset) -> None:
        names = _new_names(self.data, data)
        if lost := sorted(self.knowledge.names - names.keys()):
            self.message = f"What was known about {words.listing(lost)} is dropped: no longer in the data."
        self.data, self.knowledge, self.edition = data, self.knowledge.renamed(names), secrets.token_hex(4)

    @property
    def wanted(self) -> tuple[Dataset, Settings, Knowledge]:
        return self.data, self.settings, self.knowledge

    @property
    def is_current(self) -> bool:
        return self.run is not None and _inputs(self.run) == self.wanted

    def start(self, name: str, job: Job | None) -> None:
        """Cancel any job of this name, and put this one in its place."""
        if old := self.jobs.pop(name, None):
            old.cancel()
        if job:
            self.jobs[name] = job

    def learn(self) -> None:
        self.start("learn", working(self.wanted, partial(_learn, *self.wanted), self.settings))

    def catch_up(self, patience: float = 1.0) -> None:
        """Relearn if something has changed and that is quick, and take the result if it comes in time."""
        job = self.jobs.get("learn")
        if self.is_current or (job and job.subject != self.wanted):
            self.start("learn", None)
        if not self.is_current and not self._slow and "learn" not in self.jobs:
            self.learn()
        job = self.jobs.get("learn")
        if job and job.wait(max(0, job.started + patience - time.monotonic())) and job.result:
            self._slow = job.result.seconds > QUICK_SECONDS and not job.compiles
            self.adopt(job.result)
            self.start("learn", None)

    def _follow(self, names: dict[str, str]) -> None:
        """Keep the places of renamed variables, and keep them selected."""
        if self.layout.keys() == names.keys():
            self.layout, self.moved = (
                {names[name]: place for name, place in places.items() if name in names}
                for places in (self.layout, self.moved)
            )
        view = self.view
        view.update({key: names.get(view[key]) for key in SELECTIONS if key in view})
        view["given"] = [names[name] for name in view.get("given", ()) if name in names]
        view["conditions"] = {names[n]: how for n, how in view.get("conditions", {}).items() if n in names}

    def adopt(self, run: Run) -> None:
        if self.run and self.run.data.names != run.data.names:
            self._follow(_new_names(self.run.data, run.data))
        self.run, self.settings, self._memo = run, run.settings, {}
        self.view.pop("branches", None)
        self.start("refine", None)
        if self.layout.keys() != set(run.data.names):
            self.arrange(self.truth or run.arcs)

    def arrange(self, arcs: tuple[Arc, ...]) -> None:
        assert self.run
        names = self.run.data.names
        self.layout = layered(names, arcs) if len(names) <= WHOLE_UP_TO else {}
        self.moved, self._memo = {}, {}

    @property
    def true_reference(self) -> Reference | None:
        """The known network, under the names that its columns have now."""
        network, origin = self.source.network, (self.run.data if self.run else self.data).origin
        if not network or not origin:
            return None
        now = {column.source: column.name for column in origin.columns}
        return Reference(tuple(now.values()), tuple((now[a], now[b]) for a, b in network.arcs))

    @property
    def truth(self) -> tuple[Arc, ...]:
        """The true arcs among the run's variables."""
        reference, names = self.true_reference, set(self.run.data.names if self.run else ())
        return tuple(arc for arc in reference.arcs if names.issuperset(arc)) if reference else ()

    def fresh(self, name: str) -> Any:
        """An analysis, if it is about the current run's data, settings and knowledge."""
        about, result = self.results.get(name, (None, None))
        return result if about and self.run and _inputs(about) == _inputs(self.run) else None

    def memo(self, key: Hashable, build: Callable[[], Value]) -> Value:
        """Remember something derived from the current run and layout."""
        memo = self._memo
        memo[key] = value = memo.pop(key) if key in memo else build()
        if len(memo) > MEMO_ENTRIES:
            del memo[next(iter(memo))]
        return value

    def close(self) -> None:
        for job in self.jobs.values():
            job.cancel()
