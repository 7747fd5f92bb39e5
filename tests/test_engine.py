"""The compiled engine against the literal algorithm, and its record against the public tests and scores."""

import numpy as np
import pytest

import mmhc_core as mmhc
from mmhc_core import pipeline
from mmhc_core.graph.dag import find_cycle, link
from mmhc_core.stats.by_name import graph_score
from mmhc_core.structure.climb.position import Position
from mmhc_core.structure.climb.stage import Climb
from mmhc_core.structure.legality import ADD, OPEN
from mmhc_core.structure.refine.widen import Neighbourhoods
from mmhc_core.work import Work
from tests.literal import Literal
from tests.networks import blanked, random_data, random_knowledge

ROWS = [1, 2, 3, 7, 30, 63, 64, 65, 127, 128, 129, 511, 512, 513, 1023, 1024, 1025]
LEVELS = [[2], [2, 3, 4], [1, 2, 3, 5, 9], [2, 3, 17, 32, 33], [2, 3, 40, 255]]
CHOICES = {
    "symmetry": ["and", "or", "none"],
    "rows_per_cell": [0, 0, 1, 5],
    "max_conditioning": [0, 1, 2, 3, None, None],
    "significance": [0.001, 0.05, 0.5],
    "patience": [0, 3, 15],
    "tabu": [0, 2, 100],
    "ess": [0.5, 2, 10],
    "edge_penalty": [None, 0],
    "score": ["bdeu", "bdeu", "bdeu", "bic", "qnml", "bdmix", "bdmix"],
    "mmpc": [True] * 6 + [False],
}


def random_run(seed):
    generator = np.random.default_rng(seed)
    sizes = generator.choice(LEVELS[seed % len(LEVELS)], generator.integers(2, 9)).tolist()
    data = random_data(generator, sizes, ROWS[seed % len(ROWS)], awkward=seed % 2 == 0)
    options = {name: values[generator.integers(len(values))] for name, values in CHOICES.items()}
    if seed % 7 == 0:
        options = {"preset": "2006 paper"}
    if seed % 3 == 0 and len(sizes) > 3:
        options |= random_knowledge(generator, len(sizes))
    return mmhc.learn(data, **options)


def ordinary_run(seed, gaps=0.0, **options):
    generator = np.random.default_rng(seed)
    data = random_data(generator, generator.integers(2, 5, 12).tolist(), 600, awkward=True)
    knowledge = random_knowledge(generator, 12) if seed % 2 else {}
    return mmhc.learn(blanked(generator, data, gaps), **knowledge, **options)


def literal_of(run):
    assert not len(run.problem.sample.repeats)
    return Literal(run.filled, run.settings, run.knowledge, run.problem.order.tolist())


def numbered(run, arcs):
    return frozenset(tuple(run.data.numbers(arc)) for arc in arcs)


def full_score(run, arcs):
    settings = run.settings
    prior = -settings.penalty(len(run.data.names)) * len(arcs)
    return graph_score(run.filled, arcs, settings.score, settings.ess) + prior


@pytest.mark.parametrize("seed", range(2 * len(ROWS) * len(LEVELS)))
def test_engine_agrees_with_the_literal_algorithm(seed):
    run = random_run(seed)
    literal = literal_of(run)
    for target, name in enumerate(run.data.names if run.settings.mmpc else ()):
        assert run.data.numbers(run.candidate_sets[name]) == literal.candidates(target)
    allowed = literal.allowed()
    assert set(map(tuple, run.result.allowed.tolist())) == allowed
    moves, best = literal.search(literal.usable(allowed))
    assert list(map(tuple, run.stage(Climb).log.moves[:, :3].tolist())) == moves
    assert numbered(run, run.arcs) == best
    assert run.score == pytest.approx(literal.score(best), abs=1e-6)


