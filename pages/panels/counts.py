"""A test or a score, opened down to what it came from."""

from collections.abc import Sequence

import streamlit as st

from mmhc_core import words
from mmhc_core.stats.independence import TestResult
from mmhc_core.structure.climb.position import Move, Position
from mmhc_core.structure.run import Run
from pages.panels.controls import table
from pages.panels.text import md


def show_test(run: Run, x: str, y: str, given: Sequence[str], test: TestResult) -> None:
    problem, level = run.problem, words.number(run.settings.significance)
    if test.p_value < run.settings.significance:
        verdict = f"dependent, since p < {level}"
    elif problem.can_tell(x, y, given):
        verdict = f"independent, since p ≥ {level}"
    else:
        verdict = "cannot tell, with so few rows for their levels"
    held = f" given {words.braces(given)}" if given else ""
    st.markdown(f"**{md(f'{x} and {y}{held}')}**: {md(f'{test}: {verdict}.')}")
    worked = problem.test.worked(problem.sample, x, y, given)
    table(worked.table)
    st.caption(md(worked.caption), help=f"$${worked.formula}$$")


def show_families(position: Position, move: Move) -> None:
    """Each family that the move changes, before and after."""
    problem, notes = position.run.problem, {}
    for child, *states in position.families(move):
        for when, parents in zip(("Before", "After"), states, strict=True):
            score = position.family_score(child, parents)
            prior = -problem.settings.penalty(problem.size) * len(parents)
            st.markdown(
                f"**{when}:** {md(f'{child} given {words.braces(parents)}')}: {problem.score.label} "
                f"{score - prior:,.2f}, prior {prior + 0:,.2f}, together **{score:,.2f}**"
            )
            worked = problem.score.worked(problem.sample, child, parents, problem.settings.ess)
            table(worked.table, 6)
            notes[worked.formula] = worked.caption
    for formula, caption in notes.items():
        st.latex(formula)
        st.caption(md(caption))
    st.caption("The gain is after less before.")
