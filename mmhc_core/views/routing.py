"""Routes for a figure's edges that pass behind no node and lie on no other edge.

The method is that of player/router.js, which explains it; a replay has no Python, and a figure no browser.
Points are complex numbers, and a box is its centre and half its size. These kernels allocate and import
nothing of ours, so numba compiles them as it would any function.
"""

import heapq
from collections.abc import Sequence
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.extending import register_jitable

CELL, HEADINGS, CLEAR, PORT, SHORTEST, LATTICE = 5, 12, 9, 10, 24, 7
BEHIND, NEAR, ALONG, ACROSS, TURN, DETOUR = 9000.0, 10.0, 40.0, 0.3, 14.0, 0.5
HASTE, PATIENCE = 2.0, 1500
MARGIN = 200  # pixels around the boxes, for routes that go round the outside
BOWS = [side * bow for bow in (0.07, 0.14, 0.22, 0.32, 0.44, 0.6) for side in (1, -1)]
CURVES = np.array([(0, 0.22), (0, 0), (0, 0.5), *((bow, 0.22) for bow in BOWS)])  # a bow and a slide
MOVES = np.array([complex(x, y) for x in range(-2, 3) for y in range(-2, 3) if x % 2 or y % 2])
ANGLES = np.angle(MOVES)

compiled: Any = numba.njit(nogil=True, cache=True, error_model="numpy")
priced: Any = register_jitable(_nrt=False, error_model="numpy")  # counting references would cost the most


class Field(NamedTuple):
    centres: np.ndarray
    halves: np.ndarray
    zones: np.ndarray  # for each cell, the node that it is in or near, or -1
    lanes: np.ndarray  # for each cell, a bit for each heading that is taken


