"""A picture as a figure for print, rendered by the Graphviz that pygraphviz bundles.

Nodes keep the places that they have on screen, but carry their full names; any that then overlap are nudged
apart. The routes are ours. Glyphs come from the fonts of this computer.
"""

import math
import textwrap
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mmhc_core.errors import InputError
from mmhc_core.files import figure_marks as marks
from mmhc_core.graph.dag import Arc, link
from mmhc_core.rules import Rule
from mmhc_core.views import graphviz
from mmhc_core.views.graphviz import statement
from mmhc_core.views.layout import ACROSS, CANVAS, DOWN, LABEL_LENGTH, WHOLE_UP_TO, Layout, Tiers, layered
from mmhc_core.views.palette import EDGES, NODES, SIGNS, EdgeStyle, NodeStyle
from mmhc_core.views.poster import poster
from mmhc_core.views.routing import Router, along
from mmhc_core.views.weights import Weights
from mmhc_core.work import OnProgress, Progress

SCALE = 0.55  # points in the figure for a pixel on screen, which sets names at about 10 pt
PAD = 8  # pixels
WIDEST_GAP = 1500  # pixels; a node that was dragged further from the rest is brought back to this
PNG_DPI, MOST_PIXELS, LONGEST_PNG, LONGEST_PAGE = 300, 25_000_000, 30_000, 14_000
WIDTH = Rule(None, "Width in mm", "The width of the figure on the page.", float, 40, 2000, none="as it comes")


@dataclass(frozen=True, kw_only=True)
class FigureOptions:
    """How a figure looks. A `direction`, "down" or "across", lays it out afresh.

    >>> FigureOptions(width_mm=85, greyscale=True).strengths
    True
    """

    strengths: bool = True  # as widths
    numbers: bool = False  # the strengths, written on the links
    signs: bool = True
    highlight: Collection[str] = ()
    direction: str | None = None
    greyscale: bool = False
    width_mm: float | None = None
    legend: bool = True

    def __post_init__(self) -> None:
        WIDTH.check("width_mm", self.width_mm)
        if self.direction not in (None, DOWN, ACROSS):
            raise InputError(f"direction must be {DOWN!r}, {ACROSS!r} or None, but is {self.direction!r}.")
        named = [self.highlight] if isinstance(self.highlight, str) else self.highlight
        object.__setattr__(self, "highlight", tuple(named))


USUAL, UNWEIGHTED = FigureOptions(), Weights()


class Plan(NamedTuple):
    boxes: np.ndarray  # the x, y, width and height of each node
    routes: dict[Arc, np.ndarray]  # points, as complex numbers
    router: Router | None  # a poster has none


