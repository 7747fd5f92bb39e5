"""Whether ordered answers are scores or mere codes: the evidence chooses.

Each is cross-tabulated with its closest partners, and BIC compares two models of those tables: any table at
all, or one in which each level of the partner only *tilts* the answers towards the high or the low end
(the row-effects model). An answer outside the scale is put at the mean, so tilts cannot move it.

It also counts against scores if a regression would claim more association than the table holds, as it does
where the partner nearly decides the answer.
"""

import math

import numpy as np
from scipy.special import xlogy

from mmhc_core.data.dataset import Dataset
from mmhc_core.stats.g2 import G2
from mmhc_core.stats.independence import run_tests
from mmhc_core.stats.sample import Sample

PARTNERS = 3
PARTNER_LEVELS = 32  # a wider table would be too empty to tell
PARTNER_SIGNIFICANCE = 0.01
SLACK = 0.03  # the share of an association that tilts may miss for nothing
OVERSTATED = 1.2  # times the G² of a table
STEPS = 12


def behave_like_scores(data: Dataset, ordered: list[int]) -> np.ndarray:
    """By ordered answer. A table without numbers stays categorical unless tilts lead overall."""
    coarse = _coarse(data)
    test, levels = G2().record(coarse, PARTNER_SIGNIFICANCE), coarse.counts.levels
    by_name = np.argsort(data.names)
    partners, evidence = by_name[levels[by_name] <= PARTNER_LEVELS], np.zeros(len(data.names))
    widest = int(levels[partners].max(initial=0))
    tables: dict[int, list[tuple[int, np.ndarray, float]]] = {}
    for variable in ordered:
        others, size = partners[partners != variable], int(levels[variable])
        run_tests(test, variable, others[:0], others)
        strength = np.nan_to_num(test.association[: len(others)], posinf=0)
        for i in np.argsort(-strength, kind="stable")[: min(PARTNERS, np.count_nonzero(strength))]:
            cells = coarse.data.codes[others[i]].astype(np.intp) * size + data.codes[variable]
            table = np.bincount(cells, minlength=widest * size)
            tables.setdefault(size, []).append((variable, table.reshape(-1, size), test.statistic[i]))
    for alike in tables.values():
        owners, stacked, g2 = map(np.array, zip(*alike, strict=True))
        np.add.at(evidence, owners, _lead_of_tilts(stacked, g2, np.array(data.points)[owners]))
    if evidence.sum() <= 0 and "number" not in data.kinds:
        return np.zeros(len(ordered), bool)
    return evidence[ordered] >= 0


def _coarse(data: Dataset) -> Sample:
    """Numbers in fifths, since their own ranges depend on their units."""
    codes, levels = data.codes.copy(), list(data.levels)
    for variable, values in enumerate(data.values):
        if values is not None:
            cuts = np.sort(values)[np.arange(1, 5) * data.rows // 5]
            codes[variable], levels[variable] = np.searchsorted(cuts, values), tuple("12345")
    return Sample.of(Dataset(data.names, tuple(levels), codes))


def _lead_of_tilts(tables: np.ndarray, g2: np.ndarray, points: np.ndarray) -> np.ndarray:
    """In BIC, for each table of a partner's levels × answers. Margins and tilts are fitted in turn."""
    rows, columns, tiny = tables.sum(2, keepdims=True), tables.sum(1, keepdims=True), 1e-12
    places = np.arange(tables.shape[2])
    on_scale = places < points[:, None, None]
    counted = columns * on_scale
    scores = on_scale * (places - (counted * places).sum(2, keepdims=True) / counted.sum(2, keepdims=True))
    wanted, shares = (tables * scores).sum(2, keepdims=True) / (rows + tiny), np.ones(tables.shape)
    for _ in range(STEPS):
        shares *= columns / ((shares * rows).sum(1, keepdims=True) + tiny)
        shares /= shares.sum(2, keepdims=True)
        mean = (shares * scores).sum(2, keepdims=True)
        spread = (shares * scores**2).sum(2, keepdims=True) - mean**2
        shares *= np.exp(np.clip((wanted - mean) / (spread + tiny) * scores, -4, 4))
        shares /= shares.sum(2, keepdims=True)
    deviance = 2 * xlogy(tables, tables / (shares * rows + tiny)).sum((1, 2))
    saved = (np.count_nonzero(rows, (1, 2)) - 1) * (np.count_nonzero(columns, (1, 2)) - 2)
    total, explained = tables[0].sum(), (rows * wanted**2).sum((1, 2)) / (columns * scores**2).sum((1, 2))
    claimed = -total * np.log(np.maximum(1 - explained, tiny))
    return saved * math.log(total) + SLACK * g2 - deviance - np.maximum(claimed - OVERSTATED * g2, 0)
