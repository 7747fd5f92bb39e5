"""What NA, nan or * means in a column of words: a gap, or one of the categories."""

from collections import Counter
from collections.abc import Collection, Mapping

import pyarrow as pa
import pyarrow.compute as pc

from mmhc_core import words
from mmhc_core.data.cells import SYMBOLS
from mmhc_core.data.offers import Offer, Remark
from mmhc_core.data.order import on_scale

SPELLED = ("NA", "N/A", "n/a", "N.A.", "n.a.", "na")  # people write these too, and may mean an answer
MARKERS = (*SPELLED, "NaN", "nan", "NAN", "NULL", "null", "(null)", "<NA>", "\\N", "undefined", *SYMBOLS)
_COMPLETE = (  # sets of answers that leave no room for another category
    {"yes", "no", "y", "n", "maybe", "ja", "nein", "oui", "non", "si", "sí"},
    {"true", "false", "t", "f"},
    {"male", "female", "m", "f", "man", "woman", "other"},
    {"positive", "negative", "pos", "neg", "present", "absent"},
)
_REGIONS = {"europe", "asia", "africa", "oceania", "latam", "emea"}
FEW = 60


def marked_gaps(
    columns: Mapping[str, pa.ChunkedArray], among_numbers: Collection[str], choice: bool | None
) -> tuple[dict[str, pa.ChunkedArray], list[Remark]]:
    """The columns in which a marker is a gap, with those cells emptied, and what to say about it."""
    if choice is False:
        return {}, []
    found = {name: _markers_in(column) for name, column in columns.items()}
    spread = Counter(marker.strip() for markers in found.values() for marker in markers)
    marked: dict[str, pa.ChunkedArray] = {}
    gaps: dict[str, list[str]] = {}
    kept: dict[str, list[str]] = {}
    for name, markers in found.items():
        for marker in markers:
            bare = marker.strip()
            lost = choice or _is_gap(marker, columns[name], bare in among_numbers, spread[bare] > 1)
            (gaps if lost else kept).setdefault(name, []).append(bare)
            if lost:
                column = marked.get(name, columns[name])
                marked[name] = pc.if_else(pc.equal(column, marker), None, column)
    remarks: list[Remark] = []
    if gaps:
        said = f"Read {_spelled(gaps)} as missing in {words.listing(gaps)}."
        remarks.append(
            said if choice else Offer(said, f"Keep {_spelled(gaps)} as a category", {"na_is_missing": False})
        )
    if kept:
        said = f"Kept {_spelled(kept)} as a category in {words.listing(kept)}."
        said += " If it is a gap there, set it as missing."
        remarks.append(Offer(said, f"Read {_spelled(kept)} as missing", {"na_is_missing": True}))
    return marked, remarks


def _spelled(markers: Mapping[str, list[str]]) -> str:
    return " or ".join(sorted({marker for each in markers.values() for marker in each}))


def _markers_in(column: pa.ChunkedArray) -> list[str]:
    texts = pc.unique(column).drop_null()
    return texts.filter(pc.is_in(pc.utf8_trim_whitespace(texts), pa.array(MARKERS, texts.type))).to_pylist()


def _is_gap(marker: str, column: pa.ChunkedArray, among_numbers: bool, in_others: bool) -> bool:
    """A marker is a category where it is like the column's others: NA may be North America, and - a sign."""
    texts, bare = pc.unique(column).drop_null(), marker.strip()
    others = [text for each in texts[:FEW].to_pylist() if (text := each.strip()) and text not in MARKERS]
    folded, share = (
        {text.casefold() for text in others},
        pc.sum(pc.equal(column, marker)).as_py() / len(column),
    )
    if bare in SYMBOLS:
        signs = any(not any(map(str.isalnum, text)) for text in others)
        graded = bare == "-" and {"1+", "2+"} <= folded  # as a test strip is read
        stars = {"*", "**"} <= set(texts[:FEW].to_pylist())
        return not (signs or graded or stars) and len(others) != 1
    if bare not in SPELLED:
        return len(others) != 1 or bare.casefold() != "null"
    if len(folded) > 1 and (any(folded <= each for each in _COMPLETE) or on_scale(others)):
        return not column.null_count or bare == "NA"
    if column.null_count:
        return False
    unusual = not min(0.2, 0.6 / len(texts)) <= share <= 0.75
    short = sum(
        len(text) in (2, 3, 4) and text.isalpha() and text.isupper() == bare.isupper() for text in others
    )
    if bare.isalpha() and (short > len(others) / 2 or folded & _REGIONS):
        return among_numbers and unusual
    return not bare.isalpha() or unusual or among_numbers or in_others
