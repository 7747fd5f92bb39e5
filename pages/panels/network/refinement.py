"""The Refine button, the invitation to press it, and what it changed."""

from dataclasses import replace

import streamlit as st

from mmhc_core import words
from mmhc_core.stats.registry import SCORES
from mmhc_core.structure.settings import RULES
from mmhc_core.structure.steps import Step
from mmhc_core.views.changes import describe
from pages.panels.controls import acting
from pages.panels.text import md
from pages.server.internals import Container
from pages.state.inputs import Edit, Inputs
from pages.state.tasks import REFINED, RUN
from pages.state.view import View

TRY_UP_TO = 2_000_000  # cells; on smaller tables refinement is tried unasked, to see if it is worth offering


def _refine(view: View) -> None:
    if tried := view.status(REFINED).current:
        view.file(RUN, view.inputs.with_settings(refine=True), tried)
    _relearn(view, "refining", lambda now: now.with_settings(refine=True))


def _unrefined(inputs: Inputs) -> Inputs:
    return inputs.with_settings(refine=False, score=inputs.unrefined_score or inputs.settings.score)


def _with_bdmix(inputs: Inputs) -> Inputs:
    before = inputs.unrefined_score or inputs.settings.score
    return replace(inputs.with_settings(score="bdmix", refine=True), unrefined_score=before)


def _relearn(view: View, what: str, edit: Edit) -> None:
    view.change(what, edit)
    view.study.learn()


def offer(view: View, button: Container, notice: Container) -> None:
    if view.run.settings.refine:
        with notice:
            _what_changed(view)
        score = SCORES[_unrefined(view.wanted).settings.score].label
        button.button(
            "Undo refinement",
            help=f"Back to the network that hill climbing found with the {score} score.",
            **acting("refine-button", _relearn, view, "taking back the refinement", _unrefined),
        )
    else:
        with notice:
            better = _invite(view)
        button.button(
            "Refine",
            type="primary" if better else "secondary",
            help=RULES["refine"].help,
            **acting("refine-button", _refine, view),
        )


def _what_changed(view: View) -> None:
    run = view.run
    now, before = set(run.arcs), set(run.stages[-1].before.arcs)
    change = Step(
        "refinement", "improve", added=tuple(sorted(now - before)), removed=tuple(sorted(before - now))
    )
    gained = (
        f"raised the score by {words.number(run.score - run.stages[-1].before.score)}: {describe(change)}"
    )
    switched = ""
    if earlier := view.is_current and view.inputs.unrefined_score:
        switched = (
            f"Learned again with {SCORES[run.settings.score].label} in place of {SCORES[earlier].label}. "
        )
    st.caption(md(f"{switched}Refinement {gained if now != before else 'found no better graph'}."))
    if run.settings.score != "bdmix":
        st.button(
            "Look for weaker links too",
            help="Learn and refine again with the BDmix score, which makes fewer errors on most known "
            "networks. Its numbers are not comparable with other scores.",
            **acting("weaker-links", _relearn, view, "looking for weaker links", _with_bdmix),
        )


def _invite(view: View) -> bool:
    """Whether a better graph is known to exist."""
    run = view.run
    if run.data.codes.size > TRY_UP_TO or not view.is_current:
        return False
    view.ensure(REFINED)
    status = view.status(REFINED, 0.2)
    if job := status.running:
        st.fragment(lambda: job.wait() and st.rerun(), run_every=1)()
    elif status.current and status.current.arcs != run.arcs:
        gain = words.number(status.current.score - run.score)
        st.caption(f"A graph that scores {gain} higher exists: press **Refine** to get it.")
        return True
    return False
