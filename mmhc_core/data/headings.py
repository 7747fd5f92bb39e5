"""What a table says about a column besides its cells: its name, and what its file recorded.

A reader leaves the latter in `frame.attrs`, by column: "labels" holds a description, "codes" the number
behind each value label, and "texts" lists the categoricals that are only a compact way to hold text.
"""

import re
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple

import pandas as pd

Role = Literal["identifier", "numbering", "code", "measure", ""]

_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|#")
_IDENTIFIERS = {"id", "ids", "identifier", "uid", "uuid", "guid", "seqn", "mrn"}
_CODES = {"code", "zip", "zipcode", "postcode", "plz", "fips"}
_NUMBERINGS = re.compile(
    r"#|no|nr|num|number|numero|número|nummer|index|idx|key|row|rownames|record|obs|serial|case|subject|subj"
    r"|participant|respondent|patient|person|student|customer|household|(?!.*(?:[apo]|ac|val|flu|sol|qu|ybr|cov|hum)id$).+id|pid"
)
_MEASURES = re.compile(
    r"(age|year|yr|month|week|day|hour|minute|second|time|duration|height|weight|length|width|depth|size|score"
    r"|mark|point|dose|price|cost|amount|income|salary|wage|count|total|temp|temperature|rate|percent|distance"
    r"|revenue|sale|profit|budget|population|gdp|volume|speed|alter|jahr|edad|año|âge|année|kg|cm|mm|km|mg|ml)s?"
)


class Heading(NamedTuple):
    name: str
    label: str = ""
    codes: Mapping[str, float] = MappingProxyType({})
    text: bool = False

    @property
    def role(self) -> Role:
        """What the name suggests. A numbering is an identifier only if its values look like one too.

        >>> [Heading(name).role for name in ("PassengerId", "Sample Number", "zip", "age_yrs", "uric acid")]
        ['identifier', 'numbering', 'code', 'measure', '']
        """
        parts = [part.casefold() for part in _WORD.findall(self.name)] or [""]
        if parts[-1] in _IDENTIFIERS:
            return "identifier"
        if parts[-1] in _CODES and "of" not in parts:
            return "code"
        if any(map(_MEASURES.fullmatch, parts)):
            return "measure"
        if parts[-1] == "index" and not all(map(_NUMBERINGS.fullmatch, parts)):
            return ""  # of prices, say
        if parts[0] in _IDENTIFIERS or _NUMBERINGS.fullmatch(parts[-1]):
            return "numbering" if len(parts) <= 3 and not {"of", "per"}.intersection(parts) else ""
        return ""


def attach(frame: pd.DataFrame, headings: Iterable[Heading]) -> None:
    """Record in a frame what its file says about its columns."""
    known = list(headings)
    recorded = {
        "labels": {each.name: " ".join(each.label.split()) for each in known if each.label.strip()},
        "codes": {each.name: dict(each.codes) for each in known if each.codes},
        "texts": [each.name for each in known if each.text],
    }
    frame.attrs.update({key: value for key, value in recorded.items() if value})


def headings_of(frame: pd.DataFrame, names: Iterable[str] = ()) -> dict[str, Heading]:
    """The headings of these columns, or else of all."""
    labels, codes = (
        each if isinstance(each := frame.attrs.get(key), dict) else {} for key in ("labels", "codes")
    )
    texts = set(each) if isinstance(each := frame.attrs.get("texts"), list) else set()
    return {
        name: Heading(name, str(labels.get(name, "")), codes.get(name, {}), name in texts)
        for name in names or map(str, frame.columns.tolist())
    }
