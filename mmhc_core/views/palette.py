"""What each colour and line means, on every page.

The hues are Okabe and Ito's, which colour-blind viewers can tell apart, and each role also has a mark, a
dash or a width of its own. "ink" and "paper" stand for the theme's text and background, and
"blue" for the blue in which a thin line shows on that background.
"""

from dataclasses import dataclass, replace

BLUE, SKY, GREEN, ORANGE = "#0072B2", "#56B4E9", "#009E73", "#E69F00"
RED, PURPLE, YELLOW, GREY = "#D55E00", "#CC79A7", "#F0E442", "#8A8F98"


@dataclass(frozen=True)
class NodeStyle:
    legend: str
    fill: str = "paper"
    text: str = "ink"
    border: str = "ink"
    mark: str = ""
    dashed: bool = False


@dataclass(frozen=True)
class EdgeStyle:
    legend: str
    colour: str = "ink"
    width: float = 2
    dashes: tuple[int, ...] = ()
    arrow: bool = True
    mark: str = ""
    opacity: float = 1
    weighted: bool = False  # takes its width from the link's strength, and its colour from the sign


NODES = {
    "plain": NodeStyle(""),
    "target": NodeStyle("target", YELLOW, "#000", mark="★"),
    "chosen": NodeStyle("chosen", YELLOW, "#000", mark="★"),
    "member": NodeStyle("candidate set", BLUE, "#fff", BLUE, "✓"),
    "neighbour": NodeStyle("direct neighbour", BLUE, "#fff", BLUE, "✓"),
    "blanket": NodeStyle("rest of the Markov blanket", SKY, "#000", SKY, "○"),
    "cause": NodeStyle("cause", BLUE, "#fff", BLUE, "▲"),
    "consequence": NodeStyle("consequence", GREEN, "#fff", GREEN, "▼"),
    "shares a cause": NodeStyle("only shares a cause", mark="○"),
    "undetermined": NodeStyle("cause or consequence: undetermined", SKY, "#000", SKY, "?"),
    "in play": NodeStyle("in play"),
    "indirect": NodeStyle("indirect factor"),
    "given": NodeStyle("held fixed", ORANGE, "#000", ORANGE, "▣"),
    "outcome": NodeStyle("outcome", YELLOW, "#000", mark="★"),
    "observed": NodeStyle("observed", ORANGE, "#000", ORANGE, "▣"),
    "forced": NodeStyle("set by intervention", PURPLE, "#000", PURPLE, "✂"),
    "exposure": NodeStyle("exposure", PURPLE, "#000", PURPLE, "▶"),
    "adjusted": NodeStyle("adjusted for", ORANGE, "#000", ORANGE, "▣"),
    "mediator": NodeStyle("on the way to the outcome", SKY, "#000", SKY, "○"),
    "highlighted": NodeStyle("highlighted", YELLOW, "#000", mark="◆"),
    "leaving": NodeStyle("leaving", text=RED, border=RED, mark="✕"),
    "dropped": NodeStyle("dropped", text=GREY, border=GREY, dashed=True),
    "unrelated": NodeStyle("unrelated", text=GREY, border=GREY, dashed=True),
}

EDGES = {
    "arc": EdgeStyle("arc"),
    "compelled": EdgeStyle("direction settled", weighted=True),
    "reversible": EdgeStyle("arrow could point either way", dashes=(7, 5), weighted=True),
    "undirected": EdgeStyle("direction undetermined", dashes=(7, 5), arrow=False, weighted=True),
    "link": EdgeStyle("candidate link", "blue", 2.5, arrow=False),
    "skeleton": EdgeStyle("skeleton", GREY, 5, arrow=False, opacity=0.25),
    "candidate": EdgeStyle("", GREY, 2, arrow=False, opacity=0.45),
    "kept": EdgeStyle("", arrow=False),
    "newly kept": EdgeStyle("", GREEN, 4, arrow=False),
    "separated": EdgeStyle("separated", RED, 2.5, (2, 5), False, "✕"),
    "add": EdgeStyle("added", GREEN, 4, mark="+"),
    "delete": EdgeStyle("deleted", RED, 3, (2, 5), mark="−"),
    "reverse": EdgeStyle("reversed", PURPLE, 4, mark="↺"),
    "cycle": EdgeStyle("cycle", RED, 4, mark="!"),
    "path": EdgeStyle("open path", ORANGE, 4.5),
    "causal": EdgeStyle("carries the effect", GREEN, 4),
    "backdoor": EdgeStyle("other path between the two", ORANGE, 3, (10, 4)),
    "blocked": EdgeStyle("blocked path", GREY, 3, mark="▣"),
    "asked": EdgeStyle("asked about, not in the network", GREEN, 2.5, (2, 5), mark="?"),
    "truth": EdgeStyle("true arc", SKY, 8, opacity=0.45),
    "right": EdgeStyle("right", GREEN, 2),
    "missing": EdgeStyle("missing", SKY, 2, (2, 4), mark="?"),
    "extra": EdgeStyle("extra", RED, 2.5, mark="✕"),
    "misoriented": EdgeStyle("misoriented", PURPLE, 2.5, (9, 4), mark="↺"),
    "cut": EdgeStyle("cut by the intervention", PURPLE, dashes=(2, 5), mark="✂"),
    "agreed": EdgeStyle("resamples agree on the direction", weighted=True),
    "disputed": EdgeStyle("direction unclear", dashes=(7, 5), arrow=False, weighted=True),
    "weak": EdgeStyle("below the threshold", GREY, 1.2, arrow=False, dashes=(2, 5), opacity=0.7),
}
# The same for a link whose direction is undetermined: "right link" has no arrowhead.
EDGES |= {
    f"{role} link": replace(EDGES[role], arrow=False)
    for role in ("right", "missing", "extra", "misoriented", "path", "causal", "backdoor", "blocked")
}

SIGNS = {
    1: EdgeStyle("rise together", "blue", arrow=False, mark="+"),
    -1: EdgeStyle("one rises, the other falls", RED, arrow=False, mark="−"),
}
