"""False alarms, power and speed of `check`: python -m benchmarks.check [--seeds N] [--large] [FILE...]

The network learned from each FILE joins the known ones.
"""

import argparse
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

import mmhc_core as mmhc
from benchmarks import report
from benchmarks.cases import random_network
from mmhc_core.analysis.check import fit_of
from mmhc_core.examples import EXAMPLES
from mmhc_core.graph.dag import link
from mmhc_core.model.network import Network

NETWORKS = ("asia", "child", "insurance", "alarm", "bakery")
CASES = ((200, 0.0), (1_000, 0.0), (5_000, 0.0), (1_000, 0.1))  # rows, and the share of cells blanked


def networks(files: Sequence[Path]) -> Iterator[tuple[str, Network]]:
    yield from ((name, EXAMPLES[name].network) for name in NETWORKS)
    for file in files:
        run = mmhc.learn(mmhc.read_table(file), refine=True)
        yield file.name, mmhc.fit(run.data, run.arcs)


def trial(truth: Network, rows: int, blanked: float, seed: int) -> tuple[bool, bool, bool]:
    """Whether the true graph raises an alarm. Then, with one arc taken out: whether its link is listed, and
    whether it comes first."""
    frame, random = truth.sample(rows, seed), np.random.default_rng([seed, 1])
    columns = dict.fromkeys(frame, mmhc.Column(include=True))
    data = mmhc.prepare(frame.mask(random.random(frame.shape) < blanked), columns=columns)
    problem, gone = mmhc.learn(data).problem, truth.arcs[random.integers(len(truth.arcs))]
    without = fit_of(problem, [arc for arc in truth.arcs if arc != gone])
    listed = [link(each.a, each.b) for each in without.contradictions]
    return (
        bool(fit_of(problem, truth.arcs).contradictions),
        link(*gone) in listed,
        listed[:1] == [link(*gone)],
    )


def alarms(files: Sequence[Path], seeds: int) -> None:
    print(f"Of {seeds} tables: those where the true graph raises an alarm / where a missing link is listed.")
    report.heading("Network", *(f"{rows:,} rows" + f", {gaps:.0%} gaps" * (gaps > 0) for rows, gaps in CASES))
    found = []
    for name, truth in networks(files):
        found.append([np.sum([trial(truth, *case, seed) for seed in range(seeds)], 0) for case in CASES])
        report.row(name, *(f"{alarm} / {listed}" for alarm, listed, _ in found[-1]))
    alarm, listed, first = np.sum(found, axis=(0, 1)) / (len(found) * len(CASES) * seeds)
    print(f"\nAlarms: {alarm:.1%} (target 5%). Missing link listed in {listed:.0%}, first in {first:.0%}.\n")


def one_factor(variables: int, rows: int) -> pd.DataFrame:
    """Numbers with one hidden cause, so that no sparse network fits and most pairs are listed."""
    random = np.random.default_rng(0)
    return pd.DataFrame(random.normal(size=(rows, 1)) + random.normal(size=(rows, variables))).add_prefix("x")


def speed(large: bool) -> None:
    tables = {
        "100 categories × 5,000 rows": random_network(100, 0).sample(5_000),
        "100 numbers with a hidden cause × 5,000 rows": one_factor(100, 5_000),
        "100 categories with a hidden cause × 1,000 rows": one_factor(100, 1_000) > 0,
    }
    if large:
        tables["2,000 categories × 1,000 rows"] = random_network(2_000, 0).sample(1_000)
        tables["5,000 categories × 1,000 rows"] = random_network(5_000, 0).sample(1_000)
    report.targets()
    for case, frame in tables.items():
        run, started = mmhc.learn(frame, max_conditioning=2), time.process_time()
        found = mmhc.check(run, threads=1)
        seconds = time.process_time() - started
        report.against(f"{case}, {len(found):,} listed", 1 if frame.shape[1] == 100 else None, seconds, "s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--seeds", type=int, default=40)
    parser.add_argument("--large", action="store_true", help="also time thousands of variables")
    options = parser.parse_args()
    alarms(options.files, options.seeds)
    speed(options.large)


if __name__ == "__main__":
    main()
