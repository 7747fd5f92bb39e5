"""Tables with gaps, on the assumption that values are missing at random: one filling to learn arcs from,
and the average of many to fit local models to."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from mmhc_core import words
from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.graph.dag import Arc
from mmhc_core.model.filler import Filler
from mmhc_core.model.rows import Rows, rows_of
from mmhc_core.structure.settings import Settings
from mmhc_core.work import Progress, Work

FILL_ROUNDS = 4
FILL_ESS = 0.01  # so small that filling invents no combination: one such row can hide a link from the tests
ENOUGH_WHOLE = 0.4  # of the rows
FILLING = "Filling gaps"
LEAST_ROWS = 3_000  # a shorter table is repeated up to this length, which steadies the draws
MOST_KEPT = 8  # fillings that are averaged
FEW_GAPS = 0.1  # of a column
KEPT_CELLS = 8_000_000

_latest = WeakKeyDictionary[Dataset, tuple[object, Rows]]()  # every query on a run needs the same fillings


def fill_gaps(
    data: Dataset, settings: Settings, learn: Callable[[Dataset], Iterable[Arc]], work: Work
) -> Dataset:
    """The table with every gap filled. `learn` gives the arcs of a complete table."""
    if not data.gaps:
        return data
    filler = Filler(data, FILL_ESS, settings.seed, work.halt)
    # Filling without arcs blurs the links of a column with many gaps, and a link that is lost tends to stay
    # lost. So the first arcs come from the complete rows, if there are enough.
    whole = np.flatnonzero(data.codes.max(axis=0) != GAP)
    table = data.take(whole) if len(whole) >= ENOUGH_WHOLE * data.rows else filler.filled()
    for done in range(FILL_ROUNDS):
        filler.adopt(learn(table))
        work.run([filler.settle], partial(Progress, FILLING, done, FILL_ROUNDS))
        table = filler.filled()
    return table


def how_gaps_were_filled(data: Dataset, settings: Settings) -> str:
    """For the methods paragraph."""
    return (
        f"Missing values ({words.count(data.gaps, 'cell')}) were assumed to be missing at random, and "
        f"were imputed in {FILL_ROUNDS} rounds of learning a network and running stochastic EM on it, which "
        f"draws each from its Markov blanket (seed {settings.seed})."
    )


def completed(data: Dataset, arcs: Iterable[Arc], ess: float, work: Work | None = None) -> Rows:
    """The rows that EM expects under these arcs, which serve every equivalent graph too."""
    if not data.gaps:
        return rows_of(data)
    arcs = frozenset(arcs)
    key, rows = _latest.get(data, (None, None))
    if rows is None or key != (arcs, ess):
        rows = _fillings(data, arcs, ess, (work or Work()).halt)
        _latest[data] = (arcs, ess), rows
    return rows


def is_completed(data: Dataset, arcs: frozenset[Arc], ess: float) -> bool:
    """Whether `completed` would answer at once."""
    return _latest.get(data, (None, None))[0] == (arcs, ess)


def _fillings(data: Dataset, arcs: Iterable[Arc], ess: float, halt: np.ndarray) -> Rows:
    room = max(1, KEPT_CELLS // data.codes.size)
    kept = min(MOST_KEPT, room)
    if "number" in data.kinds:  # each costs a slow fit more, and with few gaps two steady it well enough
        kept = min(kept, 2 if (data.codes == GAP).mean(axis=1).max() <= FEW_GAPS else MOST_KEPT // 2)
    copies = min(math.ceil(LEAST_ROWS / data.rows), room // kept)
    filler, fillings = Filler(data, ess, 0, halt, copies), []
    filler.adopt(arcs)
    for _ in range(2):
        filler.settle()
    for _ in range(kept):
        filler.sweep()
        fillings.append(rows_of(filler.filled()))
    columns = {name: np.concatenate([each.columns[name] for each in fillings]) for name in data.names}
    return replace(fillings[0], columns=columns, copies=copies * kept)
