"""Each bundled example teaches what it says that it does."""

import pytest

from mmhc_core.data.prepare import prepare
from mmhc_core.examples import EXAMPLES
from mmhc_core.graph.cpdag import cpdag, shd
from mmhc_core.graph.dag import link, neighbours_of
from mmhc_core.home import APP_HOME
from mmhc_core.pipeline import learn


def links(arcs):
    return {link(*arc) for arc in arcs}


def explained_away(frame, truth):
    run = learn(frame)
    return shd(run.arcs, truth) == 0 and set(run.skeleton) == links(truth) and not run.cpdag.compelled


def directed_by_the_data(frame, truth):
    run = learn(frame)
    return run.arcs == truth and not run.cpdag.reversible


def needs_symmetry(frame, truth):
    both, either = learn(frame), learn(frame, symmetry="or")
    extra = set(either.skeleton) - set(both.skeleton)
    return set(both.skeleton) == links(truth) and extra == {("Muddy shoes", "Sprinkler")}


def hidden_from_mmpc(frame, truth):
    return set(learn(frame).skeleton) == {("Light", "Stumble")} < links(truth)


def needs_tabu(frame, truth):
    tabu, greedy = learn(frame), learn(frame, patience=0)
    return tabu.score > greedy.score + 10 and shd(tabu.arcs, truth) == 0 < shd(greedy.arcs, truth)


def bins_invent_a_link(frame, truth):
    invented = links(learn(prepare(frame, numbers="bins")).arcs) - links(truth)
    return ("Customers", "Takings") in invented and links(learn(frame).arcs) == links(truth)


@pytest.mark.parametrize(
    ("key", "lesson"),
    [
        ("chain", explained_away),
        ("fork", explained_away),
        ("collider", directed_by_the_data),
        ("symmetry", needs_symmetry),
        ("xor", hidden_from_mmpc),
        ("tabu", needs_tabu),
        ("bakery", bins_invent_a_link),
    ],
)
def test_a_teaching_case_works_at_its_own_seed_and_at_most_others(key, lesson):
    example = EXAMPLES[key]
    assert lesson(example.table(), example.network.arcs)
    assert sum(lesson(example.table(seed=seed), example.network.arcs) for seed in range(1, 21)) >= 14


def test_asia_comes_out_good_but_imperfect():
    truth, found = links(EXAMPLES["asia"].network.arcs), links(learn(EXAMPLES["asia"].table()).arcs)
    assert truth - found == {("asia", "tub")} and found < truth


def test_sachs_has_no_compelled_arc():
    assert not cpdag(EXAMPLES["sachs"].network.arcs).compelled


def test_disease_is_the_hub_of_child():
    near = neighbours_of(learn(EXAMPLES["child"].table()).arcs)
    assert max(near, key=lambda name: len(near[name])) == "Disease"


def test_insurance_loses_links_and_refinement_finds_some():
    frame, truth = EXAMPLES["insurance"].table(), links(EXAMPLES["insurance"].network.arcs)
    run = learn(frame, refine=True)
    lost = truth - set(run.skeleton)
    assert len(lost) >= 8 and len(lost & links(run.arcs)) >= 3


def test_alarm_improves_with_rows():
    alarm = EXAMPLES["alarm"]
    few, many = (shd(learn(alarm.table(rows)).arcs, alarm.network.arcs) for rows in (200, alarm.rows))
    assert many < few


def test_species_is_linked_to_most_penguin_variables():
    assert len(neighbours_of(learn(EXAMPLES["penguins"].table()).arcs)["Species"]) >= 4


def test_the_vote_follows_party_and_labels_keep_their_order():
    run = learn(EXAMPLES["anes96"].table())
    direct = set(neighbours_of(run.arcs)["Vote"])
    assert "Party" in direct and direct.isdisjoint({"Age", "Education", "Household income"})
    assert run.data.levels[run.data.number("Own views")] == ("Liberal", "Moderate", "Conservative")


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_every_example_loads_and_is_credited(example):
    assert len(example.table()) == example.rows
    assert (example.network is None) == (example.key in ("penguins", "anes96"))
    readme = (APP_HOME / "datasets" / "README.md").read_text("utf-8")
    assert f"`{example.key}." in readme and example.licence in readme
