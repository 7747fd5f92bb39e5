"""The stages that change the graph, told one after another on one picture."""

from collections.abc import Collection
from dataclasses import replace

from mmhc_core.graph.dag import Arc
from mmhc_core.structure.climb.stage import Climb
from mmhc_core.structure.refine.stage import Refinement
from mmhc_core.structure.run import Run
from mmhc_core.structure.stage import Stage
from mmhc_core.structure.steps import Step
from mmhc_core.views.changes import Change
from mmhc_core.views.climb_story import ClimbStory
from mmhc_core.views.listing import Line
from mmhc_core.views.refinement_story import RefinementStory
from mmhc_core.views.scene import Scene

TITLE = "Hill climbing"
STORIES: dict[type[Stage], type[ClimbStory | RefinementStory]] = {
    Climb: ClimbStory,
    Refinement: RefinementStory,
}


class SearchStory:
    """`by_hand` holds the positions, among the search's moves, of those that a person made."""

    def __init__(self, run: Run, by_hand: Collection[int] = ()) -> None:
        self.run, self.by_hand = run, by_hand
        self.beats: list[Change] = []
        self._code: list[Line] = []
        for story in filter(None, (STORIES.get(type(stage)) for stage in run.stages)):
            for beat in story(run, by_hand):
                self.beats.append(
                    replace(beat, frame=replace(beat.frame, line=len(self._code) + beat.frame.line))
                )
            self._code += story.CODE

    def scene(self, truth: tuple[Arc, ...] = ()) -> Scene:
        skeleton = () if self.run.result.restriction is None else self.run.skeleton
        under = dict.fromkeys(skeleton, "skeleton") | dict.fromkeys(truth, "truth")
        frames = [beat.frame for beat in self.beats]
        return Scene(names=self.run.data.names, frames=frames, title=TITLE, code=self._code, under=under)

    def place_of(self, step: Step) -> int:
        """The beat that shows a step."""
        wanted = step.phase, step.index
        return next(
            i for i, beat in enumerate(self.beats) if any((s.phase, s.index) == wanted for s in beat.steps)
        )
