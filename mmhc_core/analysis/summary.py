"""A network's links in plain words: how strong each is, which way it goes, and which variables have none."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np

from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.errors import InputError
from mmhc_core.graph.dag import Arc
from mmhc_core.model.fit import fit
from mmhc_core.model.network import Network
from mmhc_core.model.shapes import Shape, arc_shape, arc_signs
from mmhc_core.structure.facts import Result
from mmhc_core.structure.run import Run

MOST_CHILDREN = 100  # signs are worked out for the arcs into so many variables: those with the strongest
CELLS, LEAST_ROWS = 200_000, 10_000  # of a longer table, evenly spaced rows are fitted
CLEAR, STRAIGHT = 9, 0.75  # a line's t², and its share of what the levels explain beyond chance
AFFIRMING = frozenset({"yes", "y", "true", "present", "positive", "high", "on"})


@dataclass(frozen=True)
class Signs:
    """1 or -1; 0 where the child does not move steadily one way; None where an end has no order.

    A variable with two levels rises from the first of its `ends` to the second: from no to yes, in whichever
    order those are listed. An ordered answer in words rises between its `ends` too.
    """

    data: Dataset = field(repr=False)
    arcs: Mapping[Arc, int | None]

    def ends(self, name: str) -> tuple[str, str] | None:
        return _ends(self.data, name)

    def trend(self, arc: Arc) -> str:
        """What an arc's sign means for its two variables."""
        (parent, child), sign = arc, self.arcs.get(arc)
        if sign is None:
            return f"{parent} goes with {child}"
        if not sign:
            return f"{child} varies with {parent}, but not steadily up or down"
        return f"{self._towards(parent, 1)} goes with {self._towards(child, sign)}"

    def _towards(self, name: str, way: int) -> str:
        if not (ends := self.ends(name)):
            return f"{'higher' if way > 0 else 'lower'} {name}"
        two = len(self.data.levels[self.data.number(name)]) == 2
        return f"{name} {'=' if two else 'nearer'} {ends[way > 0]}"


def worths(run: Run) -> dict[Arc, float]:
    """What the score would lose with each arc, the most first."""
    result = Result(run.result)
    found = ((arc, result.worth(*arc)) for arc in run.arcs)
    return dict(sorted(found, key=lambda each: -round(each[1], 6)))


def alone(run: Run) -> list[str]:
    linked = {name for arc in run.arcs for name in arc}
    return [name for name in run.data.names if name not in linked]


def signs_of(run: Run, arcs: Collection[Arc] | None = None) -> Signs:
    """The signs of these arcs, or of all, each with its child's other parents held fixed.

    >>> from mmhc_core.examples import EXAMPLES
    >>> from mmhc_core.pipeline import learn
    >>> signs = signs_of(learn(EXAMPLES["asia"].table(), require=[("smoke", "lung")]))
    >>> signs.arcs["smoke", "lung"], signs.trend(("smoke", "lung"))
    (1, 'smoke = yes goes with lung = yes')
    """
    data = run.data
    scaled = {name for name, kind in zip(data.names, data.kinds, strict=True) if kind != "category"}
    scaled |= {name for name, levels in zip(data.names, data.levels, strict=True) if len(levels) == 2}
    wanted = list(filter(scaled.issuperset, worths(run) if arcs is None else arcs))
    children = set(list(dict.fromkeys(child for _, child in wanted))[:MOST_CHILDREN])
    try:
        found = arc_signs(_fitted(run, children)) if children else {}
    except InputError:  # a table too large to fit
        found = {}
    signs = {
        arc: _overall(run, arc) if found[arc] == 0 else found[arc]
        for arc in wanted
        if arc[1] in children and arc in found
    }
    turns = {arc: (-1) ** sum(_is_turned(data, name) for name in arc) for arc in signs}
    return Signs(data, {arc: sign and sign * turns[arc] for arc, sign in signs.items()})


def shape_of(run: Run, arc: Arc) -> Shape:
    return arc_shape(_fitted(run, {arc[1]}), *arc)


def _fitted(run: Run, children: set[str]) -> Network:
    """The families of these variables, and those of their parents, which say how the parents go together."""
    near = children | {parent for parent, child in run.arcs if child in children}
    arcs, data = [arc for arc in run.arcs if arc[1] in near], run.filled
    return fit(_some_rows(data, {name for arc in arcs for name in arc}), arcs, run.settings.ess)


def _some_rows(data: Dataset, names: set[str]) -> Dataset:
    data = data.select(sorted(data.numbers(names)))
    if data.rows > (most := max(LEAST_ROWS, CELLS // len(data.names))):
        data = data.take(np.linspace(0, data.rows - 1, most).astype(int))
    return data


def _overall(run: Run, arc: Arc) -> int:
    """A table's thin cells wobble. So ask the rows whether a line gives most of what the levels explain."""
    others = [other for other, child in run.arcs if child == arc[1] and other != arc[0]]
    data = _some_rows(run.filled, {*arc, *others})
    ends = data.numbers(arc)
    data = data.take(np.flatnonzero(np.all([data.codes[v] < (data.points[v] or GAP) for v in ends], axis=0)))
    x, y = data.codes[ends].astype(float)
    levels, *held = (np.eye(len(data.levels[v]))[data.codes[v]] for v in data.numbers([arc[0], *others]))

    def regress(*columns: np.ndarray) -> tuple[float, float, int]:
        design = np.column_stack([*columns, *held, np.ones(data.rows)])
        slopes, _, rank, _ = np.linalg.lstsq(design, y)
        return slopes[0], ((y - design @ slopes) ** 2).sum(), int(rank)

    (_, total, few), (slope, by_line, _), (_, by_levels, many) = regress(), regress(x), regress(levels)
    noise, line = by_levels / max(data.rows - many, 1), total - by_line
    explained = total - by_levels - (many - few - 1) * noise
    return int(np.sign(slope)) if line > max(CLEAR * noise, STRAIGHT * explained, 1e-9) else 0


def _is_turned(data: Dataset, name: str) -> bool:
    return _ends(data, name) == data.levels[data.number(name)][::-1]


def _ends(data: Dataset, name: str) -> tuple[str, str] | None:
    """The low and the high end, unless "lower" and "higher" say it all."""
    number = data.number(name)
    levels, kind = data.levels[number], data.kinds[number]
    if len(levels) == 2 and kind != "number":
        return (levels[1], levels[0]) if levels[0].casefold() in AFFIRMING else (levels[0], levels[1])
    if kind == "ordered" and any(map(str.isalpha, levels[0])):
        return levels[0], levels[data.points[number] - 1]
    return None
