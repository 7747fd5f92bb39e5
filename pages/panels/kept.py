"""Keeping an effect or a query for the report, and the list of those that are kept."""

from dataclasses import replace
from functools import partial

import streamlit as st

from mmhc_core.analysis.kept import Kept, obstacle
from pages.panels import refusals
from pages.panels.controls import acting
from pages.panels.text import md
from pages.state.inputs import Inputs
from pages.state.view import View


def _keep(view: View, item: Kept, wanted: bool) -> None:
    item = item.renamed(view.inputs.names.source)

    def edit(now: Inputs) -> Inputs:
        return replace(now, kept=(*(each for each in now.kept if each != item), *[item] * wanted))

    view.change("keeping an answer" if wanted else "removing a kept answer", edit)


def keep_button(view: View, item: Kept) -> None:
    kept = item in view.inputs.named_kept
    refusals.show("keep")
    st.button(
        "Kept for the report" if kept else "Keep for the report",
        icon=":material/bookmark_added:" if kept else ":material/bookmark_add:",
        help="Press to take it out again."
        if kept
        else "The report and the project will hold it, always up to date.",
        **acting("keep", _keep, view, item, not kept),
    )


def kept_list(view: View) -> None:
    if not (items := view.inputs.named_kept):
        return
    with st.expander(f"Kept for the report ({len(items)})", expanded=len(items) < 4):
        for number, item in enumerate(items):
            refusals.show(key := f"unkeep-{number}")
            with st.container(horizontal=True, vertical_alignment="center"):
                why = view.memo(("obstacle", item), partial(obstacle, view.run, item))
                st.markdown(
                    md(item) + f" :red[**Cannot be answered now.** {md(why)}]" * bool(why), width="stretch"
                )
                st.button("Remove", type="tertiary", **acting(key, _keep, view, item, False))
