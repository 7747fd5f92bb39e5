"""The natural order of levels: along a scale, by their numbers, or else by the alphabet.

A scale is a familiar list of words, degrees of one quality (very unlikely … very likely), or ranges of a
number. Answers such as "Don't know" lie outside it, and come last.
"""

import re
from collections.abc import Callable, Sequence

_LISTS = (
    "none,no,zero,minimal,very low,vlow,low,mild,small,moderate,medium,med,middle,mid,normal,high,large,"
    "severe,very high,vhigh,very severe,extreme",
    "never,almost never,very rarely,hardly ever,rarely,seldom,occasionally,sometimes,about half the time,"
    "fairly often,often,frequently,usually,very often,very frequently,most of the time,almost always,always",
    "none of the time,a little of the time,some of the time,most of the time,all of the time",
    "never,yearly,once a year,less than monthly,less than once a month,a few times a year,monthly,"
    "once a month,a few times a month,weekly,once a week,a few times a week,several times a week,"
    "most days,daily,every day,once a day,several times a day",
    "not at all,several days,more than half the days,nearly every day",
    "terrible,very poor,very bad,poor,bad,below average,fair,okay,ok,average,above average,good,very good,"
    "excellent,outstanding",
    "definitely not,probably not,maybe,possibly,might or might not,probably,probably yes,definitely,"
    "definitely yes",
    "definitely would not,probably would not,might or might not,probably would,definitely would",
    "definitely will not,probably will not,might or might not,probably will,definitely will",
    "none,nothing,very little,little,a little,some,a fair amount,quite a bit,a lot,a great deal",
    "xs,s,m,l,xl,xxl",
)
_CYCLES = (  # these have an order, but no ends
    "monday,tuesday,wednesday,thursday,friday,saturday,sunday",
    "mon,tue,wed,thu,fri,sat,sun",
    "january,february,march,april,may,june,july,august,september,october,november,december",
    "jan,feb,mar,apr,may,jun,jul,aug,sep,oct,nov,dec",
)
_DEGREES = {
    word: degree
    for degree, words in (
        (-9, "not at all,none at all"),
        (-6, "not"),
        (-3, "not very,not so,not too,not that,not really,not much"),
        (1, "slightly,a little,a little bit,a bit,mildly"),
        (3, "somewhat,tend to,rather,partly,some"),
        (4, "moderately,fairly,a moderate amount"),
        (5, "mostly,quite,quite a bit"),
        (7, "very,strongly,much,highly,a lot"),
        (8, "very much,very strongly,a great deal"),
        (9, "extremely,completely,totally,absolutely,definitely,entirely,fully"),
    )
    for word in words.split(",")
}
_PLAIN = 6  # the degree of a quality that has no adverb
_ADVERB = "|".join(sorted(_DEGREES, key=len, reverse=True))
_GRADED = re.compile(rf"(?:({_ADVERB})\b ?)?(.*?)(?: ({_ADVERB}))?")
_AMOUNTS = {  # before a noun, as in "low risk" and "of little importance"
    "no": "not",
    "very low": "not very",
    "very little": "not very",
    "low": "slightly",
    "little": "slightly",
    "some": "some",
    "moderate": "moderately",
    "medium": "moderately",
    "high": "very",
    "great": "very",
    "very high": "extremely",
}
_AMOUNT = re.compile(rf"^(?:of )?({'|'.join(_AMOUNTS)}) (?=\w+$)")
_OPPOSITES = {
    "bad": ("good",),
    "poor": ("good",),
    "negative": ("positive",),
    "oppose": ("support", "favor", "favour"),
    "worse": ("better",),
    "difficult": ("easy",),
    "hard": ("easy",),
    "false": ("true",),
    "less": ("more",),
    "lower": ("higher",),
}
_MIDDLE = re.compile(r"neutral|undecided|(neither|equally)\b.*|(about )?the same|no change|average|mixed")
_NO_ANSWER = re.compile(
    r"(i )?((do not|don'?t) know|(would |'d )?(prefer|rather) not\b.*|(am )?(not sure|unsure))\b.*"
    r"|(can'?t|cannot) (say|choose|tell)|no (opinion|answer|response|data)|refus(ed|al)( to answer)?"
    r"|declined?( to \w+)?|not (stated|answered|asked|recorded|available|known|reported)"
    r"|(not applicable|does(n'?t| not) apply)\b.*|unknown|n/?a|dk(/\w+)?|\(?missing\)?|skipped"
)
_LEADING_NUMBER = re.compile(
    r"(?:(<|≤|under|below|less than|fewer than|up to)|(>|≥|over|above|more than))?[= $€£]*(-?\d+(?:\.\d+)?)"
)
_RANGE = re.compile(r"\d\D{0,7}?([-–—]| to )[< $€£]*-?\d|\d\D{0,7}\+|\b(or|and) (more|less|over|under|older)")
_SIZES = {"minute": 1, "hour": 60, "day": 1440, "week": 10080, "month": 43830, "year": 525960}
_NOTHING = ("none", "never")


def is_no_answer(level: str) -> bool:
    """Whether a level says that no answer was given, as "Don't know" and "Refused" do."""
    return bool(_NO_ANSWER.fullmatch(_plain(level)))


def natural_order(levels: Sequence[str]) -> list[str]:
    """Sort levels as a reader would.

    >>> natural_order(["10-19", "20+", "<5", "5-9"]), natural_order(["Unsure", "Likely", "Very unlikely"])
    (['<5', '5-9', '10-19', '20+'], ['Very unlikely', 'Likely', 'Unsure'])
    """
    if scale := on_scale(levels):
        return [*scale, *sorted(set(levels).difference(scale), key=_key)]
    places = _listed([_plain(level) for level in levels], _CYCLES)
    return _by_place(levels, places) if places else sorted(levels, key=_key)


