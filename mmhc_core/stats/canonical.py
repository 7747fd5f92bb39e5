"""Orders computed from the data, so that names and positions decide nothing.

Ties between moves are broken by `variable_order`, and every seeded draw is made in `canonical` order.
Names settle only what the data cannot tell apart.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.engine.counts import Counts, Scratch, make_scratch, random_keys, sum_n_log_n
from mmhc_core.engine.jit import kernel
from mmhc_core.stats.g2 import G2
from mmhc_core.stats.independence import run_tests
from mmhc_core.stats.sample import Sample

GROUPS = tuple("12345678")  # a number's levels here: equal shares of its rows


@kernel
def _concentrations(counts: Counts, scratch: Scratch, everyone: np.ndarray, out: np.ndarray) -> None:
    for variable in everyone:
        out[variable] = sum_n_log_n(counts, scratch, everyone[variable : variable + 1])


def variable_order(sample: Sample) -> np.ndarray:
    """Variables by number of levels, then by entropy, then by their sorted G² with all the others."""
    counts, names = sample.counts, sample.data.names
    everyone = np.arange(len(names))
    concentration = np.empty_like(everyone)
    _concentrations(counts, make_scratch(counts), everyone, concentration)
    keys = list(zip(counts.levels.tolist(), concentration.tolist(), strict=True))
    repeats = Counter(keys)
    profiles = [b""] * len(names)
    if len(repeats) < len(keys):
        test = G2().record(sample, significance=1e-300)
        for variable, key in enumerate(keys):
            if repeats[key] > 1:
                run_tests(test, variable, everyone[:0], everyone)
                # Big-endian bytes of non-negative floats compare as the floats do.
                profiles[variable] = np.sort(test.statistic)[:-66:-1].astype(">f8").tobytes()
    return np.array(sorted(range(len(names)), key=lambda v: (keys[v], profiles[v], names[v])))


@dataclass(frozen=True)
class Canonical:
    """Positions in a dataset, in canonical order."""

    variables: np.ndarray
    levels: list[np.ndarray]  # for each variable, in the dataset's numbering
    rows: np.ndarray


def canonical(data: Dataset) -> Canonical:
    """Gaps count as a level of their own here. Numbers count by their ranks, so units decide nothing."""
    places = {v: _places(values) for v, values in enumerate(data.values) if values is not None}
    if not places:
        return _of_categories(data)
    codes, levels = data.codes.copy(), list(data.levels)
    for v, place in places.items():
        codes[v] = np.where(data.codes[v] == GAP, GAP, place * len(GROUPS) // data.rows)
        levels[v] = GROUPS
    order = _of_categories(Dataset(data.names, tuple(levels), codes))
    return Canonical(
        order.variables,
        [np.arange(len(data.levels[v])) if v in places else own for v, own in enumerate(order.levels)],
        _settled(order.rows, codes, [places[v] for v in order.variables.tolist() if v in places]),
    )


def _places(values: np.ndarray) -> np.ndarray:
    """For each row, how many have a smaller value. Gaps come last."""
    _, which, tally = np.unique(values, return_inverse=True, return_counts=True)
    return (tally.cumsum() - tally).astype(np.int32)[which]


def _settled(rows: np.ndarray, codes: np.ndarray, places: list[np.ndarray]) -> np.ndarray:
    """Neighbouring rows with the same codes, put in the order of their numbers."""
    differs = np.zeros(len(rows), bool)
    for column in codes:
        differs[1:] |= np.diff(column[rows]) != 0
    if differs[1:].all():
        return rows
    return rows[np.lexsort([*(place[rows] for place in places), differs.cumsum()])]


def _of_categories(data: Dataset) -> Canonical:
    sizes = [len(levels) for levels in data.levels]
    codes = np.minimum(data.codes, np.array(sizes, np.uint8)[:, None]) if data.gaps else data.codes
    widened = tuple((*levels, "") for levels in data.levels) if data.gaps else data.levels
    variables = variable_order(Sample.of(Dataset(data.names, widened, codes)))
    salts = random_keys(len(sizes) * (GAP + 1)).reshape(len(sizes), -1).view(np.uint64)

    def row_colours(ranks: list[np.ndarray]) -> np.ndarray:
        colours = np.zeros(data.rows, np.uint64)
        for salt, variable in zip(salts, variables, strict=True):
            colours += salt[ranks[variable]].take(codes[variable])
        return (colours ^ (colours >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)

    def ranked(keys: np.ndarray, variable: int) -> np.ndarray:
        """Ranks with ties, and a rank of its own for the gap."""
        return np.append(np.unique(keys[: sizes[variable]], return_inverse=True)[1], GAP)

    # Levels start out told apart by their counts, and then by the company that their rows keep.
    tallies = [np.bincount(column, minlength=size) for column, size in zip(codes, sizes, strict=True)]
    ranks = [ranked(tally, v) for v, tally in enumerate(tallies)]
    while tied := [v for v in variables if _has_ties(ranks[v][:-1], tallies[v][: sizes[v]])]:
        weights, before = (row_colours(ranks) >> np.uint64(40)).astype(float), [ranks[v] for v in tied]
        for v in tied:
            company = np.bincount(codes[v], weights, sizes[v])[: sizes[v]]
            ranks[v] = ranked(ranks[v][:-1] + 1j * company, v)
        if all(np.array_equal(old, ranks[v]) for old, v in zip(before, tied, strict=True)):
            v = tied[0]
            ranks[v] = ranked(ranks[v][:-1] + 1j * np.argsort(np.argsort(data.levels[v])), v)
    levels = [np.argsort(rank[:-1], kind="stable") for rank in ranks]
    return Canonical(variables, levels, np.argsort(row_colours(ranks)))


def _has_ties(ranks: np.ndarray, tally: np.ndarray) -> bool:
    occurring = ranks[tally > 0].tolist()
    return len(set(occurring)) < len(occurring)
