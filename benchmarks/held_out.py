"""Cross-validated log-likelihood per row, plain, refined and accurate, on real tables. Usage: [FILE...]"""

import sys
from typing import Any

import numpy as np

import mmhc_core as mmhc
from benchmarks import report
from benchmarks.accuracy import OURS
from mmhc_core.analysis.folds import held_out, standard_error
from mmhc_core.data.prepare import prepare_split
from mmhc_core.examples import EXAMPLES

FOLDS = 10


def by_fold(data: mmhc.Dataset, **options: Any) -> np.ndarray:
    assert data.origin
    rows, scores = np.random.default_rng(0).permutation(len(data.origin.table)), []
    for fold in range(FOLDS):
        held = np.arange(len(rows)) % FOLDS == fold
        train, test = prepare_split(data.origin, data.origin.recipe, rows[~held], rows[held])
        run = mmhc.learn(train, **options)
        scores.append(held_out(run.filled, test, run.arcs, run.settings.ess))
    return np.array(scores)


def main() -> None:
    tables = {key: example.table() for key, example in EXAMPLES.items() if example.network is None}
    tables |= {path.rpartition("/")[2]: mmhc.read_table(path) for path in sys.argv[1:]}
    report.heading(
        "Table", "Plain", *(title for tool in OURS for title in (f"Gain, {tool}", "Standard error"))
    )
    for name, table in tables.items():
        data = mmhc.prepare(table)
        plain = by_fold(data)
        gains = [by_fold(data, **options) - plain for options in OURS.values()]
        cells = (cell for gain in gains for cell in (f"{gain.mean():+.3f}", standard_error(gain)))
        report.row(name, f"{plain.mean():.3f}", *cells)


if __name__ == "__main__":
    main()
