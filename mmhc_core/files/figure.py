"""The network as a figure for print, drawn by the Graphviz that pygraphviz bundles.

Nodes keep the places that they have on screen, but carry their full names. Graphviz nudges apart any that
then overlap, and routes the arcs around them. Glyphs come from the fonts of this computer.
"""

import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from mmhc_core.files.formats.xml_text import printable
from mmhc_core.graph.dag import Arc
from mmhc_core.views.graphviz import LOCK as GRAPHVIZ
from mmhc_core.views.layout import LABEL_LENGTH, WHOLE_UP_TO, Layout, layered, node_size
from mmhc_core.views.palette import EDGES, NODES

FONT, FONT_SIZE, LINE = "Helvetica,Arial,sans-serif", 19, 23
SCALE = 0.55  # points in the figure for a pixel on screen, which sets names at about 10 pt
PNG_DPI, MOST_PIXELS, LONGEST_PNG, LONGEST_PAGE = 300, 50_000_000, 30_000, 14_000
LONGEST = {"png": LONGEST_PNG, "pdf": LONGEST_PAGE}
INK = {"ink": "#000000", "paper": "#ffffff", "#000": "#000000", "#fff": "#ffffff"}


def draw(
    kind: str,
    names: Sequence[str],
    edges: Mapping[Arc, str],
    layout: Layout | None = None,
    nodes: Mapping[str, str] | None = None,
) -> bytes:
    """An "svg", "png" or "pdf" file. Edges and nodes have the roles of the palette, which the legend lists.

    >>> b"direction undetermined" in draw("svg", ["A", "B"], {("A", "B"): "undirected"})
    True
    """
    import pygraphviz

    nodes, layout = nodes or {}, layout or {}
    lines = {name: _lines(f"{NODES[nodes.get(name, 'plain')].mark} {name}") for name in names}
    if not layout.keys() >= set(names):
        sizes = {n: (max(node_size(one)[0] for one in own), 9 + LINE * len(own)) for n, own in lines.items()}
        layout = {**layered(names, edges, sizes), **layout}
    number = {name: i for i, name in enumerate(names)}
    with GRAPHVIZ:
        graph = pygraphviz.AGraph(directed=True, overlap="vpsc", sep="+8", esep="+4", splines="none", pad=0.2)
        try:
            graph.node_attr.update(
                shape="box", fontname=FONT, fontsize=FONT_SIZE, height=0.44, margin="0.14,0.05"
            )
            for name, i in number.items():
                x, y = layout[name]
                graph.add_node(
                    i, label=_label(lines[name]), pos=f"{x},{-y}", **_node(nodes.get(name, "plain"))
                )
            graph.layout("nop")
            for (a, b), role in edges.items():
                graph.add_edge(number[a], number[b], **_edge(role))
            width, height = _add_legend(graph, set(nodes.values()), set(edges.values()))
            routing = "true" if len(names) <= WHOLE_UP_TO else "line"  # going around takes cubic time
            graph.graph_attr.update(splines=routing, overlap="true", outputorder="edgesfirst", bb="")
            dpi = 72 * _zoom(kind, width, height)
            graph.graph_attr.update(dpi=dpi, margin=0)
            if kind in LONGEST:
                graph.graph_attr.update(size=(LONGEST[kind] - 1) / dpi)  # inches; Graphviz shrinks it to fit
            return graph.draw(format=kind)
        finally:
            graph.close()


def _lines(text: str) -> list[str]:
    return textwrap.wrap(printable(" ".join(text.split())), LABEL_LENGTH + 2) or [""]


def _label(lines: list[str]) -> str:
    """Graphviz reads escapes and entities in a label, and takes one that ends in ">" for markup."""
    return "".join(line.replace("\\", "\\\\").replace("&", "&amp;") + "\\n" for line in lines)


def _node(role: str) -> dict[str, Any]:
    style = NODES[role]
    colours = {"fillcolor": style.fill, "fontcolor": style.text, "color": style.border}
    return {"style": "rounded,filled", "penwidth": 1.3} | {k: INK.get(v, v) for k, v in colours.items()}


def _edge(role: str) -> dict[str, Any]:
    style = EDGES[role]
    return {
        "color": INK.get(style.colour, style.colour),
        "penwidth": 0.75 * style.width,
        "style": "dashed" if style.dashes else "solid",
        "dir": "forward" if style.arrow else "none",
    }


def _add_legend(graph: Any, nodes: set[str], edges: set[str]) -> tuple[float, float]:
    """Put a line for each role under the graph, and return the size of the whole."""
    left, bottom, right, top = map(float, graph.graph_attr["bb"].split(","))
    y = bottom - 10
    for styles, used in ((EDGES, edges), (NODES, nodes)):
        for role in filter(used.__contains__, styles):
            y -= 32
            if styles is EDGES:
                for end, x in (("tail", left), ("head", left + 56)):
                    graph.add_node(f"{role} {end}", shape="point", style="invis", height=0.01, pos=f"{x},{y}")
                graph.add_edge(f"{role} tail", f"{role} head", **_edge(role))
            else:
                chip = {"fontsize": 12, "height": 0.25, "width": 0.6, "margin": 0, "pos": f"{left + 28},{y}"}
                graph.add_node(f"{role} chip", label=NODES[role].mark, **chip, **_node(role))
            text = {"shape": "plaintext", "fontsize": 16, "width": 3, "height": 0.2, "margin": 0}
            graph.add_node(role, label=f"{styles[role].legend}\\l", pos=f"{left + 178},{y}", **text)
    return max(right - left, 286) + 30, top - y + 45


def _zoom(kind: str, width: float, height: float) -> float:
    """Smaller than usual where a picture would have more pixels than viewers can open."""
    return min(SCALE * PNG_DPI / 72, math.sqrt(MOST_PIXELS / width / height)) if kind == "png" else SCALE