@dataclass(frozen=True)
class Figure:
    """Edges and nodes have the roles of the palette. Places and routes serve every format."""

    names: Sequence[str]
    edges: Mapping[Arc, str]
    layout: Layout = field(default_factory=dict)
    nodes: Mapping[str, str] = field(default_factory=dict)
    weights: Weights = UNWEIGHTED
    options: FigureOptions = USUAL
    tiers: Tiers = ()
    under: Mapping[Arc, str] = field(default_factory=dict)  # bands that lie under the edges
    notes: Mapping[str, Sequence[str]] = field(default_factory=dict)  # lines under a name
    progress: OnProgress | None = None  # may raise, to cancel

    def __post_init__(self) -> None:
        if unknown := set(self.options.highlight).difference(self.names):
            raise InputError(f"highlight names {min(unknown)!r}, which is not a variable of this figure.")

    def _waiting(self, phase: str, done: int = 0, total: int | None = None) -> Callable[[], object]:
        return lambda: self.progress and self.progress(Progress(phase, done, total))

    def _node_style(self, name: str) -> NodeStyle:
        return NODES["highlighted" if name in self.options.highlight else self.nodes.get(name, "plain")]

    def _edge_style(self, arc: Arc, role: str) -> EdgeStyle:
        style, weight = EDGES[role], self.weights.arcs.get(arc)
        if weight and style.weighted:
            if self.options.strengths:
                style = replace(style, width=weight.width)
            if self.options.signs and weight.sign:
                style = replace(style, colour=SIGNS[weight.sign].colour, mark=SIGNS[weight.sign].mark)
            if self.options.numbers:
                style = replace(style, mark=f"{style.mark} {weight.label}".strip())
        return style

    def _label(self, name: str) -> str:
        title = " ".join([self._node_style(name).mark, *name.split()]).strip()
        return marks.label([*(textwrap.wrap(title, LABEL_LENGTH + 2) or [""]), *self.notes.get(name, ())])

    def _measured(self, kept: bool) -> np.ndarray:
        """The boxes, in their places on screen if those are `kept`."""
        lines = [statement("graph", {"overlap": "vpsc" if kept else "true", "sep": "+13"}), marks.NODE]
        for i, name in enumerate(self.names):
            x, y = self.layout[name] if kept else (0, 0)
            lines.append(statement(i, {"label": self._label(name), "pos": f"{x},{-y}"}))
        found = graphviz.boxes(lines, "nop", self._waiting("Placing the variables"))
        boxes = np.array([found[i] for i in range(len(self.names))])
        for axis in boxes.T[:2]:
            order = axis.argsort()
            axis[order[1:]] -= (np.diff(axis[order]) - WIDEST_GAP).clip(0).cumsum()
        return boxes

    @property
    def _page(self) -> float:
        """The width that was asked for, in pixels at the usual scale, or 0."""
        return (self.options.width_mm or 0) / 25.4 * 72 / SCALE

    @cached_property
    def plan(self) -> Plan:
        """A band takes the route of the edge that lies on it."""
        names, direction, waiting = self.names, self.options.direction, self._waiting("Placing the variables")
        covered, number = {link(*arc) for arc in self.edges}, {name: i for i, name in enumerate(names)}
        arcs = [*self.edges, *{link(*arc): None for arc in self.under if link(*arc) not in covered}]
        pairs = {(a, b): (number[a], number[b]) for a, b in arcs}
        if len(names) > WHOLE_UP_TO:
            boxes, lines = poster(self._measured(False)[:, 2:], list(pairs.values()), waiting)
            return Plan(boxes, dict(zip(arcs, lines, strict=True)), None)
        boxes = self._measured(kept := not direction and self.layout.keys() >= set(names))
        if not kept:
            sizes = {name: (width, height) for name, (*_, width, height) in zip(names, boxes, strict=True)}
            canvas = (self._page, min(1.3 * self._page, 1000)) if self._page else CANVAS
            layout = layered(names, arcs, sizes, self.tiers, direction, canvas, waiting)
            boxes[:, :2] = [layout[name] for name in names]
        router, routes = Router(boxes), {}
        for done, arc in enumerate(sorted(arcs, key=lambda arc: math.dist(*boxes[pairs[arc], :2]))):
            self._waiting("Routing the links", done, len(arcs))()
            routes[arc] = router.route(*pairs[arc])
        return Plan(boxes, routes, router)

    def _key(self) -> Iterator[tuple[NodeStyle | EdgeStyle | None, str]]:
        """The legend: a sample, or none, and its words."""
        roles, options = {*self.edges.values(), *self.under.values()}, self.options
        weighted = {
            arc: self.weights.arcs[arc]
            for arc, role in self.edges.items()
            if EDGES[role].weighted and arc in self.weights.arcs
        }
        signed = {arc: weight.sign for arc, weight in weighted.items() if weight.sign and options.signs}
        used = set(map(self._node_style, self.names))
        lines = {style.legend: style for role, style in EDGES.items() if role in roles and style.legend}
        styles: list[NodeStyle | EdgeStyle] = [*lines.values()]
        styles += [style for sign, style in SIGNS.items() if sign in signed.values()]
        styles += [style for style in dict.fromkeys(NODES.values()) if style in used and style.legend]
        yield from ((style, style.legend) for style in styles)
        if options.strengths and len(weighted) > 1:
            yield EdgeStyle("", width=4, arrow=False), self.weights.legend
        ends = {name for arc in signed for name in arc}
        if higher := [f"{name} = {level}" for name, level in self.weights.higher.items() if name in ends]:
            yield None, f"Counted as higher: {', '.join(higher)}."

    @cached_property
    def _drawing(self) -> tuple[list[str], float, float]:
        """Its statements, and its width and height in pixels."""
        pen, number = marks.Pen(self.options.greyscale), {name: i for i, name in enumerate(self.names)}
        boxes, routes, router = self.plan
        for name, box in zip(self.names, boxes, strict=True):
            pen.node(self._label(name), self._node_style(name), *box)
        spots: list[complex] = []
        for arc, role in [*self.under.items(), *self.edges.items()]:
            style = self._edge_style(arc, role)
            points = routes[arc] if arc in routes else routes[arc[::-1]][::-1]
            pen.edge(number[arc[0]], number[arc[1]], points, style)
            if style.mark:
                room = 10 + 7 * len(style.mark)
                spots.append(router.spot(points, spots, room) if router else along(points, 11))
                pen.mark(spots[-1], style)
        centres, halves = boxes[:, :2] @ [1, 1j], boxes[:, 2:] @ [0.5, 0.5j]
        points = np.concatenate([centres - halves, centres + halves, *routes.values()])
        key = list(self._key()) if self.options.legend else []
        width = max(np.ptp(points.real), self._page - 2 * PAD, marks.LEGEND_WIDTH * bool(key))
        left, top = (points.real.min() + points.real.max() - width) / 2, points.imag.min()
        bottom = pen.legend(key, left, points.imag.max(), width)
        pen.frame(complex(left - PAD, top - PAD), complex(left + width + PAD, bottom + PAD))
        return pen.lines, width + 2 * PAD, bottom - top + 2 * PAD

    @property
    def scale(self) -> float:
        """Points on the page for a pixel."""
        return SCALE * self._page / self._drawing[1] if self._page else SCALE

    @property
    def text_size(self) -> float:
        """Of the names, in points."""
        return marks.FONT_SIZE * self.scale

    def file(self, kind: str) -> bytes:
        """As "svg", "png" or "pdf", but no larger than viewers can open."""
        lines, width, height = self._drawing
        longest, zoom = max(width, height), self.scale
        if kind == "png":
            zoom = min(
                zoom * PNG_DPI / 72, math.sqrt(MOST_PIXELS / width / height), (LONGEST_PNG - 9) / longest
            )
        elif kind == "pdf":
            zoom = min(zoom, LONGEST_PAGE / longest)
        page = {"dpi": 72 * zoom, "margin": 0, "pad": 0, "outputorder": "edgesfirst", "overlap": "true"}
        return graphviz.run([statement("graph", page), *lines], "nop2", kind, self._waiting("Drawing"))


def draw(
    kind: str,
    names: Sequence[str],
    edges: Mapping[Arc, str],
    layout: Layout | None = None,
    nodes: Mapping[str, str] | None = None,
    *,
    weights: Weights = UNWEIGHTED,
    options: FigureOptions = USUAL,
    tiers: Tiers = (),
) -> bytes:
    """An "svg", "png" or "pdf" file.

    >>> b"direction undetermined" in draw("svg", ["A", "B"], {("A", "B"): "undirected"})
    True
    """
    return Figure(names, edges, layout or {}, nodes or {}, weights, options, tiers).file(kind)
