"""The Export page: save the project, and take the result away in any format."""

import streamlit as st

from mmhc_core.files.export import FORMATS
from mmhc_core.files.script import python_lines
from pages.panels.controls import variable_box
from pages.panels.export.downloads import downloads, heading, ranges, renamings, subject_of
from pages.panels.kept import kept_list
from pages.panels.shell import current_view

view = current_view()
subject = subject_of(view)
project, report, replay = st.columns(3, border=True)
with project:
    heading(
        "Keep your work", f"{FORMATS['project'].help} Upload it on the Data page. It holds your whole table."
    )
    if not view.is_current:
        st.warning("It is saved without the changes that wait for **Learn**.")
    downloads(view, "project")
with report:
    resampled = "It includes the stability results." if subject.project.stability else ""
    if subject.project.outdated_stability:
        resampled = "The stability results are out of date, so it leaves them out."
    heading("Write it up", f"{FORMATS['report'].help} {resampled}")
    variable_box("With a section on an outcome", view, "outcome", "None")
    downloads(view, "report")
with replay:
    heading("Hand it to a class", FORMATS["replay"].help)
    downloads(view, "replay")
kept_list(view)
files, code = st.columns([5, 8], gap="medium")
with files:
    heading("Figure", "As laid out on the Network page, where you can drag the variables.")
    downloads(view, "svg", "png", "pdf")
    st.subheader("Tables, as CSV", anchor=False)
    downloads(view, "arcs", "table", "steps")
    st.subheader("For other programs", anchor=False)
    downloads(view, "bif", "xdsl", "dot", "graphml", "dagitty", "modelstring")
    ranges(view)
    renamings(view)
with code:
    heading(
        "Reproduce it in Python",
        "These lines give the same network and kept answers. Run them beside any file that they name.",
    )
    st.code(python_lines(subject.project, subject.loader))
