"""A glance at every column of a prepared table, and a closer look at one. Only the app needs these."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mmhc_core import words
from mmhc_core.data.column import column_values
from mmhc_core.data.counts import repeated_rows
from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.data.headings import headings_of
from mmhc_core.data.prepare import columns_of
from mmhc_core.data.recipe import ColumnReport, Kind
from mmhc_core.data.values import Values, factorize, tally

SAMPLED_CELLS = 5_000_000  # the small distributions of a larger table come from evenly spaced rows
SAMPLED_ROWS = 1_000  # for a number, or a column that is left out
MOST_BARS, NUMBER_BARS = 30, 16
KINDS: dict[Kind, str] = {"category": "Category", "ordered": "Ordered", "number": "Number"}


class Detail(NamedTuple):
    values: Values
    levels: tuple[str, ...]  # the variable's, or the commonest texts of a column that is left out
    counts: list[int]


class _Glance(NamedTuple):
    counts: np.ndarray
    used_as: str
    gaps: int | None = None
    levels: tuple[str, ...] = ()


def overview(data: Dataset) -> pd.DataFrame:
    """One row for each column of the original table. It has labels only if the file has."""
    assert data.origin is not None
    arrays, reports = columns_of(data.origin.table), data.origin.columns
    glances = [
        _variable(data, each) if each.included else _left_out(arrays[each.source], each) for each in reports
    ]
    table = pd.DataFrame(
        {
            "Include": [each.included for each in reports],
            "Column": [each.source for each in reports],
            "Name": [each.name for each in reports],
            "Label": [each.label for each in reports],
            "Kind": pd.array([KINDS[each.kind] if each.included else None for each in reports], "str"),
            "Distribution": [
                (each.counts[:MOST_BARS] / each.counts.max(initial=1)).tolist() for each in glances
            ],
            "Used as": [each.used_as for each in glances],
            "Gaps": pd.array([each.gaps for each in glances], "Int64"),
            "Levels": [" · ".join(each.levels[:MOST_BARS]) for each in glances],
        }
    )
    return table if any(each.label for each in reports) else table.drop(columns="Label")


def _variable(data: Dataset, report: ColumnReport) -> _Glance:
    number, step = data.number(report.name), max(1, data.codes.size // SAMPLED_CELLS)
    levels, codes, values = data.levels[number], data.codes[number], data.values[number]
    gaps = int(np.count_nonzero(codes == GAP)) if data.gaps else 0
    if values is not None:
        sample = np.sort(values[:: max(1, len(values) // SAMPLED_ROWS)])
        counts = np.histogram(sample, bar_edges(sample[~np.isnan(sample)], (), NUMBER_BARS))[0]
        return _Glance(
            counts, " to ".join(words.number(end.reduce(values)) for end in (np.fmin, np.fmax)), gaps
        )
    used_as = words.count(len(levels), "bin" if report.binned else "level")
    if report.kind == "ordered" and (outside := len(levels) - data.points[number]):
        used_as += f", {outside} off the scale"
    return _Glance(np.bincount(codes[::step], minlength=GAP)[: len(levels)], used_as, gaps, levels)


def _left_out(array: Any, report: ColumnReport) -> _Glance:
    codes, texts = factorize(array[:: max(1, len(array) // SAMPLED_ROWS)])
    return _Glance(np.sort(tally(codes, len(texts)))[::-1], f"Left out: {report.reason}")


def bar_edges(ascending: np.ndarray, cuts: Sequence[float], bars: int) -> np.ndarray:
    """Bars over the bulk of the numbers, so that one outlier does not squeeze the rest into a single bar."""
    if not len(ascending):
        return np.array([0.0, 1.0])
    tail = len(ascending) // 100
    low, high = ascending[tail], ascending[-1 - tail]
    reach = (high - low) / 2 or np.inf
    low = max(ascending[0], min([low - reach, *cuts]))
    high = min(ascending[-1], max([high + reach, *cuts]))
    if high - low < 100 * bars and not (ascending % 1).any():
        step = max(1, round((high - low) / bars))
        return np.arange(np.floor(low) - 0.5, high + step, step)
    return np.linspace(low, high, bars + 1) if low < high else np.array([low - 0.5, high + 0.5])


def column_values_at(data: Dataset, position: int) -> Values:
    """The values at this position of the original table, for each row that it stands for."""
    assert data.origin is not None
    source, table, recipe = data.origin.columns[position].source, data.origin.table, data.origin.recipe
    arrays = columns_of(table)
    array = arrays[source]
    if recipe.counts not in (None, source):
        array = array.take(repeated_rows(arrays, str(recipe.counts)))
    return column_values(headings_of(table, [source])[source], array, recipe)[0]


def detail(data: Dataset, position: int) -> Detail:
    """The column at this position of the original table."""
    assert data.origin is not None
    report, values = data.origin.columns[position], column_values_at(data, position)
    if report.included:
        number = data.number(report.name)
        levels = data.levels[number]
        return Detail(values, levels, np.bincount(data.codes[number], minlength=GAP)[: len(levels)].tolist())
    counts = np.empty(0, int) if values.codes is None else tally(values.codes, len(values.texts))
    commonest = np.argsort(-counts, kind="stable")[:MOST_BARS]
    return Detail(values, tuple(values.texts[number] for number in commonest), counts[commonest].tolist())
