"""Greedy search with a tabu list, over the arcs that MMPC allows (Tsamardinos, Brown and Aliferis, 2006).

Make the best add, delete or reverse, even if it lowers the score. Stop after `patience` moves without a new
best, and return the best graph seen. Among tied moves the first wins: adds before deletes before reversals,
then by the canonical order of child and parent. The `Board` holds the graph, the gains and the log.
"""

from mmhc_core.engine.jit import inlined, kernel, routine
from mmhc_core.stats.score import Scorer
from mmhc_core.structure.climb.board import (
    Board,
    gain_of,
    is_tabu,
    log_move,
    make,
    must_pause,
    score_moves,
    worth_a_look,
)
from mmhc_core.structure.legality import ADD, OPEN, REVERSE, TABU, obstacle

NO_MOVE = -1


@kernel
def climb(board: Board, scorer: Scorer) -> None:
    while True:
        score_moves(board, scorer)
        if must_pause(board):
            return
        kind, slot, tied = best_move(board)
        if slot == NO_MOVE or out_of_patience(board, gain_of(board, kind, slot)):
            return
        log_move(board, kind, slot, tied)
        make(board, kind, slot, gain_of(board, kind, slot))
        remember_if_best(board)


@routine
def best_move(board: Board) -> tuple[int, int, bool]:
    """The open move that gains most, and whether another is as good."""
    best, best_kind, best_slot, tied = -1e300, ADD, NO_MOVE, False
    for slot in range(len(board.tail)):
        if not worth_a_look(board, slot, best):
            continue
        for kind in range(REVERSE + 1):
            gain = gain_of(board, kind, slot)
            worse, equal = gain < best - board.tolerance, gain <= best + board.tolerance
            if worse or (equal and tied and kind >= best_kind) or blocked(board, kind, slot) != OPEN:
                continue
            tied = equal
            if not equal or kind < best_kind:
                best, best_kind, best_slot = gain, kind, slot
    return best_kind, best_slot, tied


@routine
def blocked(board: Board, kind: int, slot: int) -> int:
    """A move may not close a cycle, break the knowledge or lead back to a recent graph."""
    block = obstacle(board.dag, kind, board.tail[slot], board.head[slot])
    return TABU if block == OPEN and is_tabu(board, kind, slot) else block


@inlined
def remember_if_best(board: Board) -> None:
    now = board.now
    if now.score > now.best_score + board.tolerance:
        now.best_score, now.best_at = now.score, now.moves


@inlined
def out_of_patience(board: Board, gain: float) -> bool:
    """With no patience at all, the search is greedy: it goes on only while it finds a new best."""
    now = board.now
    if not board.patience:
        return now.score + gain <= now.best_score + board.tolerance
    return now.moves - now.best_at >= board.patience
