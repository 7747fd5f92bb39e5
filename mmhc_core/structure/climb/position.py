"""The moves open to the search at one of its steps, and what any other move would do."""

import math
from dataclasses import dataclass, replace

import numpy as np

from mmhc_core.errors import InputError
from mmhc_core.graph.dag import cycle_with
from mmhc_core.structure.arcs import as_pairs
from mmhc_core.structure.climb.stage import Climb
from mmhc_core.structure.facts import Result
from mmhc_core.structure.legality import BLOCKS, MOVES, NOT_CANDIDATE, obstacle, toggling
from mmhc_core.structure.run import Run
from mmhc_core.work import Work


@dataclass(frozen=True)
class Move:
    kind: str
    parent: str  # for a reversal, of the arc as it stands
    child: str
    gain: float
    block: str = ""  # why the search may not make it
    tied: bool = False

    def __str__(self) -> str:
        return f"{self.kind} {self.parent} → {self.child}"


class Position:
    """The search after some moves."""

    def __init__(self, run: Run, made: int) -> None:
        self.run, self.made, self._climb = run, made, run.stage(Climb)
        self._search, self._result = self._climb.search_after(made), Result(self._climb.standing_after(made))
        self._gains, self._blocks = self._search.survey()
        self.arcs, self._parents = self._result.standing.arcs, self._result.parents
        self.family_score = self._result.family_score

    def ranking(self, most: int = 200) -> list[Move]:
        """Moves within the skeleton by gain, blocked ones too. Among ties the search's choice is first."""
        board, tolerance = self._search.board, self._search.scorer.tolerance
        gains, blocks = self._gains.ravel(), self._blocks.ravel()
        order = np.argsort(-gains, kind="stable")[:most]
        order = order[gains[order] > -math.inf]
        groups = np.cumsum(np.diff(gains[order], prepend=math.inf) < -tolerance)
        open_in = np.bincount(groups, blocks[order] == 0)
        moves = []
        for group, index in sorted(zip(groups.tolist(), order.tolist(), strict=True)):
            kind, slot = divmod(index, len(board.tail))
            parent, child = self.run.data.named([board.tail[slot], board.head[slot]])
            gain = self._result.rounded(float(gains[index]))
            tied = bool(open_in[group] > 1 and not blocks[index])
            moves.append(Move(MOVES[kind], parent, child, gain, BLOCKS[blocks[index]], tied))
        return moves

    def families(self, move: Move) -> list[tuple[str, list[str], list[str]]]:
        """Each variable whose parents the move changes, with its parents before and after."""
        ends = [(move.child, move.parent), (move.parent, move.child)][: 1 + (move.kind == "reverse")]
        return [(v, self._parents[v], sorted({*self._parents[v]} ^ {other})) for v, other in ends]

    def cycle(self, move: Move) -> list[str] | None:
        new = (move.child, move.parent) if move.kind == "reverse" else (move.parent, move.child)
        return None if move.kind == "delete" else cycle_with(self.arcs, *new)

    def toggle(self, parent: str, child: str) -> Move:
        """The one move that puts this arc in or takes it out, whether or not the search could make it."""
        if parent == child:
            raise InputError("Choose two different variables.")
        data, dag = self.run.data, self._result.dag
        kind, *arc = toggling(dag, *data.numbers([parent, child]))
        (tail, head), (slot,) = data.named(arc), self._search.slots.of(as_pairs([arc]))
        move = Move(MOVES[kind], tail, head, 0.0)
        gain = sum(
            self.family_score(v, new) - self.family_score(v, old) for v, old, new in self.families(move)
        )
        is_candidate = slot >= 0 and self._gains[kind, slot] > -math.inf
        block = self._blocks[kind, slot] if is_candidate else obstacle(dag, kind, *arc) or NOT_CANDIDATE
        return replace(move, gain=self._result.rounded(gain), block=BLOCKS[block])

    def branch(self, move: Move, work: Work) -> Run:
        """Another run, which makes this move here and then goes on by itself. A tabu move is let through."""
        if move.block not in ("", "tabu"):
            raise InputError(f"The search cannot {move} ({move.block}). Choose another move.")
        row = [MOVES.index(move.kind), *self.run.data.numbers([move.parent, move.child]), 0]
        run, search = self.run, self._climb.search_after(self.made, work.halt)
        search.replay(np.array([row]), np.array([move.gain]))
        stages = (*run.stages[: run.stages.index(self._climb)], replace(self._climb, log=search.finish(work)))
        return Run(stages, run.settings.changed(refine=False), run.seconds)
