"""Every explanation of random runs is recomputed from the data, with networkx for the graph facts."""

import math
from functools import cache
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from mmhc_core import InputError, bdeu, g2_test, learn, words
from mmhc_core.analysis.explain import REASONS, explain
from mmhc_core.structure.climb.position import Position
from mmhc_core.structure.climb.stage import Climb
from mmhc_core.structure.mmpc import verdict
from mmhc_core.structure.mmpc.stage import Mmpc
from mmhc_core.work import Work
from tests.literal import Literal

NAMES = list("ABCDEFG")
SEEDS = range(90)
TWINS = pd.DataFrame({"A": list("aabb") * 5, "B": list("xxyy") * 5, "C": list("uv") * 10})


def random_frame(generator):
    columns, rows = {}, generator.choice([200, 600, 2000])
    for i, name in enumerate(NAMES):
        parents = generator.permutation(NAMES[:i])[: generator.integers(1, 4)]
        chances = generator.uniform(0.05, 0.95, (2,) * len(parents))
        columns[name] = (generator.random(rows) < chances[tuple(columns[p] for p in parents)]).astype(int)
    return pd.DataFrame(columns).map("ny".__getitem__)


@cache
def random_run(seed):
    generator = np.random.default_rng(seed)
    frame, knowledge = random_frame(generator), {}
    if seed % 2:
        a, b, c, d, e, f, g = generator.permutation(NAMES).tolist()
        knowledge = {
            "require": [(a, b)],
            "forbid": [(c, d), (d, c), (e, a), (b, f)],
            "tiers": [[e, c], [f, g]],
            "max_parents": [None, 1, 2][generator.integers(3)],
        }
    return learn(
        frame,
        symmetry=["and", "and", "or", "none"][generator.integers(4)],
        significance=[0.05, 0.3][generator.integers(2)],
        patience=[0, 15][generator.integers(2)],
        refine=seed % 3 == 0,
        mmpc=seed % 5 != 0,
        threads=1,
        **knowledge,
    )


def score(run, arcs):
    return bdeu(run.filled, arcs, run.settings.ess) - run.settings.penalty(len(run.data.names)) * len(arcs)


def worth(run, arc):
    """Scored in a graph of one family, so that an arc that would close a cycle has a worth too."""
    others = [(p, c) for p, c in run.arcs if c == arc[1] and p != arc[0]]
    return score(run, [*others, arc]) - score(run, others)


def obstacle(run, parent, child):
    graph = nx.DiGraph(run.arcs)
    graph.add_nodes_from(run.data.names)
    limit, settings = run.knowledge.max_parents, run.settings
    if run.knowledge.forbids(parent, child):
        return "direction forbidden"
    if settings.mmpc and settings.symmetry == "none" and parent not in run.candidate_sets[child]:
        return "one-way candidate"
    if limit is not None and graph.in_degree(child) >= limit:
        return "parent limit"
    return "cycle" if nx.has_path(graph, child, parent) else None


def subsets_tried(run, target, other):
    steps = run.stage(Mmpc).steps_of(target)
    joined = [step.variables[0] for step in steps if step.kind == "join"]
    removed = {step.variables[0] for step in steps if step.kind == "remove"}
    earlier = joined[: joined.index(other)]
    for pool in (earlier, [v for v in joined if v != other and not (v in earlier and v in removed)]):
        for size in range(run.settings.max_conditioning + 1):
            yield from map(frozenset, combinations(pool, size))


def check_tests(run, a, b, found):
    settled = found.reason in ("required", "forbidden")
    assert (found.test is None) == (settled or not run.settings.mmpc)
    kept_out = (a, b) not in run.skeleton and not settled
    assert found.separating_set == (found.given if kept_out else None)
    if found.test is None:
        return
    assert found.test == g2_test(run.filled, a, b, found.given)
    assert str(found.test) in " ".join([str(found), *found.evidence])
    mutual = a in run.candidate_sets[b] and b in run.candidate_sets[a]
    assert (found.test.p_value < run.settings.significance) == mutual
    if mutual:
        tried = {*subsets_tried(run, a, b), *subsets_tried(run, b, a)}
        literal = Literal(run.filled, run.settings, run.knowledge, ())
        made = [
            z
            for z in tried
            if literal.association(*run.data.numbers([a, b]), tuple(run.data.numbers(z)))[0] < math.inf
        ]
        assert found.test.log_p == pytest.approx(max(g2_test(run.filled, a, b, z).log_p for z in made))


