"""The saved form of the kept effects and queries."""

from typing import Any

from mmhc_core.analysis.effect.question import Asked
from mmhc_core.analysis.kept import Kept, KeptQuery
from mmhc_core.errors import expect
from mmhc_core.files.project.archive import Json, finite, texts, typed


def pack_kept(item: Kept) -> Json:
    return {"kind": "effect" if isinstance(item, Asked) else "query", **vars(item)}


def unpack_kept(saved: Json) -> Kept:
    outcome = typed(saved["outcome"], str)
    if saved["kind"] == "query":
        parts = (
            tuple((typed(n, str), _given(given)) for n, given in saved[key]) for key in ("observed", "forced")
        )
        return KeptQuery(outcome, *parts)
    expect(saved["kind"] == "effect", "a kept answer is neither an effect nor a query")
    levels, adjust = saved["levels"], saved["adjust"]
    return Asked(
        typed(saved["exposure"], str),
        outcome,
        None if levels is None else _given(typed(levels, list)),
        None if adjust is None else texts(adjust),
        typed(saved["event"], str, type(None)),
    )


def _given(value: Any) -> Any:
    """A label, a number, or a pair of them, in which None is an open end."""
    if isinstance(value, list):
        start, end = (None if each is None else _given(typed(each, str, float, int)) for each in value)
        return start, end
    return value if type(value) in (str, int) else finite(value)
