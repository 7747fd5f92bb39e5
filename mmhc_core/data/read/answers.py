"""Cells that hold several answers, such as "bus;tram" or "1,10". Each answer becomes a column."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from mmhc_core import words
from mmhc_core.data.cells import GAP_TEXTS
from mmhc_core.data.headings import Heading, attach, headings_of
from mmhc_core.data.limits import check_shape
from mmhc_core.data.offers import Offer
from mmhc_core.data.order import natural_order
from mmhc_core.data.prepare import columns_of
from mmhc_core.data.read.reading import Reading, ReadOptions, distinct_names
from mmhc_core.data.values import factorize, tally
from mmhc_core.errors import InputError

SAMPLE = 2000  # rows looked at to decide
MOST_ANSWERS = 60
HIGHEST_CODE = 30
OTHER = "(other)"
_SEPARATORS = ";|\n,"


def are_coded_answers(texts: Sequence[str]) -> bool:
    """Whether different texts such as "1,2" list the numbers of answers, rather than being decimals.

    >>> are_coded_answers(["1,2", "1,10", "3"]), are_coded_answers(["1,5", "2,5", "3"])
    (True, False)
    """
    filled = [text for text in texts if text.casefold() not in GAP_TEXTS]
    if not all(re.fullmatch(r"[1-9]\d?(, ?[1-9]\d?)*", text) for text in filled):
        return False
    cells = [list(map(int, text.split(","))) for text in filled]
    sets = [cell for cell in cells if len(cell) > 1]
    if any(len(each) > 2 for each in sets):
        return True
    rising = all(low < high <= HIGHEST_CODE for each in sets for low, high in pairwise(each))
    lasts = {each[-1] for each in sets}
    # Decimals are not written both as 1,2 and as 1,10, and their tenths do not come first in other cells.
    uneven = min(lasts, default=10) < 10 and any(last % 10 == 0 for last in lasts)
    moving = len(sets) > 2 and len(lasts.intersection(cell[0] for cell in cells)) > len(lasts) / 2
    return rising and len(lasts) > 1 and (uneven or moving)


def split_answers(reading: Reading, options: ReadOptions) -> Reading:
    """The reading with each column of several answers replaced by a column for each answer."""
    frame = reading.frame
    arrays, headings = columns_of(frame), headings_of(frame)
    for name in options.split or ():
        if name not in arrays:
            raise InputError(words.unknown("column", name, arrays))
    candidates = (
        options.split
        if options.split is not None
        else [name for name in arrays if _lists(arrays[name], headings[name], options)]
    )
    if not candidates:
        return replace(reading, detected=replace(reading.detected, split=()))
    parts = {name: _ticked(name, arrays[name]) for name in candidates}
    check_shape(len(frame), len(arrays) + sum(len(each) - 1 for each in parts.values()))
    new = [
        (title, array) for name in arrays for title, array in parts.get(name, {name: arrays[name]}).items()
    ]
    names, _ = distinct_names([title for title, _ in new])
    frame = pd.DataFrame(dict(zip(names, (array for _, array in new), strict=True)), copy=False)
    attach(
        frame, [*(each for name, each in headings.items() if name not in parts), *_labelled(parts, headings)]
    )
    remarks = [
        Offer(
            f"{name} holds several answers in a cell, and became a column of no and yes for each.",
            f"Keep {name} as one column",
            {"split": tuple(other for other in parts if other != name)},
        )
        for name in parts
    ]
    detected = replace(reading.detected, split=tuple(parts))
    return replace(reading, frame=frame, detected=detected, remarks=(*reading.remarks, *remarks))


def _labelled(parts: Mapping[str, Mapping[str, Any]], headings: Mapping[str, Heading]) -> list[Heading]:
    return [
        Heading(title, headings[name].label + title.removeprefix(name))
        for name, titles in parts.items()
        if headings[name].label
        for title in titles
    ]


def _answers(text: str, separator: str) -> list[str]:
    """A separator between brackets is part of an answer."""
    parts = re.findall(rf"(?:\([^()]*\)|[^{re.escape(separator)}])+", text)
    return [answer for part in parts if (answer := part.strip()).casefold() not in ("", "na", "n/a", "?")]


def _separator(texts: Sequence[str]) -> str:
    holding = {each: sum(each in text for text in texts) for each in _SEPARATORS}
    return next((each for each in _SEPARATORS if holding[each] > max(holding.values()) / 4), " ")


def _lists(array: Any, heading: Heading, options: ReadOptions) -> bool:
    """Whether a column's cells are made of a few answers, in varying company."""
    if not (isinstance(array.dtype, pd.StringDtype) or heading.text):
        return False
    codes, uniques = factorize(array[:: max(1, len(array) // SAMPLE)])
    texts = [text.strip() for text in uniques.to_pylist()]
    if (separator := _separator(texts)) == " ":
        return False
    if are_coded_answers(texts):
        return options.decimal != ","
    cells = [_answers(text, separator) for text in texts]
    several, alone = [cell for cell in cells if len(cell) > 1], {cell[0] for cell in cells if len(cell) == 1}
    if not several or any(len(set(cell)) < len(cell) for cell in several):
        return False
    if len(several) == 1 and not alone.issuperset(several[0]):
        return False
    company, rows = Counter(answer for cell in cells for answer in cell), Counter[str]()
    for cell, times in zip(cells, tally(codes, len(cells)).tolist(), strict=True):
        rows.update(dict.fromkeys(cell, times))
    shared = [answer for answer, times in company.most_common(MOST_ANSWERS) if times > 1]
    if len({len(cell) for cell in cells if cell}) == 1 and len(cells[0]) == len(company):
        return False  # a ranking
    leading = {cell[0] for cell in cells if cell}
    moving = leading.intersection(answer for cell in cells for answer in cell[1:])
    share = sum(rows[answer] for answer in shared) / rows.total()
    if separator in ";|":
        return share >= 0.3 and (bool(moving) or (bool(alone) and not _are_paths(several)))
    numerals = all(re.fullmatch(r"-?[\d.]+", answer) for answer in shared)
    return share >= 0.8 and len(moving) >= min(2, len(company) - 1) and not numerals


def _are_paths(cells: list[list[str]]) -> bool:
    """Whether later parts only refine the first, as in "Yes; often" and "Food|Fruit|Apples"."""
    steps = {step for cell in cells for step in pairwise(cell)}
    return max(map(len, cells)) == 2 or len({after for _, after in steps}) == len(steps)


def _rejoined(cells: list[list[str]]) -> list[list[str]]:
    """Words that never occur apart, in whatever company, are one answer with a comma in it.

    >>> _rejoined([["School", "or college"], ["Work", "School", "or college"], ["Work"]])
    [['School, or college'], ['Work', 'School, or college'], ['Work']]
    """
    times = Counter(part for cell in cells for part in cell)
    together = Counter(pair for cell in cells for pair in pairwise(cell))
    joined: list[list[str]] = []
    for cell in cells:
        joined.append(cell[:1])
        for before, part in pairwise(cell):
            if 1 < together[before, part] == times[before] == times[part] and not part.isdigit():
                joined[-1][-1] += f", {part}"
            else:
                joined[-1].append(part)
    return joined


def _ticked(name: str, array: Any) -> dict[str, Any]:
    """A column for each answer. Those that only one row gives, as written-in ones, share a column."""
    codes, uniques = factorize(array)
    texts = uniques.to_pylist()
    separator = _separator(texts)
    cells, rows = [_answers(text, separator) for text in texts], Counter[str]()
    cells = _rejoined(cells) if separator == "," else cells
    for cell, times in zip(cells, tally(codes, len(cells)).tolist(), strict=True):
        rows.update(dict.fromkeys(cell, times))
    ranked = sorted(rows, key=lambda answer: (-rows[answer], answer))[:MOST_ANSWERS]
    written_in = sum(times == 1 for times in rows.values()) > 2 and len(array) > MOST_ANSWERS
    groups = {answer: {answer} for answer in natural_order(ranked) if rows[answer] > 1 or not written_in}
    if rest := rows.keys() - groups.keys():
        groups[OTHER] = rest
    columns = {}
    for answer, members in groups.items():
        ticks = np.array([*(not members.isdisjoint(cell) if cell else -1 for cell in cells), -1], np.int8)
        columns[f"{name}: {answer}"] = pd.Categorical.from_codes(ticks[codes], ["no", "yes"])
    return columns
