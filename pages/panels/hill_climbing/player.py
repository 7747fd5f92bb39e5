"""The search move by move, and moves of one's own."""

from functools import partial
from itertools import pairwise
from typing import Any

import streamlit as st

from mmhc_core.structure.climb.position import Move, Position
from mmhc_core.structure.climb.stage import Climb
from mmhc_core.views.player_charts import score_chart
from mmhc_core.views.scene import Frame
from mmhc_core.views.search_story import TITLE, SearchStory
from mmhc_core.work import Work
from pages.panels import graph, refusals
from pages.panels.controls import chart, remembered
from pages.panels.hill_climbing.moves import chosen_move, moves_panel, verdict
from pages.panels.links import search_story
from pages.state.selections import Selections
from pages.state.view import View


def shown_story(view: View) -> SearchStory:
    """That of the latest move made by hand, if any. The study's own run is never changed."""
    return (view.chosen.playing.branches or [search_story(view)])[-1]


def apply(view: View, story: SearchStory, position: Position, move: Move) -> None:
    by_hand = [*(index for index in story.by_hand if index < position.made), position.made]
    with Work(1) as work:
        branch = SearchStory(position.branch(move, work), by_hand)
    view.chosen.playing.branches += (branch,)
    graph.seek(view, "search", TITLE, branch.place_of(branch.run.stage(Climb).steps[position.made]))


def undo(view: View, moves: int) -> None:
    playing = view.chosen.playing
    made = max(playing.branches[-moves].by_hand)
    playing.branches = playing.branches[:-moves]
    story = shown_story(view)
    graph.seek(view, "search", TITLE, story.place_of(story.run.stage(Climb).steps[made - 1]) if made else 0)


def pick(chosen: Selections, picked: dict[str, Any]) -> None:
    """An edge proposes its deletion; two nodes in turn propose an arc."""
    if "edge" in picked:
        chosen.move_from, chosen.move_to = picked["edge"]
    elif chosen.move_from and not chosen.move_to:
        chosen.move_to = picked["node"]
    else:
        chosen.move_from, chosen.move_to = picked["node"], None


def proposal(chosen: Selections, position: Position, move: Move | None) -> Frame:
    """How the move being considered looks on the graph."""
    if move is None:
        return Frame(flash_nodes={chosen.move_from: "chosen"} if chosen.move_from else {})
    arc = (move.child, move.parent) if move.kind == "reverse" else (move.parent, move.child)
    edges = dict.fromkeys(pairwise(position.cycle(move) or ()), "cycle") or {arc: move.kind}
    return Frame(
        flash_nodes=dict.fromkeys(arc, "chosen"),
        flash_edges=edges,
        focus=list({n: 0 for e in edges for n in e}),
    )


@st.fragment
def player(view: View) -> None:
    if view.is_behind:
        st.rerun()
    chosen, playing, story = view.chosen, view.chosen.playing, shown_story(view)
    truth = view.truth if chosen.truth else ()
    step = graph.step_of(view, "search", TITLE, len(story.beats))
    shown, climb = story.beats[step].steps[-1:], story.run.stage(Climb)
    in_search = all(each.phase == climb.KEY for each in shown)
    made = shown[0].index + 1 if shown else 0
    made = made if in_search and made < len(climb.steps) else climb.log.best_at
    if playing.considered_at != (story, step):
        playing.considered_at, chosen.move_from, chosen.move_to = (story, step), None, None
    position = view.memo(("position", story, made), lambda: Position(story.run, made))
    move = chosen_move(chosen, position) if in_search else None
    with st.container(key="stage"):
        scene = graph.encoded(view, ("search", story, bool(truth)), lambda: story.scene(truth))
        overlay = step, proposal(chosen, position, move)
        graph.show(view, scene, "search", on_pick=partial(pick, chosen), overlay=overlay)
        with st.container(key="stage-chart"):
            figure = score_chart(story, step, so_far=playing.asking)
            chart(figure, "curve", 250, lambda point: graph.seek(view, "search", TITLE, int(point["x"]) - 1))
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        if move:
            verdict(position, move, partial(apply, view, story, position))
        refusals.show("apply-move")
    with st.container(horizontal=True, vertical_alignment="center"):
        if view.truth:
            st.toggle("Show the true graph", **remembered(chosen, "truth"))
        if playing.branches:
            st.write(
                f"With your moves the search ends at {story.run.score:,.1f}; "
                f"on its own, at {view.run.stage(Climb).after.score:,.1f}."
            )
            st.button("Undo my move", on_click=undo, args=[view, 1])
            st.button("Back to the original run", on_click=undo, args=[view, len(playing.branches)])
    if in_search:
        moves_panel(chosen, position, move)
    else:
        st.info("Refinement changes several arcs at once, so there is no ranking of single moves here.")
