"""A glance at every column of a prepared table, and a closer look at one. Only the app needs these."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from mmhc_core import words
from mmhc_core.data.column import column_values
from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.data.headings import headings_of
from mmhc_core.data.prepare import columns_of
from mmhc_core.data.values import Values, factorize, tally

SAMPLED_CELLS = 5_000_000  # the small distributions of a larger table come from evenly spaced rows
SAMPLED_LEFT_OUT = 1_000
MOST_BARS = 30


class Detail(NamedTuple):
    values: Values
    levels: tuple[str, ...]  # the variable's, or the commonest texts of a column that is left out
    counts: list[int]


def overview(data: Dataset) -> pd.DataFrame:
    """One row for each column of the original table."""
    assert data.origin is not None
    arrays = columns_of(data.origin.table)
    step = max(1, data.codes.size // SAMPLED_CELLS)
    rows = []
    for report in data.origin.columns:
        if report.included:
            number = data.number(report.name)
            levels, codes = data.levels[number], data.codes[number]
            counts = np.bincount(codes[::step], minlength=GAP)[: len(levels)]
            gaps = int(np.count_nonzero(codes == GAP)) if data.gaps else 0
            status = words.count(len(levels), "bin" if report.binned else "level")
            status = {"category": status, "ordered": f"{status}, ordered", "number": "Number"}[report.kind]
        else:
            array = arrays[report.source]
            codes, texts = factorize(array[:: max(1, len(array) // SAMPLED_LEFT_OUT)])
            counts = np.sort(tally(codes, len(texts)))[::-1]
            levels, gaps, status = (), None, f"Left out: {report.reason}"
        bars = counts[:MOST_BARS] / max(1, counts.max(initial=0))
        rows.append(
            (
                report.included,
                report.source,
                report.name,
                bars.tolist(),
                status,
                gaps,
                " · ".join(levels[:MOST_BARS]),
            )
        )
    table = pd.DataFrame(
        rows, columns=["Include", "Column", "Name", "Distribution", "Used as", "Gaps", "Levels"]
    )
    return table.astype({"Gaps": "Int64"})


def detail(data: Dataset, position: int) -> Detail:
    """The column at this position of the original table."""
    assert data.origin is not None
    report = data.origin.columns[position]
    table = data.origin.table
    values, _ = column_values(
        headings_of(table, [report.source])[report.source],
        columns_of(table)[report.source],
        data.origin.recipe,
    )
    if report.included:
        number = data.number(report.name)
        levels = data.levels[number]
        return Detail(values, levels, np.bincount(data.codes[number], minlength=GAP)[: len(levels)].tolist())
    counts = np.empty(0, int) if values.codes is None else tally(values.codes, len(values.texts))
    commonest = np.argsort(-counts, kind="stable")[:MOST_BARS]
    return Detail(values, tuple(values.texts[number] for number in commonest), counts[commonest].tolist())