def check_step(run, ways, found):
    step, changes = found.step, [step for step in run.steps if step.target is None]
    if step and step.target is None:
        index = next(i for i, change in enumerate(changes) if change is step)
        assert step.phase == found.stage
        assert ways & {*step.added, *step.removed}
        arcs = set(run.knowledge.require)
        for earlier in changes[:index]:
            arcs = arcs - set(earlier.removed) | set(earlier.added)
        gain = score(run, arcs - set(step.removed) | set(step.added)) - score(run, arcs)
        assert step.gain == pytest.approx(gain, abs=1e-5)
        assert words.number(abs(step.gain)) in str(found) or abs(gain) < 1e-6
    elif found.stage == "symmetry":
        assert step in run.stage(Mmpc).symmetry_steps and (step.target, *step.variables) in ways
    elif found.stage == "MMPC":
        assert step in run.stage(Mmpc).steps_of(step.target) and step.given == found.separating_set
        assert any((step.target, other) in ways for other in step.variables)
    else:
        assert step is None


def check_reason(run, a, b, found):
    ways, reason, best_at = {(a, b), (b, a)}, found.reason, run.stage(Climb).log.best_at
    climbed = next(iter(ways & set(run.stage(Climb).after.arcs)), None)
    adds = [
        i for i, step in enumerate(run.stage(Climb).steps) if step.kind == "add" and ways & set(step.added)
    ]
    choosers = (a in run.candidate_sets[b]) + (b in run.candidate_sets[a])
    assert (reason == "required") == bool(ways & set(run.knowledge.require))
    assert (reason == "forbidden") == run.knowledge.forbids_link(a, b)
    assert (found.stage == "refinement") == (climbed != found.arc)
    match reason:
        case "added":
            assert found.present and found.step.index == max(i for i in adds if i < best_at)
        case "added by refinement":
            assert climbed is None and ways & set(found.step.added) and not ways & set(found.step.removed)
        case "turned by refinement":
            assert climbed == found.arc[::-1] and found.arc in found.step.added
        case "removed by refinement":
            assert not found.present and ways & set(found.step.removed)
        case "independent" | "separated":
            assert choosers == 0 and bool(found.separating_set) == (reason == "separated")
        case "asymmetric":
            assert choosers == 1 and found.separating_set
        case "removed":
            assert found.step.kind == "delete" and adds[0] < found.step.index < best_at
        case "undone" | "no gain":
            assert (a, b) in run.skeleton and max(worth(run, arc) for arc in ways) < 1e-6
            assert adds[:1] == ([found.step.index] if reason == "undone" else [])
            assert all(index >= best_at for index in adds)
        case "direction forbidden" | "one-way candidate" | "parent limit" | "cycle" | "passed over":
            assert (a, b) in run.skeleton and found.gain > 0
            assert (obstacle(run, *found.proposed) or "passed over") == reason
            helpful = [arc for arc in ways if worth(run, arc) > 1e-6 and not obstacle(run, *arc)]
            assert bool(helpful) == (reason == "passed over")
    if found.cycle:
        assert found.cycle[:2] == found.proposed and found.cycle[-1] == found.cycle[0]
        assert nx.is_path(nx.DiGraph(run.arcs), found.cycle[1:])


def check_pair(run, a, b):
    found, ways = explain(run, a, b), {(a, b), (b, a)}
    assert {found.arc} - {None} == ways & set(run.arcs) and found.present == bool(found.arc)
    assert found.gain == pytest.approx(worth(run, found.arc or found.proposed), abs=1e-5)
    assert a in found.headline and b in found.headline and str(found).startswith(found.headline)
    check_tests(run, a, b, found)
    check_step(run, ways, found)
    check_reason(run, a, b, found)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_explanation_is_true(seed):
    for a, b in combinations(NAMES, 2):
        check_pair(random_run(seed), a, b)


def test_every_reason_is_reached():
    reached = {explain(random_run(seed), a, b).reason for seed in SEEDS for a, b in combinations(NAMES, 2)}
    assert reached | {"passed over"} == set(REASONS)


