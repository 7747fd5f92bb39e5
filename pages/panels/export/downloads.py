"""The buttons that give the run as a file."""

import re
from functools import partial
from pathlib import PurePath

import streamlit as st

from mmhc_core import words
from mmhc_core.errors import InputError
from mmhc_core.files.export import FORMATS, Subject, changed_names
from mmhc_core.files.script import Loader
from mmhc_core.files.sheets import write_csv
from pages.panels.controls import table
from pages.panels.text import md
from pages.state.sources import Source
from pages.state.view import View


def _stem(source: Source) -> str:
    stem = source.example.key if source.example else re.sub(r"[^\w-]+", "-", PurePath(source.title).stem)
    return stem.strip("-")[:80] or "network"


def _loader(source: Source) -> Loader:
    sample = {"rows": source.rows, "seed": source.seed} if source.network else {}
    if source.example:
        return Loader.of_example(source.title, source.example.key, **sample)
    if source.network:
        return Loader.of_network(source.title, **sample)
    return Loader.of_file(source.title, source.options) if source.reading else Loader.of_project(source.title)


def subject_of(view: View) -> Subject:
    outcome = view.chosen.outcome if view.chosen.outcome in view.run.data.names else None
    return Subject(view.project(), outcome, _loader(view.inputs.source))


def heading(title: str, about: str) -> None:
    st.subheader(title, anchor=False)
    st.caption(about)


def downloads(view: View, *keys: str) -> None:
    """A row of buttons. A file is made only when its button is pressed."""
    refusals: dict[str, list[str]] = {}
    subject, stem = subject_of(view), _stem(view.inputs.source)
    with st.container(horizontal=True):
        for key in keys:
            chosen, refused = FORMATS[key], False
            try:
                chosen.check(view.run)
            except InputError as error:
                refusals.setdefault(str(error), []).append(chosen.label)
                refused = True
            st.download_button(
                chosen.label,
                partial(chosen.content, subject),
                f"{stem}{f'-{chosen.what}' if chosen.what else ''}{chosen.suffixes[0]}",
                chosen.mime,
                key=f"export-{key}",
                help=chosen.help if len(keys) > 1 else None,
                on_click="ignore",
                type="primary" if key == "project" else "secondary",
                icon=":material/download:",
                disabled=refused,
            )
    for reason, labels in refusals.items():
        st.warning(md(f"{words.listing(labels)} cannot be written. {reason}"))


def ranges(view: View) -> None:
    data = view.run.data
    if numbers := [name for name, kind in zip(data.names, data.kinds, strict=True) if kind == "number"]:
        st.caption(
            md(f"BIF and XDSL hold no numbers, so they use the ranges of {words.listing(numbers, 3)}.")
        )


def renamings(view: View) -> None:
    changed = view.memo("changed names", partial(changed_names, view.run))
    if len(changed):
        with st.expander(
            f"BIF and XDSL change {words.count(len(changed), 'name or level', 'names or levels')}"
        ):
            table(changed, 6)
            st.download_button(
                "Name mapping",
                partial(write_csv, changed),
                f"{_stem(view.inputs.source)}-names.csv",
                "text/csv",
                key="export-names",
                on_click="ignore",
                icon=":material/download:",
            )
