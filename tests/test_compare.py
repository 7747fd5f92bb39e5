"""A run against a reference, and against another run."""

from itertools import combinations, zip_longest

import numpy as np
import pandas as pd
import pytest

from mmhc_core import InputError, learn, shd
from mmhc_core.analysis.compare import compare
from mmhc_core.analysis.differences import differences
from mmhc_core.analysis.explain import explain
from mmhc_core.graph.cpdag import cpdag
from mmhc_core.graph.reference import match
from tests.test_explain import NAMES, random_frame, random_run, score

COLLIDER = [("A", "C"), ("B", "C")]
EITHER = pd.DataFrame({"A": list("0011") * 50, "B": list("0101") * 50, "C": list("0111") * 50})
PARITY = EITHER.assign(C=list("0110") * 50)


def random_dag(seed):
    generator = np.random.default_rng(seed)
    return [
        arc for arc in combinations(generator.permutation(NAMES).tolist(), 2) if generator.random() < 0.35
    ]


@pytest.mark.parametrize("seed", range(24))
def test_counts_and_scores_agree_with_the_public_functions(seed):
    run, arcs = random_run(seed), random_dag(seed)
    found = compare(run, NAMES, arcs)
    assert found.shd == shd(run.arcs, arcs) == len(found.errors) == sum(found.by_stage.values())
    assert sorted(found.links.right + found.links.misoriented + found.links.extra) == list(run.arcs)
    shared = len(set(map(frozenset, arcs)) & set(map(frozenset, run.arcs)))
    assert (found.precision, found.recall) == pytest.approx((shared / len(run.arcs), shared / len(arcs)))
    assert found.node_scores["learned score"].sum() == pytest.approx(run.score)
    assert found.node_scores["reference score"].sum() == pytest.approx(score(run, arcs))
    for a, b, error, stage in found.errors.to_numpy():
        assert stage == explain(run, a, b).stage or (error, stage) == ("misoriented", "knowledge")


@pytest.mark.parametrize("seed", range(12))
def test_a_cpdag_compares_like_its_dag(seed):
    run, arcs = random_run(seed), random_dag(seed)
    drawn = cpdag(arcs)
    one, other = compare(run, NAMES, arcs), compare(run, NAMES, drawn.compelled, drawn.reversible)
    assert (one.links.right, one.links.misoriented, one.shd) == (
        other.links.right,
        other.links.misoriented,
        other.shd,
    )
    assert one.score_difference == pytest.approx(other.score_difference)


@pytest.mark.parametrize(
    ("frame", "options", "arcs", "verdict"),
    [
        (EITHER, {}, COLLIDER, "are equivalent"),
        (EITHER, {}, [("A", "B")], "The data prefer the learned network"),
        (PARITY, {}, COLLIDER, "skeleton lacks 2 of its 2 links"),
        (PARITY, {"mmpc": False, "patience": 0}, COLLIDER, "the search failed"),
        (EITHER, {"forbid": [("A", "C")]}, COLLIDER, "A → C is not allowed"),
        (EITHER, {"require": [("A", "B")]}, COLLIDER, "lacks the required arc A → B"),
        (EITHER, {"max_parents": 1}, COLLIDER, "C has 2 parents"),
        (PARITY, {"require": COLLIDER}, [("A", "B"), ("C", "B")], "differ but score the same"),
    ],
)
def test_verdicts(frame, options, arcs, verdict):
    assert verdict in compare(learn(frame, **options), "ABC", arcs).verdict


def test_a_better_graph_inside_the_skeleton_means_that_the_search_failed():
    verdicts = []
    for seed in range(0, 90, 6):
        refined = random_run(seed)
        run = learn(refined.data, significance=0.3, patience=0)
        found = compare(run, NAMES, refined.arcs)
        inside = {tuple(sorted(arc)) for arc in refined.arcs} <= set(run.skeleton)
        verdicts.append("the search failed" in found.verdict)
        assert verdicts[-1] == (inside and refined.score > run.score + 1e-6)
    assert any(verdicts)


def test_an_arc_that_knowledge_holds_against_the_reference_is_put_down_to_knowledge():
    found = compare(learn(EITHER, tiers=[["C"], ["A"]]), "ABC", COLLIDER)
    assert ["C", "A", "misoriented", "knowledge"] in found.errors.to_numpy().tolist()


def test_a_cyclic_reference_is_compared_but_not_scored():
    found = compare(learn(EITHER), "ABC", [("A", "C"), ("C", "B"), ("B", "A")])
    assert (found.links.right, found.links.misoriented, found.links.missing) == (
        (("A", "C"),),
        (("B", "C"),),
        (("B", "A"),),
    )
    assert "has a cycle" in found.verdict and found.node_scores.empty and found.score_difference is None


