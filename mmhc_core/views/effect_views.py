"""An effect as a picture and as tables: what is adjusted for, and the paths."""

import pandas as pd

from mmhc_core.analysis.effect.result import Effect
from mmhc_core.graph.adjustment import Path
from mmhc_core.graph.dag import Arc
from mmhc_core.structure.run import Run
from mmhc_core.views.pictures import arc_roles
from mmhc_core.words import listing

SHORT = 4  # variables; a longer path through a collider only clutters the drawing


def node_roles(found: Effect) -> dict[str, str]:
    mediators = {name: "mediator" for name, role in found.reading.roles.items() if role == "mediator"}
    ends = {found.asked.exposure: "exposure", found.asked.outcome: "outcome"}
    return ends | mediators | dict.fromkeys(found.adjusted_for, "adjusted")


def edge_roles(run: Run, found: Effect) -> dict[Arc, str]:
    """An arc on several paths shows the one that matters most. An undetermined one has no head."""
    paths = found.paths
    telling = [path for path in paths if not path.colliders or len(path.names) <= SHORT]
    on_paths = {arc: "blocked" for path in telling for arc in path.arcs}
    on_paths |= {arc: "backdoor" for path in paths if not path.blocked_by for arc in path.arcs}
    on_paths |= dict.fromkeys(found.reading.diagram.causal_arcs, "causal")
    roles = arc_roles(run)
    for arc in roles:
        if role := on_paths.get(arc) or on_paths.get(arc[::-1]):
            roles[arc] = role if arc in run.cpdag.compelled else f"{role} link"
    pair = found.asked.exposure, found.asked.outcome
    unlinked = not found.reading.diagram.causal_arcs and pair not in roles and pair[::-1] not in roles
    return roles | ({pair: "asked"} if unlinked else {})


def state(path: Path) -> str:
    """
    >>> state(Path(("X", "C", "Y"), (True, False), ("C",)))
    'blocked by the collider C'
    >>> state(Path(("X", "A", "B", "Y"), (False, False, True), ("A", "B")))
    'blocked by adjusting for A and B'
    """
    if path.blocked_by:
        held = [name for name in path.blocked_by if name not in path.colliders]
        blocks = [f"the collider {name}" for name in path.blocked_by if name not in held]
        blocks += [f"adjusting for {listing(held, 2)}"] * bool(held)
        return f"blocked by {listing(blocks, 2)}"
    return "open: carries the effect" if path.causal else "open: adds an association that is not the effect"


def path_table(found: Effect) -> pd.DataFrame:
    return pd.DataFrame([(str(path), state(path)) for path in found.paths], columns=["Path", "State"])


def reason_table(found: Effect) -> pd.DataFrame:
    reasons = found.reasons().drop(columns="role").rename(columns=str.capitalize)
    return reasons.assign(Adjusted=reasons["Adjusted"].map({True: "yes", False: "no"}))
