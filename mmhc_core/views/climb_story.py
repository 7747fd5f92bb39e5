"""Hill climbing as frames with captions."""

from collections.abc import Collection, Iterator
from itertools import groupby

from mmhc_core import words
from mmhc_core.graph.dag import link
from mmhc_core.structure.climb import algorithm
from mmhc_core.structure.climb.stage import Climb
from mmhc_core.structure.run import Run
from mmhc_core.views.changes import NOTHING, Change, change_of, describe
from mmhc_core.views.listing import Line
from mmhc_core.views.scene import Frame, Quiz

START, MOVE, REMEMBER, RETURN = 0, 3, 4, 5


class ClimbStory:
    """`by_hand` holds the positions, among the moves, of those that a person made."""

    CODE = (
        Line("G ← the empty graph", algorithm.climb),
        Line("Repeat: score each add, delete and reverse within the skeleton", algorithm.climb),
        Line("  skip cycles and recent graphs (tabu)", algorithm.blocked),
        Line("  make the best move, even downhill", algorithm.best_move),
        Line("  if G scores best so far, remember it", algorithm.remember_if_best),
        Line("After too long with no new best, return the best graph", algorithm.out_of_patience),
    )

    def __init__(self, run: Run, by_hand: Collection[int]) -> None:
        self.run, self.stage, self.by_hand = run, run.stage(Climb), by_hand
        self.steps, self._best = self.stage.steps, self.stage.log.start_score
        self._unused = sorted(set(run.skeleton) - {link(*arc) for step in self.steps for arc in step.added})

    def __iter__(self) -> Iterator[Change]:
        yield self._opening()
        for indexes in self._groups():
            quiz = self._question(indexes[0]) if len(indexes) == 1 else None
            yield (change := change_of([self.steps[i] for i in indexes], *self._caption(indexes), quiz))
            self._best = max(self._best, change.score)

    def _groups(self) -> Iterator[list[int]]:
        def idle(index: int) -> bool:
            step = self.steps[index]
            return step.kind == "reverse" and abs(step.gain or 0) < NOTHING and index not in self.by_hand

        for folds, group in groupby(range(len(self.steps)), idle):
            indexes = list(group)
            yield from [indexes] if folds else ([index] for index in indexes)

    def _opening(self) -> Change:
        run, before = self.run, self.stage.before
        start = f"the {words.count(len(before.arcs), 'required arc')}" if before.arcs else "no arcs"
        faint = f"the {words.count(len(run.skeleton), 'faint link')} that MMPC left"
        room = "any pair" if before.restriction is None else faint
        frame = Frame(
            caption=f"Start with {start}, scoring {words.number(self._best)}. The search may use {room}.",
            phase="Climb",
            line=START,
            edges=dict.fromkeys(before.arcs, "arc"),
            focus=(self.steps[0].added or [run.data.names[:1]])[0],
        )
        return Change(frame, (), self._best)

    def _caption(self, indexes: list[int]) -> tuple[str, int, str]:
        log, index = self.stage.log, indexes[-1]
        step = self.steps[index]
        gain, score = step.gain or 0.0, words.number(step.score or 0)
        phase = "Climb" if index < log.best_at else "Explore"
        if step.kind == "return":
            idle = len(log.moves) - log.best_at
            why = (
                f"{words.count(idle, 'move')} brought no new best."
                if idle
                else "No open move raises the score."
            )
            best = f"{words.count(len(self.stage.after.arcs), 'arc')}, score {score}"
            return "Result", RETURN, f"{why} Return the best graph seen: {best}."
        if len(indexes) > 1:
            turned = words.listing((words.arrows(self.steps[i].removed[0]) for i in indexes), 2)
            return (
                phase,
                MOVE,
                f"{len(indexes)} reversals gain nothing ({turned}): these graphs fit equally well.",
            )
        what = f"{'Your move' if index in self.by_hand else f'Move {index + 1}'}: {describe(step)}"
        is_best = (step.score or 0) > self._best + NOTHING
        if abs(gain) < NOTHING:
            effect = f"The score stays at {score}: the two graphs fit equally well."
        elif gain > 0:
            effect = f"The score rises by {words.number(gain)} to {score}{', a new best' * is_best}."
        else:
            effect = f"The score falls by {words.number(-gain)} to {score}."
            if index not in self.by_hand:
                effect += " No open move is better, and going downhill may lead to a higher peak."
        tie = " Another move scores the same (a tie)." if step.tied and abs(gain) >= NOTHING else ""
        return phase, REMEMBER if is_best else MOVE, f"{what}. {effect}{tie}"

    def _question(self, index: int) -> Quiz | None:
        """Asks for the link alone, since its two directions often tie."""
        step = self.steps[index]
        if step.kind == "return" or (step.gain or 0) < NOTHING or index in self.by_hand:
            return None
        later = [
            other for other in self.steps[index : index + 8] if other.kind in ("add", "delete", "reverse")
        ]
        links = {link(*(other.added or other.removed)[0]): other.gain or 0 for other in reversed(later)}
        texts = {" – ".join(pair): gain for pair, gain in reversed(links.items())}
        answer = " – ".join(link(*(step.added or step.removed)[0]))
        options = sorted({answer, *[*texts, *map(" – ".join, self._unused[:3])][:4]})
        answers = [answer, *(text for text, gain in texts.items() if abs(gain - (step.gain or 0)) < NOTHING)]
        return Quiz("Which link does the best move change?", options, answers) if len(options) > 1 else None
