"""Whether a picture misleads, judged from its boxes and lines alone. For the player and for figures."""

from itertools import combinations

import numpy as np
from scipy.spatial import KDTree

TOUCHING = 2.5  # px between the middles of two lines
LONGEST_TOUCH = 30  # px; two lines that cross at 10° touch for about this long


def random_graph(seed, size, density=1.5):
    generator = np.random.default_rng(seed)
    names = [f"{'variable'[: generator.integers(1, 9)]} {i}" for i in range(size)]
    pairs = np.sort(generator.integers(0, size, (int(density * size), 2)), axis=1)
    return names, sorted({(names[a], names[b]) for a, b in pairs if a != b})


def pixels(line):
    line = np.array(line, float)
    reach = np.r_[0, np.hypot(*np.diff(line, axis=0).T).cumsum()]
    return np.column_stack([np.interp(np.arange(0, reach[-1]), reach, axis) for axis in line.T])


def faults(boxes, lines, slack=4):
    """`boxes` has each node's x, y, width and height, and `lines` the points of each (from, to)."""
    names, (centres, sizes) = list(boxes), np.hsplit(np.array(list(boxes.values()), float), 2)
    found = [
        f"{names[a]} covers {names[b]}"
        for a, b in combinations(range(len(names)), 2)
        if (np.abs(centres[a] - centres[b]) < (sizes[a] + sizes[b]) / 2).all()
    ]
    walks = {arc: pixels(line) for arc, line in lines.items()}
    for arc, walk in walks.items():
        gaps = (np.abs(walk[:, None] - centres) - sizes / 2).max(axis=2)
        found += [
            f"{arc} is behind {names[i]}" for i in np.flatnonzero(gaps.min(0) < 1) if names[i] not in arc
        ]
        if max(abs(gaps[0, names.index(arc[0])]), abs(gaps[-1, names.index(arc[1])])) > slack:
            found.append(f"{arc} does not join its ends")
        if len(walk) < 18:
            found.append(f"{arc} is all head")
    return found + _shared_stretches(walks)


def _shared_stretches(walks):
    if not walks:
        return []
    arcs, owner = list(walks), np.repeat(np.arange(len(walks)), list(map(len, walks.values())))
    pairs = KDTree(np.vstack(list(walks.values()))).query_pairs(TOUCHING, output_type="ndarray")
    pairs = pairs[owner[pairs[:, 0]] != owner[pairs[:, 1]]]
    touches = np.unique(owner[pairs[:, 1]] * (len(owner) + 1) + pairs[:, 0])  # by other line, then by pixel
    runs = np.split(touches, np.flatnonzero(np.diff(touches) > 1) + 1)
    return [
        f"{arcs[owner[run[0] % (len(owner) + 1)]]} lies on {arcs[run[0] // (len(owner) + 1)]} for {len(run)}"
        for run in runs
        if len(run) > LONGEST_TOUCH
    ]
