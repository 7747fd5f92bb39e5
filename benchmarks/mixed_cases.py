"""Known networks with numbers and ordered answers: six kinds of table, in two sets.

The method was designed on `development`. `final` has other seeds, sizes, margins and curves.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import special, stats

from benchmarks import cases
from mmhc_core.graph.dag import Arc, topological

Shape = Callable[[np.ndarray], np.ndarray]
Table = tuple[dict[str, np.ndarray], list[Arc]]
Maker = Callable[[Generator, int], Table]


@dataclass(frozen=True)
class Graph:
    """A random DAG in which a variable has `degree` neighbours on average."""

    variables: int
    degree: float

    def draw(self, generator: Generator) -> dict[str, list[str]]:
        chance = self.degree / (self.variables - 1)
        return {
            f"x{i}": [f"x{j}" for j in np.flatnonzero(generator.random(i) < chance)]
            for i in range(self.variables)
        }


def _arcs(parents: dict[str, list[str]]) -> list[Arc]:
    return [(parent, child) for child in parents for parent in parents[child]]


def _standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() or 1)


def _weight(generator: Generator) -> float:
    return generator.choice([-1, 1]) * generator.uniform(0.3, 1.0)


def _pick(generator: Generator, shapes: Sequence[Shape]) -> Shape:
    return shapes[generator.integers(len(shapes))]


def additive(
    graph: Graph,
    generator: Generator,
    rows: int,
    curves: Sequence[Shape] = (_standard,),
    then: Shape = _standard,
) -> Table:
    """Each variable is a sum of curves of its parents and Gaussian noise, passed through `then`."""
    parents, columns = graph.draw(generator), {}
    for child in parents:
        terms = [
            _weight(generator) * _standard(_pick(generator, curves)(_standard(columns[parent])))
            for parent in parents[child]
        ]
        columns[child] = then(sum(terms) + generator.uniform(0.6, 1.2) * generator.normal(size=rows))
    return columns, _arcs(parents)


def published(name: str, generator: Generator, rows: int) -> Table:
    """A Gaussian network from pgmpy's wheel."""
    network, columns = json.loads((cases.example_models() / f"{name}.json").read_text()), {}
    arcs = [tuple(arc) for arc in network["arcs"]]
    for child in topological(network["nodes"], arcs):
        model = network["cpds"][child]
        mean = sum(model["coefficients"][parent][0] * columns[parent] for parent in model["parents"])
        columns[child] = mean + np.sqrt(model["variance"][0]) * generator.normal(size=rows)
    return columns, arcs


def skewed(graph: Graph, generator: Generator, rows: int, margins: Sequence[Shape]) -> Table:
    columns, arcs = additive(graph, generator, rows)
    return {name: _pick(generator, margins)(values) for name, values in columns.items()}, arcs


def _answers(generator: Generator, values: np.ndarray) -> np.ndarray:
    cuts = np.array([-1.3, -0.45, 0.45, 1.3]) + generator.uniform(-0.5, 0.5) + generator.uniform(-0.2, 0.2, 4)
    return 1 + np.searchsorted(cuts, _standard(values))


def coarse_scales(graph: Graph, generator: Generator, rows: int) -> Table:
    """Answers from 1 to 5 that measure a linear Gaussian network."""
    columns, arcs = additive(graph, generator, rows)
    return {name: _answers(generator, values) for name, values in columns.items()}, arcs


def direct_scales(graph: Graph, generator: Generator, rows: int) -> Table:
    """Answers from 1 to 5 that depend on other answers."""
    return additive(graph, generator, rows, then=partial(_answers, generator))


def halves(graph: Graph, generator: Generator, rows: int, most_levels: int) -> Table:
    """Half are numbers, which categories shift; the others are categories, by multinomial logit."""
    parents, columns, levels = graph.draw(generator), {}, {}

    def effect(parent: str) -> np.ndarray:
        if parent in levels:
            shifts = _standard(generator.normal(size=levels[parent]))
            return _weight(generator) * shifts[columns[parent]]
        return _weight(generator) * columns[parent]

    for child in parents:
        if generator.random() < 0.5:
            columns[child] = _standard(sum(map(effect, parents[child])) + generator.normal(size=rows))
        else:
            size = generator.integers(2, most_levels + 1)
            logits = [generator.normal(0, 0.3) + 1.5 * sum(map(effect, parents[child])) for _ in range(size)]
            columns[child] = np.argmax([logit + generator.gumbel(size=rows) for logit in logits], axis=0)
            levels[child] = size
    letters = np.array(list("qwertyuiop"))
    return {name: letters[v] if name in levels else v for name, v in columns.items()}, _arcs(parents)


