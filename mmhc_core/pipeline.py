"""`learn`: prepare the table, fill its gaps, run MMPC, climb, and refine if asked."""

import time
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mmhc_core.data.dataset import Dataset
from mmhc_core.data.prepare import prepare
from mmhc_core.errors import InputError
from mmhc_core.graph.dag import Arc
from mmhc_core.model.gaps import fill_gaps
from mmhc_core.stats.jit import cache_folder
from mmhc_core.stats.mixture import Mixture
from mmhc_core.stats.score import Scorer
from mmhc_core.structure.hill_climb import Search
from mmhc_core.structure.knowledge import Knowledge
from mmhc_core.structure.mmpc import MmpcLog, allowed_arcs, run_mmpc
from mmhc_core.structure.problem import Problem
from mmhc_core.structure.refine import Refinement
from mmhc_core.structure.run import Run
from mmhc_core.structure.settings import DEFAULTS, Settings, preset_named
from mmhc_core.work import OnProgress, Work

COMPILING = "Compiling the engine for this computer. This happens once, and takes under a minute."
MAX_UNRESTRICTED = 1_000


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
    filled = fill_gaps(
        data, settings, lambda table: _mmhc(data, Problem(table, settings, knowledge), work).arcs, work
    )
    problem = Problem(filled, settings, knowledge)
    run = _mmhc(data, problem, work)
    if settings.refine:
        run = _refine(run, problem, work)
    return replace(run, seconds=time.perf_counter() - started)


def _mmhc(data: Dataset, problem: Problem, work: Work) -> Run:
    settings = problem.settings
    mmpc = run_mmpc(problem, work) if settings.mmpc else MmpcLog.joined([], 0)
    search = Search(problem, allowed_arcs(mmpc, settings, problem.size), work.halt).finish(work)
    return Run(data, problem.data, settings, problem.knowledge, mmpc, search)


def _refine(run: Run, problem: Problem, work: Work) -> Run:
    log = Refinement(problem, run.climbed(run.search.best_at), run.mmpc.members, work.halt).finish(work)
    return replace(run, settings=run.settings.changed(refine=True), refinement=log)


def refined(run: Run, work: Work) -> Run:
    """What `refine=True` would have given, without running the first two phases again."""
    started = time.perf_counter()
    return replace(_refine(run, run.problem, work), seconds=run.seconds + time.perf_counter() - started)


def resumed(run: Run, after: int, moves: np.ndarray, gains: np.ndarray, work: Work) -> Run:
    """Another run: the first moves of this one, then the moves given, then the search's own."""
    search = run.search_after(after, work.halt)
    search.replay(moves, gains)
    return replace(
        run, settings=run.settings.changed(refine=False), search=search.finish(work), refinement=None
    )


def is_compiled(settings: Settings = DEFAULTS) -> bool:
    """False until a first run has compiled the kernels that these settings need, which takes some seconds."""
    indexes = cache_folder().glob("*/orders.improve*.nbi" if settings.refine else "*/hill_climb._climb*.nbi")
    record = Mixture if settings.score == "bdmix" else Scorer  # an index names the types compiled for
    return any(record.__name__.encode() in index.read_bytes() for index in indexes)
