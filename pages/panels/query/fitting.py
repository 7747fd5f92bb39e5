"""The part of the network that a query needs: fitted at once if that is quick, and otherwise as a job."""

from collections.abc import Iterable

import streamlit as st

from mmhc_core.model.fitter import Fitter, needed
from mmhc_core.model.network import Network
from mmhc_core.model.rows import families
from pages.panels.progress import PATIENCE, watch
from pages.panels.text import md
from pages.state.tasks import FITTED
from pages.state.view import View

QUICK_WORK = 60_000_000  # table cells, which take about a second


def network_of(view: View, names: Iterable[str]) -> Network | None:
    """These variables and their ancestors. None while they are being fitted, which is shown here."""
    run = view.run
    fitter = Fitter(run.data, run.arcs, run.settings.ess)
    chosen = needed(view.memo("families", lambda: families(run.data, run.arcs)), names)
    if fitter.work_left(chosen) > QUICK_WORK:
        status = view.status(FITTED)
        if not (status.error or (status.running and not status.running_outdated)):
            view.start(FITTED)
            status = view.status(FITTED, PATIENCE)
        if status.running:
            watch(status.running, "fit")
            return None
        if status.error:
            st.info(md(status.error))
            st.button("Fit the network", type="primary", on_click=view.start, args=[FITTED])
            return None
    return view.memo(("network", tuple(chosen)), lambda: fitter.network(chosen))
