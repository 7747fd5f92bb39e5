"""Which columns are no use as variables. The values and the name decide, never the order of the rows."""

import numpy as np

from mmhc_core.data.dataset import GAP
from mmhc_core.data.headings import Role
from mmhc_core.data.limits import MAX_LEVELS
from mmhc_core.data.values import FEW, Values

IDENTIFIER = "an identifier"
YEARS = 1800, 2100
LEAST_FILLED = 0.25  # a question that half of the rows skip still says much


def plainly_categories(levels: int, rows: int) -> bool:
    """Whether there are so few levels that nothing needs counting to know that they are not identifiers."""
    return levels <= FEW // 2 or levels <= min(MAX_LEVELS, rows // 4)


def unsuited(values: Values, role: Role) -> str:
    """Why a column should be left out before it is even given levels, or "" if it should not."""
    if values.dates:
        return "dates or times"
    if values.numbers is not None and _numbers_rows(values, role):
        return IDENTIFIER
    if values.codes is None or len(values.texts) <= FEW // 2:
        return ""
    filled = values.codes[values.codes >= 0]
    used = np.count_nonzero(np.bincount(filled))
    most = len(filled) / (4 if role == "identifier" else 2)
    if values.numbers is None and (FEW < used > most or FEW // 2 < used == len(filled)):
        spaces = sum(text.count(" ") for text in values.texts)
        return "free text" if spaces >= 2 * len(values.texts) else IDENTIFIER
    return f"more than {MAX_LEVELS} levels" if len(values.texts) > MAX_LEVELS else ""


def is_code(values: Values, role: Role) -> bool:
    """Whether whole numbers name things, as those of a site or a postcode do."""
    return role in ("identifier", "code") and 3 < len(values.distinct) <= MAX_LEVELS and _whole(values)


def _whole(values: Values) -> bool:
    distinct = values.distinct
    return not values.dates and all(
        np.isfinite(part).all() and not (part % 1).any() for part in (distinct[:9], distinct)
    )


def _numbers_rows(values: Values, role: Role) -> bool:
    """Whether whole numbers count the rows or the subjects rather than measure them."""
    distinct, rows = values.distinct, len(values.ascending)
    if role == "measure" or values.unit or len(distinct) <= FEW // 2 or not _whole(values):
        return False
    if role in ("identifier", "code") and len(distinct) > min(max(FEW, rows / 4), MAX_LEVELS):
        return True
    if len(distinct) <= rows / 20 or (not role and YEARS[0] <= distinct[0] <= distinct[-1] <= YEARS[1]):
        return False
    span = distinct[-1] - distinct[0] + 1
    if len(distinct) == rows and (span == rows or role):
        return True
    if len(distinct) <= 2 * FEW:
        return False
    if len(distinct) >= 0.98 * rows:  # measurements that lay this close together would repeat
        return bool(role) or span <= rows * min(5, rows / 20) or 1e8 <= distinct[0] > distinct[-1] / 10
    repeats = np.diff(np.searchsorted(values.ascending, distinct), append=rows)
    if role:  # subjects with several rows each
        return span <= 1.1 * len(distinct) or bool(repeats.min() == repeats.max())
    return distinct[0] in (0, 1) and span == len(distinct) and bool((np.diff(repeats) <= 0).all())


def uninformative(codes: np.ndarray) -> dict[int, str]:
    """The variables (rows of `codes`) that are constant or mostly empty, each with its reason."""
    lowest, highest = codes.min(axis=1), codes.max(axis=1)
    reasons = dict.fromkeys(np.flatnonzero(lowest == highest).tolist(), "constant")
    for number in np.flatnonzero(highest == GAP).tolist():
        filled = np.count_nonzero(codes[number] != GAP)
        if filled < LEAST_FILLED * codes.shape[1]:
            reasons[number] = "mostly empty" if filled else "empty"
        elif filled == np.count_nonzero(codes[number] == lowest[number]):
            reasons[number] = "constant"
    return reasons
