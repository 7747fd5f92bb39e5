"""How strong each link of a network is, and which way it pulls: what a picture shows as width and colour."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from mmhc_core import words
from mmhc_core.analysis.bootstrap import Stability
from mmhc_core.errors import InputError
from mmhc_core.graph.dag import Arc
from mmhc_core.model.fit import fit
from mmhc_core.model.shapes import arc_signs
from mmhc_core.structure.facts import Result
from mmhc_core.structure.run import Run
from mmhc_core.views.layout import WHOLE_UP_TO

THINNEST, THICKEST = 0.8, 4.0  # pixels
SIGN_CELLS = 200_000  # signs come from evenly spaced rows, so many that there are about this many cells
SIGN_ROWS = 10_000  # but from at least so many rows
AFFIRMING = frozenset({"yes", "y", "true", "present", "positive", "high", "on"})


@dataclass(frozen=True)
class Weight:
    width: float
    tooltip: str
    label: str = ""  # the strength, short enough to stand on the link
    sign: int | None = None


@dataclass(frozen=True)
class Weights:
    """`higher` names the level that counts as the higher, for variables of two levels and no order."""

    arcs: Mapping[Arc, Weight] = field(default_factory=dict)
    legend: str = ""
    higher: Mapping[str, str] = field(default_factory=dict)


def width_of(strength: float) -> float:
    """For a strength from 0 to 1."""
    return round(THINNEST + (THICKEST - THINNEST) * strength, 2)


def weights_of(run: Run, stability: Stability | None = None) -> Weights:
    """Strength is the share of resamples with the link or, without any, what the score would lose with it.

    >>> from mmhc_core import learn
    >>> from mmhc_core.examples import EXAMPLES
    >>> run = learn(EXAMPLES["asia"].table(), require=[("smoke", "lung")])
    >>> weights_of(run).arcs["smoke", "lung"].sign
    1
    """
    signs, higher = _signs(run)
    legend, strength = _resampled(stability) if stability else _scored(run)
    arcs = {}
    for arc in run.arcs:
        (share, label, said), sign = strength(arc), signs.get(arc)
        tooltip = f"{arc[0]} and {arc[1]}: {said}."
        if run.knowledge.directs(*arc):
            tooltip += " Its direction was set by you."
        if sign:
            cause = f"{arc[0]} = {higher[arc[0]]}" if arc[0] in higher else f"Higher {arc[0]}"
            way = ("more", "less") if arc[1] in higher else ("higher", "lower")
            result = f"{arc[1]} = {higher[arc[1]]}" if arc[1] in higher else arc[1]
            tooltip += f" {cause} goes with {way[sign < 0]} {result}."
        arcs[arc] = Weight(width_of(share), tooltip, label, sign or None)
    unclear = {name: level for name, level in higher.items() if level.casefold() not in AFFIRMING}
    return Weights(arcs, legend, unclear)


Strength = Callable[[Arc], tuple[float, str, str]]  # from 0 to 1, as a label, and in words


def _resampled(stability: Stability) -> tuple[str, Strength]:
    def strength(arc: Arc) -> tuple[float, str, str]:
        share = stability.of(*arc)[0]
        return share, f"{share:.0%}", f"linked in {share:.0%} of the resamples"

    return "wider: found in more resamples", strength


def _scored(run: Run) -> tuple[str, Strength]:
    """Worth spans orders of magnitude; its square root grows about as a correlation does."""
    result = Result(run.result)
    worths = {arc: result.worth(*arc) for arc in run.arcs}
    most = max([1.0, *worths.values()])

    def strength(arc: Arc) -> tuple[float, str, str]:
        worth = words.number(worths[arc])
        return math.sqrt(max(worths[arc], 0) / most), worth, f"the link adds {worth} to the score"

    return "wider: stronger evidence", strength


def _signs(run: Run) -> tuple[dict[Arc, int | None], dict[str, str]]:
    """Also the higher of each pair of levels. "Yes" is higher than "no" in whichever order they are listed."""
    data = run.filled
    pairs = {
        name: levels
        for name, levels, kind in zip(data.names, data.levels, data.kinds, strict=True)
        if len(levels) == 2 and kind != "number"
    }
    ordered = {name for name, kind in zip(data.names, data.kinds, strict=True) if kind != "category"}
    children = {child for parent, child in run.arcs if {parent, child} <= ordered | pairs.keys()}
    if not children or len(data.names) > WHOLE_UP_TO:
        return {}, {}
    rows = min(data.rows, max(SIGN_ROWS, SIGN_CELLS // len(data.names)))
    some = data.take(np.linspace(0, data.rows - 1, rows).astype(int))
    try:
        signs = arc_signs(fit(some, [arc for arc in run.arcs if arc[1] in children], run.settings.ess))
    except InputError:  # a table too large to fit
        return {}, {}
    turned = {name for name, levels in pairs.items() if levels[0].casefold() in AFFIRMING}
    signs = {arc: sign and sign * (-1) ** len(turned.intersection(arc)) for arc, sign in signs.items()}
    return signs, {name: levels[name not in turned] for name, levels in pairs.items()}
