"""`learn`: prepare the table, fill its gaps, and run a list of stages on it."""

import time
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import pandas as pd

from mmhc_core.data.dataset import Dataset
from mmhc_core.data.prepare import prepare
from mmhc_core.errors import InputError
from mmhc_core.graph.dag import Arc
from mmhc_core.model.gaps import fill_gaps
from mmhc_core.stats.sample import Sample
from mmhc_core.structure.climb.stage import MAX_UNRESTRICTED, Climb
from mmhc_core.structure.knowledge import Knowledge
from mmhc_core.structure.mmpc.stage import Mmpc
from mmhc_core.structure.problem import Problem
from mmhc_core.structure.refine.stage import Refinement
from mmhc_core.structure.run import Run
from mmhc_core.structure.settings import Settings, preset_named
from mmhc_core.structure.stage import Stage, chain
from mmhc_core.structure.standing import Standing
from mmhc_core.work import OnProgress, Work

STAGES: tuple[type[Stage], ...] = (Mmpc, Climb, Refinement)


def learner(settings: Settings) -> list[type[Stage]]:
    """The stages that these settings ask for."""
    wanted = {Mmpc: settings.mmpc, Climb: True, Refinement: settings.refine}
    return [kind for kind in STAGES if wanted[kind]]


def learn(
    data: pd.DataFrame | Dataset,
    *,
    preset: str = "default",
    require: Iterable[Arc] = (),
    forbid: Iterable[Arc] = (),
    tiers: Iterable[Iterable[str]] = (),
    max_parents: int | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
    **settings: Any,
) -> Run:
    """Learn a Bayesian network with Max-Min Hill-Climbing.

    The other keywords are the fields of `Settings`, such as `ess`, `significance`, `max_conditioning` and
    `refine`; they override the preset. `progress` is called about ten times a second, and may raise
    `Cancelled`.

    >>> rain = ["yes"] * 30 + ["no"] * 70
    >>> frame = pd.DataFrame({"rain": rain, "wet": rain[:25] + rain[:24:-1], "coin": ["h", "t"] * 50})
    >>> learn(frame, tiers=[["rain"], ["wet"]]).arcs
    (('rain', 'wet'),)
    """
    chosen = preset_named(preset).changed(**settings)
    knowledge = Knowledge(require, forbid, tiers, max_parents)  # type: ignore[arg-type]
    with Work(threads, progress) as work:
        return learn_with(prepare(data), chosen, knowledge, work)


def learn_with(data: Dataset, settings: Settings, knowledge: Knowledge, work: Work) -> Run:
    """`learn`, for callers that hold the records and the threads already."""
    started = time.perf_counter()
    if len(data.names) < 2:
        raise InputError("A network needs at least two variables. Include more columns.")
    if not settings.mmpc and len(data.names) > MAX_UNRESTRICTED:
        raise InputError(f"Hill climbing without MMPC takes at most {MAX_UNRESTRICTED:,} variables.")

    def learned(filled: Dataset, settings: Settings) -> tuple[Stage, ...]:
        observed = data if filled.rows == data.rows else filled  # filling may start from the complete rows
        problem = Problem(Sample(filled, observed), settings, knowledge)
        return _run(learner(settings), Standing.at_start(problem), work)

    plain = settings.changed(refine=False) if data.gaps else settings
    filled = fill_gaps(data, settings, lambda table: learned(table, plain)[-1].after.arcs, work)
    return Run(learned(filled, settings), settings, time.perf_counter() - started)


def _run(kinds: Sequence[type[Stage]], start: Standing, work: Work) -> tuple[Stage, ...]:
    return chain(start, [partial(kind.learn, work=work) for kind in kinds])


def refined(run: Run, work: Work) -> Run:
    """What `refine=True` would have given, without running the earlier stages again."""
    started, settings = time.perf_counter(), run.settings.changed(refine=True)
    more = _run(learner(settings)[len(run.stages) :], run.result, work)
    return Run(run.stages + more, settings, run.seconds + time.perf_counter() - started)
