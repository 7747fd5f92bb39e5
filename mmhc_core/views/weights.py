"""How strong each link of a network is, and which way it pulls: what a picture shows as width and colour."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from mmhc_core import words
from mmhc_core.analysis.bootstrap import Stability
from mmhc_core.analysis.summary import AFFIRMING, Signs, signs_of, worths
from mmhc_core.graph.dag import Arc
from mmhc_core.structure.run import Run

THINNEST, THICKEST = 1.0, 4.0  # pixels


@dataclass(frozen=True)
class Weight:
    width: float
    tooltip: str
    label: str = ""  # the strength, short enough to stand on the link
    sign: int | None = None
    trend: str = ""  # the sign in words, which can name levels


@dataclass(frozen=True)
class Weights:
    """`higher` names the level that counts as the higher, where that is not plain from its word."""

    arcs: Mapping[Arc, Weight] = field(default_factory=dict)
    legend: str = ""
    higher: Mapping[str, str] = field(default_factory=dict)

    def without_levels(self) -> "Weights":
        """For a file that must hold nothing from the table's cells."""
        return Weights({arc: replace(weight, trend="") for arc, weight in self.arcs.items()}, self.legend)


def width_of(strength: float) -> float:
    """For a strength from 0 to 1."""
    return round(THINNEST + (THICKEST - THINNEST) * strength, 2)


def weights_of(run: Run, stability: Stability | None = None, signs: Signs | None = None) -> Weights:
    """Strength is the share of resamples with the link or, without any, what it adds to the score.

    >>> from mmhc_core import learn
    >>> from mmhc_core.examples import EXAMPLES
    >>> run = learn(EXAMPLES["asia"].table(), require=[("smoke", "lung")])
    >>> weights_of(run).arcs["smoke", "lung"].sign
    1
    """
    signs = signs or signs_of(run)
    legend, strength = _resampled(stability) if stability else _scored(run)
    arcs = {}
    for arc in run.arcs:
        share, label, said = strength(arc)
        tooltip = said + " Its direction was set by you." * run.knowledge.directs(*arc)
        arcs[arc] = Weight(width_of(share), tooltip, label, signs.arcs.get(arc) or None, signs.trend(arc))
    tops = {name: ends[1] for name in run.data.names if (ends := signs.ends(name))}
    return Weights(arcs, legend, {name: top for name, top in tops.items() if top.casefold() not in AFFIRMING})


Strength = Callable[[Arc], tuple[float, str, str]]  # from 0 to 1, as a label, and in words


def _resampled(stability: Stability) -> tuple[str, Strength]:
    def strength(arc: Arc) -> tuple[float, str, str]:
        share = stability.of(*arc)[0]
        return share, f"{share:.0%}", f"Linked in {share:.0%} of the resamples."

    return "wider: found in more resamples", strength


def _scored(run: Run) -> tuple[str, Strength]:
    """Worth spans orders of magnitude; its square root grows about as a correlation does."""
    found = worths(run)
    most = max([1.0, *found.values()])

    def strength(arc: Arc) -> tuple[float, str, str]:
        worth = words.number(found[arc])
        return math.sqrt(max(found[arc], 0) / most), worth, f"The link adds {worth} to the score."

    return "wider: stronger evidence", strength
