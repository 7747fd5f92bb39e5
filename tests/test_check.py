"""`check`, against d-separation, shuffled tables, and networks with a link taken out."""

from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import mmhc_core as mmhc
from mmhc_core.analysis.check import fit_of, remedy
from mmhc_core.examples import EXAMPLES
from mmhc_core.stats.sparse import chance_g2
from mmhc_core.structure.facts import Result
from tests.networks import dataset
from tests.test_explain import NAMES, TWINS, random_run


@pytest.mark.parametrize("seed", range(1, 30, 2))
def test_what_is_listed_is_implied_by_the_graph_and_contradicted_by_the_rows(seed):
    run = random_run(seed)
    found, graph = mmhc.check(run), nx.compose(nx.empty_graph(NAMES, nx.DiGraph), nx.DiGraph(run.arcs))
    assert list(found) == ["a", "b", "given", "p_value"] and found["p_value"].is_monotonic_increasing
    assert found.equals(mmhc.check(run, threads=1))
    for a, b, given, p_value in found.itertuples(index=False):
        assert nx.is_d_separator(graph, a, b, set(given))
        assert mmhc.g2_test(run.filled, a, b, given).p_value * 0.999 <= p_value < 0.01
        if arc := remedy(Result(run.result), a, b):
            assert not run.knowledge.forbids(*arc) and not nx.has_path(graph, *arc[::-1])


@pytest.mark.parametrize("name", ["child", "bakery"])
def test_a_missing_link_comes_first_and_the_true_graph_passes(name):
    truth, problem = EXAMPLES[name].network, mmhc.learn(EXAMPLES[name].table(3000)).problem
    assert not fit_of(problem, truth.arcs).contradictions
    worst = fit_of(problem, truth.arcs[1:]).contradictions[0]
    assert {worst.a, worst.b} == set(truth.arcs[0])


def test_the_mean_by_chance_is_that_of_all_shuffles():
    x, y, strata = [0, 0, 1, 2, 2, 0, 1, 1], [0, 1, 1, 0, 2, 1, 0, 0], [0] * 5 + [1] * 3
    shuffles = {first + second for first in permutations(y[:5]) for second in permutations(y[5:])}
    tables = [dataset(np.array([x, shuffle, strata], np.uint8)) for shuffle in shuffles]
    mean = np.mean([mmhc.g2_test(each, *each.names[:2], each.names[2:]).statistic for each in tables])
    assert next(chance_g2(tables[0], 0, [2], [1])) == pytest.approx(mean)


def test_a_sparse_table_raises_no_alarm_though_its_g2_looks_significant():
    data = dataset(np.random.default_rng(0).integers(0, 60, (6, 5000)).astype(np.uint8))
    assert mmhc.g2_test(data, *data.names[:2]).p_value < 1e-5
    assert mmhc.check(mmhc.learn(data, max_parents=0)).empty


def test_filled_gaps_are_no_evidence():
    frame = EXAMPLES["asia"].table(1000)
    for seed in range(8):
        blanked = frame.mask(np.random.default_rng(seed).random(frame.shape) < 0.15)
        assert not fit_of(mmhc.learn(blanked).problem, EXAMPLES["asia"].network.arcs).contradictions


def test_a_forbidden_link_is_listed_but_has_no_remedy():
    run = mmhc.learn(pd.concat([TWINS] * 2), forbid=[("A", "B"), ("B", "A")])
    assert mmhc.check(run)[["a", "b"]].to_numpy().tolist() == [["A", "B"]]
    assert remedy(Result(run.result), "A", "B") is None


def test_only_a_run_is_taken():
    with pytest.raises(mmhc.InputError, match="Expected a Run"):
        mmhc.check(TWINS)
