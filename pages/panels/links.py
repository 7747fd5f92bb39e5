"""The stories that the player tells, and links from other pages to one of their steps."""

import streamlit as st

from mmhc_core.structure.steps import Step
from mmhc_core.views.mmpc_story import TargetStory
from mmhc_core.views.search_story import TITLE, SearchStory
from pages.panels import graph
from pages.panels.shell import PAGES
from pages.state.view import View


def target_story(view: View, target: str) -> TargetStory:
    return view.memo(("target story", target), lambda: TargetStory(view.run, target))


def search_story(view: View) -> SearchStory:
    return view.memo("search story", lambda: SearchStory(view.run))


def step_button(view: View, step: Step, label: str, key: str) -> None:
    """A button that opens the player at a step."""
    if not st.button(label, key=key, icon=":material/play_arrow:"):
        return
    if step.target:
        view.chosen.target = step.target
        graph.seek(view, "mmpc", step.target, target_story(view, step.target).place_of(step))
        st.switch_page(PAGES / "mmpc.py")
    view.chosen.playing.branches = ()
    graph.seek(view, "search", TITLE, search_story(view).place_of(step))
    st.switch_page(PAGES / "hill_climbing.py")
