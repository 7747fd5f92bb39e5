"""Structural error on tables with numbers, beside bnlearn, FLOP and bins. Usage: [development | final].

The peers' networks are kept under `.work/mixed`. They get ordered answers as numbers.
"""

import json
import sys
import zlib
from collections.abc import Iterator
from itertools import product
from statistics import geometric_mean

import pandas as pd

import mmhc_core as mmhc
from benchmarks import peers, report
from benchmarks.cases import WORK
from benchmarks.mixed_cases import ALL_NUMERIC, SETS, sample
from mmhc_core.graph.dag import Arc

ROWS = (300, 1000, 5000)
PEERS = ["tabu", "mmhc", "FLOP"]


def tables(chosen: str) -> Iterator[tuple[str, pd.DataFrame, list[Arc]]]:
    for kind, makers in SETS[chosen].items():
        for (number, maker), rows in product(enumerate(makers), ROWS):
            yield kind, *sample(maker, rows, zlib.crc32(f"{chosen} {kind} {number}".encode()))


def peer_results(frame: pd.DataFrame, kind: str) -> dict[str, peers.Result]:
    kept = WORK / "mixed" / f"{pd.util.hash_pandas_object(frame).sum()}.json"
    if not kept.exists():
        results = peers.bnlearn(frame, "tabu", "mmhc", repeats=1)
        if kind in ALL_NUMERIC:
            results["FLOP"] = peers.flop(frame, repeats=1)
        kept.parent.mkdir(exist_ok=True)
        kept.write_text(json.dumps({name: vars(result) for name, result in results.items()}))
    return {name: peers.Result(**result) for name, result in json.loads(kept.read_text()).items()}


def measure(kind: str, frame: pd.DataFrame, truth: list[Arc]) -> dict[str, object]:
    found = {
        "refined": mmhc.learn(frame, refine=True).arcs,
        "plain": mmhc.learn(frame).arcs,
        "bins, refined": mmhc.learn(mmhc.prepare(frame, numbers="bins"), refine=True).arcs,
    } | {name: result.arcs for name, result in peer_results(frame, kind).items()}
    return {"kind": kind} | {tool: mmhc.shd(arcs, truth) for tool, arcs in found.items()}


def main() -> None:
    cases = pd.DataFrame([measure(*table) for table in tables((*sys.argv[1:], "development")[0])])
    sums = cases.groupby("kind", sort=False).sum(min_count=1)
    report.heading("Summed SHD", *sums)
    for kind, errors in sums.iterrows():
        report.row(kind, *("" if pd.isna(total) else int(total) for total in errors))
    report.targets()
    for ours, peer, target in (("refined", "FLOP", 0.7), ("refined", "tabu", 0.3), ("plain", "mmhc", 0.8)):
        ratios = ((cases[ours] + 1) / (cases[peer] + 1)).dropna()
        report.against(f"(SHD + 1) of {ours} over {peer}'s", target, geometric_mean(ratios), "")
    report.against(
        "Worst kind, over the best peer", 1.5, (sums["refined"] / sums[PEERS].min(axis=1)).max(), ""
    )
    report.against("Worst kind, over bins", 1, (sums["refined"] / sums["bins, refined"]).max(), "")


if __name__ == "__main__":
    main()
