"""SPSS, Stata and SAS: files with labels for their variables and values."""

import io
from collections.abc import Mapping
from typing import Any

import pandas as pd
import pyreadstat

from mmhc_core.data.cells import written
from mmhc_core.data.headings import Heading, attach
from mmhc_core.data.limits import check_shape
from mmhc_core.data.markers import has_marker_shape
from mmhc_core.data.order import is_no_answer, on_scale
from mmhc_core.data.read.reading import Reading, ReadOptions
from mmhc_core.data.values import FEW
from mmhc_core.data.variable import SCALE_POINTS


def read_labelled(content: bytes, options: ReadOptions, function: str) -> Reading:
    """Read a file with this function of pyreadstat. Values that the file declares missing are gaps."""
    reader = getattr(pyreadstat, function)
    _, facts = reader(io.BytesIO(content), metadataonly=True, encoding=options.encoding)
    check_shape(facts.number_rows or 0, facts.number_columns)
    frame, facts = reader(io.BytesIO(content), encoding=options.encoding)
    headings = []
    for name in frame.columns.tolist():
        codes: dict[str, float] = {}
        if labels := facts.variable_value_labels.get(name):
            frame[name], codes = _labelled(frame[name], labels, facts.variable_measure.get(name) == "ordinal")
        headings.append(Heading(name, facts.column_names_to_labels.get(name) or "", codes))
    attach(frame, headings)
    return Reading(frame)


def _labelled(
    column: pd.Series, labels: Mapping[Any, str], ordinal: bool
) -> tuple[pd.Series, dict[str, float]]:
    """Categories in the order of their codes, and the code of each. A measurement stays one."""
    values = sorted(value for value in column.dropna().unique().tolist() if value != "")
    bare = [value for value in values if not labels.get(value)]
    if len(bare) == len(values):
        return column, {}
    numeric = not any(isinstance(value, str) for value in values)
    measured = numeric and len(bare) > FEW
    if measured:
        labels = {
            code: labels[code]
            for code in values
            if labels.get(code) and _is_no_amount(code, labels[code], bare)
        }
    names = {value: labels.get(value) or written(value) for value in values}
    coded = [value for value in values if numeric and (labels.get(value) or not measured)]
    codes = {names[value]: float(value) for value in coded}
    if len(bare) > FEW:
        return (column.map(names) if labels else column), codes
    levels = list(dict.fromkeys(names.values()))
    points = [value for value in values if numeric and not (value in bare and has_marker_shape(value))]
    answers = list(dict.fromkeys(names[value] for value in points if not is_no_answer(names[value])))
    ends_labelled = bool(points) and sum(value in bare for value in points) > len(answers) / 3
    scale = len(answers) >= SCALE_POINTS and (ends_labelled or on_scale(answers) in (answers, answers[::-1]))
    return column.map(names).astype(pd.CategoricalDtype(levels, ordinal or scale)), codes


def _is_no_amount(code: float, label: str, bare: list[float]) -> bool:
    """Whether a labelled value of a measurement is no point on it, as 999 for "Refused" is not."""
    outside = not bare[0] <= code <= bare[-1] and has_marker_shape(code) and not any(map(str.isdigit, label))
    return outside or is_no_answer(label)
