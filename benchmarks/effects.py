"""Coverage, width and speed of `effect`. Usage: [--repeats N] [--seed N] [--nhefs FILE]

Each simulated table has eight confounders, most of them too weak for an arc and half of them curved, two
causes of the outcome alone, a mediator, a collider, and noise. Its coefficients are drawn afresh. The width
is set against a regression on the true terms, which sees no gaps.
"""

import argparse
import time
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit
from statsmodels.discrete.discrete_model import Logit
from statsmodels.regression.linear_model import OLS

import mmhc_core as mmhc
from benchmarks import report

CURVES = (np.abs, np.square, lambda z: np.sin(2 * z), lambda z: np.tanh(3 * z), lambda z: np.exp(z / 2))
BEFORE = [*(f"z{i}" for i in range(8)), "p0", "p1", "noise0", "noise1"]
TIERS = [BEFORE, ["x"], ["m"], ["y"], ["c"]]
NHEFS_TIERS = [
    ["sex", "age", "race"],
    ["education", "smokeintensity", "smokeyrs", "exercise", "active", "wt71"],
    ["qsmk"],
    ["wt82_71"],
    ["death"],
]


@dataclass(frozen=True)
class Kind:
    rows: int = 1_000
    numeric_exposure: bool = False
    yes_no: bool = False
    gaps: float = 0  # in each of four confounders, likelier where the outcome is high
    tiers: bool = True


KINDS = {
    "300 rows": Kind(300),
    "1,000 rows": Kind(),
    "5,000 rows": Kind(5_000),
    "numeric exposure": Kind(numeric_exposure=True),
    "yes/no outcome": Kind(yes_no=True),
    "15% gaps in four confounders": Kind(gaps=0.15),
    "no tiers": Kind(tiers=False),
}


def simulated(kind: Kind, random: np.random.Generator) -> tuple[pd.DataFrame, float, float]:
    """A table, the true effect, and the width of the interval of a regression that knows the truth."""
    given = random.normal(size=(kind.rows, len(BEFORE)))
    true = given[:, :10].copy()
    for column, curve in zip(true.T[:4], random.permutation(len(CURVES)), strict=False):
        column[:] = CURVES[curve](column)
    true = (true - true.mean(axis=0)) / true.std(axis=0)
    sizes = random.uniform(0.08, 0.2, (2, 8)) * random.permutation([3, 3, 1, 1, 1, 1, 1, 1])
    push, noise = true[:, :8] @ sizes[0], random.normal(size=(3, kind.rows))
    x = push + noise[0] if kind.numeric_exposure else 1.0 * (random.random(kind.rows) < expit(push))
    direct, rest = random.uniform(0, 0.4), true @ [*sizes[1], 0.5, 0.5] + 0.4 * noise[1]
    truth, design = direct + 0.2, np.column_stack([x, np.ones(kind.rows), true])
    if kind.yes_no:
        y = 1.0 * (random.random(kind.rows) < expit(truth * x + rest))
        truth = float(np.mean(expit(truth + rest) - expit(rest)))
        width = np.ptp(Logit(y, design).fit(disp=False).get_margeff(dummy=True).conf_int()[0])
    else:
        y = truth * x + rest + noise[2]
        width = np.ptp(OLS(y, design).fit().conf_int()[0])
    frame = pd.DataFrame(given, columns=BEFORE).assign(
        x=x, m=0.5 * x + noise[1], y=y, c=x + y + random.normal(size=kind.rows)
    )
    for name in random.permutation(BEFORE[:8])[:4]:
        frame[name] = frame[name].mask(random.random(kind.rows) < 2 * kind.gaps * expit(y - y.mean()))
    return frame, truth, float(width)


def learned(frame: pd.DataFrame, kind: Kind) -> mmhc.Run:
    return mmhc.learn(frame, tiers=TIERS if kind.tiers else (), threads=1)


def coverage(repeats: int, seed: int) -> None:
    report.heading("Tables", "Covered", "Crude covered", "Width over the true regression's", "Met")
    for number, (name, kind) in enumerate(KINDS.items()):
        random, found = np.random.default_rng([seed, number]), []
        for _ in range(repeats):
            frame, truth, width = simulated(kind, random)
            one = mmhc.effect(learned(frame, kind), "x", "y")
            covers = (each.low <= truth <= each.high for each in (one, one.crude))
            found.append((*covers, (one.high - one.low) / width))
        covered, crude, wider = np.mean(found, axis=0)
        met = "yes" if covered >= 0.9 and wider <= 4 / 3 else "**no**"
        report.row(name, f"{covered:.1%}", f"{crude:.0%}", f"{wider:.2f}", met)


def speed(seed: int) -> None:
    for name, kind in {
        "plain": Kind(10_000),
        "numeric exposure, no tiers": Kind(10_000, numeric_exposure=True, tiers=False),
        "gaps": Kind(10_000, gaps=0.15),
        "yes/no outcome, gaps": Kind(10_000, yes_no=True, gaps=0.15),
    }.items():
        run = learned(simulated(kind, np.random.default_rng(seed))[0], kind)
        mmhc.effect(run, "x", "y")
        started = time.process_time()
        mmhc.effect(run, "x", "y")
        report.against(f"10,000 rows × 16, {name}", 1, time.process_time() - started, "s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--nhefs", help="the NHEFS extract of Hernán and Robins, as CSV")
    given = parser.parse_args()
    print(report.machine())
    report.targets()
    if given.nhefs:
        frame = mmhc.read_table(given.nhefs)[[name for tier in NHEFS_TIERS for name in tier]]
        found = mmhc.effect(mmhc.learn(frame, tiers=NHEFS_TIERS), "qsmk", "wt82_71")
        met = 3 <= found.estimate <= 3.9 and found.low > 0
        report.verdict("NHEFS", "3.0 to 3.9 kg, without 0", found.amount(found.answers[0].difference), met)
    speed(given.seed)
    coverage(given.repeats, given.seed)


if __name__ == "__main__":
    main()
