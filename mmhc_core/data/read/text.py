"""From bytes to text."""

import re

import chardet

from mmhc_core.data.offers import Offer, Remark

# With every encoding as a candidate, short Western text is taken for rare code pages.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in range(1250, 1258)),
    *("iso8859-2", "iso8859-7", "koi8-r"),
    *("cp932", "gb18030", "big5", "cp949"),
)
PRIOR = {"Windows-1252": 2}  # the commonest by far, and a lone £ or ² says little for or against it


def encodings_of(content: bytes) -> list[str]:
    """The encodings that fit, likeliest first. There are none unless the content is text."""
    found = chardet.detect_all(
        content, ignore_threshold=True, max_bytes=len(content) or 1, include_encodings=ENCODINGS
    )
    found.sort(key=lambda each: -each["confidence"] * PRIOR.get(each["encoding"] or "", 1))
    return [name for each in found if (name := each["encoding"])]


def encoding_remarks(content: bytes, encodings: list[str]) -> list[Remark]:
    """A word in the first of the encodings, unless that is Unicode, so that a wrong guess can be seen.

    >>> encoding_remarks("a;Łódź".encode("cp1250"), ["cp1250", "cp1252"])[0].label
    'Read it as cp1252: “£ódŸ”'
    """
    if encodings[0].lower().startswith(("ascii", "utf")):
        return []
    samples = re.findall(rb'[^\s,;|"]{0,30}[\x80-\xff][^ \t\r\n,;"]{0,30}', content[:100_000])[:200]
    sample, rival = next(
        (
            (each, other)
            for other in encodings[1:]
            for each in samples
            if each.decode(other, "ignore") != each.decode(encodings[0], "ignore")
        ),
        (samples[0] if samples else b"", None),
    )
    word = f", which gives “{sample.decode(encodings[0], 'ignore')}”" if sample else ""
    sentence = f"Read the text as {encodings[0]}{word}. If letters look wrong, set the encoding."
    if rival is None:
        return [sentence]
    return [Offer(sentence, f"Read it as {rival}: “{sample.decode(rival, 'ignore')}”", {"encoding": rival})]
