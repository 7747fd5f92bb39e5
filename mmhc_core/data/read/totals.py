"""Rows of totals among the data: those that add up the others, and subtotals that say what they are."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mmhc_core.data import cells

SUMMARY = re.compile(
    r"(grand |sub-?|overall |column )?(totals?|sum|mean|average|avg|median|overall|all|summe|gesamt|insgesamt"
    r"|totale|totaal|totalt|total g[eé]n[eé]ral|suma|somme|moyenne|mittelwert|razem"
    r"|итого|всего|合計|合计|总计)"
    r"( (result|all|overall|sample|score|values?))?\.?:?( ?\(.{1,12}\):?)?",
    re.IGNORECASE,
)
STATISTIC = re.compile(
    r"(n|count|min|max)(imum)?\.?:?|s\.?[de]\.?|st(an)?d(ard|ev)?\.?( dev\S*| err\S*)?|variance",
    re.IGNORECASE,
)
SAMPLE = 1000  # rows in which a text must not occur to be a label
WIDEST = 40  # columns that are added up
CHECKED = 20  # subtotals that are compared with their groups
FEWEST = 4  # rows that make a sum no accident


def total_rows(columns: Sequence[pa.ChunkedArray], at_the_end: bool) -> list[int]:
    """The positions of subtotals, of a total in the first row and, if asked, of up to three in the last."""
    found, rows = _subtotals(columns), len(columns[0])
    if rows <= FEWEST:
        return found
    for last in range(max(rows - 3, FEWEST), rows) if at_the_end else ():
        if all(_sums_up(columns, row, [*found, *range(last, rows)]) for row in range(last, rows)):
            found += range(last, rows)
            break
    if _sums_up(columns, 0, [0, *found]):
        found.append(0)
    return sorted(set(found))


def texts_of(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.utf8_trim(pc.fill_null(column.cast(pa.string()), ""), " \t\xa0\ufeff")


def _subtotals(columns: Sequence[pa.ChunkedArray]) -> list[int]:
    """Rows labelled "Subtotal", or "North Total" in a column that also holds "North".

    The label is not enough, since an operation may be subtotal, and a test be called "Protein Total".
    """
    found: list[int] = []
    for column in columns[:3]:
        seen = set(pc.unique(texts_of(column[:SAMPLE])).to_pylist())
        labels = {text for text in seen if re.fullmatch(r"sub-?total:?", text, re.IGNORECASE)}
        groups = [text for text in seen if text and f"{text} Total" in seen]
        if labels or len(groups) > 1:
            texts = texts_of(column)
            labelled = pc.is_in(texts, pa.array(labels, pa.string()))
            rows = np.flatnonzero(pc.or_(labelled, pc.ends_with(texts, " Total")) if groups else labelled)
            if any(_closes_groups(other, rows[:CHECKED]) for other in columns[:WIDEST]):
                found += rows.tolist()
    return found


def _closes_groups(column: pa.ChunkedArray, rows: np.ndarray) -> bool:
    """Whether only these rows are blank, or most hold the sum of those since the last or up to the next."""
    texts = texts_of(column[: rows[-1] + SAMPLE]).combine_chunks()
    blank = np.asarray(pc.equal(texts, ""))
    if blank[rows].all():
        return bool(np.delete(blank, rows).mean() < 0.5) if len(rows) < len(blank) else False
    for mark in ".,":
        numbers = np.nan_to_num(cells.to_numbers(texts, mark), posinf=0, neginf=0)
        sums = np.array([part.sum() for part in np.split(numbers, np.c_[rows, rows + 1].ravel())[::2]])
        for groups in (sums[:-1], sums[1:]):
            if (np.isclose(numbers[rows], groups, rtol=0.01) & (groups != 0)).mean() > 0.75:
                return True
    return False


def _sums_up(columns: Sequence[pa.ChunkedArray], row: int, apart: list[int]) -> bool:
    """Whether a row holds the sums or the means of the rows other than those set `apart`."""
    own = [str(column[row].as_py() or "").strip() for column in columns[:WIDEST]]
    numeric = [place for place, cell in enumerate(own) if cells.is_number(cell)]
    start = 0 if row else 1
    for place, cell in enumerate(own):
        if place not in numeric and cell.casefold() not in cells.GAP_TEXTS:
            around = (
                columns[place][: min(SAMPLE, row or SAMPLE)][start:],
                columns[place][max(0, row - SAMPLE) : row],
            )
            if any(pc.any(pc.equal(texts_of(part), cell)).as_py() for part in around):
                return False
    sums = means = misses = 0
    for place in numeric:
        is_sum, is_mean = _relation(columns[place], row, apart, may_be_mean=len(numeric) < len(own))
        sums, means, misses = sums + is_sum, means + is_mean, misses + (not is_sum and not is_mean)
        if misses > 1 + sums + means:
            return False
    labelled = any(map(SUMMARY.fullmatch, own))
    if sums == 1 and not labelled and len(columns[0]) < 4 * FEWEST:
        return (
            not misses
            and len(numeric) < len(own)
            and not any(own[place] for place in range(len(own)) if place not in numeric)
        )
    return (sums > 0 and misses <= sums + means) or (means > (not labelled) and not misses)


def _relation(column: pa.ChunkedArray, row: int, apart: list[int], may_be_mean: bool) -> tuple[bool, bool]:
    """Whether the cell is the sum of its column, and whether it is the mean, up to how it was rounded."""
    cell = str(column[row].as_py()).strip()
    is_sum = is_mean = False
    for mark in ".,":
        value = cells.to_numbers(pa.array([cell]), mark)[0]
        texts = texts_of(column[1:SAMPLE] if not row else column[: min(row, SAMPLE)])
        head = np.abs(
            np.delete(
                cells.to_numbers(texts, mark),
                [each - (not row) for each in apart if 0 <= each - (not row) < len(texts)],
            )
        )
        decimals = len(re.sub(r"\D", "", cell.partition(mark)[2]))
        unlike = may_be_mean and decimals and not pc.any(pc.equal(texts, cell)).as_py()
        if np.isnan(value) or not (abs(value) > np.nanmax(head, initial=0) or unlike):
            continue
        if len(column) > 20 * SAMPLE and not unlike and abs(value) < 5 * np.nanmax(head, initial=0):
            continue
        numbers = np.delete(cells.to_numbers(texts_of(column).combine_chunks(), mark), apart)
        numbers = numbers[np.isfinite(numbers)]
        if np.count_nonzero(numbers) >= FEWEST:
            rounding = 0.5001 * 10.0**-decimals + 1e-12 * abs(value)
            slack = rounding * np.sqrt(len(numbers)) if (numbers % 1).any() else rounding
            is_sum |= bool(abs(numbers.sum() - value) <= slack and abs(value) > np.abs(numbers).max())
            is_mean |= bool(unlike and abs(numbers.mean() - value) <= rounding)
        if "," not in cell and "." not in cell and not pc.any(pc.match_substring(texts, ",")).as_py():
            break
    return is_sum, is_mean
