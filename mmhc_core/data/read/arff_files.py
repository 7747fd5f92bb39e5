"""ARFF, the format of Weka and OpenML."""

import io
import re

import arff
import pandas as pd

from mmhc_core.data.limits import check_shape
from mmhc_core.data.read.reading import Reading, ReadOptions
from mmhc_core.data.read.text import encodings_of

_DATE = re.compile(r"""^(@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)date\b.*""", re.IGNORECASE | re.MULTILINE)


def read_arff(content: bytes, options: ReadOptions) -> Reading:
    """A nominal attribute is a category with the levels that it declares."""
    text = content.decode(options.encoding or encodings_of(content)[0]).removeprefix("\ufeff")
    text = _DATE.sub(r"\1string", text)  # the library knows no dates, which `prepare` finds in text
    decoded = arff.ArffDecoder().decode(io.StringIO(text, newline=None), return_type=arff.DENSE_GEN)
    attributes = dict(decoded["attributes"])
    check_shape(max(0, text.count("\n") - len(attributes) - 100), len(attributes))
    frame = pd.DataFrame(decoded["data"], columns=list(attributes))
    types = {
        name: pd.CategoricalDtype(list(dict.fromkeys(kind)))
        if isinstance(kind, list)
        else str
        if kind == "STRING"
        else float
        for name, kind in attributes.items()
    }
    return Reading(frame.astype(types))
