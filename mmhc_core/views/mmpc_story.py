"""One target's MMPC as frames with captions: forward, backward, the symmetry check, the skeleton."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from mmhc_core import words
from mmhc_core.graph.dag import Arc, link
from mmhc_core.structure.mmpc import algorithm
from mmhc_core.structure.mmpc.stage import Mmpc
from mmhc_core.structure.run import Run
from mmhc_core.structure.steps import Step
from mmhc_core.views.listing import Line
from mmhc_core.views.scene import Frame, Quiz, Scene

CODE = (
    Line("Start the candidate set (CPC) of T empty", algorithm.find_candidates),
    Line("Forward, while any X is in play:", algorithm.forward),
    Line("  find each X's weakest association with T, given any subset of CPC", algorithm.drop_independent),
    Line("  drop each X where that is zero", algorithm.drop_independent),
    Line("  add the X where it is largest to CPC", algorithm.strongest),
    Line("Backward: remove each X that other members separate from T", algorithm.backward),
    Line("Symmetry: is T in X's own set?", algorithm.is_mutual),
    Line("The links that remain are the skeleton", algorithm.skeleton),
)
START, SCREEN, DROP, JOIN, BACKWARD, SYMMETRY, SKELETON = 0, 2, 3, 4, 5, 6, 7


@dataclass(frozen=True)
class Beat:
    """A frame, with the decisions that it shows and the number of members that they were made with."""

    frame: Frame
    steps: tuple[Step, ...] = ()
    members: int = 0


def _given(step: Step) -> str:
    return f"given {words.braces(step.given)}" if step.given else "with nothing held fixed"


class TargetStory:
    def __init__(self, run: Run, target: str) -> None:
        self.run, self.target, self.stage = run, target, run.stage(Mmpc)
        self.steps = list(self.stage.steps_of(target))
        self._live = dict.fromkeys(step.variables[0] for step in self.steps[1:])
        self._undecided_names = {step.variables[0] for step in self.steps if step.undecided}
        self._members: list[str] = []
        self.beats = list(self._tell())

    def scene(self, truth: tuple[Arc, ...] = ()) -> Scene:
        frames, under = [beat.frame for beat in self.beats], dict.fromkeys(truth, "truth")
        return Scene(names=self.run.data.names, frames=frames, title=self.target, code=CODE, under=under)

    def place_of(self, step: Step) -> int:
        return next(place for place, beat in enumerate(self.beats) if step in beat.steps)

    def _beat(
        self, phase: str, line: int, caption: str, steps: tuple[Step, ...] = (), **changes: object
    ) -> Beat:
        involved = [
            name for step in steps[:8] if step.kind != "screen" for name in (*step.variables, *step.given)
        ]
        focus = list(dict.fromkeys([self.target, *involved, *self._members[:12], *list(self._live)[:12]]))
        frame = Frame(caption=caption, phase=phase, line=line, focus=focus, **changes)  # type: ignore[arg-type]
        return Beat(frame, steps, len(self._members))

    def _tell(self) -> Iterator[Beat]:
        target = self.target
        opening = f"Which variables are linked directly to {target}? Its candidate set (CPC) starts empty."
        yield self._beat("Forward", START, opening, everyone="in play", nodes={target: "target"})
        yield self._screen(self.steps[0])
        forward = [step for step in self.steps[1:] if step.phase == "forward"]
        undecided = tuple(step for step in forward if step.undecided)
        for (kind, _), group in groupby(
            forward[: len(forward) - len(undecided)], lambda s: (s.kind, s.given)
        ):
            if kind == "drop":
                yield self._separation("Forward", DROP, tuple(group))
            else:
                yield from map(self._join, group)
        rounds = len(self._members)
        if undecided:
            yield self._undecided(undecided)
        removals = [step for step in self.steps if step.kind == "remove"]
        for step in removals:
            yield Beat(self._separation("Backward", BACKWARD, (step,)).frame, (step,), rounds)
        for beat in (self._backward_done(bool(removals)), *self._symmetry(), self._skeleton()):
            yield Beat(beat.frame, beat.steps, rounds)

    def _screen(self, step: Step) -> Beat:
        gone, level = step.variables, words.number(self.run.problem.significance)
        caption = f"Test every variable against {self.target} alone. "
        if gone:
            caption += (
                f"No association (p ≥ {level}) is found for {words.listing(gone, 4)}: dropped for good. "
            )
        live = sorted(self._live)
        left = words.listing(live) if 0 < len(live) <= 3 else words.count(len(live), "variable")
        caption += f"Still in play: {left}."
        if ruled_out := len(self.run.data.names) - 1 - len(gone) - len(self._live):
            caption += f" Knowledge rules out {ruled_out:,} more."
        nodes = dict.fromkeys(self._live, "in play") | {self.target: "target"}
        flash = dict.fromkeys(gone[:100], "leaving")
        return self._beat(
            "Forward",
            DROP if gone else SCREEN,
            caption,
            (step,),
            everyone="dropped",
            nodes=nodes,
            flash_nodes=flash,
        )

    def _join(self, step: Step) -> Beat:
        name, question = step.variables[0], None
        if step.test is None:
            caption = (
                f"{name} joins the candidate set untested: knowledge requires its link with {self.target}."
            )
        else:
            rank = "is as strong as any other's (a tie)" if step.tied else "is the strongest of those in play"
            caption = f"{name} joins the candidate set. Its weakest association with {self.target}, "
            caption += f"{_given(step)}, {rank}: {step.test}."
            if len(self._live.keys() - self._undecided_names) > 1 and not step.tied:
                options = sorted([name, *sorted(self._live.keys() - {name} - self._undecided_names)[:7]])
                question = Quiz(f"Which variable joins {self.target}'s candidate set next?", options, [name])
        beat = self._beat(
            "Forward", JOIN, caption, (step,),
            nodes={name: "member"},
            edges={link(self.target, name): "link"},
            flash_nodes=dict.fromkeys(step.given, "given"),
            question=question,
        )  # fmt: skip
        del self._live[name]
        self._members.append(name)
        return beat

    def _undecided(self, steps: tuple[Step, ...]) -> Beat:
        names = [step.variables[0] for step in steps]
        caption = (
            f"For {words.listing(names, 4)} the test cannot tell: it could miss even a strong "
            f"dependence on {self.target}. Such a variable joins last, for the score to judge."
        )
        edges = {link(self.target, name): "link" for name in names}
        beat = self._beat("Forward", JOIN, caption, steps, nodes=dict.fromkeys(names, "member"), edges=edges)
        self._live, self._members = {}, self._members + names
        return beat

    def _separation(self, phase: str, line: int, steps: tuple[Step, ...]) -> Beat:
        names, first, backward = [step.variables[0] for step in steps], steps[0], phase == "Backward"
        pool = self._members if backward else list(self._live)
        options = sorted({*names[:3], *sorted({*pool} - {*names} - {*first.given})[:5]})
        held = words.listing(first.given)
        question = Quiz(
            f"Hold {held} fixed. Which variable becomes independent of {self.target}?", options, names
        )
        if len(steps) == 1:
            evidence = f"{names[0]} tells nothing more about {self.target} ({first.test})"
        else:
            least = words.p_value(min(step.test.log_p for step in steps if step.test))
            evidence = f"{words.listing(names, 4)} tell nothing more about {self.target} (each p ≥ {least})"
        fate = "it joined too early, and is removed" if backward else "dropped for good"
        beat = self._beat(
            phase, line, f"With {held} held fixed, {evidence}: {fate}.", steps,
            nodes=dict.fromkeys(names, "dropped"),
            edges={link(self.target, name): "" for name in names},
            flash_nodes=dict.fromkeys(first.given, "given") | dict.fromkeys(names, "leaving"),
            flash_edges={link(self.target, name): "separated" for name in names},
            question=question if len(options) > len(names[:3]) else None,
        )  # fmt: skip
        for name in names:
            self._members.remove(name) if backward else self._live.pop(name)
        return beat

    def _backward_done(self, removed: bool) -> Beat:
        caption = f"No variable is associated with {self.target}, so its candidate set stays empty."
        if self._members:
            opening = "No further" if removed else "None is left in play. Now look back: no"
            caption = f"{opening} member is separated from {self.target} by the others. "
            caption += f"Its candidate set is {words.listing(self._members, 8)}."
        return self._beat("Backward", BACKWARD, caption)

    def _symmetry(self) -> Iterator[Beat]:
        target, rule = self.target, self.run.settings.symmetry
        one_sided = [step for step in self.stage.symmetry_steps if target in (step.target, *step.variables)]
        if mutual := [name for name in self._members if target in self.run.candidate_sets[name]]:
            caption = f"MMPC is run for every variable. {target} is also in the candidate set of "
            yield self._beat("Symmetry", SYMMETRY, f"{caption}{words.listing(mutual)}: both ends agree.")
        for step in one_sided:
            chooser, chosen = str(step.target), step.variables[0]
            other, pair = chosen if chooser == target else chooser, link(chooser, chosen)
            fate = {
                "and": "the link is cut",
                "or": "the link is kept",
                "none": f"only {chosen} → {chooser} is allowed",
            }
            caption = f"{chosen} is in {chooser}'s candidate set, but {chooser} is not in {chosen}'s. "
            cut = step.kind == "cut"
            yield self._beat(
                "Symmetry", SYMMETRY, f'{caption}By the "{rule}" rule, {fate[rule]}.', (step,),
                nodes={other: "dropped" if cut else "member"},
                edges={pair: "" if cut else "link"},
                flash_nodes={other: "leaving"} if cut else {},
                flash_edges={pair: "separated"} if cut else {},
            )  # fmt: skip

    def _skeleton(self) -> Beat:
        skeleton, size = self.run.skeleton, len(self.run.data.names)
        caption = (
            f"All the candidate sets together give the skeleton: {len(skeleton):,} of the "
            f"{words.count(size * (size - 1) // 2, 'possible link')}. Hill climbing may use only these."
        )
        edges = dict.fromkeys(skeleton, "link")
        frame = Frame(
            caption=caption, phase="Skeleton", line=SKELETON, everyone="plain", nodes={self.target: "target"},
            edges=edges, focus=[self.target],
        )  # fmt: skip
        return Beat(frame)
