"""`learn`: prepare the table, fill its gaps, and run a list of stages on it."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mmhc_core.data.dataset import Dataset
from mmhc_core.data.prepare import prepare
from mmhc_core.engine.compiler import seconds_compiling
from mmhc_core.errors import InputError
from mmhc_core.graph.dag import Arc
from mmhc_core.model.gaps import fill_gaps
from mmhc_core.stats.registry import SCORES
from mmhc_core.stats.repeats import find_repeats
from mmhc_core.stats.sample import Sample
from mmhc_core.structure.climb.stage import MAX_UNRESTRICTED, Climb
from mmhc_core.structure.knowledge import Knowledge
from mmhc_core.structure.mmpc.stage import Mmpc
from mmhc_core.structure.problem import Problem
from mmhc_core.structure.refine.stage import Refinement
from mmhc_core.structure.run import Run
from mmhc_core.structure.settings import DEFAULTS, Settings, preset_named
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
    started, minds_repeats = _clock(), SCORES[settings.score].minds_repeats
    _check_size(data, settings)

    def rough_arcs(table: Dataset) -> tuple[Arc, ...]:
        rough = settings.changed(refine=False, score=DEFAULTS.score if minds_repeats else settings.score)
        return _solve(Problem(Sample.of(table), rough, knowledge), work)[-1].after.arcs

    sample = Sample(fill_gaps(data, settings, rough_arcs, work), data)
    if minds_repeats:
        sample = replace(sample, repeats=find_repeats(sample, partial(_best_fit, sample, work)))
    return Run(_solve(Problem(sample, settings, knowledge), work), settings, _since(started))


def refined(run: Run, work: Work) -> Run:
    """What `refine=True` would have given, without running the earlier stages again."""
    started, settings = _clock(), run.settings.changed(refine=True)
    more = _run(learner(settings)[len(run.stages) :], run.result, work)
    return Run(run.stages + more, settings, run.seconds + _since(started))


def unrestricted(run: Run, work: Work) -> Run:
    """Plain hill climbing over every pair, on the very rows that the run scored."""
    started, settings = _clock(), run.settings.changed(mmpc=False, refine=False)
    _check_size(run.data, settings)
    return Run(_solve(replace(run.problem, settings=settings), work), settings, _since(started))


def _check_size(data: Dataset, settings: Settings) -> None:
    if len(data.names) < 2:
        raise InputError("A network needs at least two variables. Include more columns.")
    if not settings.mmpc and len(data.names) > MAX_UNRESTRICTED:
        raise InputError(f"Hill climbing without MMPC takes at most {MAX_UNRESTRICTED:,} variables.")


def _solve(problem: Problem, work: Work) -> tuple[Stage, ...]:
    return _run(learner(problem.settings), Standing.at_start(problem), work)


def _run(kinds: Sequence[type[Stage]], start: Standing, work: Work) -> tuple[Stage, ...]:
    return chain(start, [partial(kind.learn, work=work) for kind in kinds])


def _best_fit(sample: Sample, work: Work) -> np.ndarray:
    """A graph that predicts the rows well, true or not."""
    greedy = Settings(mmpc=len(sample.data.names) > MAX_UNRESTRICTED, patience=0)
    return _solve(Problem(sample, greedy, Knowledge()), work)[-1].after.graph


def _clock() -> float:
    """It stands still while the compiler is at work."""
    return time.perf_counter() - seconds_compiling()


def _since(started: float) -> float:
    return max(_clock() - started, 0.0)
