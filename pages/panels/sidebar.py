"""The sidebar of every page: Undo, the method, the dataset and the settings."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from mmhc_core import words
from mmhc_core.examples import EXAMPLES
from mmhc_core.structure.problem import Problem
from mmhc_core.structure.settings import PRESETS, RULES
from pages.panels import refusals
from pages.panels.controls import acting, bound, ruled
from pages.panels.text import md
from pages.server.internals import Container
from pages.state import reach
from pages.state.inputs import Change, Inputs
from pages.state.sources import ROWS, SEED
from pages.state.study import Study
from pages.state.tabs import Tab

OWN = "own"
SAMPLE = {"rows": ROWS, "seed": SEED}
SLIDERS: dict[str, tuple[float | None, ...]] = {
    "significance": (0.0001, 0.001, 0.005, 0.01, 0.05, 0.1, 0.2, 0.5),
    "max_conditioning": (0, 1, 2, 3, 4, 5, 6, None),
    "ess": (0.01, 0.1, 0.5, 1, 2, 5, 10, 20, 50, 100, 1000),
}
HEADINGS = {"significance": "Which pairs may be linked", "ess": "Which links are worth keeping"}
REFINED, PUBLISHED = "Refined", "MMHC as published"
METHODS_MEAN = (
    "**MMHC as published** tests which pairs may be linked, then searches among those. **Refined** goes on "
    "from there and tries every pair, which usually makes fewer errors. For the very settings of the paper, "
    "see the presets under Advanced."
)
OF_MMPC = ("significance", "max_conditioning", "rows_per_cell", "symmetry")


def sidebar(tab: Tab) -> dict[str, Container]:
    """Returns a place under each setting, for a remark that needs the run."""
    inputs, remarks = tab.study.inputs, {}
    change = tab.study.changer(inputs)
    _undo_and_redo(tab.study)
    _method(tab.study, inputs, change)
    _dataset(tab, inputs, change)
    for name in SLIDERS:
        if name in HEADINGS:
            st.markdown(f"**{HEADINGS[name]}**")
        remarks[name] = _setting(inputs, change, name)
    with st.expander("Advanced"):
        preset = next((name for name, settings in PRESETS.items() if settings == inputs.settings), None)
        st.segmented_control("Preset", list(PRESETS), **bound("preset", preset, partial(_use_preset, change)))
        for name in RULES:
            if name not in (*SLIDERS, "refine"):
                remarks[name] = _setting(inputs, change, name)
    return remarks


def idle_settings(problem: Problem) -> dict[str, str]:
    """The settings that cannot change this network, each with the reason."""
    idle = problem.idle_settings()
    if problem.size == 2:
        idle["max_conditioning"] = "Two variables leave none to hold fixed."
    if not problem.settings.mmpc:
        idle |= dict.fromkeys(OF_MMPC, "MMPC is turned off.")
    return idle


def _method(study: Study, inputs: Inputs, change: Change) -> None:
    def put(method: str) -> None:
        change(f"the switch to “{method}”", lambda now: reach.refined(now, method == REFINED))
        study.learn()

    wiring = bound("method", REFINED if inputs.settings.refine else PUBLISHED, put)
    st.segmented_control("Method", [REFINED, PUBLISHED], required=True, help=METHODS_MEAN, **wiring)


def _undo_and_redo(study: Study) -> None:
    history = study.history
    refusals.show("undo", "redo")
    with st.container(horizontal=True, gap="xsmall", key="history"):
        for verb, steps, action in (("Undo", history.past, study.undo), ("Redo", history.future, study.redo)):
            st.button(
                verb,
                help=md(f"{verb} {steps[-1].what}") if steps else None,
                icon=f":material/{verb.lower()}:",
                type="tertiary",
                disabled=not steps,
                **acting(verb.lower(), action, history),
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


def _setting(inputs: Inputs, change: Change, name: str) -> Container:
    def put(value: Any) -> None:
        change(f"the change to {RULES[name].label}", lambda now: now.with_settings(**{name: value}))

    ruled(name, RULES[name], getattr(inputs.settings, name), put, SLIDERS.get(name, ()))
    return st.empty()


def _use_preset(change: Change, name: str | None) -> None:
    if name:
        change(f"the preset “{name}”", lambda now: replace(now, settings=PRESETS[name], stricter=None))