def test_a_search_led_astray_passes_over_a_good_arc():
    run = learn(TWINS, mmpc=False, patience=1)
    start = Position(run, 0)
    astray = start.branch(start.toggle("A", "C"), Work(1))
    assert explain(astray, "A", "B").reason == "passed over"
    check_pair(astray, "A", "B")


def equivalent_graphs(run):
    """Every DAG with the same links and colliders that the knowledge allows."""

    def members(graph, links):
        if not links:
            yield set(graph.edges)
            return
        for a, b in (links[0], links[0][::-1]):
            novel = any(not whole.has_edge(c, a) and {(a, b), (c, b)} - arcs for c in graph.pred[b])
            if not (novel or run.knowledge.directs(b, a) or nx.has_path(graph, b, a)):
                yield from members(nx.compose(graph, nx.DiGraph([(a, b)])), links[1:])

    arcs, whole = set(run.arcs), nx.Graph(run.arcs)
    colliders = {arc for a, c, b in nx.dag.v_structures(nx.DiGraph(run.arcs)) for arc in ((a, c), (b, c))}
    return [found for found in members(nx.empty_graph(NAMES, nx.DiGraph), run.arcs) if colliders <= found]


@pytest.mark.parametrize("seed", SEEDS[:30])
def test_a_direction_is_arbitrary_exactly_when_an_equivalent_graph_turns_it(seed):
    run = random_run(seed)
    turned = set().union(*equivalent_graphs(run))
    for parent, child in run.arcs:
        assert ("arbitrary" in explain(run, parent, child).evidence[-1]) == ((child, parent) in turned)


def test_the_order_of_the_names_changes_only_the_sentence():
    told = {"sentence": "", "headline": ""}
    for a, b in combinations(NAMES, 2):
        one, other = explain(random_run(1), a, b), explain(random_run(1), b, a)
        assert vars(one) | told == vars(other) | told


def test_a_collider_is_named_without_claiming_cause():
    frame = pd.DataFrame({"A": list("0011") * 50, "B": list("0101") * 50, "C": list("0111") * 50})
    direction = explain(learn(frame), "C", "A").evidence[-1]
    assert "A and B both point to C and are not linked (a collider)" in direction
    assert "not proof of cause" in direction


def test_a_tier_is_named_as_the_source_of_a_direction():
    found = explain(learn(TWINS, tiers=[["B"], ["A"]]), "A", "B")
    gain = bdeu(TWINS, [("B", "A")]) - bdeu(TWINS, []) - math.log(3)
    assert str(found) == (
        "B → A is in the network: the two go together strongly enough to be worth a link. "
        f"The search added B → A at move 1, which raised the score by {gain:.3g}."
    )
    assert found.evidence[-1].endswith("set by you, not by the data: A is in a later tier than B.")


@pytest.mark.parametrize(
    ("options", "a", "b", "sentence"),
    [
        ({"require": [("C", "A")]}, "A", "C", "C → A is in the network because you required it (knowledge)."),
        (
            {},
            "A",
            "C",
            "A and C are not linked: the rows show no clear association between them. MMPC's test gave "
            "G² = 0, df = 1, p = 1, which is not below the significance level 0.05 (independent outright).",
        ),
        (
            {"max_parents": 0, "ess": 2},
            "A",
            "B",
            "would raise the score by 10.6, but B has 0 parents, which is the most allowed (parent limit).",
        ),
    ],
)
def test_sentences(options, a, b, sentence):
    assert str(explain(learn(TWINS, **options), a, b)).endswith(sentence)


def test_a_hub_falls_back_on_the_recorded_test_and_says_so(monkeypatch):
    monkeypatch.setattr(verdict, "MAX_RETESTS", 0)
    run = random_run(2)
    assert any("in the forward phase" in explain(run, *link).evidence[0] for link in run.skeleton)


def test_filled_gaps_are_mentioned():
    frame = random_frame(np.random.default_rng(0))
    frame.loc[:20, "A"] = None
    run = learn(frame)
    check_pair(run, "A", "B")
    assert "gaps filled" in explain(run, "A", "B").evidence[-1]


@pytest.mark.parametrize(("a", "b", "message"), [("A", "A", "both are A"), ("A", "Z", "no variable named")])
def test_bad_names_are_refused(a, b, message):
    with pytest.raises(InputError, match=message):
        explain(learn(TWINS), a, b)
