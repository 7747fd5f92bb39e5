"""What the player shows is what the run did."""

import json
import math
from itertools import permutations

import numpy as np
import pytest

import mmhc_core as mmhc
from mmhc_core.examples import EXAMPLES
from mmhc_core.graph.dag import find_cycle
from mmhc_core.structure.climb.position import Position
from mmhc_core.structure.climb.stage import Climb
from mmhc_core.structure.mmpc.stage import Mmpc
from mmhc_core.views.layout import layered, node_size, ring
from mmhc_core.views.mmpc_story import TargetStory
from mmhc_core.views.player_charts import association_chart, score_chart
from mmhc_core.views.scene import encode
from mmhc_core.views.search_story import SearchStory
from mmhc_core.work import Work
from tests.networks import random_data, random_knowledge


@pytest.fixture(scope="module", params=range(16))
def run(request):
    generator = np.random.default_rng(request.param)
    data = random_data(generator, generator.integers(2, 5, 9).tolist(), 800, request.param % 5 == 0)
    knowledge = random_knowledge(generator, 9) if request.param % 2 else {}
    symmetry = ["and", "or", "none"][request.param % 3]
    return mmhc.learn(data, symmetry=symmetry, refine=request.param % 4 == 0, **knowledge)


def played(frames):
    nodes, edges = {}, {}
    for frame in frames:
        nodes = ({} if frame.everyone else nodes) | dict(frame.nodes)
        edges |= frame.edges
    return nodes, {edge for edge, role in edges.items() if role}


def test_the_frames_of_mmpc_give_the_candidate_sets_and_the_skeleton(run):
    for target, members in run.candidate_sets.items():
        frames = TargetStory(run, target).scene().frames
        nodes, _ = played(frame for frame in frames if frame.phase in ("Forward", "Backward"))
        assert {name for name, role in nodes.items() if role == "member"} == set(members)
        assert "in play" not in nodes.values()
        assert played(frames)[1] == set(run.skeleton)


def test_the_frames_of_the_search_give_the_network_and_its_scores(run):
    story = SearchStory(run)
    penalty = run.settings.penalty(len(run.data.names))
    for frame, score in enumerate(score_chart(story, 0).data[1].y):
        arcs = played(story.scene().frames[: frame + 1])[1]
        assert score == pytest.approx(mmhc.bdeu(run.data, arcs) - penalty * len(arcs), abs=1e-6)
    assert arcs == set(run.arcs)


def test_the_tests_listed_are_those_that_decided(run):
    for target in run.data.names:
        rounds, members = run.stage(Mmpc).replay(target), 0
        for step in run.stage(Mmpc).steps_of(target)[1:]:
            if step.test:
                name = step.variables[0]
                assert step.test == mmhc.g2_test(run.data, target, name, step.given)
                standings = [
                    t for t in rounds.standings(members) if t.variable not in rounds.joined[:members]
                ]
                shown = rounds.findings(name)[-1:] if step.kind != "join" else standings
                assert (name, step.given, step.test) in [(t.variable, t.given, t.test) for t in shown]
                assert step.kind != "join" or standings[0].test.log_p == step.test.log_p
            members += step.kind == "join" and not step.undecided
        for member in run.candidate_sets[target]:
            assert "independent" not in [trial.verdict for trial in rounds.findings(member)]


def test_the_count_tables_add_up_to_the_statistics(run):
    x, y, *given = run.data.names[:4]
    problem = run.problem
    cells, test = problem.test.worked(problem.sample, x, y, given).table, mmhc.g2_test(run.data, x, y, given)
    assert cells["Observed"].sum() == run.data.rows == pytest.approx(cells["Expected"].sum())
    assert cells["2·O·ln(O/E)"].sum() == pytest.approx(test.statistic, abs=1e-6)
    assert cells["df"].sum() == test.dof
    families = [
        problem.score.worked(
            problem.sample, name, [a for a, b in run.arcs if b == name], run.settings.ess
        ).table
        for name in run.data.names
    ]
    assert sum(table["BDeu"].sum() for table in families) == pytest.approx(
        mmhc.bdeu(run.data, run.arcs), abs=1e-6
    )


def test_the_ranking_starts_with_the_move_that_was_made(run):
    for made, step in enumerate(run.stage(Climb).steps[:-1]):
        best = next(move for move in Position(run, made).ranking() if not move.block)
        assert (best.kind, (best.parent, best.child)) == (step.kind, (step.removed or step.added)[0])
        assert (best.gain, best.tied) == (pytest.approx(step.gain, abs=1e-6), step.tied)


def test_any_move_has_its_true_gain_and_can_branch_the_run(run):
    position, penalty, before = (
        Position(run, run.stage(Climb).log.best_at // 2),
        run.settings.penalty(len(run.data.names)),
        run.arcs,
    )

    def score(arcs):
        return mmhc.bdeu(run.data, arcs) - penalty * len(arcs)

    for arc in permutations(run.data.names[:5], 2):
        move, after = position.toggle(*arc), ({*position.arcs} ^ {arc}) - {arc[::-1]}
        assert bool(position.cycle(move)) == bool(find_cycle(after))
        if not find_cycle(after):
            assert move.gain == pytest.approx(score(after) - score(position.arcs), abs=1e-6)
        if move.block in ("", "tabu"):
            branch = position.branch(move, Work(1))
            assert set(branch.stage(Climb).standing_after(position.made + 1).arcs) == after
            assert branch.score == pytest.approx(score(branch.arcs), abs=1e-6)
        else:
            with pytest.raises(mmhc.InputError, match=move.block):
                position.branch(move, Work(1))
    assert run.arcs == before


def test_every_question_offers_its_answer(run):
    scenes = [SearchStory(run).scene(), *(TargetStory(run, name).scene() for name in run.data.names)]
    assert len(json.loads(encode(scenes, layered(run.data.names, run.arcs)))["chapters"]) == len(scenes)
    for question in filter(None, (frame.question for scene in scenes for frame in scene.frames)):
        assert len(question.options) > 1 and {*question.options} & {*question.answers}


def test_idle_reversals_fold_into_one_frame():
    run = mmhc.learn(EXAMPLES["sachs"].table())
    story = SearchStory(run)
    assert len(story.scene().frames) < len(run.stage(Climb).steps)
    assert any("reversals gain nothing" in frame.caption for frame in story.scene().frames)
    assert "Return the best graph" in story.scene().frames[-1].caption


def test_the_chart_keeps_both_ends_readable():
    run = mmhc.learn(EXAMPLES["alarm"].table(rows=20_000))
    trials = run.stage(Mmpc).replay("HR").standings(0)
    figure = association_chart(trials, 0.05)
    assert trials[0].test.log_p < -1000 * math.log(10)
    assert figure.layout.shapes[0].x0 > max(figure.data[0].x) / 12


@pytest.mark.parametrize("key", ["asia", "alarm", "insurance"])
def test_no_two_nodes_overlap(key):
    network = EXAMPLES[key].network
    for layout in (layered(network.names, network.arcs[::2]), ring(network.names)):
        for a, b in permutations(network.names, 2):
            across, down = np.abs(np.subtract(layout[a], layout[b]))
            assert down >= 32 or across >= (node_size(a)[0] + node_size(b)[0]) / 2
