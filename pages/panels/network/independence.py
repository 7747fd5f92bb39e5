"""What the graph says about an independence, beside what the data say."""

import streamlit as st

from mmhc_core import words
from mmhc_core.graph.separation import open_path
from mmhc_core.views.pictures import along
from pages.panels.controls import remembered
from pages.panels.counts import show_test
from pages.panels.network.canvas import Canvas, choose_pair
from pages.panels.text import md
from pages.state.view import View


def tool(view: View, canvas: Canvas) -> None:
    run = view.run
    if not (pair := choose_pair(view, canvas)):
        return
    others = [name for name in run.data.names if name not in pair]
    given = st.multiselect("Held fixed", others, **remembered(view.chosen, "given", others))
    path, test = open_path(run.arcs, *pair, given), run.problem.association(*pair, given)
    canvas.nodes |= dict.fromkeys(given, "given") | {
        name: "plain" for name in (path or ())[1:-1] if name not in given
    }
    for arc in along(path or (), run.arcs, "path"):
        canvas.edges[arc] = "path link" if canvas.edges[arc] == "undirected" else "path"
    dependent = test.p_value < run.problem.significance
    in_graph = (
        f"they go together, along the open path {' – '.join(path)}"
        if path
        else "neither tells anything about the other: no path is open (d-separated)"
    )
    st.markdown(f"**The graph says** {md(in_graph)}.")
    can_tell = dependent or run.problem.can_tell(*pair, given)
    in_data = (
        "they go together" if dependent else "no clear association" if can_tell else "too little to tell"
    )
    st.markdown(f"**The data say** {in_data} ({md(test)}).")
    if dependent and not path:
        st.warning(
            f"They disagree. A link may be missing, though chance alone does this with probability "
            f"{words.number(run.problem.significance)}."
        )
    elif path and not dependent and can_tell:
        st.info("They disagree. It may be too weak to see in these rows, or a link may be extra.")
    with canvas.below:
        show_test(run, *pair, given, test)
