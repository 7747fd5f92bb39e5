"""False arcs among independent columns: rare ones, and ones whose rows were partly entered twice."""

from collections.abc import Iterator
from statistics import fmean

import numpy as np
import pandas as pd

import mmhc_core as mmhc
from benchmarks import report

MODES = {"Plain": {}, "Refined": {"refine": True}, "Accurate": {"preset": "accurate"}}
SHARES = {"50%": [0.5], "2%": [0.02], "Mixed, 50% to 0.5%": [0.5, 0.2, 0.05, 0.01, 0.005], "0.5%": [0.005]}
TABLES = 1000


def rare(shares: list[float]) -> Iterator[pd.DataFrame]:
    """Thirty yes/no columns of 1,000 rows."""
    generator = np.random.default_rng(0)
    for _ in range(TABLES):
        yield pd.DataFrame(generator.random((1000, 30)) < np.resize(shares, 30))


def repeated(share: float) -> Iterator[pd.DataFrame]:
    """Forty columns of three levels and 400 rows, with this share of the rows again."""
    generator = np.random.default_rng(0)
    for _ in range(TABLES // 50):
        frame = pd.DataFrame(generator.integers(3, size=(400, 40)))
        yield pd.concat([frame, frame[: int(400 * share)]])


def main() -> None:
    cases = {f'{label} "yes"': rare(shares) for label, shares in SHARES.items()}
    cases |= {"400 × 40": repeated(0), "400 × 40, a third entered twice": repeated(1 / 3)}
    report.heading("Mean arcs", *MODES)
    for label, frames in cases.items():
        tables = [mmhc.prepare(frame) for frame in frames]
        found = (fmean(len(mmhc.learn(data, **mode).arcs) for data in tables) for mode in MODES.values())
        report.row(label, *found)


if __name__ == "__main__":
    main()