def noisy_leaves(name: str, generator: Generator, rows: int, noise: float) -> Table:
    """A standard network whose childless variables are read as their level's position, with noise."""
    network = cases.network(name)
    frame, inner = network.sample(rows, int(generator.integers(2**31))), {a for a, _ in network.arcs}
    codes = {v: frame[v].cat.codes.to_numpy() for v in network.names}
    letters = np.array(list("qwertyuiopasdfghjklz"))
    return {
        v: letters[column] if v in inner else column + noise * generator.normal(size=rows)
        for v, column in codes.items()
    }, list(network.arcs)


def _each(maker: Callable[..., Table], *graphs: tuple[int, float], **options: object) -> list[Maker]:
    return [partial(maker, Graph(*graph), **options) for graph in graphs]


def _quantiles(distribution: stats.rv_continuous) -> Shape:
    return lambda x: distribution.ppf(special.ndtr(x))


ALL_NUMERIC = ("Linear Gaussian", "Skewed margins", "Additive curves", "Five-point scales")
SETS: dict[str, dict[str, list[Maker]]] = {
    "development": {
        "Linear Gaussian": [
            *_each(additive, (20, 2), (30, 4)),
            *(partial(published, name) for name in ("ecoli70", "magic-niab")),
        ],
        "Skewed margins": _each(
            skewed, (15, 2), (20, 3), (30, 3), margins=[np.exp, lambda x: x**3, special.expit, _standard]
        ),
        "Additive curves": _each(
            additive, (15, 2), (20, 3), (30, 3),
            curves=[_standard, np.square, lambda x: np.tanh(2 * x), lambda x: np.sin(1.5 * x)],
        ),
        "Half categories": _each(halves, (15, 2), (20, 3), (30, 3), most_levels=4),
        "Five-point scales": [*_each(coarse_scales, (20, 2), (30, 3)), *_each(direct_scales, (20, 3))],
        "Noisy numeric leaves": [
            partial(noisy_leaves, name, noise=noise) for name in ("alarm", "child") for noise in (0.2, 0.5)
        ],
    },
    "final": {
        "Linear Gaussian": [
            *_each(additive, (25, 3), (50, 4)),
            partial(published, "magic-irri"),
            *_each(additive, (60, 2)),
        ],
        "Skewed margins": _each(
            skewed, (12, 2.5), (25, 2), (35, 4), (40, 3),
            margins=[*map(_quantiles, [stats.gamma(0.7), stats.t(3), stats.pareto(3), stats.beta(2, 5)])],
        ),
        "Additive curves": _each(
            additive, (12, 2.5), (25, 2), (35, 4), (40, 3),
            curves=[_standard, np.abs, lambda x: np.exp(-x * x), lambda x: np.maximum(x, 0), np.cbrt],
        ),
        "Half categories": _each(halves, (12, 2.5), (25, 2), (35, 4), (40, 3), most_levels=5),
        "Five-point scales": [
            *_each(coarse_scales, (12, 2.5), (40, 3)), *_each(direct_scales, (25, 2), (35, 4))
        ],
        "Noisy numeric leaves": [
            partial(noisy_leaves, name, noise=noise)
            for name, noise in (("alarm", 0.3), ("child", 0.3), ("insurance", 0.4), ("sachs", 0.25))
        ],
    },
}  # fmt: skip


def sample(maker: Maker, rows: int, seed: int) -> tuple[pd.DataFrame, list[Arc]]:
    """A table with shuffled and renamed columns, less any that never vary, and its true arcs."""
    generator = np.random.default_rng([seed, rows])
    columns, arcs = maker(generator, rows)
    varied = [name for name in generator.permutation(list(columns)) if len(set(columns[name])) > 1]
    new = {old: f"v{i}" for i, old in enumerate(varied)}
    frame = pd.DataFrame({new[old]: columns[old] for old in varied})
    frame = frame.astype(dict.fromkeys(frame.select_dtypes(exclude="number"), "category"))
    return frame, [(new[a], new[b]) for a, b in arcs if a in new and b in new]
