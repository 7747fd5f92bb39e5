"""The Refine button, the invitation to press it, and what it changed."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mmhc_core import words
from mmhc_core.pipeline import refined
from mmhc_core.structure.run import Run
from mmhc_core.structure.settings import RULES
from mmhc_core.structure.steps import Step
from mmhc_core.views.search_story import describe
from pages.common.jobs import Job, working
from pages.common.study import Study
from pages.common.text import md

TRY_UP_TO = 2_000_000  # cells; on smaller tables refinement is tried unasked, to see if it is worth offering


def _switch(study: Study, on: bool) -> None:
    job = study.jobs.get("refine")
    if on and job and job.result and study.is_current:
        study.adopt(job.result)
        return
    study.settings = study.settings.changed(refine=on)
    study.learn()


def _use_bdmix(study: Study) -> None:
    study.settings = study.settings.changed(score="bdmix", refine=True)
    study.learn()


def _trial(study: Study, run: Run) -> Job:
    if "refine" not in study.jobs:
        study.start("refine", working(run, partial(refined, run), run.settings.changed(refine=True)))
    return study.jobs["refine"]


def offer(study: Study, run: Run, button: DeltaGenerator, notice: DeltaGenerator) -> None:
    gain = None
    if run.refinement:
        now, before = set(run.arcs), set(run.unrefined_arcs)
        change = Step(
            "refinement", "improve", added=tuple(sorted(now - before)), removed=tuple(sorted(before - now))
        )
        gained = f"raised the score by {words.number(run.score - run.unrefined_score)}: {describe(change)}"
        notice.caption(md(f"Refinement {gained if now != before else 'found no better graph'}."))
        if run.settings.score != "bdmix":
            notice.button(
                "Look for weaker links too",
                help="Learn and refine again with the BDmix score, which makes fewer errors on most known "
                "networks. Its numbers are not comparable with other scores. To go back, change **Score** "
                "under **Advanced**.",
                on_click=_use_bdmix,
                args=[study],
            )
    elif run.data.codes.size <= TRY_UP_TO:
        job = _trial(study, run)
        if not job.wait(0.2):
            with notice:
                st.fragment(lambda: job.wait() and st.rerun(), run_every=1)()
        elif job.result and job.result.arcs != run.arcs:
            gain = job.result.score - run.score
            notice.caption(
                f"A graph that scores {words.number(gain)} higher exists: press **Refine** to get it."
            )
    button.button(
        "Undo refinement" if run.refinement else "Refine",
        type="primary" if gain else "secondary",
        help=RULES["refine"].help,
        on_click=_switch,
        args=[study, not run.refinement],
    )
