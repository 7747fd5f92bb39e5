"""One variable's causes and consequences."""

import streamlit as st

from mmhc_core import words
from mmhc_core.analysis.outcome import CAVEAT, outcome
from mmhc_core.views.pictures import outcome_roles
from pages.panels.controls import table, variable_box
from pages.panels.effect.entry import effect_button
from pages.panels.network.canvas import Canvas
from pages.panels.text import md
from pages.state.view import View


def tool(view: View, canvas: Canvas) -> None:
    run = view.run
    canvas.on_pick = lambda picked: setattr(view.chosen, "outcome", picked.get("node", view.chosen.outcome))
    name = variable_box("Outcome", view, "outcome", "Choose, or click a variable")
    if name is None:
        st.caption("See what leads to a variable, what follows from it, and what only shares a cause.")
        return
    found = outcome(run, name)
    canvas.everyone, canvas.nodes = "unrelated", outcome_roles(found)
    for title, members in found.groups().items():
        told = [f"{other} (directly)" if other in found.neighbours else other for other in members]
        st.markdown(f"**{title}:** {md(words.listing(told, 10) or 'none found')}")
    st.caption(CAVEAT)
    blanket = md(words.listing(found.blanket, 10) or "none")
    st.markdown(f"**All that is needed to predict it** (Markov blanket): {blanket}")
    parents = [parent for parent, child in run.arcs if child == name]
    if others := [other for other in (*parents, *run.data.names) if other != name]:
        effect_button(view, f"What changes {md(name)}, and by how much?", (others[0], name))
    rows = found.table()
    clear = rows["p_value"] < run.settings.significance / len(rows)  # allowing for the many tests
    if overlooked := rows.loc[clear & (rows["role"] == "unconnected"), "variable"].tolist():
        st.caption(
            f"Clearly associated with it, yet not connected here: {md(words.listing(overlooked, 4))}. "
            "A link is probably missing: look for weaker links, or ask Why?"
        )
    with canvas.below:
        st.subheader(f"Each variable against {md(name)} alone", anchor=False)
        shown = rows.assign(p=rows["log_p"].map(words.p_value)).rename(
            columns={"statistic": view.run.problem.test.symbol, "dof": "df"}
        )
        table(shown[["variable", "role", "path", view.run.problem.test.symbol, "df", "p"]])
