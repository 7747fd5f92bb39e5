"""What was done to the table, in full, for a methods paragraph."""

from collections import defaultdict
from collections.abc import Iterator

from mmhc_core import words
from mmhc_core.data.cells import written
from mmhc_core.data.dataset import Dataset
from mmhc_core.data.prepare import row_by_row
from mmhc_core.data.recipe import Origin
from mmhc_core.words import in_full

KINDS = {"category": ("category", "categories"), "ordered": ("ordered answer", ""), "number": ("number", "")}


def kinds(data: Dataset) -> str:
    counted = [
        words.count(data.kinds.count(kind), *nouns) for kind, nouns in KINDS.items() if kind in data.kinds
    ]
    if data.categorical:
        return words.count(len(data.names), "categorical variable")
    return f"{words.count(len(data.names), 'variable')} ({in_full(counted)})"


def preparation(data: Dataset) -> Iterator[str]:
    if origin := data.origin:
        yield from _rows(data, origin)
        yield from _columns(origin)
        yield from _missing(origin)
    if "number" in data.kinds:
        yield "The numbers were learned from as they are, without bins."
    scales = defaultdict(list)
    for name, kind, levels, points in zip(data.names, data.kinds, data.levels, data.points, strict=True):
        if kind == "ordered":
            outside = (
                f", with {in_full(levels[points:])} outside the scale" if 0 < points < len(levels) else ""
            )
            scales[" < ".join(levels[: points or None]) + outside].append(name)
    if said := [f"{in_full(names)} ({scale})" for scale, names in scales.items()]:
        yield f"The ordered answers were {'; '.join(said)}."


def _rows(data: Dataset, origin: Origin) -> Iterator[str]:
    if counts := origin.recipe.counts:
        yield (
            f"Each of the table's {len(origin.table):,} rows was counted as many times as its column "
            f"{counts} says."
        )
    if dropped := len(row_by_row(origin).table) - data.rows:
        yield f"This excludes {words.count(dropped, 'row')} with missing values."


def _columns(origin: Origin) -> Iterator[str]:
    used = [(each, origin.recipe.column(each.source)) for each in origin.columns if each.included]
    if left := [
        f"{c.name} ({c.reason})"
        for c in origin.columns
        if not c.included and c.source != origin.recipe.counts
    ]:
        yield f"Left out: {in_full(left)}."
    if cut := [
        f"{each.name} at {in_full(f'{at:.15g}' for at in each.cuts)}"
        for each, _ in used
        if each.binned and each.cuts
    ]:
        yield f"Numbers were cut into bins, each cut point starting one: {'; '.join(cut)}."
    for each, column in used:
        if column.merge:
            yield f"In {each.name}, {in_full(f'{old} became {new}' for old, new in column.merge.items())}."
        if column.pool:
            yield f"In {each.name}, levels with fewer than {column.pool:,} rows were pooled."


def _missing(origin: Origin) -> Iterator[str]:
    recipe, used = origin.recipe, [each for each in origin.columns if each.included]
    for offer in origin.offers:
        if {"markers": "keep"} in offer.columns.values():
            yield offer.sentence
    codes = {each.name: recipe.column(each.source).missing for each in used}
    if said := [f"{in_full(map(written, own))} in {name}" for name, own in codes.items() if own]:
        yield f"Read as missing by choice: {'; '.join(said)}."
    levelled = [each.name for each in used if recipe.column(each.source).gaps_as_level]
    if recipe.gaps == "level" or levelled:
        where = "" if recipe.gaps == "level" else f" in {in_full(levelled)}"
        yield f"Any missing values{where} were treated as a level of their own."
