"""The factors of one outcome, against networkx and single tests."""

from itertools import pairwise

import networkx as nx
import pandas as pd
import pytest

from mmhc_core import InputError, g2_test, learn
from mmhc_core.analysis.outcome import outcome
from mmhc_core.graph.separation import open_path
from tests.test_explain import NAMES, TWINS, equivalent_graphs, random_run


@pytest.mark.parametrize("seed", range(12))
def test_factors_agree_with_d_separation(seed):
    run = random_run(seed)
    graph = nx.DiGraph(run.arcs)
    graph.add_nodes_from(NAMES)
    for name in NAMES:
        found, others = outcome(run, name), set(NAMES) - {name}
        assert set(found.neighbours) == set(nx.all_neighbors(graph, name))
        assert set(found.blanket) == set(nx.moral_graph(graph)[name])
        connected = {other for other in others if not nx.is_d_separator(graph, other, name, set())}
        assert set(found.indirect) == connected - set(found.neighbours)
        for other, path in found.indirect.items():
            assert (path[0], path[-1], len(path)) == (other, name, len(open_path(run.arcs, other, name)))
            assert nx.is_path(graph.to_undirected(), path)
            forwards = [graph.has_edge(*hop) for hop in pairwise(path)]
            assert forwards == sorted(forwards)  # no collider
        table = found.table()
        assert set(table["variable"]) == others
        for row in table.itertuples():
            test = g2_test(run.filled, row.variable, name)
            assert (row.statistic, row.dof, row.p_value) == (test.statistic, test.dof, test.p_value)


@pytest.mark.parametrize("seed", range(20))
def test_a_role_holds_in_every_equivalent_graph(seed):
    run = random_run(seed)
    graphs = [nx.compose(nx.empty_graph(NAMES, nx.DiGraph), nx.DiGraph(g)) for g in equivalent_graphs(run)]
    for name in NAMES:
        for row in outcome(run, name).table().itertuples():
            ways = {(nx.has_path(g, row.variable, name), nx.has_path(g, name, row.variable)) for g in graphs}
            only = {"cause": (True, False), "consequence": (False, True)}.get(row.role, (False, False))
            assert row.role == "undetermined" or ways == {only}


def test_roles_and_paths():
    frame = pd.DataFrame({name: ["no", "yes"] * 10 for name in NAMES})
    arcs = [("A", "B"), ("B", "C"), ("C", "D"), ("E", "D"), ("D", "F"), ("B", "G")]
    table = outcome(learn(frame, require=arcs, edge_penalty=1000), "C").table()
    assert table[["variable", "role", "path"]].to_numpy().tolist() == [
        ["A", "cause", "A → B → C"],
        ["B", "cause", "B → C"],
        ["D", "consequence", "D ← C"],
        ["F", "consequence", "F ← D ← C"],
        ["G", "shares a cause", "G ← B → C"],
        ["E", "shares a consequence", "E → D ← C"],
    ]


def test_arrows_that_lead_back_in_time_make_no_cause():
    frame = pd.DataFrame({name: ["no", "yes"] * 10 for name in "ABC"})
    run = learn(frame, require=[("C", "B"), ("B", "A")], tiers=[["A"], ["C"]])
    assert outcome(run, "A").having("cause") == outcome(run, "C").having("consequence") == ("B",)


def test_an_undetermined_arc_is_drawn_without_a_direction():
    assert outcome(learn(TWINS), "A").table().loc[0, ["role", "path"]].tolist() == ["undetermined", "B – A"]


def test_an_unknown_outcome_is_refused():
    with pytest.raises(InputError, match="no variable named 'Z'"):
        outcome(learn(TWINS), "Z")
