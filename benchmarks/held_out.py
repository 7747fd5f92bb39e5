"""Cross-validated log-likelihood on real tables, with numbers as they are and in bins. Usage: [FILE...]

Each figure is a gain per row over the network with no arcs, which puts numbers and bins on one scale.
"""

import sys
from typing import Any

import numpy as np

import mmhc_core as mmhc
from benchmarks import report
from benchmarks.accuracy import OURS
from mmhc_core.analysis.folds import standard_error
from mmhc_core.data.prepare import prepare_split
from mmhc_core.examples import EXAMPLES
from mmhc_core.model.fit import log_likelihood

FOLDS = 10


def by_fold(data: mmhc.Dataset, **options: Any) -> np.ndarray:
    assert data.origin
    rows, gains = np.random.default_rng(0).permutation(len(data.origin.table)), []
    for fold in range(FOLDS):
        held = np.arange(len(rows)) % FOLDS == fold
        train, test = prepare_split(data.origin, data.origin.recipe, rows[~held], rows[held])
        run = mmhc.learn(train, **options)
        linked, alone = (log_likelihood(train, test, arcs, run.settings.ess) for arcs in (run.arcs, ()))
        gains.append(linked - alone)
    return np.array(gains)


def main() -> None:
    tables = {key: example.table() for key, example in EXAMPLES.items() if example.network is None}
    tables |= {path.rpartition("/")[2]: mmhc.read_table(path) for path in sys.argv[1:]}
    report.heading("Table", "Learner", "Bins", "Numbers", "Difference", "Standard error")
    for name, table in tables.items():
        for learner, options in {"plain": {}, **OURS}.items():
            bins, numbers = (by_fold(mmhc.prepare(table, numbers=way), **options) for way in ("bins", "keep"))
            figures = bins.mean(), numbers.mean(), (numbers - bins).mean(), standard_error(numbers - bins)
            report.row(name, learner, *(f"{figure:.3f}" for figure in figures))


if __name__ == "__main__":
    main()
