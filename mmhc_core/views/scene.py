"""What the browser draws: a pyvis graph, and frames that give its nodes and edges their roles.

A still picture is a scene of one frame. The player applies frames in the browser, so stepping costs no
round trip. Users' text travels as JSON and is only ever drawn on a canvas or set as `textContent`.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mmhc_core.graph.dag import Arc
from mmhc_core.views.layout import WHOLE_UP_TO, Layout, label
from mmhc_core.views.listing import Line, read_source
from mmhc_core.views.palette import EDGES, NODES, SIGNS
from mmhc_core.views.weights import Weights

Bar = tuple[str, float, float, float]  # a level, its probability before, and the least and most it is now

OPTIONS = {
    "physics": {"enabled": False},
    "layout": {"improvedLayout": False},
    "interaction": {"hover": True, "selectConnectedEdges": False, "tooltipDelay": 150, "zoomSpeed": 0.6},
    "edges": {"smooth": False},
}


@dataclass(frozen=True)
class Quiz:
    """What the class is asked before a frame is shown."""

    text: str
    options: Sequence[str]
    answers: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Frame:
    """Changes of role. An edge whose role is "" goes; a flash lasts for this frame only."""

    caption: str = ""
    phase: str = ""
    line: int = -1  # of the pseudocode
    everyone: str = ""  # the role that all nodes take first
    nodes: Mapping[str, str] = field(default_factory=dict)
    edges: Mapping[Arc, str] = field(default_factory=dict)
    flash_nodes: Mapping[str, str] = field(default_factory=dict)
    flash_edges: Mapping[Arc, str] = field(default_factory=dict)
    focus: Sequence[str] = ()  # the centre of the neighbourhood, in a large graph
    question: Quiz | None = None


@dataclass(frozen=True, kw_only=True)
class Scene:
    names: Sequence[str]
    frames: Sequence[Frame]
    title: str = ""
    code: Sequence[Line] = ()
    under: Mapping[Arc, str] = field(default_factory=dict)  # edges that lie under the others throughout
    edge_details: Mapping[Arc, tuple[float, str]] = field(default_factory=dict)  # a width and a tooltip
    bars: Mapping[str, Sequence[Bar]] = field(default_factory=dict)
    card_lines: Mapping[str, Sequence[str]] = field(default_factory=dict)  # between a card's name and bars


def _digest(value: object) -> str:
    return hashlib.blake2b(json.dumps(value).encode(), digest_size=8).hexdigest()


def encode_frame(frame: Frame, number: Mapping[str, int]) -> dict[str, Any]:
    encoded = {name: value for name, value in vars(frame).items() if value or name == "line"}
    for part in {"nodes", "flash_nodes"} & encoded.keys():
        encoded[part] = {number[name]: role for name, role in encoded[part].items()}
    for part in {"edges", "flash_edges"} & encoded.keys():
        encoded[part] = {f"{number[a]}>{number[b]}": role for (a, b), role in encoded[part].items()}
    encoded["focus"] = [number[name] for name in frame.focus]
    if frame.question:
        encoded["question"] = asdict(frame.question)
    return encoded


def encode_weights(weights: Weights, number: Mapping[str, int]) -> dict[str, Any]:
    arcs = {
        f"{number[a]}>{number[b]}": vars(weight)
        for (a, b), weight in weights.arcs.items()
        if a in number and b in number
    }
    return {"arcs": arcs, "legend": weights.legend}


def encode(scenes: Sequence[Scene], layout: Layout, weights: Weights | None = None) -> str:
    """Scenes over the same variables, as the JSON that the player takes."""
    from pyvis.network import Network

    first, graph = scenes[0], Network(directed=True)
    number = {name: i for i, name in enumerate(first.names)}
    whole = len(number) <= WHOLE_UP_TO
    for name, i in number.items():
        place = dict(zip("xy", layout[name], strict=True)) if whole else {}
        card = {"bars": first.bars.get(name), "lines": first.card_lines.get(name, ())}
        graph.add_node(i, label=label(name), shape="box", title=name, **card, **place)
    for (a, b), (width, tooltip) in first.edge_details.items():
        graph.add_edge(number[a], number[b], id=f"{number[a]}>{number[b]}", width=width, title=tooltip)
    graph.set_options(json.dumps(OPTIONS))
    chapters = [
        {
            "title": scene.title,
            "code": [{"text": line.text, **line.source} for line in scene.code],
            "under": {f"{number[a]}>{number[b]}": role for (a, b), role in scene.under.items()},
            "frames": [encode_frame(frame, number) for frame in scene.frames],
        }
        for scene in scenes
    ]
    files = {line.source["file"] for scene in scenes for line in scene.code}
    return json.dumps(
        {
            "place": _digest([layout[name] for name in number] if whole else first.names),
            "whole": whole,
            "nodes": graph.nodes,
            "edges": graph.edges,
            "options": graph.options,
            "styles": {"nodes": NODES, "edges": EDGES, "signs": SIGNS},
            "weights": weights and encode_weights(weights, number),
            "chapters": chapters,
            "sources": {file: read_source(file) for file in sorted(files)},
        },
        default=asdict,
        allow_nan=False,
    )


@cache
def asset(name: str) -> str:
    return (Path(__file__).parent / "player" / name).read_text(encoding="utf-8")


@cache
def script() -> str:
    """vis-network, as pyvis ships it, and the player."""
    pyvis = find_spec("pyvis")
    assert pyvis and pyvis.origin
    library = Path(pyvis.origin).parent / "lib" / "vis-9.1.2" / "vis-network.min.js"
    parts = "dom", "geometry", "router", "brush", "graph", "listing", "player"
    ours = "\n".join(asset(f"{part}.js") for part in parts)
    vis = library.read_text(encoding="utf-8").partition("//# sourceMappingURL")[0]
    return f"{vis};\n(() => {{\n{ours}}})();\n"
