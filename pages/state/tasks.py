"""Everything that is computed in the background, each with all that its result depends on.

A result is current exactly when its task's `basis` is the same for the inputs that it was computed from and
for the present ones. No basis holds a name, so results are translated when they are shown.
"""

from collections.abc import Callable, Hashable
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from typing import Any, Generic, TypeVar

from mmhc_core.analysis.bootstrap import Stability, bootstrap
from mmhc_core.analysis.check import Fit, fit_of
from mmhc_core.analysis.sweep import SWEEPS, Suggestion, Sweep, suggest, sweep
from mmhc_core.data.dataset import Dataset
from mmhc_core.examples import EXAMPLES
from mmhc_core.model.fitter import Fitter
from mmhc_core.model.rows import families
from mmhc_core.pipeline import learn, learn_with, refined, unrestricted
from mmhc_core.structure.run import Run
from mmhc_core.structure.settings import RULES
from mmhc_core.work import OnProgress, Work
from pages.state.inputs import Inputs
from pages.state.jobs import THREADS
from pages.state.names import Rename, renamed_knowledge, renamed_run

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Task(Generic[Value]):
    name: str
    basis: Callable[[Inputs], Hashable]
    compute: Callable[[Inputs, Any, OnProgress], Value]  # also gets the inputs' run, unless it makes that
    renamed: Callable[[Value, Rename], Value] = lambda value, _: value
    asked_for: bool = True  # so it goes on when the inputs change, and is marked; the others are cancelled


def _known(inputs: Inputs) -> Hashable:
    return renamed_knowledge(inputs.known, str, inputs.names.sources)


def _learning(inputs: Inputs) -> Hashable:
    return inputs.table.cells, inputs.settings, _known(inputs)


def _cross_validation(what: str, inputs: Inputs) -> Hashable:
    """Folds are cut from the table as read. Using one of a sweep's values does not put it out of date."""
    table, settings = inputs.table, inputs.settings
    if what in RULES:
        settings = settings.changed(**{what: RULES[what].default})
    cells = table.names.sources if what == "bins" else (table.cells, table.recipe.bins)
    return table.making, cells, settings, _known(inputs)


@cache
def _load_kernels(score: str, refine: bool) -> None:
    """A process's first run spends seconds on loading the engine, which says nothing about the data."""
    learn(EXAMPLES["asia"].table(500), score=score, refine=refine, threads=1)


def _learn(inputs: Inputs, _: None, progress: OnProgress) -> Run:
    _load_kernels(inputs.settings.score, inputs.settings.refine)
    with Work(THREADS, progress) as work:
        return learn_with(inputs.data, inputs.settings, inputs.knowledge, work)


def _refine(_: Inputs, run: Run, progress: OnProgress) -> Run:
    with Work(THREADS, progress) as work:
        return refined(run, work)


def _baseline(_: Inputs, run: Run, progress: OnProgress) -> Run:
    with Work(THREADS, progress) as work:
        return unrestricted(run, work)


def _check(_: Inputs, run: Run, progress: OnProgress) -> Fit:
    with Work(THREADS, progress) as work:
        return fit_of(run.problem, run.arcs, work)


def _fit(_: Inputs, run: Run, progress: OnProgress) -> Dataset:
    """The models are kept with the table that they were fitted to, which is the result."""
    with Work(1, progress) as work:
        Fitter(run.data, run.arcs, run.settings.ess, work).prepare(families(run.data, run.arcs))
    return run.data


def _resample(inputs: Inputs, run: Run, progress: OnProgress) -> Stability:
    return bootstrap(run, **asdict(inputs.resampling), threads=THREADS, progress=progress)


def _sweep(what: str, _: Inputs, run: Run, progress: OnProgress) -> Sweep:
    return sweep(run, what, threads=THREADS, progress=progress)


def _suggest(_: Inputs, run: Run, progress: OnProgress) -> Suggestion:
    return suggest(run, threads=THREADS, progress=progress)


def _renamed_stability(found: Stability, rename: Rename) -> Stability:
    edges = found.edges.assign(**{end: found.edges[end].map(rename).astype("str") for end in ("from", "to")})
    return replace(found, edges=edges, knowledge=renamed_knowledge(found.knowledge, rename))


def _renamed_sweep(found: Sweep, rename: Rename) -> Sweep:
    networks = tuple(tuple((rename(a), rename(b)) for a, b in arcs) for arcs in found.networks)
    return replace(found, networks=networks)


RUN = Task("learn", _learning, _learn, renamed_run, asked_for=False)
REFINED = Task("refine", _learning, _refine, renamed_run, asked_for=False)
BASELINE = Task("baseline", _learning, _baseline, renamed_run, asked_for=False)
CHECK = Task("check", _learning, _check, Fit.renamed, asked_for=False)
FITTED = Task("fit", _learning, _fit, asked_for=False)
STABILITY = Task("stability", lambda i: (_learning(i), i.resampling), _resample, _renamed_stability)
SUGGESTION = Task("suggestion", partial(_cross_validation, ""), _suggest)
SWEEP = {
    what: Task(f"sweep-{what}", partial(_cross_validation, what), partial(_sweep, what), _renamed_sweep)
    for what in SWEEPS
}