@pytest.mark.parametrize("rows", [5, 64, 513, 3000])
@pytest.mark.parametrize(
    "sizes",
    [
        pytest.param([2, 3, 2, 4], id="bitmaps"),
        pytest.param([32, 32], id="widest bitmaps"),
        pytest.param([5, 6, 4, 5], id="histogram"),
        pytest.param([255, 255, 3, 33], id="slabs"),
        pytest.param([3, 2, 255, 255, 255, 255, 40], id="renumbering"),
        pytest.param([2] * 40, id="deeper than the bitmaps go"),
    ],
)
def test_every_way_of_counting_gives_the_literal_numbers(sizes, rows):
    data = random_data(np.random.default_rng(rows), sizes, rows)
    arcs = [(parent, data.names[0]) for parent in data.names[1:]]
    literal = literal_of(mmhc.learn(data, max_conditioning=0, max_parents=0, edge_penalty=0))
    statistic, dof = literal.g2(0, 1, tuple(range(2, len(sizes))))
    found = mmhc.g2_test(data, *data.names[:2], data.names[2:])
    assert (found.statistic, found.dof) == (pytest.approx(statistic, abs=1e-6), dof)
    expected = literal.score([(parent, 0) for parent in range(1, len(sizes))])
    assert mmhc.bdeu(data, arcs) == pytest.approx(expected, abs=1e-6)
    families = [(0, tuple(range(1, len(sizes)))), *((v, ()) for v in range(1, len(sizes)))]
    expected = sum(literal.bdmix(*family) for family in families)
    assert graph_score(data, arcs, "bdmix") == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_replaying_the_steps_gives_the_run(seed):
    symmetry = CHOICES["symmetry"][seed % 3]
    run = ordinary_run(seed, gaps=0.05 * (seed > 8), symmetry=symmetry, refine=seed % 4 > 1)
    sets, cut, arcs = {name: [] for name in run.data.names}, set(), set(run.knowledge.require)
    score = full_score(run, arcs)
    for step in run.steps:
        if step.kind == "screen":
            assert all(mmhc.g2_test(run.filled, step.target, v).p_value >= 0.05 for v in step.variables)
        if step.test:
            assert step.test == mmhc.g2_test(run.filled, step.target, *step.variables, step.given)
            assert (step.test.p_value < 0.05) == (step.kind == "join")
            assert set(step.given) <= set(sets[step.target])
        if step.kind == "join":
            sets[step.target] += step.variables
        elif step.kind == "remove":
            sets[step.target].remove(*step.variables)
        elif step.kind == "cut":
            cut.add(link(step.target, *step.variables))
        elif step.score is not None:
            assert arcs.issuperset(step.removed) and arcs.isdisjoint(step.added)
            arcs = arcs.difference(step.removed).union(step.added)
            score += step.gain
            assert [step.score, score] == pytest.approx([full_score(run, arcs)] * 2, abs=1e-6)
    assert {name: tuple(members) for name, members in sets.items()} == run.candidate_sets
    assert {link(name, member) for name in sets for member in sets[name]} - cut == set(run.skeleton)
    assert tuple(sorted(arcs)) == run.arcs
    assert score == pytest.approx(run.score, abs=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_survey_gives_each_move_its_gain_and_block(seed):
    run = ordinary_run(seed, symmetry="or")
    literal = literal_of(run)
    climb = run.stage(Climb)
    graphs = [numbered(run, climb.standing_after(made).arcs) for made in range(len(climb.steps))]
    for made in range(0, len(graphs), 5):
        search = climb.search_after(made)
        gains, blocks = search.survey()
        slots = list(zip(search.board.tail.tolist(), search.board.head.tolist(), strict=True))
        moves = literal.moves(graphs[made], set(slots))
        assert np.isfinite(gains).sum() == len(moves)
        for (kind, *arc), graph in moves.items():
            at = kind, slots.index(tuple(arc))
            assert gains[at] == pytest.approx(literal.score(graph) - literal.score(graphs[made]), abs=1e-6)
            assert (blocks[at] == OPEN) == (literal.is_legal(graph) and graph not in graphs[:made])


@pytest.mark.parametrize("after", [0, 4, 12])
def test_branching_with_the_searchs_own_move_repeats_the_run(after):
    run = ordinary_run(1, refine=True)
    climb, position = run.stage(Climb), Position(run, after)
    again = position.branch(next(move for move in position.ranking() if not move.block), Work(1))
    assert np.array_equal(again.stage(Climb).log.moves[:, :3], climb.log.moves[:, :3])
    assert (again.arcs, again.settings.refine) == (climb.after.arcs, False)


def test_branching_with_the_worst_move_keeps_the_scores_true():
    position = Position(run := ordinary_run(2), 3)
    move = [move for move in position.ranking() if not move.block][-1]
    other = position.branch(move, Work(1))
    log, (*same, own) = run.stage(Climb).log, other.stage(Climb).steps[:4]
    assert same == run.stage(Climb).steps[:3] and (own.kind, own.gain) == (move.kind, move.gain)
    assert other.score == pytest.approx(full_score(other, other.arcs), abs=1e-6)
    assert other.stage(Climb).log.start_score == pytest.approx(log.start_score, abs=1e-6)


def test_a_move_outside_the_candidate_sets_cannot_be_replayed():
    search = ordinary_run(2).stage(Climb).search_after(0)
    child = next(v for v in range(1, 12) if search.slots.of(np.array([[0, v]]))[0] < 0)
    with pytest.raises(mmhc.InputError, match=f"v000 → v{child:03}"):
        search.replay(np.array([[ADD, 0, child, 0]]), np.zeros(1))


@pytest.mark.parametrize("seed", range(len(ROWS) * len(LEVELS)))
def test_refinement_is_legal_and_never_lowers_the_score(seed):
    run = random_run(seed)
    with Work() as work:
        better = pipeline.refined(run, work)
    assert better.score >= run.score
    assert better.score == pytest.approx(full_score(better, better.arcs), abs=1e-6)
    assert find_cycle(better.arcs) is None
    assert literal_of(run).is_legal(numbered(run, better.arcs))


@pytest.mark.parametrize("seed", range(4))
def test_refining_later_equals_refining_at_once(seed):
    with Work() as work:
        later = pipeline.refined(ordinary_run(seed, gaps=0.03), work)
    at_once = ordinary_run(seed, gaps=0.03, refine=True)
    assert (later.arcs, later.score, later.settings) == (at_once.arcs, at_once.score, at_once.settings)


def test_an_improvement_turns_no_arc_for_nothing():
    turned = 0
    for seed in range(12):
        run = ordinary_run(seed, refine=True)
        arcs = set(run.stage(Climb).after.arcs)
        for step in run.stages[-1].steps:
            arcs = arcs.difference(step.removed).union(step.added)
            for parent, child in (arc for arc in step.added if arc[::-1] in step.removed):
                assert {a for a, b in arcs if b == child} != {a for a, b in arcs if b == parent} | {parent}
                turned += 1
    assert turned >= 5


def test_refinement_offers_the_parents_of_a_child_to_each_other():
    run = mmhc.learn(random_data(np.random.default_rng(0), [2] * 6, 600))
    near = Neighbourhoods(run.problem, run.problem.scorer(), np.empty((0, 2), np.int64))
    near.widen(0, {1, 2})
    assert set(near.candidates(1, set())) == {0, 2}
