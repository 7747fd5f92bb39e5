"""Time `bootstrap` beside bnlearn, and check its strong edges. Usage: [speed|cost|truth] [NETWORK...]"""

import sys
from functools import partial

import numpy as np
import pandas as pd

import mmhc_core as mmhc
from benchmarks import peers, report
from benchmarks.cases import sample
from mmhc_core.analysis.bootstrap import METHOD, bootstrap
from mmhc_core.graph.dag import link

ROWS, STRONG = 5000, 0.85
NETWORKS = ["asia", "sachs", "child", "insurance", "alarm", "hailfinder", "hepar2", "win95pts"]


def speed(names: list[str]) -> None:
    report.heading("Network", "1 thread, s", "All cores, s", "With replacement, s", "bnlearn, s", "Speed-up")
    for name in names or ["alarm"]:
        frame, _ = sample(name, ROWS, seed=11)
        run = mmhc.learn(frame)
        one, every, whole = (
            peers.best_time(partial(bootstrap, run, 200, **options), repeats=3)[0]
            for options in ({"threads": 1}, {}, {"method": "bootstrap"})
        )
        rival = peers.bnlearn(frame, "bootstrap", repeats=1)["bootstrap"].seconds
        report.row(name, one, every, whole, rival, rival / every)


def cost(names: list[str]) -> None:
    """One resample by the default method, in runs."""
    noise = pd.DataFrame(np.random.default_rng(0).integers(5, size=(1000, 100))).astype("category")
    frames = {name: sample(name, ROWS, seed=11)[0] for name in names or [*NETWORKS, "barley", "random-45-7"]}
    report.heading("Table", "A resample, in runs", "Links seen")
    for name, frame in (frames | {"100 independent five-point items": noise}).items():
        mmhc.learn(frame)  # compiles, if need be
        once, run = peers.best_time(partial(mmhc.learn, mmhc.prepare(frame), threads=1))
        seconds, found = peers.best_time(partial(bootstrap, run, 20, threads=1))
        report.row(name, seconds / 20 / once, len(found.edges))


def truth(names: list[str]) -> None:
    report.heading(
        "Network", "Method", "Resamples", "True links", f"Strength ≥ {STRONG}", "Of those, true", "%"
    )
    for method in METHOD.choices:
        totals = [0, 0, 0]
        for name in names or NETWORKS:
            frame, arcs = sample(name, ROWS, seed=11)
            run = mmhc.learn(frame)
            slow = peers.best_time(partial(bootstrap, run, 2, method=method), repeats=1)[0] > 2
            edges = bootstrap(run, resamples := 20 if slow else 200, method=method).edges
            strong = {link(a, b) for a, b, strength, _ in edges.to_numpy() if strength >= STRONG}
            counts = [len(arcs), len(strong), len(strong & {link(*arc) for arc in arcs})]
            totals = [total + count for total, count in zip(totals, counts, strict=True)]
            report.row(name, method, resamples, *counts, 100 * counts[2] / max(counts[1], 1))
        report.row("All", method, "", *totals, 100 * totals[2] / max(totals[1], 1))


def main() -> None:
    print(report.machine())
    parts = {"speed": speed, "cost": cost, "truth": truth}
    names = [word for word in sys.argv[1:] if word not in parts]
    for part in [word for word in sys.argv[1:] if word in parts] or parts:
        parts[part](names)


if __name__ == "__main__":
    main()
