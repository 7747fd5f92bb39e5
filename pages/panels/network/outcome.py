"""The direct and indirect factors of one variable."""

import streamlit as st

from mmhc_core import words
from mmhc_core.analysis.outcome import outcome
from mmhc_core.views.pictures import outcome_roles
from pages.panels.controls import table, variable_box
from pages.panels.network.canvas import Canvas
from pages.panels.text import md
from pages.state.view import View


def tool(view: View, canvas: Canvas) -> None:
    run = view.run
    canvas.on_pick = lambda picked: setattr(view.chosen, "outcome", picked.get("node", view.chosen.outcome))
    name = variable_box("Outcome", view, "outcome", "Choose, or click a variable")
    if name is None:
        return
    found = outcome(run, name)
    canvas.everyone, canvas.nodes = "unrelated", outcome_roles(found)
    titles = ("Direct neighbours", "All that is needed to predict it (Markov blanket)", "Indirect factors")
    for title, members in zip(titles, (found.neighbours, found.blanket, found.indirect), strict=True):
        st.markdown(f"**{title}:** {md(words.listing(members, 10) or 'none')}")
    rows = found.table()
    clear = rows["p_value"] < run.settings.significance / len(rows)  # allowing for the many tests
    if overlooked := rows.loc[clear & (rows["role"] == "unconnected"), "variable"].tolist():
        st.caption(
            f"Clearly associated with it, yet not connected here: {md(words.listing(overlooked, 4))}. "
            "A link is probably missing: try Refine, or ask Why?"
        )
    table(rows.loc[rows["role"] != "unconnected", ["role", "path"]], 7)
    with canvas.below:
        st.subheader(f"Each variable against {md(name)} alone", anchor=False)
        shown = rows.assign(p=rows["log_p"].map(words.p_value)).rename(
            columns={"statistic": view.run.problem.test.symbol, "dof": "df"}
        )
        table(shown[["variable", "role", "path", view.run.problem.test.symbol, "df", "p"]])
