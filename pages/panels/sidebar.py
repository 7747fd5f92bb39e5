"""The sidebar of every page: Undo, the dataset and the settings."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from mmhc_core import words
from mmhc_core.examples import EXAMPLES
from mmhc_core.structure.settings import PRESETS, RULES
from pages.panels.controls import bound, ruled
from pages.panels.text import md
from pages.state.inputs import Change, Inputs
from pages.state.sources import ROWS, SEED
from pages.state.study import Study
from pages.state.tabs import Tab

OWN = "own"
SAMPLE = {"rows": ROWS, "seed": SEED}
SLIDERS: dict[str, tuple[float | None, ...]] = {
    "ess": (0.01, 0.1, 0.5, 1, 2, 5, 10, 20, 50, 100, 1000),
    "significance": (0.0001, 0.001, 0.005, 0.01, 0.05, 0.1, 0.2, 0.5),
    "max_conditioning": (0, 1, 2, 3, 4, 5, 6, None),
}


def sidebar(tab: Tab) -> None:
    inputs = tab.study.inputs
    change = tab.study.changer(inputs)
    _undo_and_redo(tab.study)
    _dataset(tab, inputs, change)
    for name in SLIDERS:
        _setting(inputs, change, name)
    with st.expander("Advanced"):
        preset = next((name for name, settings in PRESETS.items() if settings == inputs.settings), None)
        st.segmented_control("Preset", list(PRESETS), **bound("preset", preset, partial(_use_preset, change)))
        for name in RULES:
            if name not in SLIDERS:
                _setting(inputs, change, name)


def _undo_and_redo(study: Study) -> None:
    history = study.history
    with st.container(horizontal=True, gap="xsmall", key="history"):
        for verb, steps, action in (("Undo", history.past, study.undo), ("Redo", history.future, study.redo)):
            st.button(
                verb,
                key=verb.lower(),
                help=md(f"{verb} {steps[-1].what}") if steps else None,
                icon=f":material/{verb.lower()}:",
                type="tertiary",
                disabled=not steps,
                on_click=action,
            )


def _dataset(tab: Tab, inputs: Inputs, change: Change) -> None:
    def choose(key: str) -> None:
        if key == OWN:
            tab.on_uploads = True
        else:
            tab.open_example(key)

    def draw_again(name: str, value: Any) -> None:
        what = f"the change to {SAMPLE[name].label}"
        change(what, lambda now: now.with_source(lambda source: replace(source, **{name: value})))

    source, data, own = inputs.source, inputs.data, tab.browser.uploads
    titles = {OWN: f"Yours: {own.inputs.source.title}"} if own else {}
    titles |= {key: example.title for key, example in EXAMPLES.items()}
    chosen = bound("dataset", source.example.key if source.example else OWN, choose)
    st.selectbox("Dataset", list(titles), format_func=titles.__getitem__, **chosen)
    with st.container():
        if source.network:
            for column, (name, rule) in zip(st.columns(2, gap="xsmall"), SAMPLE.items(), strict=True):
                with column:
                    ruled(f"sample-{name}", rule, getattr(source, name), partial(draw_again, name))
        else:
            st.caption(f"{words.count(data.rows, 'row')}, {words.count(len(data.names), 'variable')}")


def _setting(inputs: Inputs, change: Change, name: str) -> None:
    def put(value: Any) -> None:
        change(f"the change to {RULES[name].label}", lambda now: now.with_settings(**{name: value}))

    ruled(name, RULES[name], getattr(inputs.settings, name), put, SLIDERS.get(name, ()))


def _use_preset(change: Change, name: str | None) -> None:
    if name:
        change(f"the preset “{name}”", lambda now: replace(now, settings=PRESETS[name], unrefined_score=None))
