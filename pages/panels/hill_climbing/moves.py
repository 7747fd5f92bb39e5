"""The moves from the graph on screen: ranked, tried by hand, and opened down to their counts or points."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from mmhc_core import words
from mmhc_core.structure.climb.position import Move, Position
from pages.panels.controls import acting, remembered, table
from pages.panels.counts import show_families
from pages.panels.text import md
from pages.state.selections import Selections

WHY_BLOCKED = {
    "cycle": "It would close a cycle, which is marked on the graph.",
    "tabu": "It leads back to a recent graph (tabu), so the search may not make it. You may.",
    "not a candidate": "MMPC did not keep this link (not a candidate). The Network page can require it.",
    "knowledge": "It goes against your knowledge.",
    "parent limit": "It would pass the limit on parents.",
}


def chosen_move(chosen: Selections, position: Position) -> Move | None:
    parent, child = chosen.move_from, chosen.move_to
    return position.toggle(parent, child) if parent and child and parent != child else None


def _best(ranking: list[Move]) -> Move | None:
    return next((move for move in ranking if not move.block), None)


def verdict(position: Position, move: Move, apply: Callable[[Move], None]) -> None:
    """A chosen move's gain beside the algorithm's, and the button that makes it."""
    best = _best(position.ranking())
    rival = (
        f"The algorithm's best: {best}, {words.signed(best.gain)}." if best else "The algorithm has no move."
    )
    help_text = "The search goes on from your move; the original run is kept."
    disabled = move.block not in ("", "tabu")
    st.button("Apply", type="primary", disabled=disabled, help=help_text, **acting("apply-move", apply, move))
    own = md(f"Your move, {move}: {words.signed(move.gain)}.")
    st.markdown(f"**{own}** {md(rival)} {WHY_BLOCKED.get(move.block, '')}", width="stretch")


def moves_panel(chosen: Selections, position: Position, move: Move | None) -> None:
    left, right = st.columns([48, 52])
    with right:
        names = position.run.data.names
        for column, end in zip(st.columns(2), ("from", "to"), strict=True):
            wiring = remembered(chosen, f"move_{end}", names, None)
            column.selectbox(
                f"Your move: arc {end}", names, None, placeholder="Choose, or click a node", **wiring
            )
    if chosen.playing.asking and move is None:
        left.info("The ranking is hidden until the class has picked: step forward to ask, or choose a move.")
        return
    ranking = position.ranking()
    with left:
        st.subheader("Moves from this graph", anchor=False)
        _ranking(chosen, position, ranking)
    with right:
        if opened := move or _best(ranking):
            _counts(position, opened)


def _ranking(chosen: Selections, position: Position, ranking: list[Move]) -> None:
    key = f"ranking-{id(position)}"

    def choose() -> None:
        for row in st.session_state[key].selection.rows:
            move = ranking[row]
            ends = move.parent, move.child
            chosen.move_from, chosen.move_to = ends[::-1] if move.kind == "reverse" else ends

    rows = [
        (str(move), move.gain, f"blocked: {move.block}" if move.block else "tie" * move.tied)
        for move in ranking
    ]
    table(
        pd.DataFrame(rows, columns=["Move", "Gain", "Note"]),
        11,
        key=key,
        on_select=choose,
        selection_mode="single-row",
    )
    st.caption(
        "The best moves within the skeleton. Tick one to open it. Every other pair is not a candidate."
    )


def _counts(position: Position, move: Move) -> None:
    counts = st.expander(f"The working behind {md(move)}", key="move-counts", on_change="rerun")
    if counts.open:
        with counts:
            show_families(position, move)
