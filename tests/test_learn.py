"""What `learn` promises: the same network from the same data, few false arcs, clear refusals, Cancel."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import mmhc_core as mmhc
from mmhc_core.data.dataset import GAP
from mmhc_core.examples import EXAMPLES
from mmhc_core.files.methods import methods
from mmhc_core.files.project import project_bytes
from mmhc_core.graph.dag import link
from mmhc_core.structure.settings import RULES
from tests.networks import blanked, dataset, disguised, random_data

SMALL = random_data(np.random.default_rng(0), [2, 3, 2, 3], 200)
A, B, C, D = SMALL.names
MODES = [{}, {"refine": True}, {"preset": "accurate"}]


def noisy_copies(generator, column, copies, noise):
    return list(column ^ (generator.random((copies, len(column))) < noise))


@pytest.mark.parametrize("options", MODES, ids=str)
@pytest.mark.parametrize("gaps", [0, 0.1])
@pytest.mark.parametrize("seed", range(6))
def test_order_names_and_threads_change_nothing(seed, gaps, options):
    generator = np.random.default_rng(seed)
    data = random_data(generator, generator.integers(2, 5, 15).tolist(), [100, 700][seed % 2])
    data = blanked(generator, data, gaps)
    run = mmhc.learn(data, threads=1, **options)
    for threads in (2, 5):
        shuffled, former = disguised(generator, data)
        other = mmhc.learn(shuffled, threads=threads, **options)
        assert {(former[a], former[b]) for a, b in other.arcs} == set(run.arcs)
        assert other.score == pytest.approx(run.score, abs=1e-8)
        assert len(other.steps) == len(run.steps)


@pytest.mark.parametrize("seed", range(4))
def test_balanced_columns_are_told_apart_by_their_links(seed):
    generator = np.random.default_rng(seed)
    chain = [np.arange(400) % 2]
    for moved in (60, 120, 90, 150, 70):
        column, rows = chain[-1].copy(), generator.permutation(400)[:moved]
        column[rows] = generator.permutation(column[rows])
        chain.append(column)
    data = dataset(chain)
    shuffled, former = disguised(generator, data)
    assert {(former[a], former[b]) for a, b in mmhc.learn(shuffled).arcs} == set(mmhc.learn(data).arcs)


@pytest.mark.parametrize("mode", MODES, ids=str)
@pytest.mark.parametrize(
    ("shares", "options"),
    [
        ([0.5], {}),
        ([0.02], {}),
        ([0.5, 0.2, 0.05, 0.01, 0.005], {}),
        ([0.01], {}),
    ],
    ids=str,
)
def test_independent_columns_give_under_one_arc(shares, options, mode):
    generator, yes = np.random.default_rng(0), np.resize(shares, (30, 1))
    tables = [dataset(generator.random((30, 1000)) < yes, [2] * 30) for _ in range(30)]
    assert np.mean([len(mmhc.learn(data, **mode, **options).arcs) for data in tables]) < 1


@pytest.mark.parametrize("seed", range(3))
def test_bdmix_finds_a_parent_that_matters_in_one_context_only(seed):
    generator = np.random.default_rng(seed)
    strong, weak = generator.integers(8, size=4000), generator.integers(2, size=4000)
    chances = np.where(strong, 0.1 * strong + 0.1, 0.3 + 0.33 * weak)
    data = dataset([strong, weak, generator.random(4000) < chances], [8, 2, 2])
    strong, weak, child = data.names
    assert set(mmhc.learn(data, preset="accurate").arcs) == {(strong, child), (weak, child)}
    assert mmhc.shd(mmhc.learn(data, refine=True).arcs, [(strong, child)]) == 0


def test_a_hub_keeps_nine_neighbours_at_conditioning_size_one():
    generator = np.random.default_rng(0)
    hub = generator.random(3000) < 0.5
    run = mmhc.learn(dataset([hub, *noisy_copies(generator, hub, 9, 0.2)]), max_conditioning=1)
    assert len(run.candidate_sets["v000"]) == 9
    assert len(run.arcs) == 9 and all("v000" in arc for arc in run.arcs)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"require": [(A, B)], "forbid": [(A, B)]}, f"{A} → {B} is also forbidden"),
        ({"require": [(B, A)], "tiers": [[A], [B]]}, f"{B} → {A} points back"),
        ({"require": [(A, B), (B, C), (C, A)]}, f"cycle.*{B} → {C}"),
        ({"require": [(A, C), (B, C)], "max_parents": 1}, f"{C} has 2 required parents"),
        ({"require": [(A, A)]}, f"from {A} to itself"),
        ({"require": (A, B)}, "require must be a list of pairs"),
        ({"forbid": 3}, "forbid must be a list of pairs"),
        ({"forbid": [(A, "Nobody")]}, "Nobody"),
        ({"tiers": [[A], [A, B]]}, f"{A} is in more than one tier"),
        ({"tiers": [A, B]}, "list of lists"),
        ({"tiers": 2}, "list of lists"),
        ({"max_parents": -1}, "max_parents"),
        ({"threads": 0}, "threads"),
        ({"threads": True}, "threads"),
        ({"preset": "2007 paper"}, "2006 paper"),
        ({"alpha": 0.05}, "ess.*significance"),
        ({"signifcance": 0.05}, "significance"),
        ({"ess": 0}, "ess"),
        ({"significance": 1}, "significance"),
        ({"max_conditioning": 1.5}, "max_conditioning.*whole number"),
    ],
)
def test_refusals_name_the_cause(options, message):
    with pytest.raises(mmhc.InputError, match=message):
        mmhc.learn(SMALL, **options)


@pytest.mark.parametrize("name", RULES)
def test_every_setting_refuses_what_is_out_of_range(name):
    for value in (-1, float("nan"), float("inf"), "high", [1], np.array([1, 2])):
        with pytest.raises(mmhc.InputError, match=f"^{name} .* must be"):
            mmhc.learn(SMALL, **{name: value})


def test_knowledge_may_come_as_a_table_or_a_generator():
    require = pd.DataFrame({"from": [D], "to": [A]})
    run = mmhc.learn(SMALL, require=require, tiers=([name] for name in (C, B)), threads=np.int64(2))
    assert (D, A) in run.arcs
    assert run.knowledge.tiers == ((C,), (B,))


def test_one_variable_is_refused():
    with pytest.raises(mmhc.InputError, match="at least two variables"):
        mmhc.learn(dataset([[0, 1, 0]]))


def test_an_exploding_run_gives_advice_and_can_be_cancelled():
    generator, heard = np.random.default_rng(0), []
    data = dataset(noisy_copies(generator, generator.random(5000) < 0.5, 200, 0.2))

    def cancel_on_advice(progress):
        heard.append(progress)
        if progress.advice or len(heard) > 600:
            raise mmhc.Cancelled

    with pytest.raises(mmhc.Cancelled):
        mmhc.learn(data, max_conditioning=None, progress=cancel_on_advice)
    assert "max_conditioning" in heard[-1].advice
    assert heard[-1].phase == "MMPC" and heard[-1].done < heard[-1].total


@pytest.mark.parametrize("phase", ["MMPC", "Hill climbing", "Refinement"])
def test_each_phase_can_be_cancelled(phase):
    def cancel(progress):
        if progress.phase == phase:
            raise mmhc.Cancelled

    with pytest.raises(mmhc.Cancelled):
        mmhc.learn(SMALL, refine=True, progress=cancel)


def test_gaps_are_drawn_from_the_network_and_the_rest_is_kept():
    generator = np.random.default_rng(0)
    hub = generator.random(2000) < 0.5
    complete = dataset([hub, *noisy_copies(generator, hub, 4, 0.02)])
    data = blanked(generator, complete, 0.1)
    run, gaps = mmhc.learn(data), data.codes == GAP
    assert run.data.gaps == gaps.sum() and not run.filled.gaps
    assert np.array_equal(run.filled.codes[~gaps], complete.codes[~gaps])
    assert np.mean(run.filled.codes[gaps] == complete.codes[gaps]) > 0.93


def test_very_rare_columns_give_few_false_arcs():
    generator = np.random.default_rng(0)
    tables = [dataset(generator.random((30, 1000)) < 0.005, [2] * 30) for _ in range(200)]
    assert np.mean([len(mmhc.learn(data, threads=1).arcs) for data in tables]) < 0.85  # 0.7, and its noise


@pytest.mark.parametrize("gaps", [0, 0.05])
@pytest.mark.parametrize("levels", [2, 5])
def test_rows_entered_twice_give_the_accurate_preset_no_links(levels, gaps):
    generator = np.random.default_rng(0)
    noise = blanked(generator, dataset(generator.integers(levels, size=(40, 400))), gaps)
    twice = noise.take(np.r_[:400, :133])
    assert len(mmhc.learn(twice, preset="accurate").arcs) <= (5 if gaps else 2)  # of 780 pairs


@pytest.mark.parametrize(("columns", "levels"), [(12, 2), (8, 3), (6, 5), (7, 4)])
def test_rows_entered_twice_are_found_in_narrow_tables(columns, levels):
    noise = dataset(np.random.default_rng(0).integers(levels, size=(columns, 400)))
    run = mmhc.learn(noise.take(np.r_[:400, :133]), preset="accurate")
    assert len(run.problem.sample.repeats) >= 133 and len(run.arcs) <= 1
    back = mmhc.open_project(project_bytes(mmhc.Project(run))).run
    assert mmhc.explain(back, A, B) == mmhc.explain(run, A, B)
    assert f"left out {len(run.problem.sample.repeats)} rows" in methods(mmhc.Project(back)).paragraph


@pytest.mark.parametrize("slip", ["wave", "gap", "typo"])
def test_a_second_entry_may_differ_in_a_cell(slip):
    generator = np.random.default_rng(0)
    codes = generator.integers(4, size=(30, 300))[:, np.r_[:300, :100]]
    if slip == "wave":
        codes[0] = np.arange(400) >= 300
    else:
        codes[generator.integers(30, size=100), np.arange(300, 400)] = GAP if slip == "gap" else 0
    assert len(mmhc.learn(dataset(codes, [4] * 30), preset="accurate").arcs) <= 2


def derived(rule, rows=5000):
    """A chain of five variables, and ten more that are computed from pairs of them."""
    generator = np.random.default_rng(0)
    chain = [generator.integers(3, size=rows)]
    for _ in range(4):
        chain.append(np.where(generator.random(rows) < 0.4, chain[-1], generator.integers(3, size=rows)))
    return dataset([*chain, *(rule(a, b) for a, b in combinations(chain, 2))])


@pytest.mark.parametrize(
    "data",
    [EXAMPLES["alarm"].table(), derived(np.maximum), derived(np.add, 400), derived(lambda a, b: (a + b) % 3)],
)
def test_rows_that_are_alike_by_chance_all_count(data):
    run = mmhc.learn(data, score="bdmix")
    assert run.data.frame.duplicated().mean() > 0.1 and not len(run.problem.sample.repeats)


def test_a_table_of_counts_has_no_repeats():
    frame = pd.DataFrame(np.random.default_rng(0).choice(list("abc"), (300, 12))).assign(Freq=[1, 2] * 150)
    run = mmhc.learn(mmhc.prepare(frame, counts="Freq"), score="bdmix")
    assert (run.data.rows, len(run.problem.sample.repeats)) == (450, 0)


def test_pairs_that_no_test_can_judge_add_no_false_arcs_to_a_short_table():
    run = mmhc.learn(dataset(np.random.default_rng(0).integers(5, size=(100, 12))))
    undecided = {link(step.target, *step.variables) for step in run.steps if step.undecided}
    assert len(undecided) > 1000 and undecided.isdisjoint(link(*arc) for arc in run.arcs)


def test_the_accurate_preset_resamples_as_it_is_asked_to():
    noise = dataset(np.random.default_rng(0).integers(5, size=(12, 300)), [5] * 12)
    found = mmhc.bootstrap(mmhc.learn(noise, preset="accurate"), resamples=10, method="bootstrap")
    assert (found.method, found.consensus()) == ("bootstrap", ())


def test_by_default_resampling_gives_noise_no_strength():
    found = mmhc.bootstrap(mmhc.learn(dataset(np.random.default_rng(0).integers(5, size=(100, 1000)))), 20)
    assert (found.method, len(found.edges)) == ("subsample", 0)


@pytest.mark.parametrize("mode", MODES[:2], ids=str)
@pytest.mark.parametrize(
    ("levels", "rows", "alike"), [(50, 300, 0.95), (47, 300, 0.95), (100, 600, 0.85), (40, 300, 0.6)]
)
def test_near_copies_with_many_levels_are_linked(levels, rows, alike, mode):
    generator = np.random.default_rng(0)
    first, noise, unrelated = generator.integers(levels, size=(3, rows))
    run = mmhc.learn(
        dataset([first, np.where(generator.random(rows) < alike, first, noise), unrelated]), **mode
    )
    assert [set(arc) for arc in run.arcs] == [{A, B}]
    for other in (B, C):
        found = mmhc.explain(run, A, other)
        assert "cannot tell" in str(found) and found.separating_set is None


@pytest.mark.parametrize("mode", MODES[:2], ids=str)
@pytest.mark.parametrize(("levels", "rows"), [(50, 300), (20, 60)])
def test_independent_columns_with_many_levels_stay_apart(levels, rows, mode):
    generator = np.random.default_rng(0)
    data = dataset([*generator.integers(levels, size=(6, rows)), *generator.integers(2, size=(2, rows))])
    assert mmhc.learn(data, **mode).arcs == ()


def test_a_conditional_test_that_cannot_reject_separates_nothing():
    generator = np.random.default_rng(0)
    cause, kind = generator.random(400) < 0.5, generator.integers(10, size=400)
    twin, effect = cause.copy(), np.where(generator.random(400) < 0.5, cause, kind)
    twin[0] ^= True  # given the twin, one row is all that the cause has left to show
    run = mmhc.learn(dataset([cause, twin, effect]))
    weak = mmhc.g2_test(run.data, A, C, [B])
    assert weak.dof == 9 and weak.p_value > 0.05 and {(A, C), (B, C)} <= set(run.skeleton)
