"""The G² test of conditional independence, for categories.

G² = 2 Σ N_xyz ln(N_xyz N_z / (N_xz N_yz)). The degrees of freedom are, over the strata z that occur, the
sum of (non-empty rows − 1)(non-empty columns − 1). A conditional test is skipped when it has too few rows
per cell or no degree of freedom. Any test that finds nothing is skipped too if it *cannot tell*: if it has
fewer rows than degrees of freedom, or would not have noticed even a nearly perfect dependence. A skipped test
separates nothing.

G² = 2 (fit(S + X) − fit(S)), with fit as in `engine.strata`. MMPC's forward phase has met almost every set
that its backward phase asks about, so fits are remembered.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import xlogy

from mmhc_core.citation import Citation
from mmhc_core.data.dataset import Dataset
from mmhc_core.engine.counts import SCALE, Counts, configurations, set_key
from mmhc_core.engine.jit import inlined, method_of, routine
from mmhc_core.engine.records import record
from mmhc_core.engine.strata import Sums, make_sums, sum_strata
from mmhc_core.stats.chi2 import Threshold, is_significant, log_tail, make_threshold
from mmhc_core.stats.independence import Test
from mmhc_core.stats.sample import Sample
from mmhc_core.stats.worked import Worked, among, cross

# A test can tell if this share of its largest possible G² would be significant at this level. The level is
# fixed, or else asking for stronger evidence would keep more links.
TELLING_SHARE, TELLING_LEVEL = 0.75, 0.05
# A memo entry. SPREAD is that of `sum_strata`, or -1; OWNER is the target + 1.
KEY, FIT, SPREAD, OWNER = range(4)
PROBES = 6


@record
class G2Record(NamedTuple):
    association: np.ndarray
    statistic: np.ndarray
    dof: np.ndarray
    sums: Sums
    significance: Threshold
    telling: Threshold
    max_cells: float
    memo: np.ndarray


class G2(Test):
    label = symbol = "G²"
    citation = Citation(
        "Wilks, 1935",
        "Wilks, S. S. (1935). The likelihood test of independence in contingency tables. The Annals of "
        "Mathematical Statistics, 6(4), 190–196.",
    )

    def accepts(self, sample: Sample) -> bool:
        return True

    def record(self, sample: Sample, significance: float = 1.0, rows_per_cell: float = 0) -> G2Record:
        (variables, rows), sums = sample.counts.codes.shape, make_sums(sample.counts)
        return G2Record(
            association=np.empty(variables),
            statistic=np.empty(variables),
            dof=sums.dof,
            sums=sums,
            significance=make_threshold(significance),
            telling=make_threshold(TELLING_LEVEL),
            max_cells=rows / rows_per_cell if rows_per_cell else math.inf,
            memo=np.zeros((min(2 ** (variables.bit_length() + 9), 2**19), 4), np.int64),
        )

    def why_skipped(self, record: G2Record, target: int, given: np.ndarray, candidate: int, dof: int) -> str:
        if dof:
            return "too few rows to tell"
        cells = configurations(record.sums.counts, np.array([target, candidate, *given]))
        return "too few rows for the table" if cells > record.max_cells else "no degree of freedom"

    def skipping(self, rows_per_cell: float) -> str:
        few = f" or too few rows (under {rows_per_cell:g} per cell)" if rows_per_cell else ""
        return f"conditional tests with no degrees of freedom{few} were skipped"

    def worked(self, sample: Sample, x: str, y: str, given: Sequence[str]) -> Worked:
        cells = cell_table(sample.data, x, y, given)
        part = "" if cells["Observed"].sum() == sample.data.rows else " Only the first groups are listed."
        return Worked(
            cells,
            r"G^2 = \sum_{\text{cells}} 2\,O \ln\frac{O}{E}",
            "Expected is what independence predicts: row total × column total ÷ the group's total. G² is the "
            "sum of 2·O·ln(O/E). Each group adds (non-empty rows − 1)(non-empty columns − 1) degrees of "
            f"freedom (df), and p is the χ² tail beyond G².{part}",
        )


def cell_table(data: Dataset, x: str, y: str, given: Sequence[str] = ()) -> pd.DataFrame:
    """One row for each cell of a G² test. The last two columns sum to G² and its degrees of freedom."""
    labels, observed = cross(data, given, x, y)
    rows, columns = observed.sum(2, keepdims=True), observed.sum(1, keepdims=True)
    expected = rows * columns / observed.sum((1, 2), keepdims=True)
    stratum, i, j = cells = np.nonzero(expected)
    dof = (np.count_nonzero(rows, (1, 2)) - 1) * (np.count_nonzero(columns, (1, 2)) - 1)
    return pd.DataFrame(
        {
            among(given): np.array(labels)[stratum],
            f"{x} =": np.array(data.levels[data.number(x)])[i],
            f"{y} =": np.array(data.levels[data.number(y)])[j],
            "Observed": observed[cells],
            "Expected": expected[cells],
            "2·O·ln(O/E)": 2 * xlogy(observed[cells], observed[cells] / expected[cells]),
            "df": pd.array(dof[stratum], "Int64"),
        }
    ).assign(df=lambda table: table["df"].where(np.diff(stratum, prepend=-1) > 0))


@method_of(G2Record)
def associate(test: G2Record, target: int, given: np.ndarray, candidates: np.ndarray) -> bool:
    sums, counts = test.sums, test.sums.counts
    cells, key = configurations(counts, given) * counts.levels[target], _memo_key(counts, target, given)
    max_levels = test.max_cells / cells if len(given) else math.inf
    if _is_determined(test, target, key, given):
        max_levels = 0.0
    fit, spread = sum_strata(sums, target, given, candidates, max_levels)
    if spread >= 0:
        _remember(test.memo, target, key, fit, spread)

    tested, rows = False, counts.codes.shape[1]
    for i, candidate in enumerate(candidates):
        dof, rounding = sums.dof[i], 2 * min(cells * counts.levels[candidate], rows)
        statistic = test.statistic[i] = 2 * sums.gain[i] / SCALE if dof and sums.gain[i] > rounding else 0.0
        tested |= dof > 0 or not len(given)
        if not dof:
            test.association[i] = math.inf if len(given) else 0.0
        elif is_significant(test.significance, statistic, dof):
            test.association[i] = -log_tail(statistic, dof)
            _remember(test.memo, target, key ^ counts.keys[candidate], fit + sums.gain[i], -1)
        elif dof <= rows and is_significant(test.telling, TELLING_SHARE * 2 * sums.room[i] / SCALE, dof):
            test.association[i] = 0.0
        else:
            test.association[i] = math.inf
    return tested


@method_of(G2Record)
def is_surely_dependent(test: G2Record, target: int, given: np.ndarray, candidate: int) -> bool:
    """Whether remembered fits show, without counting, that G² is significant at the most dof possible."""
    counts, memo = test.sums.counts, test.memo
    key = _memo_key(counts, target, given)
    without, with_it = _recall(memo, target, key), _recall(memo, target, key ^ counts.keys[candidate])
    if without < 0 or with_it < 0:
        return False
    spread = memo[without, SPREAD]
    if spread < 0:
        spread = int(min(configurations(counts, given), counts.codes.shape[1])) * (counts.levels[target] - 1)
    statistic = 2 * (memo[with_it, FIT] - memo[without, FIT]) / SCALE - 1e-3
    return is_significant(test.significance, statistic, spread * (counts.levels[candidate] - 1))


@inlined
def _slot(memo: np.ndarray, target: int, key: int) -> int:
    """Where a set's entry is, or may go: those of earlier targets are free to take."""
    slot = key & (len(memo) - 1)
    for _ in range(PROBES):
        if memo[slot, KEY] == key or memo[slot, OWNER] != target + 1:
            break
        slot = (slot + 1) & (len(memo) - 1)
    return slot


@inlined
def _recall(memo: np.ndarray, target: int, key: int) -> int:
    slot = _slot(memo, target, key)
    return slot if memo[slot, KEY] == key else -1


@routine
def _remember(memo: np.ndarray, target: int, key: int, fit: int, spread: int) -> None:
    entry = memo[_slot(memo, target, key)]
    if spread >= 0 or entry[KEY] != key:
        entry[KEY], entry[FIT], entry[SPREAD] = key, fit, spread
    entry[OWNER] = target + 1


@inlined
def _memo_key(counts: Counts, target: int, given: np.ndarray) -> int:
    return set_key(counts, given) ^ (counts.keys[target] >> 1)


@inlined
def _is_determined(test: G2Record, target: int, key: int, given: np.ndarray) -> bool:
    """Whether all but one of the given variables are already known to fix the target's value."""
    for variable in given:
        slot = _recall(test.memo, target, key ^ test.sums.counts.keys[variable])
        if slot >= 0 and test.memo[slot, SPREAD] == 0:
            _remember(test.memo, target, key, 0, 0)
            return True
    return False