def test_an_undirected_square_cannot_be_scored():
    found = compare(random_run(2), NAMES, [], [("A", "B"), ("B", "C"), ("C", "D"), ("D", "A")])
    assert "cannot all be directed" in found.verdict


def test_a_pair_listed_both_ways_is_undirected():
    assert compare(learn(EITHER[["A", "C"]]), [], [("A", "C"), ("C", "A")]).shd == 0


def test_names_match_loosely_and_the_rest_are_listed():
    found = compare(learn(EITHER), [" a", "c ", "Z"], [(" a", "c "), ("Z", "c ")])
    assert (found.reference.unmatched.learned, found.reference.unmatched.reference) == (("B",), ("Z",))
    assert found.links.right == (("A", "C"),) and found.shd == 0 and "Only the 2 shared" in found.verdict


def test_an_ambiguous_name_is_not_guessed():
    run = learn(EITHER.rename(columns={"A": "Age"}))
    assert compare(run, ["age", "AGE", "B", "C"], []).reference.unmatched.reference == ("age", "AGE")
    assert compare(run, ["age", "Age", "B", "C"], []).reference.unmatched.reference == ("age",)


def test_a_reference_about_other_variables_is_refused():
    with pytest.raises(InputError, match="shares 1 variable"):
        compare(learn(EITHER), ["A", "X"], [("A", "X")])


def test_graphs_without_links_agree():
    found = compare(learn(PARITY), "ABC", [])
    assert (found.shd, found.precision, found.recall, len(found.errors)) == (0, 1, 1, 0)


def decided(step):
    return step and (step.kind, step.target, step.variables, step.added, step.removed,
                     step.kind == "join" or set(step.given))  # fmt: skip


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"significance": 0.3},
        {"max_conditioning": 1},
        {"symmetry": "or"},
        {"ess": 40},
        {"patience": 0},
        {"refine": True},
        {"mmpc": False},
        {"require": [("G", "F")]},
        {"forbid": [("A", "E"), ("E", "A")]},
    ],
    ids=str,
)
def test_runs_part_where_reading_all_their_steps_says(change):
    for seed in range(6):
        before = learn(random_frame(np.random.default_rng(seed)))
        after = learn(before.data, **change)
        found, pairs = differences(before, after), zip_longest(before.steps, after.steps)
        assert found.first == next(((a, b) for a, b in pairs if decided(a) != decided(b)), None)
        assert len(found.changes) == len(change) and found.comparable == ("ess" not in change)
        kept = set(before.arcs) - set(found.removed) - {arc[::-1] for arc in found.turned}
        assert kept | {*found.added, *found.turned} == set(after.arcs)


def test_the_order_of_the_columns_is_no_difference():
    frame = random_frame(np.random.default_rng(3))
    found = differences(learn(frame), learn(frame[NAMES[::-1]]))
    assert found.first is None and not found.changes and found.comparable


def test_changes_are_put_in_words():
    before = learn(EITHER, require=[("A", "C")])
    after = learn(EITHER[["A", "C"]][:100], tiers=[["C"], ["A"]], max_parents=1, edge_penalty=0, refine=True)
    found = differences(before, after)
    assert found.changes == (
        "Variables left out: B.",
        "Rows: from 200 to 100.",
        "Edge penalty: from ln(variables) to 0.",
        "Refine: from off to on.",
        "No longer required: A → C.",
        "Tiers: from none to {C} then {A}.",
        "Max parents: from no limit to 1.",
    )
    assert (found.added, found.removed, found.turned) == ((), (("B", "C"),), (("C", "A"),))
    assert found.first and not found.comparable


def test_an_edited_column_is_named():
    assert differences(learn(EITHER), learn(PARITY)).data == ("Values or their order changed: C.",)


@pytest.mark.parametrize(("score", "said"), [("bdeu", "so the same score"), ("bdmix", "set their scores")])
def test_equivalent_graphs_are_said_to_tie_only_when_they_do(score, said):
    frame = pd.DataFrame({"A": list("aabc") * 30, "B": list("xxyy") * 30})
    run = learn(frame, score=score)
    ((parent, child),) = run.arcs
    assert said in compare(run, ["A", "B"], [(child, parent)]).verdict
    assert ("arbitrary" in explain(run, "A", "B").evidence[-1]) == (score == "bdeu")


def test_an_arrow_that_an_unshared_variable_fixes_is_right_where_the_reference_agrees():
    reference = match("ABCXD", [], [("A", "C"), ("B", "C"), ("C", "D")])
    found = reference.errors([("A", "C"), ("X", "C"), ("C", "D")])
    assert (found.right, found.missing, found.shd) == ((("A", "C"), ("C", "D")), (("B", "C"),), 1)
