"""What gaps cost in accuracy: python -m benchmarks.gaps [--seeds N] [--share 0.1] [--refine]"""

import argparse

import numpy as np
import pandas as pd

import mmhc_core as mmhc
from benchmarks import report
from benchmarks.cases import sample
from mmhc_core.graph.dag import Arc, link
from mmhc_core.model.query import posteriors

NETWORKS = ("child", "insurance", "alarm")
ROWS = 5_000
WAYS = ("fill", "level", "drop")
ROWS_BY_LEVEL = 20_000
NEIGHBOURS = ("parent", "child", "co-parent")


def distances(name: str, seed: int, share: float, refine: bool) -> list[int]:
    """SHD from the truth on the complete sample, then with each way of treating its blanked cells."""
    frame, truth = sample(name, ROWS, seed)
    blanked = frame.mask(np.random.default_rng([seed, 1]).random(frame.shape) < share)
    tables = [frame, *(mmhc.prepare(blanked, gaps=way) for way in WAYS)]  # type: ignore[arg-type]
    return [mmhc.shd(mmhc.learn(table, refine=refine).arcs, truth) for table in tables]


def at_random(seeds: int, share: float, refine: bool) -> None:
    print(f"SHD summed over {seeds} seeds, {ROWS:,} rows, {share:.0%} of cells blanked.")
    report.heading("Network", "complete", *WAYS, "fill / complete")
    sums = {name: np.sum([distances(name, s, share, refine) for s in range(seeds)], 0) for name in NETWORKS}
    for name, row in {**sums, "all": np.sum(list(sums.values()), 0)}.items():
        report.row(name, *row.tolist(), float(row[1] / max(row[0], 1)))


def pairs(truth: list[Arc], neighbour: str) -> list[Arc]:
    """Each variable with each of its neighbours of this kind."""
    if neighbour == "co-parent":
        return [(a, b) for a, child in truth for b, same in truth if child == same and a != b]
    return truth if neighbour == "child" else [(child, parent) for parent, child in truth]


def learned(frame: pd.DataFrame, refine: bool) -> tuple[tuple[Arc, ...], pd.Series]:
    """The arcs, and every marginal of the fitted network. No column is left out for being mostly empty."""
    columns = dict.fromkeys(frame, mmhc.Column(include=True))
    run = mmhc.learn(mmhc.prepare(frame, columns=columns), refine=refine)
    return run.arcs, pd.concat(posteriors(mmhc.fit(run.data, run.arcs)).distributions)


def blanked_by_level(name: str, neighbour: str, seed: int, refine: bool) -> list[float]:
    """The worst error of a marginal and the SHD, complete and blanked, and the links that gaps changed."""
    (frame, truth), random = sample(name, ROWS_BY_LEVEL, seed), np.random.default_rng([seed, 2])
    variable, other = random.choice(pairs(truth, neighbour))
    blank = (frame[other] == frame[other].iloc[0]) & (random.random(len(frame)) < 0.5)
    shares = pd.concat(
        {column: frame[column].value_counts(normalize=True).rename_axis(None) for column in frame}
    )
    both = learned(frame, refine), learned(frame.assign(**{variable: frame[variable].mask(blank)}), refine)
    before, after = ({link(*arc) for arc in arcs} for arcs, _ in both)
    errors = [(marginals - shares).abs().max() for _, marginals in both]
    moved = (both[0][1] - both[1][1]).abs().max()
    return [*errors, moved, *(mmhc.shd(arcs, truth) for arcs, _ in both), len(before ^ after)]


def by_level(seeds: int, refine: bool) -> None:
    print(
        f"\nHalf of one variable's cells blanked wherever a neighbour has one level; {ROWS_BY_LEVEL:,} rows, "
        f"{seeds} seeds. Marginals: the worst error against the complete table's shares. The rest are sums."
    )
    report.heading(
        "Network", "Neighbour", "Marginals, complete", "blanked", "one against the other",
        "SHD, complete", "blanked", "Links changed",
    )  # fmt: skip
    for name in ("asia", *NETWORKS):
        for neighbour in NEIGHBOURS:
            found = np.array([blanked_by_level(name, neighbour, seed, refine) for seed in range(seeds)])
            worst = (f"{error:.3f}" for error in found[:, :3].max(axis=0))
            report.row(name, neighbour, *worst, *found[:, 3:].sum(axis=0).astype(int).tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--share", type=float, default=0.1, help="of the cells that are blanked at random")
    parser.add_argument("--refine", action="store_true")
    options = parser.parse_args()
    at_random(options.seeds, options.share, options.refine)
    by_level(options.seeds, options.refine)


if __name__ == "__main__":
    main()
