"""Queries and interventions, against brute-force enumeration."""

from itertools import combinations, product

import numpy as np
import pyagrum as gum
import pytest

from mmhc_core.data.prepare import as_dataset
from mmhc_core.errors import InputError
from mmhc_core.examples import EXAMPLES
from mmhc_core.files.networks import read_network
from mmhc_core.graph.cpdag import shd
from mmhc_core.graph.dag import find_cycle
from mmhc_core.home import APP_HOME
from mmhc_core.model import elimination
from mmhc_core.model.effects import effects
from mmhc_core.model.fit import fit
from mmhc_core.model.network import Network
from mmhc_core.model.query import influence, posteriors

ASIA = EXAMPLES["asia"].network


def network_on(parents, random, sizes=(2, 3), zeros=0.0):
    """Random tables. Levels are digits in falling order, so that a label is not its own position."""
    levels = {name: tuple(map(str, range(random.choice(sizes), 0, -1))) for name in parents}
    tables = {}
    for name in parents:
        table = random.dirichlet(np.ones(len(levels[name])), [len(levels[p]) for p in parents[name]])
        table[(random.random(table.shape) < zeros) & (table < table.max(axis=-1, keepdims=True))] = 0
        tables[name] = table / table.sum(axis=-1, keepdims=True)
    return Network(tuple(parents), levels, parents, tables)


def random_network(random, size=7, density=0.4, **options):
    names = random.permutation(list("ABCDEFGH"[:size])).tolist()
    parents = {
        name: tuple(p for p in names[:at] if random.random() < density) for at, name in enumerate(names)
    }
    return network_on(parents, random, **options)


def random_conditions(network, random, observed, forced):
    names = random.permutation(network.names).tolist()
    pairs = [(name, str(random.choice(network.levels[name]))) for name in names]
    return dict(pairs[:observed]), dict(pairs[observed : observed + forced]), names[-1]


def enumerated(network, evidence, do, *kept):
    """P(kept, evidence | do), from the whole joint table."""
    axis = network.names.index
    operands = []
    for name in network.names:
        if name not in do:
            operands += [network.tables[name], [axis(member) for member in network.family(name)]]
    for name, level in (evidence | do).items():
        operands += [np.array(network.levels[name]) == level, [axis(name)]]
    return np.einsum(*operands, [axis(name) for name in kept])


@pytest.fixture
def sampled(monkeypatch):
    monkeypatch.setattr(elimination, "MAX_WORK", 0)


def test_posteriors_and_interventions_equal_enumeration():
    impossible = 0
    for seed in range(150):
        random = np.random.default_rng(seed)
        network = random_network(random, sizes=(2, 3) if seed % 5 else (1, 2, 4), zeros=0.5 * (seed % 2))
        evidence, do, target = random_conditions(network, random, random.integers(6), random.integers(3))
        chance = enumerated(network, evidence, do)
        if chance == 0:
            impossible += 1
            with pytest.raises(InputError, match="is impossible in this network"):
                network.query(target, evidence, do)
            continue
        answer = posteriors(network, evidence, do)
        assert answer.exact and not answer.note and tuple(answer.distributions) == network.names
        for name, found in [*answer.distributions.items(), (target, network.query(target, evidence, do))]:
            assert found.to_numpy() == pytest.approx(
                enumerated(network, evidence, do, name) / chance, abs=1e-9
            )
    assert impossible > 10


def test_evidence_is_a_label_and_never_a_position():
    network = network_on({"A": (), "B": ("A",)}, np.random.default_rng(0), sizes=(3,))
    assert network.query("B", {"A": 1}).to_numpy() == pytest.approx(network.tables["B"][2])
    with pytest.raises(InputError, match="no level of A named '0'"):
        network.query("B", {"A": 0})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("lungs",), "Did you mean 'lung'"),
        (("lung", {"smoker": "yes"}), "Did you mean 'smoke'"),
        (("lung", None, {"smoke": "often"}), "choices are yes and no"),
        (("lung", ["smoke"]), "evidence must give"),
        (("lung", {"smoke": "yes"}, {"smoke": "no"}), "impossible"),
        (("asia", {"either": "no"}, {"lung": "yes"}), "either = no is impossible .* once you set lung = yes"),
    ],
)
def test_a_bad_query_says_why(arguments, message):
    with pytest.raises(InputError, match=message):
        ASIA.query(*arguments)


def test_long_evidence_does_not_underflow():
    signs = [f"S{i}" for i in range(999)]
    network = Network(
        ("Hub", *signs),
        {"Hub": ("x", "y")} | dict.fromkeys(signs, ("x", "y")),
        {"Hub": ()} | dict.fromkeys(signs, ("Hub",)),
        {"Hub": np.array([0.5, 0.5])} | {name: np.array([[0.99, 0.01], [0.01, 0.99]]) for name in signs},
    )
    found = network.query("Hub", {name: "x" if at < 500 else "y" for at, name in enumerate(signs)})
    assert found.attrs["exact"] and found["x"] == pytest.approx(0.99, abs=1e-9)


def test_a_tangle_of_a_thousand_is_sampled_unless_the_question_is_local():
    random = np.random.default_rng(0)
    parents = {f"V{i}": tuple(f"V{p}" for p in np.unique(random.integers(0, i, 3))) for i in range(1, 1000)}
    network = network_on({"V0": (), **parents}, random)
    whole, local = posteriors(network, {"V5": "1"}), posteriors(network, {"V5": "1"}, targets=["V3"])
    assert local.exact and not whole.exact and "sampled" in whole.note
    assert whole.distributions["V3"].to_numpy() == pytest.approx(
        local.distributions["V3"].to_numpy(), abs=0.02
    )


