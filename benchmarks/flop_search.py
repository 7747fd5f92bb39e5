"""Runs in FLOP's own environment. Usage: TABLE.csv REPEATS. Prints one line of JSON.

FLOP gives a CPDAG: an undirected link is printed as both of its arcs.
"""

import json
import sys
import time
from pathlib import Path

import flopsearch
import numpy as np


def main() -> None:
    header, *lines = Path(sys.argv[1]).read_text().splitlines()
    names, table, seconds = header.split(","), np.loadtxt(lines, delimiter=","), []
    while len(seconds) < int(sys.argv[2]) and sum(seconds) < 3:
        started = time.perf_counter()
        marks = flopsearch.flop(table, 2.0, restarts=20)
        seconds.append(time.perf_counter() - started)
    print(
        json.dumps({"seconds": min(seconds), "arcs": [(names[a], names[b]) for a, b in np.argwhere(marks)]})
    )


if __name__ == "__main__":
    main()
