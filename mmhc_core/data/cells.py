"""What the text in a cell stands for: a gap, a number or a date."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

BLANKS = frozenset({"", "?", "#n/a", "#null!", "#div/0!", "#value!", "#ref!", "#num!", "#name?"})
# These are gaps among numbers, but may be categories among words.
SYMBOLS = (".", "..", "...", "…", "-", "--", "---", "–", "—", "*", "**", "***", "??", "???", ":", "_")
NOT_NUMBERS = frozenset(
    {
        "na",
        "n/a",
        "n.a.",
        "n.a",
        "<na>",
        "nan",
        "null",
        "(null)",
        "none",
        "missing",
        "undefined",
        "\\n",
        *SYMBOLS,
    }
)
GAP_TEXTS = BLANKS | NOT_NUMBERS

_UNIT = r"[$€£¥%]"
_GROUP = "[GROUP' ’\xa0\u202f]"
_DIGITS = rf"(?:\d{{1,15}}|[1-9]\d{{0,2}}(?:{_GROUP}\d{{3}}){{1,4}})"
_NUMBER = (
    rf"^(?:[-+−]?(?:{_UNIT}[ \xa0]?)?|{_UNIT}[-−])(?:{_DIGITS}(?:[POINT]\d*)?|[POINT]\d+)(?:[eE][-+]?\d+)?"
    rf"(?:[ \xa0]?{_UNIT})?$|^[-+]?[iI]nf$"
)
NUMBER = {point: _NUMBER.replace("GROUP", group).replace("POINT", point) for point, group in (".,", ",.")}
_ACCOUNTING = r"^\(([^-+()]+)\)$|^([^-+]*\d)-$"
_WITH_UNIT = r"^(?P<amount>[-+−]?[\d.,]*\d)[ \xa0]?(?P<unit>[\pL°][\pL°/²³]{0,11}[23]?\.?)$"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?\s?(?:[ap]\.?m\.?)?\s?(?:z|[a-z]{3,4})?(?:[-+]\d\d?:?\d{0,2})?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)"
    rf"|\d\d?[-. ]*{_MONTH}[-, ]*\d{{2,4}}|{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}"
)
DATE = re.compile(rf"(?:[a-z]{{3,9}},? )?(?:{_DAY})(?:[t, ]+{_CLOCK})?|{_CLOCK}", re.IGNORECASE)


def is_number(text: str) -> bool:
    """Whether the text is a number, with either decimal mark."""
    return any(re.match(pattern, text.strip()) for pattern in NUMBER.values())


def is_gap(texts: pa.Array) -> np.ndarray:
    """Which of these trimmed texts would be gaps among numbers."""
    return np.asarray(pc.is_in(pc.utf8_lower(texts), pa.array([*GAP_TEXTS, None], texts.type)))


def to_numbers(texts: pa.Array, decimal: str = ".") -> np.ndarray:
    """The number in each trimmed text, or NaN. More digits than a float can hold make a code, not a number.

    >>> to_numbers(pa.array(["1.234,5", "12 %", "1" * 18, "x"]), ",").tolist()
    [1234.5, 12.0, nan, nan]
    """
    if pc.any(
        wide := pc.match_substring_regex(texts, "[０-９]")
    ).as_py():  # as East Asian keyboards type them
        texts = pc.if_else(wide, pc.utf8_normalize(texts, "NFKC"), texts)
    plain = pc.match_substring_regex(texts, NUMBER[decimal])
    if pc.any(plain).as_py() and not pc.all(plain).as_py():  # beside other numbers, (5) and 5- are negative
        texts = pc.replace_substring_regex(texts, _ACCOUNTING, r"-\1\2")
        plain = pc.match_substring_regex(texts, NUMBER[decimal])
    texts = pc.if_else(plain, texts, None)
    if decimal == ",":
        texts = pc.replace_substring(pc.replace_substring(texts, ".", ""), ",", ".")
    try:
        numbers = pc.cast(texts, pa.float64())
    except pa.ArrowInvalid:
        bare = pc.replace_substring_regex(pc.replace_substring(texts, "−", "-"), r"[^-\d.eEiInf]", "")
        numbers = pc.cast(bare, pa.float64())
    return numbers.to_numpy(zero_copy_only=False)


def with_unit(texts: pa.Array, numbers: np.ndarray) -> tuple[np.ndarray, str]:
    """`numbers` with those of the texts such as "50 kg" added, and the unit, if nearly all have the same.

    >>> with_unit(pa.array(["1 year", "2,5 years", "3"]), np.array([np.nan, np.nan, 3]))
    (array([1. , 2.5, 3. ]), 'years')
    """
    parts = pc.extract_regex(texts, _WITH_UNIT)
    units = pc.struct_field(parts, "unit")
    stems = pc.replace_substring_regex(pc.utf8_lower(units), r"(..)s\.?$", r"\1")
    tallies = pc.value_counts(stems.drop_null())
    if not len(tallies):
        return numbers, ""
    most = int(np.argmax(tallies.field("counts")))
    same = pc.fill_null(pc.equal(stems, tallies.field("values")[most]), False)
    if tallies.field("counts")[most].as_py() < 0.9 * (len(units) - units.null_count):
        return numbers, ""
    amounts = pc.if_else(same, pc.struct_field(parts, "amount"), None)
    found = min((to_numbers(amounts, mark) for mark in ".,"), key=lambda each: np.isnan(each).sum())
    return np.fmax(numbers, found), pc.max(units.filter(same)).as_py()


def are_codes(texts: pa.Array) -> bool:
    """Whether different trimmed texts that read as numbers would lose something as numbers.

    >>> [are_codes(pa.array(each.split())) for each in ("1.1 1.10", "01 1", "02134 10001", "1.5 1.50")]
    [True, True, True, False]
    """
    padded = texts.filter(pc.match_substring_regex(texts, r"^0\d+$"))
    if len(padded) and not pc.any(pc.match_substring_regex(texts, r"\d[.,]\d")).as_py():
        bare = pc.replace_substring_regex(padded, r"^0+(\d)", r"\1")
        return pc.max(pc.utf8_length(padded)).as_py() > 3 or pc.any(pc.is_in(bare, texts)).as_py()
    tens = texts.filter(pc.match_substring_regex(texts, r"^\d+\.[12]0$"))
    if not len(tens) or pc.any(pc.match_substring_regex(texts, r"\.(0|[3-9]\d|\d{3})")).as_py():
        return False
    return pc.any(pc.is_in(pc.utf8_slice_codeunits(tens, 0, -1), texts)).as_py()


def written(value: object) -> str:
    """A value as a level: 1 and 1.0 are both "1"."""
    if isinstance(value, float | np.floating):
        return str(value + 0).removesuffix(".0")
    return str(value)
