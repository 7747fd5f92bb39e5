"""How the file was read, and the controls that override it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from mmhc_core.data.read import SEPARATORS, Reading, ReadOptions
from pages.panels.controls import Listener, bound
from pages.state.inputs import Change
from pages.state.sources import Source

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac)",
    "cp1250": "Central European (Windows-1250)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows-1253)",
    "iso8859-7": "Greek (ISO 8859-7)",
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
    "skip_totals": ("Rows of totals are", {True: "skipped", False: "data"}),
}
COUNTS = {"skip_rows": "Rows to skip above the table", "skip_footer": "Rows to skip under the table"}
DETECTED = "detect"
ACROSS = 4
Put = Callable[[str, Any], None]  # takes an option's name and its value


def reading_controls(source: Source, change: Change) -> None:
    if not (reading := source.reading):
        return

    def put(name: str, value: Any) -> None:
        def reread(now: Source) -> Source:
            return (
                now.on_sheet(value) if name == "sheet" else now.reread(replace(now.options, **{name: value}))
            )

        change("the change to how the file is read", lambda now: now.with_source(reread))

    if len(reading.sheets) > 1:
        wiring = bound("reading-sheet", str(reading.detected.sheet), partial(put, "sheet"))
        st.selectbox("Sheet", reading.sheets, **wiring)
    with st.expander("How the file was read"):
        option_controls("reading", source.options, reading.detected, put)
        _split(reading, put)


def option_controls(place: str, given: ReadOptions, used: ReadOptions, put: Put) -> None:
    """Show only the options that apply to this kind of file."""
    names = [name for name in [*CHOICES, *COUNTS] if getattr(used, name) is not None]
    for position, name in enumerate(names):
        if position % ACROSS == 0:
            places = st.columns(ACROSS)
        with places[position % ACROSS]:
            _option(f"{place}-{name}", name, getattr(given, name), getattr(used, name), partial(put, name))


def _option(key: str, name: str, given: Any, used: Any, put: Listener) -> None:
    if name in COUNTS:
        st.number_input(
            COUNTS[name], 0, value=None, placeholder=f"Detected: {used}", **bound(key, given, put)
        )
        return
    label, known = CHOICES[name]
    shown = {DETECTED: f"Detected: {known.get(used, used)}" if given is None else "Detect", **known}
    if given is not None:
        shown.setdefault(given, str(given))
    wiring = bound(
        key, DETECTED if given is None else given, lambda new: put(None if new == DETECTED else new)
    )
    st.selectbox(
        label,
        list(shown),
        format_func=lambda option: shown.get(option, option),
        accept_new_options=name in ("separator", "encoding"),
        **wiring,
    )


def _split(reading: Reading, put: Put) -> None:
    split = reading.detected.split or ()
    parts = tuple(f"{name}: " for name in split)
    texts = [str(name) for name, dtype in reading.frame.dtypes.items() if dtype.kind == "O"]
    st.multiselect(
        "Columns with several answers in a cell",
        list(dict.fromkeys([*split, *(name for name in texts if not name.startswith(parts))])),
        placeholder="None",
        help="Each answer in a cell such as “bus;tram” becomes a column of no and yes.",
        **bound("reading-split", list(split), partial(put, "split")),
    )
