"""Speed on tables of numbers, beside bnlearn, PyBNesian and FLOP, and at the limits. Usage: [peers | limits].

Our times run from a DataFrame, with `prepare`. All tools get one thread, except at the limits.
"""

import sys
from itertools import product
from statistics import geometric_mean

import numpy as np
import pandas as pd

import mmhc_core as mmhc
from benchmarks import peers, report
from benchmarks.mixed_cases import SETS, sample
from benchmarks.scale import in_fresh_process, seconds_of

LIMITS = ((50, 1_000_000, 10, 2), (5000, 1000, 30, None))


def beside_peers() -> None:
    report.heading("Variables × rows", "Plain, s", "bnlearn", "PyBNesian", "Refined, s", "FLOP")
    speedups = []
    for maker, rows in product(SETS["final"]["Linear Gaussian"], (300, 1000, 5000)):
        frame = sample(maker, rows, 0)[0]
        plain, refined = (peers.ours(frame, 3, threads=1, refine=way).seconds for way in (False, True))
        others = peers.bnlearn(frame, "mmhc", repeats=1)["mmhc"].seconds, peers.pybnesian(frame, 2).seconds
        flop = peers.flop(frame, 2).seconds
        report.row(f"{frame.shape[1]} × {rows:,}", plain, *others, refined, flop)
        speedups.append((min(others) / plain, flop / refined))
    report.targets()
    for case, target, found in zip(("Plain", "Refined"), (10, 2), zip(*speedups, strict=True), strict=True):
        mean = geometric_mean(found)
        report.verdict(f"{case}: speed-up on the fastest peer", f"{target}×", mean, mean >= target)


def _learn_sparse(variables: int, rows: int) -> float:
    """Each variable has up to two parents."""
    generator, columns = np.random.default_rng(0), np.empty((variables, rows))
    for v in range(variables):
        parents = np.unique(generator.integers(v, size=generator.integers(3))) if v else []
        columns[v] = generator.normal(size=rows) + 0.6 * columns[parents].sum(axis=0)
    frame = pd.DataFrame(columns.T, copy=False).add_prefix("v")
    mmhc.learn(frame.iloc[:200, :5])
    return seconds_of(mmhc.learn, frame)


def at_the_limits() -> None:
    report.targets()
    for variables, rows, most_seconds, most_memory in LIMITS:
        seconds, memory = in_fresh_process(_learn_sparse, variables, rows)
        case = f"{variables:,} numbers × {rows:,} rows"
        report.against(case, most_seconds, seconds, "s")
        report.against("Its peak memory", most_memory, memory, "GB")


if __name__ == "__main__":
    parts = {"peers": beside_peers, "limits": at_the_limits}
    for part in sys.argv[1:] or parts:
        parts[part]()
