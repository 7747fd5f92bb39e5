"""The state of a search, in the form that the kernels take.

Each allowed arc has a *slot*, which holds the gain of putting that arc in or taking it out. A move changes
one or two families, so only their slots are scored again. A graph's *key* is the XOR of its slots' keys.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from mmhc_core.engine.counts import random_keys
from mmhc_core.engine.jit import inlined, routine
from mmhc_core.engine.records import record, registers
from mmhc_core.stats.score import Scorer, family_score
from mmhc_core.structure.arcs import pair_keys
from mmhc_core.structure.climb.log import CHILD, KIND, PARENT, TIED
from mmhc_core.structure.knowledge import FORBIDDEN, REQUIRED
from mmhc_core.structure.legality import ADD, REVERSE, Dag, change, parents_in
from mmhc_core.structure.problem import Problem

LOG_ROOM = 1024  # moves; the search pauses to have its log emptied

# Scores are relative to the start, and `best_at` counts the moves that led to the best.
_now = registers(moves=int, score=float, best_at=int, best_score=float, key=int, logged=int)


@record
class Board(NamedTuple):
    now: Any
    dag: Dag
    tail: np.ndarray  # by slot, in the canonical order of child and then parent
    head: np.ndarray
    opposite: np.ndarray  # the slot of the reversed arc, or -1
    keys: np.ndarray
    present: np.ndarray
    gain: np.ndarray
    start: np.ndarray  # by variable: its first slot
    stop: np.ndarray
    local: np.ndarray  # by variable: its family's score, NaN when out of date
    recent: np.ndarray  # the keys of the latest graphs
    logged_moves: np.ndarray
    logged_gains: np.ndarray
    patience: int
    tolerance: float
    halt: np.ndarray


class Slots:
    """The arcs that a search may use, numbered."""

    def __init__(self, problem: Problem, allowed: np.ndarray) -> None:
        self._rank, allowed = problem.rank, allowed[problem.rules[allowed[:, 0], allowed[:, 1]] != FORBIDDEN]
        keys = pair_keys(self._rank[allowed[:, ::-1]])
        in_order = np.argsort(keys)
        self.arcs, self._keys = allowed[in_order], np.append(keys[in_order], np.iinfo(np.int64).max)

    def of(self, arcs: np.ndarray) -> np.ndarray:
        """The slot of each (parent, child), or -1."""
        keys = pair_keys(self._rank[arcs[:, ::-1]])
        found = self._keys.searchsorted(keys)
        return np.where(self._keys[found] == keys, found, -1)

    def spans(self) -> tuple[np.ndarray, np.ndarray]:
        """By child: its first slot, and one past its last."""
        return self._keys.searchsorted(self._rank << 16), self._keys.searchsorted(self._rank + 1 << 16)


def make_board(problem: Problem, slots: Slots, tolerance: float, halt: np.ndarray) -> Board:
    """At the graph of the required arcs."""
    tail, head = slots.arcs.T.copy()
    required, (first, past) = problem.rules[tail, head] == REQUIRED, slots.spans()
    return Board(
        now=_now(),
        dag=problem.dag(slots.arcs[required], slots.arcs),
        tail=tail,
        head=head,
        opposite=slots.of(slots.arcs[:, ::-1]),
        keys=random_keys(2 ** len(tail).bit_length()),
        present=required,
        gain=np.empty(len(tail)),
        start=first,
        stop=past,
        local=np.full(problem.size, math.nan),
        recent=np.empty(problem.settings.tabu, np.int64),
        logged_moves=np.empty((LOG_ROOM, 4), np.int64),
        logged_gains=np.empty(LOG_ROOM),
        patience=problem.settings.patience,
        tolerance=tolerance,
        halt=halt,
    )


@inlined
def score_moves(board: Board, scorer: Scorer) -> None:
    for child in range(len(board.local)):
        if math.isnan(board.local[child]):
            _score_family(board, scorer, child)


@routine
def _score_family(board: Board, scorer: Scorer, child: int) -> None:
    parents, first = parents_in(board.dag, child), board.start[child]
    for slot in range(first - 1, board.stop[child]):  # one call serves all, since it is compiled inline
        if board.halt[0]:
            return
        score = family_score(scorer, child, parents, board.tail[slot] if slot >= first else -1)
        if slot >= first:
            board.gain[slot] = score - board.local[child]
        else:
            board.local[child] = score


@inlined
def worth_a_look(board: Board, slot: int, best: float) -> bool:
    """Most slots hold an absent arc that is far from the best, which one comparison shows."""
    return board.present[slot] or board.gain[slot] >= best - board.tolerance


@inlined
def gain_of(board: Board, kind: int, slot: int) -> float:
    """−∞ for a move that does not exist in this graph."""
    opposite = board.opposite[slot]
    if kind == ADD:
        linked = board.present[slot] or (opposite >= 0 and board.present[opposite])
        return -math.inf if linked else board.gain[slot]
    if not board.present[slot] or (kind == REVERSE and opposite < 0):
        return -math.inf
    return board.gain[slot] + (board.gain[opposite] if kind == REVERSE else 0.0)


@inlined
def _key_after(board: Board, kind: int, slot: int) -> int:
    return board.now.key ^ board.keys[slot] ^ (board.keys[board.opposite[slot]] if kind == REVERSE else 0)


@inlined
def is_tabu(board: Board, kind: int, slot: int) -> bool:
    key, found = _key_after(board, kind, slot), False
    for earlier in board.recent[: board.now.moves]:
        found |= earlier == key
    return found


@routine
def make(board: Board, kind: int, slot: int, gain: float) -> None:
    now, parent, child = board.now, board.tail[slot], board.head[slot]
    if len(board.recent):
        board.recent[now.moves % len(board.recent)] = now.key
    now.key, now.moves, now.score = _key_after(board, kind, slot), now.moves + 1, now.score + gain
    change(board.dag, kind, parent, child)
    board.present[slot], board.local[child] = kind == ADD, math.nan
    if kind == REVERSE:
        board.present[board.opposite[slot]], board.local[parent] = True, math.nan


@inlined
def log_move(board: Board, kind: int, slot: int, tied: bool) -> None:
    move, board.logged_gains[board.now.logged] = (
        board.logged_moves[board.now.logged],
        gain_of(board, kind, slot),
    )
    move[KIND], move[PARENT], move[CHILD], move[TIED] = kind, board.tail[slot], board.head[slot], tied
    board.now.logged += 1


@inlined
def must_pause(board: Board) -> bool:
    return board.halt[0] != 0 or board.now.logged == LOG_ROOM
