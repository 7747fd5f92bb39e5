"""The stories that the player tells, and links from other pages to one of their steps."""

from bisect import bisect_left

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


def step_button(view: View, step: Step, label: str, key: str, index: int | None = None) -> None:
    """A button that opens the player at a step. `index` is its place in the search, where moves repeat."""
    if not st.button(label, key=key, icon=":material/play_arrow:"):
        return
    if step.target:
        beats = target_story(view, step.target).beats
        view.chosen.target = step.target
        graph.seek(view, "mmpc", step.target, next(i for i, beat in enumerate(beats) if step in beat.steps))
        st.switch_page(PAGES / "mmpc.py")
    index = view.run.steps.search.index(step) if index is None else index
    view.chosen.playing.branches = ()
    graph.seek(view, "search", TITLE, bisect_left(search_story(view).done, index + 1))
    st.switch_page(PAGES / "hill_climbing.py")
