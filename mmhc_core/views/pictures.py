"""Still pictures of a network, as scenes of one frame."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import pandas as pd

from mmhc_core import words
from mmhc_core.analysis.bootstrap import Stability
from mmhc_core.analysis.compare import Comparison
from mmhc_core.analysis.outcome import Outcome
from mmhc_core.analysis.summary import Signs, signs_of
from mmhc_core.graph.cpdag import cpdag
from mmhc_core.graph.dag import Arc, link
from mmhc_core.structure.run import Run
from mmhc_core.views.scene import Frame, Scene

ARROWS_MEAN = (
    "A solid arrow's direction is settled: every graph that fits equally well has it (it is compelled). A "
    "dashed link could point either way. No arrow proves a cause: that needs no hidden common causes, and "
    "even settled arrows are sometimes learned backwards."
)
BY_YOU = "set by you"
SIGN_MARKS = {1: "+", -1: "−", 0: "mixed", None: ""}


def arc_roles(run: Run, all_arrows: bool = False) -> dict[Arc, str]:
    undetermined = "reversible" if all_arrows else "undirected"
    return {arc: "compelled" if arc in run.cpdag.compelled else undetermined for arc in run.arcs}


def comparison_roles(found: Comparison) -> dict[Arc, str]:
    """A link has an arrowhead only if the graph that it comes from settles its direction."""
    marks = found.reference.marks | cpdag(found.learned).marks()
    return {
        arc: kind if marks[link(*arc)] else f"{kind} link"
        for kind in ("right", "missing", "extra", "misoriented")
        for arc in getattr(found.links, kind)
    }


def along(path: Sequence[str], arcs: Iterable[Arc], role: str) -> dict[Arc, str]:
    """A role for the arcs on a path, whichever way they point."""
    present = set(arcs)
    return {arc if arc in present else arc[::-1]: role for arc in pairwise(path)}


def picture(
    names: Sequence[str],
    edges: Mapping[Arc, str],
    nodes: Mapping[str, str] | None = None,
    everyone: str = "",
    **details: Any,
) -> Scene:
    """A large graph opens on the nodes that have a role, or else on its busiest one."""
    busiest = Counter(name for arc in edges for name in arc).most_common(1) or [(names[0], 0)]
    focus = list(nodes or ())[:12] or [busiest[0][0]]
    frame = Frame(everyone=everyone, nodes=nodes or {}, edges=edges, focus=focus)
    return Scene(names=names, frames=[frame], **details)


def why_empty(run: Run) -> str:
    """Why a run found no arc, and what to try."""
    if not run.skeleton:
        level = words.number(run.problem.significance)
        return (
            f"No two variables clearly go together in {words.count(run.data.rows, 'row')}: MMPC kept no link "
            f"at significance level {level}. Try a higher level or more rows, or look for weaker links."
        )
    return (
        f"No link is worth its cost: {words.count(len(run.skeleton), 'link')} could be used, but none raised "
        "the score by more than its penalty. Look for weaker links, and check any knowledge."
    )


def outcome_roles(found: Outcome) -> dict[str, str]:
    """The outcome first, then the variables that are connected with it, the nearest first."""
    roles = {other: role for other, (role, _) in found.places.items() if role != "shares a consequence"}
    return {found.name: "chosen"} | roles | dict.fromkeys(found.having("shares a consequence"), "blanket")


def shares(stability: Stability | None, arc: Arc) -> list[str]:
    """An arc's strength and direction confidence, if they are known. What was imposed has neither."""
    if not stability:
        return []
    knowledge = stability.knowledge
    imposed = arc in knowledge.require, knowledge.directs(*arc)
    return [BY_YOU if own else f"{share:.0%}" for share, own in zip(stability.of(*arc), imposed, strict=True)]


def _direction(run: Run, arc: Arc) -> str:
    return (
        BY_YOU if run.knowledge.directs(*arc) else "settled" if arc in run.cpdag.compelled else "undetermined"
    )


def arc_table(run: Run, stability: Stability | None, signs: Signs | None = None) -> pd.DataFrame:
    """`signs` spares fitting the network, where they are at hand."""
    signs, rows = signs or signs_of(run), []
    for arc in run.arcs:
        sign = signs.arcs.get(arc)
        told = "" if sign is None else signs.trend(arc)
        rows.append((*arc, _direction(run, arc), SIGN_MARKS[sign], told, *shares(stability, arc)))
    resampled = ["Strength", "Direction confidence"] if stability else []
    return pd.DataFrame(rows, columns=["From", "To", "Direction", "Sign", "In words", *resampled])
