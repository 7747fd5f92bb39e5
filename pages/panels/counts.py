"""A test or a score, opened down to what it came from."""

from collections.abc import Sequence

import streamlit as st

from mmhc_core import words
from mmhc_core.stats.independence import TestResult
from mmhc_core.stats.worked import Scatter
from mmhc_core.structure.climb.position import Move, Position
from mmhc_core.structure.run import Run
from mmhc_core.views.scatter_chart import scatter_charts
from pages.panels.controls import chart, table
from pages.panels.text import md

MOST_PLOTS = 6  # of one family


def _show_plots(plots: Sequence[Scatter], key: str) -> None:
    """Two to a row."""
    for number, (plot, figure) in enumerate(zip(plots, scatter_charts(plots), strict=True)):
        if number % 2 == 0:
            columns = st.columns(min(len(plots), 2))
        with columns[number % 2], st.container(gap="xxsmall"):
            st.caption(f"**{md(plot.title)}**")
            chart(figure, f"{key}-{number}", 230)


def _how_to_read(plots: Sequence[Scatter], rows: int) -> str:
    shown, held = len(plots[0].points), " To hold variables fixed, what they predict is taken away first."
    some = f" ({shown:,} of the {rows:,})" * (shown < rows)
    return f"A dot is a row{some}; blue is what was fitted.{held * (len(plots) > 1)}"


def show_test(run: Run, x: str, y: str, given: Sequence[str], test: TestResult) -> None:
    problem, level = run.problem, words.number(run.problem.significance)
    if test.p_value < run.problem.significance:
        verdict = f"dependent, since p < {level}"
    elif problem.can_tell(x, y, given):
        verdict = f"independent, since p ≥ {level}"
    else:
        verdict = "cannot tell, with so few rows"
    held = f" given {words.braces(given)}" if given else ""
    st.markdown(f"**{md(f'{x} and {y}{held}')}**: {md(f'{test}: {verdict}.')}")
    worked = problem.test.worked(problem.sample, x, y, given)
    if not worked.plots:
        table(worked.table)
        st.caption(md(worked.caption), help=f"$${worked.formula}$$")
        return
    _show_plots(worked.plots, f"test-{x}-{y}-{given}")
    st.caption(_how_to_read(worked.plots, run.data.rows))
    steps, formula = st.columns(2)
    with steps:
        table(worked.table, column_config={"Value": st.column_config.NumberColumn(format="%.6g")})
    formula.latex(worked.formula)
    formula.caption(md(worked.caption))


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
            if plots := worked.plots[:MOST_PLOTS] * (len(parents) == max(map(len, states))):
                _show_plots(plots, f"family-{child}")
                more = f" Shown: {MOST_PLOTS} of the parents." * (len(worked.plots) > MOST_PLOTS)
                st.caption(_how_to_read(plots, problem.data.rows) + more)
            notes[worked.formula] = worked.caption
    for formula, caption in notes.items():
        st.latex(formula)
        st.caption(md(caption))
    st.caption("The gain is after less before.")
