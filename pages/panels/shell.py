"""What surrounds every page: the sidebar, messages, and getting a run for the page to show."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

import streamlit as st

from mmhc_core import words
from mmhc_core.errors import InputError
from mmhc_core.views.layout import ring
from mmhc_core.views.scene import Frame, Scene, encode
from pages.panels import graph, refusals
from pages.panels.progress import watch
from pages.panels.sidebar import idle_settings, sidebar
from pages.panels.text import md
from pages.server.internals import Container
from pages.state import session
from pages.state.inputs import Inputs
from pages.state.jobs import Job
from pages.state.places import Places, named
from pages.state.study import Study
from pages.state.tasks import RUN
from pages.state.view import NoRun, View

PAGES = Path(__file__).parents[1]
SHORTEST_TIME = 0.001  # seconds; less means that the clock stood still while the compiler worked


def around(page: st.Page) -> None:
    tab = session.tab()
    if tab.has_new_file:
        tab.has_new_file = False
        st.switch_page(PAGES / "network.py")
    study = tab.study
    inputs = study.inputs
    refusals.begin((page.url_path, id(inputs)))
    st.html(Path(__file__).with_name("app.css"))
    _library(study, inputs, tab.on_uploads)
    with st.sidebar:
        remarks = sidebar(tab)
    if page.url_path != "mmpc":  # which adds its target
        session.write_url(inputs)
    study.catch_up(0 if page.url_path == "data" else 1)
    with st.sidebar:
        _status(study, remarks)
    messages = st.container(key="messages")  # always present, so that the graph is not mounted again
    if tab.notice:
        messages.error(md(tab.notice))
    tab.notice = ""
    try:
        with suppress(NoRun):
            page.run()
    except InputError as error:
        st.error(md(error))
    with messages:
        refusals.show_the_rest()


@st.fragment
def _library(study: Study, drawn: Inputs, shared: bool) -> None:
    """It runs again when the visitor comes back from another tab, which may have changed the study."""
    graph.send_library(tell_of_focus=shared)
    if study.inputs is not drawn:
        st.rerun()


def _status(study: Study, remarks: Mapping[str, Container]) -> None:
    inputs, findings = study.now()
    if result := findings.results.current(RUN, inputs):
        run = result.value
        for name, why in idle_settings(run.problem).items():
            remarks[name].caption(f":material/info: No effect here. {md(why)}")
        effort = ", ".join(words.count(amount, noun) for noun, amount in run.effort.items())
        took = f" in {words.number(run.seconds)} s" * (run.seconds >= SHORTEST_TIME)
        st.caption(
            f"{words.count(len(run.arcs), 'link')}{took}: {effort}."
            + " Your knowledge was imposed." * bool(run.knowledge)
        )


def current_view() -> View:
    """What a page shows. While there is no run, the page shows the way to one and ends here."""
    tab = session.tab()
    inputs, findings = tab.study.now()
    results = findings.results
    job, current = results.job_for(RUN, inputs), results.current(RUN, inputs)
    with st.container(key="run-state"):
        if job and not job.error and not current:
            watch(job, "learn", partial(_draw_so_far, job, findings.places))
            raise NoRun
        if not current:
            why = job.error if job else "The last run took a while, so this change waits for you."
            before = "The network below is from before the change." if results.latest(RUN) else ""
            with st.container(horizontal=True, vertical_alignment="center"):
                st.info(md(f"{why} {before}"))
                st.button("Learn", type="primary", on_click=tab.study.learn)
    return tab.view()


def _draw_so_far(job: Job, places: Places) -> None:
    progress, table = job.progress, job.inputs.table
    names, layout = table.data.names, named({**places.laid, **places.dragged}, table)
    edges = dict.fromkeys(progress.links[-2000:], "link") | dict.fromkeys(progress.arcs, "arc")
    latest = list(edges)[-1] if edges else names[:1]
    scene = Scene(names=names, frames=[Frame(edges=edges, focus=latest[::-1])])
    encoded = encode([scene], layout if len(layout) == len(names) else ring(names))
    graph.show_alone(encoded, "live", "max(420px, 100vh - 260px)")