class Router:
    """`boxes` has a row of x, y, width and height for each node.

    >>> router = Router(np.array([[0, y, 60, 30] for y in (0, 100, 200)]))
    >>> bool(abs(router.route(0, 2).real).max() > 30)
    True
    """

    def __init__(self, boxes: np.ndarray) -> None:
        low = (boxes[:, :2] - boxes[:, 2:] / 2).min(axis=0) - MARGIN
        centres, halves, self.origin = boxes[:, :2] - low, boxes[:, 2:] / 2, complex(*low)
        extent = (centres + halves).max(axis=0) + MARGIN
        zones = np.full((extent // CELL).astype(int), -1, np.int32)
        corners = np.hstack([centres - halves - CLEAR, centres + halves + CLEAR]) // CELL
        for node, (left, top, right, bottom) in enumerate(corners.astype(int)):
            zones[left : right + 1, top : bottom + 1] = node
        self.field = Field(centres @ [1, 1j], halves @ [1, 1j], zones, np.zeros(zones.shape, np.uint16))
        self.visits = np.zeros((*(extent // LATTICE).astype(int), 3), np.float32)
        self.ports, self.searches = np.ones(len(boxes)), 0

    def route(self, a: int, b: int) -> np.ndarray:
        """The points from the edge of one box to the edge of the other. Later routes keep off them."""
        field, halves = self.field, self.field.halves
        if self.ports[b] / (halves[b].real + halves[b].imag) > self.ports[a] / (
            halves[a].real + halves[a].imag
        ):
            return self.route(b, a)[::-1]
        price, points = _best_curve(field, a, b)
        if price > 6 * ALONG:
            self.searches += 1
            found = _search(field, self.visits, self.searches, a, b)
            found = _trimmed(field, _rounded(field, _taut(field, found, a, b), a, b), a, b)
            points = found if _price(field, found, a, b, price) + 10 * len(CURVES) < price else points
        _claim(field.lanes, points)
        self.ports[[a, b]] += 1
        return points + self.origin

    def spot(self, points: np.ndarray, marks: Sequence[complex], room: float) -> complex:
        """Where a route's mark is plainly its own: near the middle, but off other routes and marks."""
        spots = along(
            points, np.array([0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74]) * (length_of(points) - 8) + 4
        )
        cells = (spots - self.origin) / CELL
        lanes = self.field.lanes.take(
            np.ravel_multi_index(
                (cells.real.astype(int), cells.imag.astype(int)), self.field.lanes.shape, "clip"
            )
        )
        crowded = (np.abs(spots[:, None] - np.array(marks)) < room).any(axis=1)
        return spots[np.argmin(np.arange(len(spots)) + 3 * np.bitwise_count(lanes).clip(4) + 50 * crowded)]


def length_of(points: np.ndarray) -> float:
    return float(np.abs(np.diff(points)).sum())


def along(points: np.ndarray, reach: Any) -> Any:
    """The points that lie so many pixels along a route."""
    return np.interp(reach, np.append(0, np.abs(np.diff(points)).cumsum()), points)


@priced
def _norm(step: complex) -> float:
    """Several times as quick as `abs`, which guards against overflow."""
    return np.sqrt(step.real**2 + step.imag**2)


@priced
def _outside(field: Field, node: int, point: complex) -> float:
    away, half = point - field.centres[node], field.halves[node]
    return max(abs(away.real) - half.real, abs(away.imag) - half.imag)


@priced
def _heading(step: complex) -> int:
    return int((np.arctan2(step.imag, step.real) / np.pi + 1) * HEADINGS + 0.5) % HEADINGS


@priced
def _toll(field: Field, start: complex, end: complex, a: int, b: int, across: float) -> float:
    """What a straight piece of the route from `a` to `b` pays beyond its length."""
    length, heading, toll = _norm(end - start), _heading(end - start), 0.0
    samples, (width, height) = int(length / 4) + 1, field.zones.shape
    for i in range(samples):
        point = start + (end - start) * ((i + 0.5) / samples)
        x, y = min(max(int(point.real / CELL), 0), width - 1), min(max(int(point.imag / CELL), 0), height - 1)
        node, lane = field.zones[x, y], int(field.lanes[x, y])
        gap = _outside(field, node, point) if node >= 0 else CLEAR
        if gap < CLEAR and node != a and node != b:
            toll += BEHIND if gap < 4 else NEAR
        elif gap >= 0 and lane:
            toll += (ALONG if lane >> heading & 1 else across) + (NEAR / 2 if gap < CLEAR else 0)
    return toll * length / samples


@priced
def _price(field: Field, points: np.ndarray, a: int, b: int, most: float) -> float:
    toll = length = 0.0
    for i in range(1, len(points)):
        length += abs(points[i] - points[i - 1])
        toll += _toll(field, points[i - 1], points[i], a, b, 0.0)
        if toll > most:
            break
    detour = max(0.0, length - abs(field.centres[a] - field.centres[b]))
    return toll + NEAR * max(0.0, SHORTEST - length) + DETOUR * detour


@compiled
def _trimmed(field: Field, points: np.ndarray, a: int, b: int) -> np.ndarray:
    for node in (a, b):
        last = len(points) - 2
        while last and _outside(field, node, points[last]) >= 1:
            last -= 1
        inner, outer = points[last], points[last + 1]
        for _ in range(14):
            middle = (inner + outer) / 2
            inner, outer = (middle, outer) if _outside(field, node, middle) < 1 else (inner, middle)
        points = points[last:][::-1].copy()
        points[-1] = outer
    return points


@compiled
def _bezier(a: complex, b: complex, c: complex, d: complex, pieces: int) -> np.ndarray:
    points = np.empty(pieces + 1, np.complex128)
    for i in range(pieces + 1):
        t, s = i / pieces, 1 - i / pieces
        points[i] = s * s * s * a + 3 * s * t * (s * b + t * c) + t * t * t * d
    return points


@compiled
def _anchor(field: Field, node: int, shift: complex) -> complex:
    room = field.halves[node] - (15 + 15j)
    x, y = min(max(shift.real, -room.real), room.real), min(max(shift.imag, -room.imag), room.imag)
    return field.centres[node] + complex(x, y)


@compiled
def _best_curve(field: Field, a: int, b: int) -> tuple[float, np.ndarray]:
    least, best, apart = np.inf, np.empty(0, np.complex128), field.centres[b] - field.centres[a]
    for order in range(len(CURVES)):
        if 10 * order < least:
            bow, slide = CURVES[order, 0], CURVES[order, 1]
            start, end = _anchor(field, a, apart * slide), _anchor(field, b, -apart * slide)
            way = end - start
            side = 1j * way * bow * min(max(abs(way), 130), 520) / abs(way)
            points = _bezier(
                start, start + 0.27 * way + side, start + 0.73 * way + side, end, 20 if bow else 1
            )
            points = _trimmed(field, points, a, b)
            price = _price(field, points, a, b, least) + 10 * order
            if price < least:
                least, best = price, points
    return least, best


@compiled
def _search(field: Field, visits: np.ndarray, number: int, a: int, b: int) -> np.ndarray:
    """A* on a lattice. `visits` has each point's last search, and its price and last move in that one."""
    first = int(field.centres[a].real / LATTICE + 0.5), int(field.centres[a].imag / LATTICE + 0.5)
    heap, seen, (i, j) = [(0.0, first[0], first[1])], 0, first
    visits[i, j, 0], visits[i, j, 1] = number, 0
    while heap:
        _, i, j = heapq.heappop(heap)
        here, paid = LATTICE * complex(i, j), visits[i, j, 1]
        if _outside(field, b, here) < -3:
            break
        if paid < 0:
            continue
        visits[i, j, 1], indoors = -1, _outside(field, a, here) < -LATTICE
        for move in range(len(MOVES)):
            turn = 0.0 if indoors else np.pi - abs(np.pi - abs(ANGLES[move] - ANGLES[int(visits[i, j, 2])]))
            x, y, there = i + int(MOVES[move].real), j + int(MOVES[move].imag), here + LATTICE * MOVES[move]
            if turn > 1.2 or not (0 <= x < visits.shape[0] and 0 <= y < visits.shape[1]):
                continue
            known = visits[x, y, 1] if visits[x, y, 0] == number else np.inf
            price = paid + _norm(there - here) + TURN * turn
            price += _toll(field, here, there, a, b, ACROSS) if price < known else 0.0
            if price < known:
                visits[x, y, 0], visits[x, y, 1], visits[x, y, 2], seen = number, price, move, seen + 1
                heapq.heappush(
                    heap, (price + (HASTE + seen / PATIENCE) * _norm(field.centres[b] - there), x, y)
                )
    points = [LATTICE * complex(i, j)]
    while (i, j) != first:
        step = MOVES[int(visits[i, j, 2])]
        i, j = i - int(step.real), j - int(step.imag)
        points.append(LATTICE * complex(i, j))
    return np.array(points)[::-1].copy()


@compiled
def _taut(field: Field, points: np.ndarray, a: int, b: int) -> np.ndarray:
    """Cut every corner that costs nothing to cut."""
    paid, kept, at = np.zeros(len(points)), [points[0]], 0
    for i in range(1, len(points)):
        paid[i] = paid[i - 1] + _toll(field, points[i - 1], points[i], a, b, 0.0)
    while at < len(points) - 1:
        far = min(len(points) - 1, at + 48)
        while far > at + 1 and _toll(field, points[at], points[far], a, b, 0.0) > paid[far] - paid[at] + 1:
            far -= (far - at + 3) // 4
        at = far
        kept.append(points[at])
    return np.array(kept)


@compiled
def _rounded(field: Field, points: np.ndarray, a: int, b: int) -> np.ndarray:
    smooth = [points[0]]
    for i in range(1, len(points) - 1):
        corner, back, on = points[i], points[i - 1] - points[i], points[i + 1] - points[i]
        for reach in (160, 80, 40, 20, 10, 5, 1):
            start, end = (
                corner + back * min(0.49, reach / abs(back)),
                corner + on * min(0.49, reach / abs(on)),
            )
            bend = _bezier(
                start, (start + 2 * corner) / 3, (end + 2 * corner) / 3, end, 4 if reach < 40 else 8
            )
            extra = -_toll(field, start, corner, a, b, 0.0) - _toll(field, corner, end, a, b, 0.0)
            for k in range(1, len(bend)):
                extra += _toll(field, bend[k - 1], bend[k], a, b, 0.0)
            if extra <= 2 * ALONG:
                break
        for point in bend:
            smooth.append(point)
    smooth.append(points[-1])
    return np.array(smooth)


@compiled
def _claim(lanes: np.ndarray, points: np.ndarray) -> None:
    for i in range(1, len(points)):
        step = points[i] - points[i - 1]
        heading, samples = _heading(step), int(abs(step) / 3) + 1
        bits = 1 << heading | 1 << (heading + 1) % HEADINGS | 1 << (heading - 1) % HEADINGS
        for k in range(samples):
            point = points[i - 1] + step * (k / samples)
            taken = 0xFFFF if min(_norm(point - points[0]), _norm(point - points[-1])) < PORT else bits
            for x in range(
                max(int(point.real / CELL) - 1, 0), min(int(point.real / CELL) + 2, lanes.shape[0])
            ):
                for y in range(
                    max(int(point.imag / CELL) - 1, 0), min(int(point.imag / CELL) + 2, lanes.shape[1])
                ):
                    lanes[x, y] |= taken
