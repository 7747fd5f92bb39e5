"""Structural error of refined runs beside four peers. Usage: [NETWORK...], or "second" or "unseen".

The peers' networks are kept under `.work/accuracy`. `tabu()` is timed afresh, beside each of our runs.
"""

import json
import sys
from dataclasses import replace
from itertools import product
from statistics import geometric_mean

import numpy as np
import pandas as pd

import mmhc_core as mmhc
from benchmarks import peers, report
from benchmarks.cases import WORK, sample
from mmhc_core.graph.dag import Arc
from mmhc_core.structure.refine.stage import Refinement
from mmhc_core.work import Work

NETWORKS = ["asia", "sachs", "child", "insurance", "alarm", "hailfinder", "hepar2", "win95pts"]
SETS = {
    "second": ["water", "mildew", "barley", "survey", "random-20-3", "random-40-4", "random-60-5"],
    "unseen": ["cancer", "earthquake", "random-15-31", "random-30-32", "random-50-33", "random-80-34"],
}
OURS = {"accurate": {"preset": "accurate"}, "refined": {"refine": True}}
PEERS = ["mmhc", "h2pc", "tabu", "miic"]


def peer_results(frame: pd.DataFrame, case: str) -> dict[str, peers.Result]:
    kept = WORK / "accuracy" / f"{case}-{pd.util.hash_pandas_object(frame).sum()}.json"
    if not kept.exists():
        results = peers.bnlearn(frame, *PEERS[:3], repeats=1) | {"miic": peers.miic(frame)}
        kept.parent.mkdir(exist_ok=True)
        kept.write_text(json.dumps({name: vars(result) for name, result in results.items()}))
    return {name: peers.Result(**result) for name, result in json.loads(kept.read_text()).items()}


def from_the_truth(frame: pd.DataFrame, truth: list[Arc]) -> peers.Result:
    """Refinement started at the true graph: about the best that any search with BDeu could do."""
    run, work = mmhc.learn(frame), Work(1)
    start = np.array([run.data.numbers(arc) for arc in truth])
    return peers.Result(0, list(Refinement.learn(replace(run.result, graph=start), work).after.arcs))


def measure(name: str, rows: int, seed: int) -> dict[str, object]:
    frame, truth = sample(name, rows, seed)
    results = {tool: peers.ours(frame, 2, **options) for tool, options in OURS.items()}
    results |= {"from the truth": from_the_truth(frame, truth), "plain": peers.ours(frame, 1)}
    results |= peer_results(frame, f"{name}-{rows}-{seed}")
    errors = {tool: mmhc.shd(result.arcs, truth) for tool, result in results.items()}
    tabu = peers.bnlearn(frame, "tabu", repeats=2)["tabu"].seconds
    speedups = {f"{tool} speed-up": tabu / results[tool].seconds for tool in OURS}
    return {"network": name, "rows": rows, "seed": seed, **errors, **speedups}


def main() -> None:
    names = [name for word in sys.argv[1:] for name in SETS.get(word, [word])] or NETWORKS
    cases = pd.DataFrame([measure(*case) for case in product(names, (1000, 5000, 20000), (1, 2, 3))])
    ours, groups = [*OURS, "from the truth"], [*cases.groupby("network", sort=False), ("All", cases)]
    report.heading("Summed SHD", *ours, "plain", *PEERS)
    for name, group in groups:
        report.row(name, *group[[*ours, "plain", *PEERS]].sum())
    report.heading("(Our SHD + 1) / (peer's + 1), geometric mean", *PEERS)
    for tool in ours:
        report.row(tool, *(geometric_mean((cases[tool] + 1) / (cases[peer] + 1)) for peer in PEERS))
    report.heading("Speed-up on tabu()", *(f"{tool}, {kind}" for tool in OURS for kind in ("mean", "least")))
    for name, group in groups:
        report.row(name, *(of(group[f"{tool} speed-up"]) for tool in OURS for of in (geometric_mean, min)))
    report.heading("Cases lost: network, rows, seed", *OURS, "Best peer")
    for _, case in cases[cases[list(OURS)].max(axis=1) > cases[PEERS].min(axis=1)].iterrows():
        best = min(PEERS, key=case.get)
        label = f"{case['network']}, {case['rows']}, {case['seed']}"
        report.row(label, *case[list(OURS)], f"{best} {case[best]}")


if __name__ == "__main__":
    main()
