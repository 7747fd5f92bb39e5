"""Changes to a graph, in words and as frames."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from mmhc_core import words
from mmhc_core.graph.dag import Arc
from mmhc_core.structure.steps import Step
from mmhc_core.views.scene import Frame, Quiz

NOTHING = 1e-6  # a gain smaller than this is rounding


@dataclass(frozen=True)
class Change:
    """A frame, with the steps that it shows and the score after them."""

    frame: Frame
    steps: tuple[Step, ...]
    score: float


def describe(step: Step) -> str:
    """What a step does to the graph, in words."""
    turned = [arc for arc in step.removed if arc[::-1] in step.added]
    parts = {
        "add": [arc for arc in step.added if arc[::-1] not in turned],
        "delete": [arc for arc in step.removed if arc not in turned],
        "reverse": turned,
    }
    return "; ".join(
        f"{verb} {words.listing(map(words.arrows, arcs), 2)}" for verb, arcs in parts.items() if arcs
    )


def change_roles(added: Collection[Arc], removed: Collection[Arc]) -> dict[Arc, str]:
    roles = {arc: "reverse" if arc[::-1] in removed else "add" for arc in added}
    return roles | {arc: "delete" for arc in removed if arc[::-1] not in added}


def change_of(steps: Sequence[Step], phase: str, line: int, caption: str, quiz: Quiz | None = None) -> Change:
    """What these steps do in all."""
    added, removed = set[Arc](), set[Arc]()
    for step in steps:
        new, gone = {*step.added} - removed, {*step.removed} - added
        added, removed = added - {*step.removed} | new, removed - {*step.added} | gone
    put_in, taken_out = sorted(added), sorted(removed)
    frame = Frame(
        caption=caption,
        phase=phase,
        line=line,
        edges=dict.fromkeys(taken_out, "") | dict.fromkeys(put_in, "arc"),
        flash_edges={} if steps[-1].kind == "return" else change_roles(put_in, taken_out),
        focus=list(dict.fromkeys(name for arc in [*put_in, *taken_out][:6] for name in arc)),
        question=quiz,
    )
    return Change(frame, tuple(steps), steps[-1].score or 0.0)