@pytest.mark.usefixtures("sampled")
def test_sampling_is_close_repeatable_and_honest():
    evidence, do = {"xray": "yes"}, {"bronc": "no"}
    found, joint = ASIA.query("lung", evidence, do), enumerated(ASIA, evidence, do, "lung")
    assert not found.attrs["exact"] and found.equals(ASIA.query("lung", evidence, do))
    assert found.to_numpy() == pytest.approx(joint / joint.sum(), abs=0.01)
    assert list(influence(ASIA, "lung")["variable"][:2]) == ["either", "xray"]
    with pytest.raises(InputError, match="impossible"):
        ASIA.query("asia", {"lung": "yes", "either": "no"})


@pytest.mark.parametrize("seed", range(10))
def test_influence_equals_enumeration(seed):
    random = np.random.default_rng(seed)
    network = random_network(random, sizes=(1, 2, 3, 3))
    evidence, _, outcome = random_conditions(network, random, seed % 3, 0)
    ranking = influence(network, outcome, evidence).set_index("variable")
    assert set(ranking.index) == set(network.names) - {outcome, *evidence}
    assert ranking["shift"].is_monotonic_decreasing
    for name, row in ranking.iterrows():
        joint = enumerated(network, evidence, {}, name, outcome) / enumerated(network, evidence, {})
        assert row["shift"] == pytest.approx(
            abs(joint - np.outer(joint.sum(1), joint.sum(0))).sum() / 2, abs=1e-9
        )
        after = network.query(outcome, evidence | {name: row["level"]})
        assert row["after"] == pytest.approx(after[row["outcome level"]], abs=1e-9)
        assert row["largest shift"] == pytest.approx(abs(after - joint.sum(0)).sum() / 2, abs=1e-9)


def test_an_observed_outcome_has_no_influences():
    with pytest.raises(InputError, match="'lung' is observed"):
        influence(ASIA, "lung", {"lung": "yes"})


def equivalent_dags(arcs, known):
    for dag in product(*([arc] if arc in known else [arc, arc[::-1]] for arc in arcs)):
        if not find_cycle(dag) and shd(dag, arcs) == 0:
            yield dag


@pytest.mark.parametrize("seed", range(40))
def test_effects_are_those_of_the_whole_equivalence_class(seed):
    random = np.random.default_rng(seed)
    truth = random_network(random, size=5, density=0.65)
    data, known = as_dataset(truth.sample(300, seed)), {arc for arc in truth.arcs if random.random() < 0.1}
    evidence, do, target = random_conditions(fit(data, []), random, seed % 3 == 0, 1 + seed % 2)
    answers = effects(data, truth.arcs, 2, target, do, evidence, lambda *arc: arc in known).answers
    reached = []
    for dag in equivalent_dags(truth.arcs, known):
        joint = enumerated(fit(data, dag, 2), evidence, do, target)
        same = [np.allclose(answer.distribution, joint / joint.sum(), 0, 1e-9) for answer in answers]
        assert sum(same) == 1
        assert all(agrees for agrees, a in zip(same, answers, strict=True) if set(a.arcs) <= set(dag))
        reached.append(same.index(True))
    assert reached[0] == 0 and set(reached) == set(range(len(answers)))


def test_a_hub_has_two_effects_and_a_clique_too_many():
    names = [f"V{i}" for i in range(12)]
    data = as_dataset(network_on(dict.fromkeys(names, ()), np.random.default_rng(0), (2,)).sample(500))
    hub = effects(data, [("V0", name) for name in names[1:]], 2, "V1", {"V0": "1"})
    assert [answer.arcs for answer in hub.answers] == [(("V0", "V1"),), (("V1", "V0"),)]
    clique = effects(data, combinations(names[:10], 2), 2, "V1", {"V0": "1"})
    assert not clique.answers and "cannot be told" in clique.cannot_tell


def test_effects_give_up_by_their_work(monkeypatch):
    names = list("ABCD")
    data = as_dataset(network_on(dict.fromkeys(names, ()), np.random.default_rng(0), (2,)).sample(500))
    assert effects(data, combinations(names, 2), 2, "B", {"A": "1"}).answers
    monkeypatch.setattr("mmhc_core.model.effects.MAX_WORK", 50_000)
    assert "cannot be told" in effects(data, combinations(names, 2), 2, "B", {"A": "1"}).cannot_tell


def test_pyagrum_agrees_on_alarm():
    path, alarm = APP_HOME / "datasets" / "alarm.bif", EXAMPLES["alarm"].network
    evidence = {"BP": "LOW", "HRBP": "HIGH", "SAO2": "LOW"}
    theirs = gum.LazyPropagation(gum.loadBN(str(path)))
    theirs.setEvidence(evidence)
    for name, ours in posteriors(alarm, evidence).distributions.items():
        assert ours.tolist() == pytest.approx(theirs.posterior(name).tolist(), abs=1e-6)


def test_xdsl_written_by_pyagrum_keeps_its_probabilities(tmp_path):
    alarm, path = EXAMPLES["alarm"].network, tmp_path / "alarm.xdsl"
    gum.saveBN(gum.loadBN(str(APP_HOME / "datasets" / "alarm.bif")), str(path))
    loaded = read_network(path.read_bytes(), path.name)
    for name in alarm.names:
        axes = [loaded.family(name).index(member) for member in alarm.family(name)]
        assert loaded.tables[name].transpose(axes) == pytest.approx(alarm.tables[name], abs=1e-5)
