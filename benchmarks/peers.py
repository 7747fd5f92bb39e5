"""Run MMHC Explorer and its peers on one table. Peers are installed under `.work` on first use."""

import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

import mmhc_core as mmhc
from benchmarks.cases import WORK, uv
from mmhc_core.graph.cpdag import extension
from mmhc_core.graph.dag import Arc, link

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Result:
    seconds: float  # the best of the repeats, from a table in memory to a network
    arcs: list[Arc]


def best_time(action: Callable[[], Any], repeats: int = 5) -> tuple[float, Any]:
    """As the peers are timed: the best of some repeats, fewer once three seconds are spent."""
    seconds: list[float] = []
    while len(seconds) < repeats and sum(seconds) < 3:
        started = time.perf_counter()
        result = action()
        seconds.append(time.perf_counter() - started)
    return min(seconds), result


def ours(frame: pd.DataFrame, repeats: int = 5, **options: Any) -> Result:
    small = frame.iloc[:200, :20]
    mmhc.learn(small.join(small.add_prefix("copy ")), **options)  # load every kernel before any timing
    return Result(*best_time(lambda: list(mmhc.learn(frame, **options).arcs), repeats))


def _external(program: list[Path], frame: pd.DataFrame, *arguments: object) -> list[Result]:
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(table := Path(folder, "table.csv"), index=False)
        types = ("numeric" if pd.api.types.is_numeric_dtype(kind) else "factor" for kind in frame.dtypes)
        Path(f"{table}.types").write_text(",".join(types) + "\n")
        command = [str(part) for part in (*program, table, *arguments)]
        lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return [
        Result(found["seconds"], [tuple(arc) for arc in found["arcs"]]) for found in map(json.loads, lines)
    ]


def rscript() -> Path:
    if not (WORK / "R").exists():
        packages = ["r-bnlearn", "r-jsonlite"]
        subprocess.run(
            ["micromamba", "create", "-qyp", WORK / "R", "-c", "conda-forge", *packages], check=True
        )
    return WORK / "R" / "bin" / "Rscript"


def bnlearn(frame: pd.DataFrame, *methods: str, repeats: int = 5) -> dict[str, Result]:
    results = _external([rscript(), HERE / "peers.R"], frame, repeats, *methods)
    return dict(zip(methods, results, strict=True))


def pybnesian(frame: pd.DataFrame, repeats: int = 5) -> Result:
    python = WORK / "pybnesian" / "bin" / "python"
    if not python.exists():
        uv("venv", "--python", "3.11", WORK / "pybnesian")
        uv("pip", "install", "--python", python, "pybnesian==0.5.1", "pyarrow==17.0.0", "pandas<3")
    return _external([python, HERE / "pybnesian_mmhc.py"], frame, repeats)[0]


def flop(frame: pd.DataFrame, repeats: int = 5) -> Result:
    python = WORK / "flop" / "bin" / "python"
    if not python.exists():
        uv("venv", WORK / "flop")
        uv("pip", "install", "--python", python, "flopsearch==0.3.0", "numpy")
    found = _external([python, HERE / "flop_search.py"], frame, repeats)[0]
    directed = frozenset(found.arcs) - {(b, a) for a, b in found.arcs}
    return Result(found.seconds, list(extension(tuple({link(*arc) for arc in found.arcs}), directed)))


def miic(frame: pd.DataFrame) -> Result:
    import pyagrum

    def learn() -> list[Arc]:
        learner = pyagrum.BNLearner(frame)
        learner.useMIIC()
        return [(learner.nameFromId(a), learner.nameFromId(b)) for a, b in learner.learnDAG().arcs()]

    return Result(*best_time(learn, 1))
