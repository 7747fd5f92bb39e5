"""A G² test opened down to its counts."""

from collections.abc import Sequence

import streamlit as st

from mmhc_core import words
from mmhc_core.stats.public import G2Result
from mmhc_core.stats.tables import cell_table
from mmhc_core.structure.run import Run
from pages.panels.controls import table
from pages.panels.text import md


def show_test(run: Run, x: str, y: str, given: Sequence[str], test: G2Result) -> None:
    level = run.settings.significance
    verdict = "independent, since p ≥" if test.p_value >= level else "dependent, since p <"
    held = f" given {words.braces(given)}" if given else ""
    st.markdown(f"**{md(f'{x} and {y}{held}')}**: {md(f'{test}: {verdict} {words.number(level)}.')}")
    cells = cell_table(run.filled, x, y, given)
    table(cells)
    part = "" if cells["Observed"].sum() == run.data.rows else " Only the first groups are listed."
    st.caption(
        "Expected is what independence predicts: row total × column total ÷ the group's total. G² is the "
        "sum of 2·O·ln(O/E). Each group adds (non-empty rows − 1)(non-empty columns − 1) degrees of freedom "
        f"(df), and p is the χ² tail beyond G².{part}"
    )
