"""Runs in PyBNesian's own environment. Usage: TABLE.csv REPEATS. Prints one line of JSON."""

import json
import sys
import time
from pathlib import Path

import pandas as pd
import pybnesian as pb


def mmhc(frame: pd.DataFrame, test: type) -> tuple[float, list[tuple[str, str]]]:
    started = time.perf_counter()
    if test is pb.LinearCorrelation:
        score, kind = pb.BIC(frame), pb.GaussianNetworkType()
    else:
        score, kind = pb.BDe(frame, 2), pb.DiscreteBNType()
    model = pb.MMHC().estimate(test(frame), pb.ArcOperatorSet(), score, bn_type=kind)
    return time.perf_counter() - started, model.arcs()


def main() -> None:
    numeric = "factor" not in Path(f"{sys.argv[1]}.types").read_text()
    frame, runs = pd.read_csv(sys.argv[1], dtype=float if numeric else "category"), []
    while len(runs) < int(sys.argv[2]) and sum(seconds for seconds, _ in runs) < 3:
        try:
            runs.append(mmhc(frame, pb.LinearCorrelation if numeric else pb.ChiSquare))
        except (RuntimeError, ValueError):
            runs.append(mmhc(frame, pb.MutualInformation))
    seconds, arcs = min(runs)
    print(json.dumps({"seconds": seconds, "arcs": arcs}))


if __name__ == "__main__":
    main()