def on_scale(levels: Sequence[str]) -> list[str]:
    """The levels that are answers, in their order, if they make a scale; otherwise none.

    >>> on_scale(["High", "Refused", "Low"]), on_scale(["Paris", "Rome"])
    (['Low', 'High'], [])
    """
    if len(levels) > 60:
        return []
    answers = [level for level in levels if not is_no_answer(level) and _plain(level) != "other"]
    texts = [_plain(level) for level in answers]
    readings: tuple[Callable[[list[str]], Sequence[float]], ...] = (_worded, _ranged, _numbered)
    places = next(filter(None, (reading(texts) for reading in readings)), ()) if len(texts) > 1 else ()
    return _by_place(answers, places) if places else _all_but_one(answers, texts)


def _all_but_one(answers: list[str], texts: list[str]) -> list[str]:
    """A scale of four to nine worded points beside one answer of another sort, such as "Never used it"."""
    if not 5 <= len(texts) <= 10:
        return []
    scales = [
        _by_place(answers[:at] + answers[at + 1 :], places)
        for at in range(len(texts))
        if (places := _worded(texts[:at] + texts[at + 1 :]))
    ]
    return scales[0] if len(scales) == 1 else []


def _plain(level: str) -> str:
    return level.casefold().replace("’", "'").replace("_", " ").rstrip(".")


def _by_place(levels: Sequence[str], places: Sequence[float]) -> list[str]:
    place = dict(zip(levels, places, strict=True))
    return sorted(levels, key=lambda level: (place[level], _key(level)))


def _listed(texts: list[str], lists: Sequence[str]) -> Sequence[float]:
    for words in (each.split(",") for each in lists):
        if all(text in words for text in texts):
            return [words.index(text) for text in texts]
    return ()


def _worded(texts: list[str]) -> Sequence[float]:
    return _listed(texts, _LISTS) or _graded(texts)


def _graded(texts: list[str]) -> Sequence[float]:
    """The place of each text among degrees of one quality and of its opposite."""
    parts = {
        text: found
        for text in texts
        if not _MIDDLE.fullmatch(text) and (found := _GRADED.fullmatch(_with_adverb(text)))
    }
    qualities = sorted({found[2] for found in parts.values()} - {""})
    lower = [one for one in qualities if any(_is_opposite(one, other) for other in qualities)]
    graded = len(parts) < len(texts) or any(found[1] or found[3] for found in parts.values())
    if (
        len(qualities) - len(lower) > 1
        or len(parts) < 2
        or not (graded or qualities[0] in ("agree", "dissatisfied"))
    ):
        return ()
    degrees = {
        text: _DEGREES.get(found[1] or found[3], _PLAIN) * (-1 if found[2] in lower else 1)
        for text, found in parts.items()
    }
    if qualities and not lower and qualities[0].startswith(("dis", "un")) and len(parts) < len(texts):
        return [-degrees.get(text, 0) for text in texts]  # only the lower half of a scale was ticked
    return [degrees.get(text, 0 if lower else 2) for text in texts]


def _with_adverb(text: str) -> str:
    """A degree of a quality in the usual wording.

    >>> _with_adverb("of little importance"), _with_adverb("not likely at all")
    ('slightly important', 'not at all likely')
    """
    text = _AMOUNT.sub(lambda found: f"{_AMOUNTS[found[1]]} ", text).replace("importance", "important")
    return re.sub(r"^not (.+) at all$", r"not at all \1", text)


def _is_opposite(lower: str, upper: str) -> bool:
    prefixed = lower.endswith(upper) and lower.removesuffix(upper) in ("un", "dis", "in", "im", "ir")
    return prefixed or upper in _OPPOSITES.get(lower, ())


def _ranged(texts: list[str]) -> Sequence[float]:
    """The start of each of such ranges as "Under 6 months", "1-2 years" and "3+ years"."""
    starts = [_LEADING_NUMBER.match(_ungrouped("0" if text in _NOTHING else text)) for text in texts]
    places, ranges = [], 0
    for text, found in zip(texts, starts, strict=True):
        if found is None:
            return ()
        unit = re.search("|".join(_SIZES), text)
        size = (_SIZES[unit[0]] if unit else 1) * (1000 if re.search(r"\dk\b", text) else 1)
        places.append(float(found[3]) * size + 1e-6 * (bool(found[2]) - bool(found[1])))
        ranges += bool(found[1] or found[2] or _RANGE.search(text))
    return places if ranges and len(set(places)) == len(places) else ()


def _numbered(texts: list[str]) -> Sequence[float]:
    """The numbers of such points as "1 - Poor", "2" and "3 - Good". Numbered names make no scale."""
    points = [
        found for text in texts if (found := re.fullmatch(r"\(?(-?\d{1,4})\b[-–=:.() ]*(\D*?)\)?", text))
    ]
    if len(points) < len(texts) or len({int(found[1]) for found in points}) < len(texts):
        return ()
    names = [found[2] for found in points]
    return (
        [int(found[1]) for found in points]
        if not all(names) or len(set(names)) <= 2 or _worded(names)
        else ()
    )


def _ungrouped(text: str) -> str:
    return re.sub(r"(?<=\d),(?=\d{3})", "", text)


def _key(level: str) -> tuple[object, ...]:
    text = level.casefold()
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(20), text)
    if found := _LEADING_NUMBER.match(_ungrouped(text)):
        return 0, float(found[3]), bool(found[2]) - bool(found[1]), padded, level
    return 1, padded, level
