"""The networks and samples that the benchmarks share."""

import gzip
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from mmhc_core.files.networks import read_network
from mmhc_core.graph.dag import Arc
from mmhc_core.model.network import Network

WORK = Path(__file__).parent / ".work"


def uv(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *map(str, arguments)], check=True)


def example_models() -> Path:
    folder = WORK / "pgmpy"
    if not folder.exists():
        uv("pip", "install", "--python", sys.executable, "--no-deps", "--target", folder, "pgmpy==1.1.2")
    return folder / "pgmpy" / "utils" / "example_models"


@cache
def network(name: str) -> Network:
    """A standard network from pgmpy's wheel, "random-VARIABLES-SEED" or "alarm-TILES"."""
    if name.startswith("alarm-"):
        return tiled(network("alarm"), int(name.split("-")[1]))
    if name.startswith("random-"):
        return random_network(*map(int, name.split("-")[1:]))
    packed = example_models() / f"{name}.bif.gz"
    return read_network(gzip.decompress(packed.read_bytes()), f"{name}.bif")


def random_network(variables: int, seed: int) -> Network:
    """Two to four levels, up to three parents, and rows of probabilities from a Dirichlet(0.5)."""
    generator = np.random.default_rng(seed)
    names = tuple(f"x{i}" for i in range(variables))
    levels = {name: tuple("abcd"[: generator.integers(2, 5)]) for name in names}
    parents, tables = {}, {}
    for i, name in enumerate(names):
        parents[name] = tuple(names[j] for j in generator.permutation(i)[: generator.integers(0, 4)])
        shape = [len(levels[parent]) for parent in parents[name]]
        tables[name] = generator.dirichlet([0.5] * len(levels[name]), shape)
    return Network(names, levels, parents, tables)


def tiled(tile: Network, copies: int) -> Network:
    """Copies of a network, joined so that each keeps its distribution, as in the 2006 paper.

    One root of each copy repeats, half of the time, the same root of an earlier copy.
    """
    generator, roots = np.random.default_rng(0), [name for name in tile.names if not tile.parents[name]]
    levels, parents, tables = {}, {}, {}
    for i in range(copies):
        for name in tile.names:
            levels[f"{name}_{i}"], tables[f"{name}_{i}"] = tile.levels[name], tile.tables[name]
            parents[f"{name}_{i}"] = tuple(f"{parent}_{i}" for parent in tile.parents[name])
        if i:
            root = generator.choice(roots)
            parents[f"{root}_{i}"] = (f"{root}_{generator.integers(i)}",)
            tables[f"{root}_{i}"] = (np.eye(len(tile.levels[root])) + tile.tables[root]) / 2
    return Network(tuple(levels), levels, parents, tables)


def near_copies(flipped: float, columns: int = 200, rows: int = 5000) -> pd.DataFrame:
    """One yes/no column, again and again, with this share of the cells flipped."""
    generator = np.random.default_rng(0)
    cells = (generator.random((rows, 1)) < 0.5) ^ (generator.random((rows, columns)) < flipped)
    return pd.DataFrame(np.where(cells, "yes", "no")).add_prefix("copy").astype("category")


def sample(name: str, rows: int, seed: int) -> tuple[pd.DataFrame, list[Arc]]:
    """A sample with shuffled and renamed columns, and the true arcs under the new names.

    Levels and columns that the sample never varies are taken out, since some peers refuse them.
    """
    truth, generator = network(name), np.random.default_rng(seed)
    frame = truth.sample(rows, seed)
    new = {old: f"v{i}" for old, i in zip(truth.names, generator.permutation(len(truth.names)), strict=True)}
    columns = {}
    for old in generator.permutation(truth.names):
        column = frame[old].cat.remove_unused_categories()
        if len(levels := column.cat.categories) > 1:
            columns[new[old]] = column.cat.rename_categories([f"s{i}" for i in range(len(levels))])
    arcs = [(new[a], new[b]) for a, b in truth.arcs]
    return pd.DataFrame(columns), [arc for arc in arcs if arc[0] in columns and arc[1] in columns]
