"""Time and peak memory of the library and the command on large and on explosive inputs. Usage: [PART...]

Each case runs once, in a fresh process that has loaded the compiled kernels if it needs them. Memory is
that process's peak, with Python, the libraries and the table.
"""

import multiprocessing
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd

import mmhc_core as mmhc
from benchmarks import report
from benchmarks.cases import near_copies, sample
from mmhc_core.examples import EXAMPLES
from mmhc_core.structure.settings import RULES
from mmhc_core.work import Progress

CANCEL_AFTER = 6  # seconds


def in_fresh_process(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """The result, and the peak memory in GB."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(_with_peak, (function, arguments))


def _with_peak(function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Any, float]:
    if function is not _read:
        for score in ("bdeu", "bdmix"):
            mmhc.learn(EXAMPLES["asia"].table(200), score=score, refine=True)
    result, status = function(*arguments), Path("/proc/self/status")
    if status.exists():  # on Linux `ru_maxrss` starts at the parent's size
        return result, int(re.findall(r"VmHWM:\s*(\d+)", status.read_text())[0]) * 1024 / 1e9
    return result, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e9


def seconds_of(action: Callable[..., Any], *arguments: Any, **options: Any) -> float:
    started = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - started


def _learn(frame: pd.DataFrame, options: dict[str, Any]) -> float:
    return seconds_of(mmhc.learn, frame, **options)


def _read(path: Path) -> float:
    return seconds_of(lambda: mmhc.prepare(mmhc.read_table(path)))


def _explain(frame: pd.DataFrame) -> list[float]:
    run, generator = mmhc.learn(frame), np.random.default_rng(0)
    pairs = [*run.arcs[::50], *(generator.choice(run.data.names, 2, False).tolist() for _ in range(30))]
    return [seconds_of(lambda pair: str(mmhc.explain(run, *pair)), pair) for pair in pairs]


def _query() -> list[float]:
    frame = EXAMPLES["alarm"].table()
    model = mmhc.fit(frame, mmhc.learn(frame).arcs)
    evidence = {name: frame[name][0] for name in ("BP", "HRBP", "SAO2")}
    return [seconds_of(model.query, name, evidence) for name in frame if name not in evidence]


def _explode(frame: pd.DataFrame, options: dict[str, Any]) -> tuple[float, float | None, str]:
    """The longest silence, the time to stop (None if it ended by itself), and the last advice."""
    heard, advice = [time.perf_counter()], [""]

    def hear(progress: Progress) -> None:
        heard.append(time.perf_counter())
        advice[0] = progress.advice or advice[0]
        if heard[-1] > heard[0] + CANCEL_AFTER:
            raise mmhc.Cancelled

    try:
        mmhc.learn(frame, progress=hear, **options)
        stopping = None
    except mmhc.Cancelled:
        stopping = time.perf_counter() - heard[0] - CANCEL_AFTER
    return float(np.diff([*heard, time.perf_counter()]).max()), stopping, advice[0]


def sizes() -> None:
    measured = {}
    for case, name, rows, options, most_seconds, most_memory in (
        ("Alarm, 100,000 rows", "alarm", 100_000, {}, None, None),
        ("Alarm, 1,000,000 rows", "alarm", 1_000_000, {}, 1.5, 1),
        ("Alarm in 14 joined tiles (518 variables)", "alarm-14", 5000, {}, None, None),
        ("Alarm in 135 joined tiles (4,995 variables)", "alarm-135", 5000, {}, 30, 2),
        ("Munin", "munin", 5000, {}, 3, None),
        ("Link, refined", "link", 5000, {"refine": True}, 30, None),
        ("Link, accurate preset", "link", 5000, {"preset": "accurate"}, 30, None),
    ):
        seconds, memory = measured[name, rows] = in_fresh_process(_learn, sample(name, rows, 11)[0], options)
        report.against(f"{case}: time", most_seconds, seconds, "s")
        report.against(f"{case}: memory", most_memory, memory, "GB")
    for case, small, large in (
        ("10 times the rows", ("alarm", 100_000), ("alarm", 1_000_000)),
        ("9.6 times the variables", ("alarm-14", 5000), ("alarm-135", 5000)),
    ):
        for what, before, after in zip(("time", "memory"), measured[small], measured[large], strict=True):
            report.against(f"Growth at {case}: {what}", None, after / before, "times")


def reading() -> None:
    with tempfile.TemporaryDirectory() as folder:
        EXAMPLES["alarm"].table(1_000_000).to_csv(path := Path(folder, "alarm.csv"), index=False)
        case = f"Read and prepare a CSV of 1,000,000 × 37 ({path.stat().st_size / 1e6:.0f} MB)"
        seconds, memory = in_fresh_process(_read, path)
    report.against(f"{case}: time", 4, seconds, "s")
    report.against(f"{case}: memory", 1, memory, "GB")


def questions() -> None:
    for case, ((first, *rest), _) in (
        ("`explain` at 999 variables", in_fresh_process(_explain, sample("alarm-27", 5000, 11)[0])),
        ("A query on Alarm", in_fresh_process(_query)),
    ):
        report.against(f"{case}: first in the process", 50, 1000 * first, "ms")
        report.against(f"{case}: median of the next {len(rest)}", 50, 1000 * float(np.median(rest)), "ms")
        report.against(f"{case}: slowest of the next {len(rest)}", 50, 1000 * max(rest), "ms")


def command() -> None:
    with tempfile.TemporaryDirectory() as folder:
        EXAMPLES["asia"].table(1000).to_csv(path := Path(folder, "asia.csv"), index=False)
        line = [sys.executable, "-m", "mmhc_core.cli", "learn", str(path)]
        env = os.environ | {"NUMBA_CACHE_DIR": str(Path(folder, "kernels"))}
        first, *rest = (
            seconds_of(subprocess.run, line, env=env, check=True, stdout=subprocess.DEVNULL) for _ in range(4)
        )
    report.against("`mmhc learn`, compiling into an empty cache", 20, first, "s")
    report.against("`mmhc learn` on 1,000 rows of Asia, median of 3", 1.5, median(rest), "s")


def explosions() -> None:
    for case, frame, options in (
        ("Pathfinder, no conditioning limit", sample("pathfinder", 5000, 11)[0], {"max_conditioning": None}),
        ("Munin, 2006 paper preset", sample("munin", 5000, 11)[0], {"preset": "2006 paper"}),
        ("200 copies, 10% flipped", near_copies(0.1), {}),
        ("200 copies, 25% flipped", near_copies(0.25), {}),
        ("200 copies, 25% flipped, no conditioning limit", near_copies(0.25), {"max_conditioning": None}),
    ):
        (silence, stopping, advice), memory = in_fresh_process(_explode, frame, options)
        report.against(f"{case}: longest gap between reports", 1, silence, "s")
        report.against(f"{case}: memory", None, memory, "GB")
        if stopping is None:
            report.row(case, "", f"ends by itself within {CANCEL_AFTER} s", "")
            continue
        named = [f"`{name}`" for name in RULES if f"({name})" in advice]
        report.against(f"{case}: time to cancel after {CANCEL_AFTER} s", 1, stopping, "s")
        report.verdict(f"{case}: advice", "names a setting", ", ".join(named) or "none", bool(named))


PARTS = {part.__name__: part for part in (sizes, reading, questions, command, explosions)}


def main() -> None:
    print(f"{report.machine()}. Samples have 5,000 rows unless stated.")
    report.targets()
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()


if __name__ == "__main__":
    main()
