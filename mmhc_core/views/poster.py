"""A graph too large for ranks, or for a search for each route: a grid of seats, with streets between them.

Linked variables sit near each other. An edge goes from a port of its own into the street beside its node,
up or down an avenue, and along another street to its end, in a lane of its own throughout. The roads are as
wide as their lanes need, so no edge can pass behind a node or lie on another.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np

from mmhc_core.views import graphviz
from mmhc_core.views.graphviz import Listener, statement

LANE, PORT, KERB = 5, 16, 24  # pixels: between lanes, between ports, and from a box to the first lane
ASPECT = 1.4

Pair = tuple[int, int]
Stretch = tuple[int, float, float]  # a street or an avenue, and two places along it


def poster(
    sizes: np.ndarray, arcs: Sequence[Pair], waiting: Listener | None = None
) -> tuple[np.ndarray, list[np.ndarray]]:
    """The x, y, width and height of each node, and the points of each arc as complex numbers.

    >>> boxes, (route,) = poster(np.full((9, 2), 30.0), [(0, 8)])
    >>> boxes.shape, len(route)
    ((9, 4), 4)
    """
    columns, rows = _seats(sizes, arcs, waiting).T.tolist()
    # Street r runs above row r, and avenue c to the left of column c.
    streets = [(rows[a] + (rows[b] >= rows[a]), rows[b] + (rows[b] <= rows[a])) for a, b in arcs]
    avenues = [columns[b] + (columns[a] > columns[b]) for a, b in arcs]
    ports, sizes = _ports(sizes, arcs, streets, rows)
    through = [i for i, (first, last) in enumerate(streets) if first != last]
    avenue_lanes, lanes = _lanes((avenues[i], *streets[i]) for i in through)
    xs, avenue_starts = _spaced(columns, sizes[:, 0], lanes, KERB / 2)
    turns = {
        i: [avenue_starts[avenues[i]] + LANE * lane] for i, lane in zip(through, avenue_lanes, strict=True)
    }
    stops = [[xs[a] + ports[i][0], *turns.get(i, ()), xs[b] + ports[i][1]] for i, (a, b) in enumerate(arcs)]
    street_lanes, lanes = _lanes(
        (streets[i][k], min(own[k : k + 2]) - LANE, max(own[k : k + 2]) + LANE)
        for i, own in enumerate(stops)
        for k in range(len(own) - 1)
    )
    ys, street_starts = _spaced(rows, sizes[:, 1], lanes, KERB)
    routes, lane = [], iter(street_lanes)
    for (a, b), own, used in zip(arcs, stops, streets, strict=True):
        levels = [street_starts[street] + LANE * next(lane) for street in used[: len(own) - 1]]
        start, end = (
            ys[n] + math.copysign(sizes[n, 1] / 2 + 1, levels[k] - ys[n]) for n, k in ((a, 0), (b, -1))
        )
        heights = [start, *levels, end]
        routes.append(np.array([complex(x, y) for k, x in enumerate(own) for y in heights[k : k + 2]]))
    return np.column_stack([xs, ys, sizes]), routes


def _seats(sizes: np.ndarray, arcs: Sequence[Pair], waiting: Listener | None) -> np.ndarray:
    """Each node's column and row. Graphviz's springs say what is near what; unlinked nodes come last."""
    width, height = sizes.mean(axis=0) + 3 * KERB
    across = math.ceil(math.sqrt(ASPECT * len(sizes) * height / width))
    seats = np.column_stack(np.divmod(np.arange(len(sizes)), across)[::-1])
    linked = sorted({node for arc in arcs for node in arc})
    if not linked:
        return seats
    lines = [
        statement("graph", {"splines": "none", "overlap": "true", "quadtree": "fast", "maxiter": 120}),
        statement("node", {"shape": "point"}),
        *(f"{a} -> {b}" for a, b in arcs),
    ]
    found, taken = graphviz.boxes(lines, "sfdp", waiting), seats.copy()
    taken[linked] = _seated(np.array([found[node][:2] for node in linked]), seats[: len(linked)])
    taken[np.setdiff1d(np.arange(len(sizes)), linked)] = seats[len(linked) :]
    return taken


def _ports(
    sizes: np.ndarray, arcs: Sequence[Pair], streets: Sequence[Pair], rows: Sequence[int]
) -> tuple[list[list[float]], np.ndarray]:
    """How far each end is from the middle of its box, and the boxes, widened to hold their ports.

    Ports on top lie half way between those underneath, so two that face each other never meet.
    """
    used: Counter[tuple[int, bool]] = Counter()
    ports, sizes = [[0.0, 0.0] for _ in arcs], sizes.copy()
    for i, end in product(range(len(arcs)), (0, 1)):
        side = node, on_top = arcs[i][end], streets[i][end] == rows[arcs[i][end]]
        ports[i][end] = PORT * ((used[side] + 1) // 2 * (-1) ** used[side] + (0.25 if on_top else -0.25))
        used[side] += 1
        sizes[node, 0] = max(sizes[node, 0], 2 * abs(ports[i][end]) + PORT)
    return ports, sizes


def _lanes(stretches: Iterable[Stretch]) -> tuple[list[int], Counter[int]]:
    """A lane for each stretch that no other has at the same place, and the number of lanes in each road."""
    ordered = sorted((min(ends), max(ends), road, i) for i, (road, *ends) in enumerate(stretches))
    lanes, busy = [0] * len(ordered), defaultdict[int, list[tuple[float, int]]](list)
    for start, end, road, i in ordered:
        taken = busy[int(road)]
        lanes[i] = heapq.heappop(taken)[1] if taken and taken[0][0] < start else len(taken)
        heapq.heappush(taken, (end, lanes[i]))
    return lanes, Counter({road: len(taken) for road, taken in busy.items()})


def _spaced(
    seats: Sequence[int], sizes: np.ndarray, lanes: Counter[int], kerb: float
) -> tuple[list[float], list[float]]:
    """Along one axis: the middle of each node, and the first lane of each road."""
    blocks = np.zeros(max(seats) + 2)
    np.maximum.at(blocks, seats, sizes)
    roads = np.array([2 * kerb + LANE * max(lanes[road] - 1, 0) for road in range(len(blocks))])
    ends = np.cumsum(roads + blocks)
    return (ends - blocks / 2)[seats].tolist(), (ends - blocks - roads + kerb).tolist()


def _seated(points: np.ndarray, seats: np.ndarray) -> np.ndarray:
    """A seat for each point: both are halved along the longer side of the seats, again and again."""
    if len(points) == 1:
        return seats
    axis, half = np.ptp(seats, axis=0).argmax(), len(points) // 2
    order, seats, taken = (
        points[:, axis].argsort(),
        seats[seats[:, axis].argsort(kind="stable")],
        seats.copy(),
    )
    for part in (slice(half), slice(half, None)):
        taken[order[part]] = _seated(points[order[part]], seats[part])
    return taken
