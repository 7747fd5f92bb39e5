"""The choices that make a column a category, an ordered answer or a number."""

from typing import Any

from mmhc_core.data.dataset import Dataset
from mmhc_core.data.limits import MAX_LEVELS
from mmhc_core.data.overview import column_values_at
from mmhc_core.data.recipe import Kind
from mmhc_core.data.variable import has_many

ABOUT = (
    "A category's levels have no order. An ordered answer's lie on a scale. A number is used as it is, "
    "with no bins."
)
UNBINNED: dict[str, Any] = {
    "bins": None,
    "method": "quantile",
    "cuts": (),
    "labels": (),
    "categories": False,
    "merge": {},
    "order": (),
}


def as_kind(data: Dataset, position: int, kind: Kind) -> dict[str, Any]:
    """For the column at this position of the original table. Its levels stay, where that kind has any."""
    assert data.origin
    report, values = data.origin.columns[position], column_values_at(data, position)
    column = data.origin.recipe.column(report.source)
    choices: dict[str, Any] = {"kind": kind} if report.included else {"kind": kind, "include": True}
    if values.numbers is None:
        return choices
    if kind == "number":
        return choices | UNBINNED | {"pool": 0, "gaps_as_level": False}
    if kind == "category" and has_many(values) and not (column.asks_for_bins or column.categories):
        codes = len(values.distinct) <= MAX_LEVELS and not (values.distinct % 1).any()
        if report.binned or not codes:
            return choices | {"bins": max(2, len(report.cuts) + 1)}
    if kind == "ordered" and report.included and report.kind == "category" and not report.binned:
        return choices | {"categories": has_many(values)}
    return choices
