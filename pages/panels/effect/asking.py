"""The controls that put the question together."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from mmhc_core.analysis.effect.question import Asked, Question, has_mean, question
from mmhc_core.errors import InputError
from mmhc_core.graph.dag import neighbours_of, parents_of, topological
from pages.panels.controls import bound
from pages.state.selections import Selections
from pages.state.view import View

MEAN = None


def _usual(view: View) -> Asked:
    """What was asked last, as far as its variables are there; or else an outcome and what leads to it."""
    run, chosen, names = view.run, view.chosen, view.run.data.names
    parents, before = parents_of(run.arcs), chosen.effect
    last = next((name for name in topological(names, run.arcs)[::-1] if parents[name]), names[-1])
    wanted = (before.outcome if before else None, chosen.query_outcome, chosen.outcome, last)
    outcome = next(name for name in wanted if name in names)
    causes = (
        before.exposure if before else None,
        *parents[outcome],
        *neighbours_of(run.arcs)[outcome],
        *names,
    )
    exposure = next(name for name in causes if name in names and name != outcome)
    assert exposure and outcome
    if before and (before.exposure, before.outcome) == (exposure, outcome):
        return replace(
            before, adjust=before.adjust and tuple(name for name in before.adjust if name in names)
        )
    return Asked(exposure, outcome)


def choose(chosen: Selections, asked: Asked, part: str, name: str) -> None:
    """Another exposure or outcome. Choosing one as the other swaps them."""
    pair = {"exposure": asked.exposure, "outcome": asked.outcome}
    if name != pair[part]:
        pair = {each: pair[part] if own == name else own for each, own in pair.items()} | {part: name}
        chosen.effect = Asked(pair["exposure"], pair["outcome"])


def change(chosen: Selections, asked: Asked, part: str, value: Any) -> None:
    value = tuple(value) if isinstance(value, list) else value
    chosen.effect = replace(asked, **{part: value})


def ask(view: View) -> Asked:
    chosen, data, asked = view.chosen, view.run.data, _usual(view)
    chosen.effect = chosen.effect or asked  # so that it does not change with the arcs
    for part, label, column in zip(("exposure", "outcome"), ("Effect of", "On"), st.columns(2), strict=True):
        wiring = bound(f"effect-{part}", getattr(asked, part), partial(choose, chosen, asked, part))
        column.selectbox(label, data.names, **wiring)
    check = partial(question, data, asked.exposure, asked.outcome, adjust=None)
    try:
        usual = check(None, event=None)
    except InputError:
        return Asked(asked.exposure, asked.outcome)
    if asked.event not in data.levels[data.number(asked.outcome)] or not usual.scores:
        asked = replace(asked, event=None)
    start, end, measure = st.columns([1, 1, 2])
    with measure:
        _event(view, asked, usual)
    return (_groups if usual.groups else _values)(view, asked, usual, (start, end))


def _event(view: View, asked: Asked, usual: Question) -> None:
    data = view.run.data
    if usual.scores:
        options = [*[MEAN] * has_mean(data, asked.outcome), *data.levels[data.number(asked.outcome)]]
        st.selectbox(
            "Measured as",
            range(len(options)),
            format_func=lambda at: "Its mean" if options[at] is MEAN else f"Chance of {options[at]}",
            **bound(
                "effect-event",
                options.index(asked.event or usual.event),
                lambda at: change(view.chosen, asked, "event", options[at]),
            ),
        )


def _groups(view: View, asked: Asked, usual: Question, columns: Sequence[Any]) -> Asked:
    labels = view.run.data.levels[view.run.data.number(asked.exposure)]
    asked = asked if set(asked.levels or ()) <= set(labels) else replace(asked, levels=None)
    levels = asked.levels or usual.levels or ()

    def pick(side: int, label: str) -> None:
        pair = [levels[side] if each == label else each for each in levels]
        pair[side] = label
        change(view.chosen, asked, "levels", pair)

    for side, (title, column) in enumerate(zip(("From", "To"), columns, strict=True)):
        column.selectbox(title, labels, **bound(f"effect-level-{side}", levels[side], partial(pick, side)))
    return asked


def _values(view: View, asked: Asked, usual: Question, columns: Sequence[Any]) -> Asked:
    values = view.run.data.values[view.run.data.number(asked.exposure)]
    assert values is not None
    asked = (
        asked if all(isinstance(each, float) for each in asked.levels or ()) else replace(asked, levels=None)
    )

    def typed(side: int, value: float | None) -> None:
        pair = list(asked.levels or np.nanquantile(values, [0.25, 0.75]).tolist())
        pair[side] = value
        change(view.chosen, asked, "levels", None if value is None else pair)

    for side, (title, column) in enumerate(zip(("From", "To"), columns, strict=True)):
        wiring = bound(f"effect-value-{side}", asked.levels and asked.levels[side], partial(typed, side))
        column.number_input(
            title, value=None, format="%g", placeholder=("any", f"+{usual.step:,g}")[side], **wiring
        )
    return asked


def adjusters(view: View, asked: Asked, used: Sequence[str]) -> None:
    others = [name for name in view.run.data.names if name not in (asked.exposure, asked.outcome)]
    st.multiselect(
        "Adjusted for",
        others,
        placeholder="Nothing",
        help="Click a variable in the graph to put it in or take it out.",
        select_all=False,
        **bound("effect-adjust", list(used), partial(change, view.chosen, asked, "adjust")),
    )
    if asked.adjust is not None:
        st.button("Use the suggested set", on_click=change, args=[view.chosen, asked, "adjust", None])


def clicked(view: View, asked: Asked, used: Sequence[str], picked: dict[str, Any]) -> None:
    if (name := picked.get("node")) in view.run.data.names and name not in (asked.exposure, asked.outcome):
        change(view.chosen, asked, "adjust", [n for n in view.run.data.names if (n in used) != (n == name)])
