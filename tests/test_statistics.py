"""Tests, scores and equivalence classes against bnlearn's stored results, and the tail against scipy."""

import json
import math
from itertools import pairwise
from pathlib import Path

import pandas as pd
import pytest
from scipy import special, stats

import mmhc_core as mmhc
from mmhc_core.data.prepare import as_dataset
from mmhc_core.graph.cpdag import cpdag
from mmhc_core.stats.by_name import graph_score
from mmhc_core.stats.chi2 import log_tail
from mmhc_core.stats.qnml import regret

FOLDER = Path(__file__).parent / "bnlearn"
STORED = json.loads((FOLDER / "results.json").read_text())
TABLE = as_dataset(pd.read_csv(FOLDER / "table.csv"))


def test_g2_equals_bnlearn():
    for stored in STORED["tests"]:
        x, y, *given = stored["variables"]
        found = mmhc.g2_test(TABLE, x, y, given)
        assert found.dof == stored["dof"]
        assert found.statistic == pytest.approx(stored["statistic"], abs=1e-6)
        assert found.p_value == pytest.approx(stored["p"], rel=1e-6, abs=1e-300)


@pytest.mark.parametrize(
    ("key", "score", "ess"),
    [("bdeu_2", "bdeu", 2), ("bdeu_10", "bdeu", 10), ("bic", "bic", 2), ("qnml", "qnml", 2)],
)
def test_scores_equal_bnlearn(key, score, ess):
    found = [graph_score(TABLE, stored["arcs"], score, ess) for stored in STORED["graphs"]]
    assert found == pytest.approx([stored[key] for stored in STORED["graphs"]], abs=1e-6)


def test_regret_equals_bnlearn_on_both_sides_of_each_change_of_formula():
    found = {(rows, levels): regret(rows, levels) for rows, levels, _ in STORED["regrets"]}
    assert found == pytest.approx({(rows, levels): r for rows, levels, r in STORED["regrets"]}, abs=1e-6)


def test_cpdag_and_shd_equal_bnlearn():
    for previous, stored in pairwise([{"arcs": []}, *STORED["graphs"]]):
        assert set(cpdag(map(tuple, stored["arcs"])).compelled) == set(map(tuple, stored["compelled"]))
        assert mmhc.shd(stored["arcs"], previous["arcs"]) == stored["shd_from_previous"]


@pytest.mark.parametrize("dof", [1, 2, 3, 10, 511, 512, 10_001, 1_000_000, 10_000_000])
def test_log_tail_equals_scipy(dof):
    near_the_mean = [dof + z * math.sqrt(2 * dof) for z in (-4, -0.5, 0, 0.1, 1, 2, 6, 25)]
    for statistic in [0, 1e-9, dof / 2, dof + 2, *near_the_mean]:
        assert log_tail(statistic, dof) == pytest.approx(stats.chi2.logsf(statistic, dof), rel=1e-6, abs=1e-9)


@pytest.mark.parametrize("statistic", [1600, 1e5, 1e8])
def test_log_tail_does_not_underflow(statistic):
    assert log_tail(statistic, 1) == pytest.approx(math.log(2) + special.log_ndtr(-math.sqrt(statistic)))
    assert log_tail(statistic, 2) == pytest.approx(-statistic / 2)


def test_no_degree_of_freedom_gives_p_one():
    frame = pd.DataFrame({"A": list("aabb") * 5, "B": list("xyyy") * 5, "Copy": list("aabb") * 5})
    found = mmhc.g2_test(frame, "A", "B", given=["Copy"])
    assert (found.statistic, found.dof, found.p_value) == (0, 0, 1)
