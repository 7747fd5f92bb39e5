"""Running the search: from its start or from any of its steps, on a thread that can be stopped."""

import math

import numpy as np

from mmhc_core import words
from mmhc_core.engine.jit import kernel
from mmhc_core.errors import InputError
from mmhc_core.stats.score import Scorer, family_score
from mmhc_core.structure.arcs import are_among
from mmhc_core.structure.climb.algorithm import blocked, climb, remember_if_best
from mmhc_core.structure.climb.board import LOG_ROOM, Board, Slots, gain_of, make, make_board
from mmhc_core.structure.climb.log import CHILD, KIND, PARENT, SearchLog, toggles_of
from mmhc_core.structure.legality import MOVES, OPEN
from mmhc_core.structure.standing import Standing
from mmhc_core.work import Progress, Work


@kernel
def _replay(board: Board, kinds: np.ndarray, slots: np.ndarray, gains: np.ndarray) -> None:
    for i in range(len(slots)):
        make(board, kinds[i], slots[i], gains[i])
        remember_if_best(board)


@kernel
def _survey(board: Board, gains: np.ndarray, blocks: np.ndarray) -> None:
    for kind in range(len(gains)):
        for slot in range(len(board.tail)):
            gains[kind, slot] = gain_of(board, kind, slot)
            blocks[kind, slot] = blocked(board, kind, slot) if gains[kind, slot] > -math.inf else OPEN


@kernel
def _gains_alone(scorer: Scorer, arcs: np.ndarray, gains: np.ndarray) -> None:
    for i in range(len(arcs)):
        none, parent, child = scorer.family[:0], arcs[i, 0], arcs[i, 1]
        gains[i] = family_score(scorer, child, none, parent) - family_score(scorer, child, none, -1)


def usable_arcs(start: Standing, scorer: Scorer) -> np.ndarray:
    """A link of which no test could tell must gain on its own, by more than ln(the number of such links).

    Of many, some gain a little by chance. And several such parents together would single out each row,
    and a score can take that for a good fit.
    """
    if not len(start.undecided):
        return start.allowed
    gains, margin = np.empty(len(start.undecided)), math.log(len(start.undecided) / 2)
    _gains_alone(scorer, np.ascontiguousarray(start.undecided), gains)
    return start.allowed[~are_among(start.allowed, start.undecided[gains <= margin + scorer.tolerance])]


class Search:
    """A search that starts from the required arcs. It can replay moves, list the next ones, and go on."""

    def __init__(self, start: Standing, halt: np.ndarray | None = None) -> None:
        self.data, self.scorer = start.problem.data, start.problem.scorer()
        self.slots = Slots(start.problem, usable_arcs(start, self.scorer))
        halt = np.zeros(1, np.int64) if halt is None else halt
        self.board = make_board(start.problem, self.slots, self.scorer.tolerance, halt)
        self._moves: list[np.ndarray] = []
        self._gains: list[np.ndarray] = []

    def replay(self, moves: np.ndarray, gains: np.ndarray) -> None:
        """Make these moves, whose gains are those that `survey` gives."""
        used = toggles_of(moves)
        for arc in self.data.pairs(used[self.slots.of(used) < 0]):
            raise InputError(f"The search may not use {words.arrows(arc)}. Choose another move.")
        _replay(self.board, moves[:, KIND].copy(), self.slots.of(moves[:, [PARENT, CHILD]]), gains.copy())
        self._moves.append(moves)
        self._gains.append(gains)

    def survey(self) -> tuple[np.ndarray, np.ndarray]:
        """The gain and the block of each move from here, by kind and slot."""
        shape = len(MOVES), len(self.board.tail)
        gains, blocks = np.empty(shape), np.empty(shape, np.int64)
        self.board.now.logged = LOG_ROOM  # so that it only scores: a kernel for that would be slow to compile
        climb(self.board, self.scorer)
        self.board.now.logged = 0
        _survey(self.board, gains, blocks)
        return gains, blocks

    def graph(self) -> np.ndarray:
        return self.slots.arcs[self.board.present.copy()]

    def _climb(self) -> None:
        board, logged = self.board, LOG_ROOM
        while logged == LOG_ROOM:
            climb(board, self.scorer)
            logged, board.now.logged = board.now.logged, 0
            self._moves.append(board.logged_moves[:logged].copy())
            self._gains.append(board.logged_gains[:logged].copy())

    def _so_far(self) -> Progress:
        made = int(self.board.now.moves)
        return Progress("Hill climbing", made, None, f"{made:,} moves", arcs=self.data.pairs(self.graph()))

    def finish(self, work: Work) -> SearchLog:
        work.run([self._climb], self._so_far)
        gains = np.concatenate(self._gains)
        start_score = math.fsum(self.board.local.tolist()) - math.fsum(gains.tolist())
        best_at, tables = int(self.board.now.best_at), int(self.scorer.counted[0])
        return SearchLog(np.concatenate(self._moves), gains, start_score, best_at, tables)
