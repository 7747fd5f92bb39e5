"""The saved form of a run."""

from dataclasses import asdict

import numpy as np

from mmhc_core.files.project.archive import (
    Json,
    Reader,
    Writer,
    finite,
    typed,
)
from mmhc_core.files.project.checks import check_logs
from mmhc_core.files.project.dataset import pack_tables, unpack_tables
from mmhc_core.structure.hill_climb import SearchLog
from mmhc_core.structure.knowledge import Knowledge
from mmhc_core.structure.mmpc import MmpcLog
from mmhc_core.structure.refine import RefineLog
from mmhc_core.structure.run import Run
from mmhc_core.structure.settings import RULES, Settings


def pack_run(run: Run, writer: Writer) -> Json:
    return {
        **pack_tables(run.data, run.filled, writer),
        "settings": asdict(run.settings),
        "knowledge": asdict(run.knowledge),
        **_pack_logs(run, writer),
        "seconds": run.seconds,
    }


def unpack_run(saved: Json, reader: Reader) -> Run:
    run = Run(
        *unpack_tables(saved, reader),
        Settings(**{name: saved["settings"][name] for name in RULES}),
        Knowledge(**saved["knowledge"]),
        *_unpack_logs(saved, reader),
        seconds=finite(saved["seconds"]),
    )
    check_logs(run)
    return run


def run_from_version_1(saved: Json) -> Json:
    return {key: saved[key] for key in ("settings", "knowledge", "mmpc", "search", "refinement", "seconds")}


def _pack_logs(run: Run, writer: Writer) -> Json:
    mmpc, search, refinement = run.mmpc, run.search, run.refinement
    return {
        "mmpc": {
            "decisions": writer.array(mmpc.decisions, np.int16),
            "evidence": writer.array(mmpc.evidence, np.float64),
            "tests": mmpc.tests,
        },
        "search": {
            "moves": writer.array(search.moves, np.int64),
            "gains": writer.array(search.gains, np.float64),
            "start_score": search.start_score,
            "best_at": search.best_at,
            "tables": search.tables,
        },
        "refinement": None if refinement is None else {
            "toggles": writer.array(refinement.toggles, np.int64),
            "gains": writer.array(refinement.gains, np.float64),
        },
    }  # fmt: skip


def _unpack_logs(saved: Json, reader: Reader) -> tuple[MmpcLog, SearchLog, RefineLog | None]:
    mmpc, search, refinement = saved["mmpc"], saved["search"], saved["refinement"]
    decisions = reader.array(mmpc["decisions"], np.int16, None, None)
    evidence = reader.array(mmpc["evidence"], np.float64, len(decisions), 2)
    moves = reader.array(search["moves"], np.int64, None, 4)
    gains = reader.array(search["gains"], np.float64, len(moves))
    if refinement is not None:
        toggles = reader.array(refinement["toggles"], np.int64, None, 3)
        refinement = RefineLog(toggles, reader.array(refinement["gains"], np.float64, None))
    start_score, best_at = finite(search["start_score"]), typed(search["best_at"], int)
    return (
        MmpcLog(decisions, evidence, typed(mmpc["tests"], int)),
        SearchLog(moves, gains, start_score, best_at, typed(search["tables"], int)),
        refinement,
    )
