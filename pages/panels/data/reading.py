"""How the file was read, and the controls that override it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from mmhc_core.data.read import SEPARATORS, ReadOptions
from pages.panels.controls import bound
from pages.state.inputs import Change
from pages.state.sources import Source

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB 18030)",
    "big5": "Chinese (Big5)",
    "cp949": "Korean",
}
CHOICES: dict[str, tuple[str, Mapping[Any, str]]] = {
    "separator": ("Separator", SEPARATORS),
    "encoding": ("Encoding", ENCODINGS),
    "decimal": ("Decimal mark", {".": "point", ",": "comma"}),
    "header": ("The first row holds", {True: "names", False: "data"}),
    "na_is_missing": ("NA among words is", {False: "a category", True: "missing"}),
}
COUNTS = {"skip_rows": "Rows to skip above the table", "skip_footer": "Rows to skip under the table"}
DETECTED = "detect"


def reading_controls(source: Source, change: Change) -> None:
    """Show only the options that apply to this kind of file."""
    if not (reading := source.reading):
        return
    if len(reading.sheets) > 1:
        st.selectbox("Sheet", reading.sheets, **_wired(change, "sheet", str(reading.detected.sheet)))
    names = [name for name in [*CHOICES, *COUNTS] if getattr(reading.detected, name) is not None]
    if not names:
        return
    with st.expander("How the file was read", expanded=replace(source.options, sheet=None) != ReadOptions()):
        places = st.columns(3)
        for position, name in enumerate(names):
            with places[position % len(places)]:
                _option(change, name, getattr(source.options, name), getattr(reading.detected, name))


def _wired(change: Change, name: str, value: Any) -> dict[str, Any]:
    def reread(new: Any, source: Source) -> Source:
        return (
            source.on_sheet(new) if name == "sheet" else source.reread(replace(source.options, **{name: new}))
        )

    def put(new: Any) -> None:
        edit = partial(reread, None if new == DETECTED and name != "sheet" else new)
        change("the change to how the file is read", lambda now: now.with_source(edit))

    return bound(f"reading-{name}", value, put)


def _option(change: Change, name: str, given: Any, used: Any) -> None:
    if name in COUNTS:
        wiring = _wired(change, name, given)
        st.number_input(COUNTS[name], 0, value=None, placeholder=f"Detected: {used}", **wiring)
        return
    label, known = CHOICES[name]
    shown = {DETECTED: f"Detected: {known.get(used, used)}" if given is None else "Detect", **known}
    if given is not None:
        shown.setdefault(given, str(given))
    wiring = _wired(change, name, DETECTED if given is None else given)
    st.selectbox(label, list(shown), format_func=shown.__getitem__, **wiring)
