"""Opening a file. One in which no table is found is held, so that it can be read another way."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from mmhc_core.data.read import DETECT, SUFFIXES, NoTable, ReadOptions
from mmhc_core.files.networks import NETWORK_SUFFIXES
from pages.panels import refusals
from pages.panels.controls import acting, bound
from pages.panels.data.reading import option_controls
from pages.panels.text import md
from pages.panels.upload import uploader
from pages.state.tabs import Tab

HELD = "refused-file"
FORMATS = "CSV and other text, Excel, ODS, Parquet, SPSS, Stata, SAS, R or ARFF, also zipped."
ABOUT = (
    f"Tables: {' '.join(SUFFIXES)}. Networks to sample from: {' '.join(NETWORK_SUFFIXES)}, also packed, "
    "as .bif.gz. Projects: .mmhc. The file stays on the computer that runs this app."
)


class Refused(NamedTuple):
    name: str
    content: bytes
    options: ReadOptions
    why: NoTable


def file_box(tab: Tab, label: str) -> None:
    """The page must also draw `refused_file`."""

    def use(name: str, content: bytes) -> None:
        _discard()
        _open(tab, name, content, DETECT)

    uploader(label, "upload", use, ABOUT)
    st.caption(f"{FORMATS} Or pick an example under Dataset in the sidebar.")


def _open(tab: Tab, name: str, content: bytes, options: ReadOptions) -> None:
    try:
        tab.open_file(name, content, options)
    except NoTable as error:
        why = NoTable(
            str(error), error.detected, error.sheets, error.offers
        )  # without the frames of its call
        st.session_state[HELD] = Refused(name, content, options, why)
    else:
        _discard()


def _discard() -> None:
    st.session_state.pop(HELD, None)


def refused_file(tab: Tab) -> None:
    if (refused := st.session_state.get(HELD)) is None:
        return
    name, content, options, why = refused
    retry = partial(_open, tab, name, content)

    def put(option: str, value: Any) -> None:
        retry(ReadOptions(sheet=value) if option == "sheet" else replace(options, **{option: value}))

    with st.container(border=True):
        st.error(md(f"{name} was not opened, and {tab.study.inputs.source.title} stays. {why}"))
        for number, offer in enumerate(why.offers):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(md(offer.sentence), width="content")
                wiring = acting(f"refused-offer-{number}", retry, offer.applied_to(options))
                st.button(md(offer.label), type="primary", **wiring)
            refusals.show(f"refused-offer-{number}")
        if len(why.sheets) > 1:
            wiring = bound("refused-sheet", why.detected.sheet, partial(put, "sheet"))
            st.selectbox("Try another sheet", why.sheets, **wiring)
        option_controls("refused", options, why.detected, put)
        st.button("Discard this file", on_click=_discard)
