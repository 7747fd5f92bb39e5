"""d-separation, equivalence classes, and MMPC with a test that is never wrong."""

from itertools import combinations, pairwise, product

import networkx as nx
import numpy as np
import pytest

from mmhc_core.graph.cpdag import cpdag
from mmhc_core.graph.dag import find_cycle, link
from mmhc_core.graph.separation import open_path
from mmhc_core.structure.mmpc.algorithm import find_candidates, skeleton
from mmhc_core.structure.mmpc.log import MmpcLog
from mmhc_core.structure.mmpc.slate import make_slate
from mmhc_core.structure.mmpc.targets import logged
from tests.networks import names_of, random_dag


class Oracle:
    """An `IndependenceTest` that reads d-separation off a DAG. The strength of a dependence is arbitrary."""

    def __init__(self, names, arcs, generator):
        self.names, self.arcs, self.generator = names, arcs, generator
        self.association, self.statistic, self.dof = np.zeros((3, len(names)))

    def associate(self, target, given, candidates):
        held = [self.names[v] for v in given]
        for i, candidate in enumerate(candidates):
            path = open_path(self.arcs, self.names[target], self.names[candidate], held)
            self.association[i] = 1 + self.generator.random() if path else 0
        return True

    def is_surely_dependent(self, target, given, candidate):
        return False


def oracle_arcs(names, arcs, generator, symmetry):
    size = len(names)
    slate = make_slate(np.arange(size), np.zeros((size, size), np.int8), None, np.zeros(1, np.int64))
    find_candidates.py_func(Oracle(names, arcs, generator), slate, np.arange(size))
    log = MmpcLog.joined([logged(slate)], 0)
    return {(names[a], names[b]) for a, b in skeleton(log.members, symmetry)}


def both_ways(arcs):
    return {*arcs, *(arc[::-1] for arc in arcs)}


@pytest.mark.parametrize("seed", range(40))
def test_mmpc_with_an_oracle_finds_the_exact_skeleton(seed):
    generator, size = np.random.default_rng(seed), 2 + seed % 8
    arcs = random_dag(generator, size, generator.uniform(0.15, 0.6))
    assert oracle_arcs(names_of(size), arcs, generator, "and") == both_ways(arcs)


@pytest.mark.parametrize(
    ("symmetry", "extra"), [("and", set()), ("none", {("C", "T")}), ("or", {("C", "T"), ("T", "C")})]
)
def test_only_the_symmetry_check_removes_the_counter_example(symmetry, extra):
    arcs = [("T", "A"), ("B", "A"), ("A", "C"), ("B", "C")]
    assert oracle_arcs("TABC", arcs, np.random.default_rng(0), symmetry) == both_ways(arcs) | extra


def test_open_path_agrees_with_networkx():
    generator = np.random.default_rng(0)
    for _ in range(1000):
        arcs = random_dag(generator, 8, 0.3)
        graph = nx.DiGraph(arcs)
        graph.add_nodes_from(names_of(8))
        x, y, *given = generator.permutation(names_of(8))[: generator.integers(2, 6)].tolist()
        path = open_path(arcs, x, y, given)
        assert (path is None) == nx.is_d_separator(graph, x, y, set(given))
        if path:
            assert (path[0], path[-1], len(set(path))) == (x, y, len(path))
            assert both_ways(arcs).issuperset(pairwise(path))
            for a, b, c in zip(path, path[1:], path[2:], strict=False):
                collider = (a, b) in arcs and (c, b) in arcs
                assert {b, *nx.descendants(graph, b)} & set(given) if collider else b not in given


def colliders(arcs):
    links = {link(*arc) for arc in arcs}
    return {(link(a, b), c) for (a, c), (b, d) in combinations(arcs, 2) if c == d and link(a, b) not in links}


@pytest.mark.parametrize("share_known", [0, 0.25])
def test_compelled_arcs_are_those_of_every_equivalent_dag(share_known):
    generator = np.random.default_rng(1)
    for _ in range(150):
        arcs = random_dag(generator, 5, generator.uniform(0.3, 0.8))
        known = {arc for arc in arcs if generator.random() < share_known}
        turned = product(*([arc] if arc in known else [arc, arc[::-1]] for arc in arcs))
        wanted = colliders(arcs)
        members = [set(dag) for dag in turned if colliders(dag) == wanted and not find_cycle(dag)]
        found = cpdag(arcs, lambda *arc, known=known: arc in known)
        assert set(found.compelled) == set.intersection(*members)
        assert sorted([*found.compelled, *found.reversible]) == sorted(arcs)
