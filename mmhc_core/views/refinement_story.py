"""Refinement as frames with captions."""

from collections.abc import Collection, Iterator

from mmhc_core import words
from mmhc_core.structure.refine import algorithm
from mmhc_core.structure.refine.stage import Refinement
from mmhc_core.structure.run import Run
from mmhc_core.structure.sentences import sentence
from mmhc_core.views.changes import Change, change_of, describe
from mmhc_core.views.listing import Line


class RefinementStory:
    CODE = (Line("Refine: widen the candidates, reorder, keep what scores higher", algorithm.refine),)

    def __init__(self, run: Run, by_hand: Collection[int]) -> None:
        self.steps = run.stage(Refinement).steps

    def __iter__(self) -> Iterator[Change]:
        for step in self.steps:
            gain, score = words.number(step.gain or 0), words.number(step.score or 0)
            caption = f"Refinement raises the score by {gain}, to {score}. {sentence(describe(step))}"
            yield change_of([step], "Refine", 0, caption)
