"""A column of any dtype as numbers and texts, with its gaps found and its spellings unified."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mmhc_core.data import cells
from mmhc_core.data.headings import Heading
from mmhc_core.data.limits import MAX_LEVELS
from mmhc_core.data.order import is_no_answer, natural_order
from mmhc_core.data.recipe import Column

FEW = 12  # numbers with at most this many different values are categories
INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\ufeff"))
GENOTYPE = re.compile(r"(?:([a-z])/?\1 ?)+", re.IGNORECASE)
UNNAMED = Heading("")


@dataclass(frozen=True, eq=False)
class Values:
    """Each row holds a number, a text or neither. Most columns have only numbers or only texts."""

    numbers: np.ndarray | None = None  # by row; NaN where there is none
    texts: tuple[str, ...] = ()
    codes: np.ndarray | None = None  # by row, the position in `texts`; -1 where there is none
    dates: bool = False  # if so, numbers are seconds since 1970
    respelled: tuple[str, ...] = ()  # texts that stand for several spellings
    ordered: bool | None = None  # whether the texts are in order, if their dtype says so
    cased: bool = False  # whether spellings were kept apart that differ only in case
    unit: str = ""  # what followed each number
    absent: tuple[str, ...] = ()  # values to be read as missing that do not occur

    @cached_property
    def ascending(self) -> np.ndarray:
        if self.numbers is None:
            return np.empty(0)
        ordered = np.sort(self.numbers)
        return ordered[: np.searchsorted(ordered, np.inf, "right")]

    @cached_property
    def distinct(self) -> np.ndarray:
        """The different numbers, ascending."""
        ordered = self.ascending
        return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def values_of(array: Any, column: Column, heading: Heading = UNNAMED) -> Values:
    """Read a pandas or numpy array."""
    if isinstance(array, pd.Categorical) and heading.text:
        array = array if tally(array.codes, len(array.categories)).all() else array.remove_unused_categories()
        values = _from_texts(pa.array(levels_of(array), pa.string()), array.codes, column)
    elif isinstance(array, pd.Categorical):
        values = Values(texts=levels_of(array), codes=array.codes, ordered=bool(array.ordered))
        if column.needs_numbers:
            coded = [text if is_no_answer(text) else heading.codes.get(text, text) for text in values.texts]
            parsed = _from_texts(pa.array(map(cells.written, coded), pa.string()), array.codes, column)
            values = values if parsed.numbers is None else parsed
    elif array.dtype.kind in "iuf":
        numbers = pd.Series(array, copy=False).to_numpy(np.float64, na_value=np.nan)
        if array.dtype.kind == "f" and array.dtype.itemsize < 8:
            codes, uniques = pd.factorize(array)
            numbers = np.append(np.asarray(uniques).astype(str).astype(float), np.nan)[codes]
        values = Values(numbers)
        if array.dtype.kind != "f" and np.abs(values.distinct).max(initial=0) >= 2**53:
            codes, uniques = factorize(array)
            values = Values(texts=tuple(uniques.to_pylist()), codes=codes)
            values = _unified(values, column.keep_case)
    elif array.dtype.kind == "m":
        values = Values(pd.TimedeltaIndex(array).total_seconds().to_numpy())
    elif array.dtype.kind == "M":
        values = Values(_seconds(array), dates=True)
    else:
        codes, uniques = factorize(array)
        values = _from_texts(uniques, codes, column)
    return without(values, column.missing, heading) if column.missing else values


def levels_of(array: pd.Categorical) -> tuple[str, ...]:
    """The categories as texts."""
    categories = array.dtype.categories.array
    if isinstance(categories, pd.arrays.ArrowStringArray):
        return tuple(categories.__arrow_array__().to_pylist())
    texts = tuple(map(cells.written, categories))
    return texts if len(set(texts)) == len(texts) else tuple(map(repr, categories))


def exact_levels(array: Any) -> tuple[tuple[str, ...], np.ndarray]:
    """Every different value as a level, with no cleaning, and the codes."""
    if isinstance(array, pd.Categorical):
        return levels_of(array), array.codes
    codes, uniques = factorize(array)
    texts = uniques.to_pylist()
    different = list(set(texts))
    levels = sorted(different, key=float) if array.dtype.kind in "iuf" else natural_order(different)
    return tuple(levels), regroup(codes, texts, levels)


def factorize(array: Any) -> tuple[np.ndarray, pa.Array]:
    """The different values as texts, and the position of each row among them (-1 for a gap)."""
    try:
        codes, uniques = pd.factorize(array)
    except TypeError:  # lists and other values that cannot be hashed
        codes, uniques = pd.factorize(pd.Series(array).map(str, na_action="ignore").array)
    if isinstance(uniques, pd.arrays.ArrowStringArray):
        return codes, uniques.__arrow_array__().combine_chunks()
    texts = [cells.written(value).encode(errors="replace") for value in uniques]
    return codes, pa.array(texts, pa.string())


def regroup(codes: np.ndarray, old: Sequence[str | None], new: list[str]) -> np.ndarray:
    """Codes into `new`, given the name there of each old code. None is a gap."""
    position = {name: number for number, name in enumerate(new)}
    table = [-1 if name is None else position[name] for name in old]
    return np.array([*table, -1], np.int16 if len(new) < 2**15 else np.int32).take(codes)


def tally(codes: np.ndarray, levels: int) -> np.ndarray:
    """The rows at each level."""
    return np.bincount(codes[codes >= 0], minlength=levels)


def mostly_numbers(numeric: np.ndarray, others: np.ndarray) -> bool:
    """Whether a column is a measurement with stray text, given which of its different values are which."""
    return bool(numeric.sum() > max(FEW, 2 * others.sum()))


def _from_texts(uniques: pa.Array, codes: np.ndarray, column: Column) -> Values:
    if len(uniques) <= MAX_LEVELS and not any(map(str.isdigit, "".join(texts := uniques.to_pylist()))):
        return _unified(Values(None, tuple(texts), codes), column.keep_case)
    trimmed = pc.utf8_trim_whitespace(uniques)
    numbers, gaps = cells.to_numbers(trimmed), cells.is_gap(trimmed)
    unit = ""
    if column.needs_numbers or (np.isnan(numbers) & ~gaps).sum() > FEW:
        numbers, unit = cells.with_unit(trimmed, numbers)
    numeric = ~np.isnan(numbers)
    others = ~numeric & ~gaps
    measured = (not others.any() or mostly_numbers(numeric, others)) and not cells.are_codes(trimmed)
    if numeric.any() and (column.needs_numbers or measured):
        by_row = np.append(numbers, np.nan).take(codes)
        if not others.any():
            return Values(by_row, unit=unit)
        codes = np.append(np.where(others, others.cumsum() - 1, -1), -1).take(codes)
        texts = trimmed.filter(others).to_pylist()
        return _unified(Values(by_row, tuple(texts), codes, unit=unit), column.keep_case)
    if numeric.any() and not others.any():  # codes, among which NA is a gap as it is among numbers
        uniques = pc.if_else(gaps, "", uniques)
    filled = trimmed.filter(~gaps)
    sample = filled.take(pc.bottom_k_unstable(filled, 200)) if len(filled) > 200 else filled
    found = [bool(cells.DATE.fullmatch(text)) for text in sample.to_pylist()]
    dates = bool(found) and sum(found) >= 0.9 * len(found)
    if dates:
        seconds = _seconds(pd.to_datetime(trimmed.to_pandas(), format="ISO8601", errors="coerce", utc=True))
        if not np.isnan(seconds[~gaps]).any():
            return Values(np.append(seconds, np.nan).take(codes), dates=True)
    values = Values(None, tuple(uniques.to_pylist()), codes, dates)
    if len(uniques) > 20 * MAX_LEVELS and not (column.include or column.pool or column.merge):
        return values  # will be left out, however it is spelled
    return _unified(values, column.keep_case)


def _seconds(times: Any) -> np.ndarray:
    moments = pd.DatetimeIndex(times).tz_localize(None).to_numpy("datetime64[us]")
    return (moments - np.datetime64(0, "s")) / np.timedelta64(1, "s")


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).translate(INVISIBLE).split())


def _folded(text: str) -> str:
    """What spellings of one level share. A full stop after a word makes no other."""
    return re.sub(r"(?<=[^\W\d])\.$", "", unicodedata.normalize("NFKC", text).casefold())


def _unified(values: Values, keep_case: bool) -> Values:
    """Give texts that differ only in case or spaces their commonest spelling, and sort them."""
    assert values.codes is not None
    tidy = [_tidy(text) for text in values.texts]
    cased = not keep_case and _are_genotypes(tidy)
    groups = defaultdict(list)
    for number, text in enumerate(tidy):
        if text.casefold() not in cells.BLANKS:
            groups[text if keep_case or cased else _folded(text)].append(number)
    several = [group for group in groups.values() if len(group) > 1]
    rows = tally(values.codes, len(tidy)) if several else np.zeros(len(tidy))
    names: list[str | None] = [None] * len(tidy)
    for group in groups.values():
        name = max((sum(rows[k] for k in group if tidy[k] == tidy[j]), tidy[j]) for j in group)[1]
        for number in group:
            names[number] = name
    texts = natural_order([name for name in set(names) if name is not None])
    respelled = tuple(sorted(str(names[group[0]]) for group in several))
    return replace(
        values,
        texts=tuple(texts),
        codes=regroup(values.codes, names, texts),
        respelled=respelled,
        cased=cased,
    )


def _are_genotypes(texts: list[str]) -> bool:
    """Whether the texts are pairs of alleles, such as AA, Aa and aa, some of which differ only in case."""
    pairs = {text for text in texts if GENOTYPE.fullmatch(text)}
    mixed = any(text not in (text.lower(), text.upper()) for text in pairs)
    return mixed and len(set(map(str.lower, pairs))) < len(pairs) > len(set(texts)) / 2


def without(values: Values, missing: Sequence[str | float], heading: Heading = UNNAMED) -> Values:
    """The values with gaps for those in `missing`. A labelled value may be given by its label or its code."""
    wanted = [_tidy(cells.written(code)) for code in missing]
    numbers, absent = cells.to_numbers(pa.array(wanted, pa.string())), []
    lost: set[str] = set()
    for text, number in zip(wanted, numbers, strict=True):
        found = (
            {text}
            if text in values.texts
            else {each for each in values.texts if each.casefold() == text.casefold()}
        )
        found |= {each for each in values.texts if heading.codes.get(each) == number}
        if not found and number not in values.distinct and text.casefold() not in cells.GAP_TEXTS:
            absent.append(text)
        lost |= found
    if values.numbers is not None:
        values = replace(values, numbers=np.where(np.isin(values.numbers, numbers), np.nan, values.numbers))
    if values.codes is not None:
        names = [None if text in lost else text for text in values.texts]
        kept = [name for name in names if name is not None]
        values = replace(values, texts=tuple(kept), codes=regroup(values.codes, names, kept))
    return replace(values, absent=(*values.absent, *absent))
