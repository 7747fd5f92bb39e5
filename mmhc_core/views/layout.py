"""Where the nodes stand.

Graphviz puts them in ranks, in an order with few crossings. The ranks are then closed up, and folded where
they are too long, the components are packed side by side, and unlinked variables go in rows underneath. Of
the arrangements that this gives, the one that lets the names be largest is kept.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, pairwise

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from mmhc_core.graph.dag import Arc
from mmhc_core.views import graphviz
from mmhc_core.views.graphviz import Listener, statement

Layout = Mapping[str, tuple[float, float]]
Sizes = Mapping[str, tuple[float, float]]
Tiers = Sequence[Sequence[str]]

WHOLE_UP_TO = 100  # variables; no picture of more is readable, so the player shows a neighbourhood
CANVAS = (600, 450)  # pixels; the box that a graph is usually drawn in
BESIDE, RANKS = 28, 44  # pixels between neighbours in a rank, and between ranks
DOWN, ACROSS = "down", "across"
LABEL_LENGTH = 24


def label(name: str, length: int = LABEL_LENGTH) -> str:
    """A name short enough for a node. Long ones tend to differ at their ends, so the middle goes."""
    text = " ".join(name.split())
    tail = max(length // 3, 1)
    return text if len(text) <= max(length, 3) else f"{text[: max(length - tail - 1, 1)]}…{text[-tail:]}"


def node_size(name: str) -> tuple[float, float]:
    """About what the player measures."""
    return sum(
        9 if " " <= letter <= "~" and not letter.isupper() else 11 if letter < "\u2e80" else 19
        for letter in label(name)
    ) + 32, 32


def layered(
    names: Sequence[str],
    arcs: Iterable[Arc],
    sizes: Sizes | None = None,
    tiers: Tiers = (),
    direction: str | None = None,
    canvas: tuple[float, float] = CANVAS,
    waiting: Listener | None = None,
) -> Layout:
    """Positions in pixels. Arcs run `DOWN` or `ACROSS`, by default whichever fits the canvas better.

    Each tier is a rank, and by default a row.

    >>> layered(["A", "B"], [("A", "B")])["B"] > layered(["A", "B"], [("A", "B")])["A"]
    True
    """
    sizes, known = sizes or {name: node_size(name) for name in names}, set(names)
    arcs = [arc for arc in arcs if known.issuperset(arc)]
    tiers = [members for tier in tiers if (members := [name for name in tier if name in known])]
    degree = Counter(name for arc in arcs for name in arc)
    placed = degree.keys() | {name for tier in tiers for name in tier}
    linked, loose = [n for n in names if n in placed], [n for n in names if n not in placed]
    groups = [linked] if tiers else components(linked, arcs)
    options = []
    for way in [direction] if direction else [DOWN] if tiers else [DOWN, ACROSS]:
        turned = {  # with room beside a busy node for its routes
            name: (along + min(6 * max(degree[name] - 3, 0), 48), deep)
            for name, (along, deep) in _turned(sizes, way).items()
        }
        places = _ranked(linked, arcs, turned, tiers, waiting)
        ranks = [_ranks(group, places, tiers) for group in groups]
        natural = max(_extent(places, turned)[0], 1)
        for share in (1, 0.85, 0.7, 0.58, 0.48, 0.4, 0.32, 0.25, 0.18, 0.12):
            blocks = [_closed_up(each, places, turned, share * natural, way) for each in ranks]
            layout = with_rows(_turned(_packed(blocks, turned, share * natural), way), loose, sizes, canvas)
            fit = min(np.divide(canvas, _extent(layout, sizes)).min(), 0.9)
            options.append(
                (fit * share**0.35 * (1 if way == DOWN else 0.96), layout)
            )  # folding hides the flow
    return _spread(max(options, key=lambda option: option[0])[1], sizes, canvas)


def components(names: Sequence[str], arcs: Sequence[Arc]) -> list[list[str]]:
    """The largest first."""
    number = {name: i for i, name in enumerate(names)}
    pairs = np.array([(number[a], number[b]) for a, b in arcs], int).reshape(-1, 2)
    links = coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(len(names), len(names)))
    groups: dict[int, list[str]] = {}
    for name, group in zip(names, connected_components(links, directed=False)[1], strict=True):
        groups.setdefault(group, []).append(name)
    return sorted(groups.values(), key=len, reverse=True)


def _turned(pairs: Layout, way: str) -> Layout:
    """Everything is worked out as if arcs ran down."""
    return pairs if way == DOWN else {name: (y, x) for name, (x, y) in pairs.items()}


def _corners(layout: Layout, sizes: Sizes) -> tuple[np.ndarray, np.ndarray]:
    centres = np.array([*layout.values()] or [(0, 0)])
    halves = np.array([sizes[name] for name in layout] or [(0, 0)]) / 2
    return (centres - halves).min(axis=0), (centres + halves).max(axis=0)


def _extent(layout: Layout, sizes: Sizes) -> np.ndarray:
    low, high = _corners(layout, sizes)
    return high - low


def _ranked(
    names: list[str], arcs: list[Arc], sizes: Sizes, tiers: Tiers, waiting: Listener | None
) -> Layout:
    number = {name: i for i, name in enumerate(names)}
    effort = {"nslimit": 2, "nslimit1": 4, "mclimit": 0.3} if len(arcs) > 200 else {}
    lines = [
        statement("graph", {"nodesep": BESIDE / 72, "splines": "none", **effort}),
        statement("node", {"label": "", "shape": "box", "fixedsize": "true"}),
        *(statement(i, {"width": sizes[name][0] / 72}) for name, i in number.items()),
        *(f"{number[a]} -> {number[b]}" for a, b in arcs),
        *(f"{{rank=same {' '.join(str(number[name]) for name in tier)}}}" for tier in tiers),
        *(statement(f"{number[a[0]]} -> {number[b[0]]}", {"weight": 0}) for a, b in pairwise(tiers)),
    ]
    found = graphviz.boxes(lines, "dot", waiting)
    return {name: (found[i][0], found[i][1]) for name, i in number.items()}


def _ranks(names: list[str], places: Layout, tiers: Tiers) -> list[list[str]]:
    """A path through variables in no tier can make Graphviz set a later tier first. That is put right."""
    tier_of = {name: i for i, tier in enumerate(tiers) for name in tier}
    in_order = sorted(names, key=lambda name: places[name][::-1])
    ranks = [list(rank) for _, rank in groupby(in_order, key=lambda name: places[name][1])]
    times = [min((tier_of[name] for name in rank if name in tier_of), default=None) for rank in ranks]
    tiered = iter(sorted((time, rank) for time, rank in zip(times, ranks, strict=True) if time is not None))
    return [rank if time is None else next(tiered)[1] for time, rank in zip(times, ranks, strict=True)]


def _closed_up(ranks: list[list[str]], places: Layout, sizes: Sizes, room: float, way: str) -> Layout:
    """One component within `room`, with each node as near as it can be to where Graphviz had it."""
    own = {name: places[name] for rank in ranks for name in rank}
    left, width = _corners(own, sizes)[0][0], _extent(own, sizes)[0]
    squeeze, top = min(room / width, 1), 0.0
    layout: dict[str, tuple[float, float]] = {}
    for rank in ranks:
        folds = min(math.ceil(sum(sizes[name][0] + BESIDE for name in rank) / (room + BESIDE + 1)), len(rank))
        for fold in range(folds):
            row = rank[fold::folds]
            widths, depth = np.array([sizes[name][0] for name in row]), max(sizes[name][1] for name in row)
            least = np.cumsum(widths + BESIDE) - widths / 2 - BESIDE
            wanted = np.array([(places[name][0] - left) * squeeze for name in row])
            slack = width * squeeze - least[-1] - widths[-1] / 2
            xs = least + isotonic_regression(wanted - least).x.clip(min(0, slack / 2), max(slack, slack / 2))
            layout |= {name: (x, top + depth / 2) for name, x in zip(row, xs.tolist(), strict=True)}
            top += depth + (RANKS if way == ACROSS or fold == folds - 1 else 0.8 * RANKS)
    return layout


def _packed(blocks: list[Layout], sizes: Sizes, room: float) -> Layout:
    """Each block goes as high, and then as far left, as it can without touching those before it."""
    layout: dict[str, tuple[float, float]] = {}
    taken: list[tuple[float, float, float]] = []  # left, right and bottom
    for block in blocks:
        low, high = _corners(block, sizes)
        width, height = high - low
        starts = [0.0, *(right for _, right, _ in taken if right + width <= room + 2 * BESIDE)]
        top, left = min(
            (max((b for a, z, b in taken if a < x + width + BESIDE and x < z), default=0.0), x)
            for x in starts
        )
        layout |= {name: (x - low[0] + left, y - low[1] + top) for name, (x, y) in block.items()}
        taken.append((left, left + width + BESIDE, top + height + RANKS))
    return layout


def with_rows(layout: Layout, loose: Sequence[str], sizes: Sizes, canvas: tuple[float, float]) -> Layout:
    """The layout, with more nodes in centred rows under it."""
    low, high = _corners(layout, sizes)
    pitch = max((sizes[name][1] for name in loose), default=0) + BESIDE
    area = sum(sizes[name][0] + BESIDE for name in loose) * pitch + (high - low).prod()
    room = max(high[0] - low[0], math.sqrt(area * canvas[0] / canvas[1]), 0.8 * canvas[0])
    rows: list[list[str]] = []
    used = math.inf
    for name in loose:
        if used + sizes[name][0] > room:
            rows, used = [*rows, []], 0
        rows[-1].append(name)
        used += sizes[name][0] + BESIDE
    places = dict(layout)
    for number, row in enumerate(rows):
        x = (low[0] + high[0] - sum(sizes[name][0] + BESIDE for name in row)) / 2
        for name in row:
            places[name] = (x + (sizes[name][0] + BESIDE) / 2, high[1] + (number + 0.7) * pitch)
            x += sizes[name][0] + BESIDE
    return places


def _spread(layout: Layout, sizes: Sizes, canvas: tuple[float, float]) -> Layout:
    """Use room that would stay empty for longer arrows, since names are never magnified."""
    extent, centres = _extent(layout, sizes), np.ptp(np.array([*layout.values()]), axis=0).clip(1)
    room = np.multiply(canvas, max(np.divide(extent, canvas).max(), 0.88))
    across, down = (1 + (room - extent) / centres).clip(1, 1.6).tolist()
    return {name: (round(float(x) * across, 1), round(float(y) * down, 1)) for name, (x, y) in layout.items()}


def ring(names: Sequence[str]) -> Layout:
    """Two facing bows, for a graph whose arcs are not known yet."""
    rows, widest = -(-len(names) // 2), max(node_size(name)[0] for name in names)
    places = {}
    for i, name in enumerate(names):
        side, row = divmod(i, rows)
        bulge = widest / 2 + 12 + 30 * rows * math.sin(math.pi * (row + 0.5) / rows)
        places[name] = (bulge if side else -bulge, 58.0 * row)
    return places
