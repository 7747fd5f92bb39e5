"""Fitting and filling where gaps depend on other columns."""

import numpy as np
import pytest

import mmhc_core as mmhc
from mmhc_core.data.dataset import GAP
from mmhc_core.examples import EXAMPLES
from mmhc_core.graph.dag import link
from mmhc_core.model.effects import effects
from mmhc_core.model.fit import fit, probability_table
from mmhc_core.model.gaps import fill_gaps
from mmhc_core.work import Work
from tests.networks import blanked, dataset, disguised, random_data

COLLIDER = EXAMPLES["collider"].network


def blanked_by(frame, name, other, share=0.5):
    blank = (frame[other] == frame[other].iloc[0]) & (np.random.default_rng(1).random(len(frame)) < share)
    return frame.assign(**{name: frame[name].mask(blank)})


@pytest.mark.parametrize(
    ("name", "other", "share"),
    [("Talent", "Fame", 0.5), ("Fame", "Talent", 0.5), ("Talent", "Luck", 0.5), ("Talent", "Fame", 0.9)],
)
def test_gaps_that_follow_a_neighbour_bias_neither_arcs_nor_marginals(name, other, share):
    frame = COLLIDER.sample(20_000)
    run = mmhc.learn(blanked_by(frame, name, other, share))
    assert run.arcs == COLLIDER.arcs
    network, filled = fit(run.data, run.arcs), run.filled.frame
    for column in frame:
        shares = frame[column].value_counts(normalize=True).to_dict()
        assert network.query(column).to_dict() == pytest.approx(shares, abs=0.015)
        assert filled[column].value_counts(normalize=True).to_dict() == pytest.approx(shares, abs=0.015)


def links(table):
    return {link(*arc) for arc in mmhc.learn(table).arcs}


def test_gaps_at_random_change_few_links():
    changed = total = 0
    for seed in range(10):
        random = np.random.default_rng(seed)
        data = random_data(random, [3] * 12, 5000)
        changed, total = (
            changed + len(links(data) ^ links(blanked(random, data, 0.1))),
            total + len(links(data)),
        )
    assert changed <= 0.05 * total


@pytest.mark.parametrize("seed", range(4))
def test_filling_keeps_a_rule_without_exceptions(seed):
    filled = (
        mmhc.learn(blanked_by(EXAMPLES["asia"].table(20_000, seed), "either", "lung")).filled.frame == "yes"
    )
    assert (filled["either"] == (filled["lung"] | filled["tub"])).all()


def exact_em(data, arcs, ess):
    """The joint table, by EM over every completion of every row."""
    shape, axis = [len(levels) for levels in data.levels], data.names.index
    allowed = np.ones((data.rows, *shape))
    for row, codes in zip(allowed, data.codes.T, strict=True):
        for grid, code in zip(np.indices(shape), codes, strict=True):
            row *= code == GAP or grid == code
    joint, everything = np.ones(shape), tuple(range(len(shape)))
    for _ in range(200):
        weighted = allowed * joint
        expected = (weighted / weighted.sum(tuple(a + 1 for a in everything), keepdims=True)).sum(0)
        expected, joint = expected + ess / expected.size, np.ones(shape)
        for name in data.names:
            family = {axis(name), *(axis(parent) for parent, child in arcs if child == name)}
            counts = expected.sum(tuple(set(everything) - family), keepdims=True)
            joint *= counts / counts.sum(axis(name), keepdims=True)
    return joint


@pytest.mark.parametrize(("rows", "share"), [(12, 0.2), (200, 0.3), (1000, 0.1)])
def test_the_fit_is_that_of_exact_em(rows, share):
    random = np.random.default_rng(rows)
    data = blanked(random, random_data(random, [2, 3, 2, 3], rows), share)
    a, b, c, d = data.names
    arcs = [(a, c), (b, c), (c, d)]
    found = np.einsum("a,b,abc,cd->abcd", *fit(data, arcs, 2).tables.values())
    assert found == pytest.approx(exact_em(data, arcs, 2), abs=0.004)


def test_the_fit_ignores_order_and_names():
    random = np.random.default_rng(0)
    data = blanked(random, random_data(random, [2, 3, 4, 3, 2], 300), 0.2)
    other, former = disguised(random, data)
    arcs, now = mmhc.learn(data).arcs, {old: new for new, old in former.items()}
    one, two = fit(data, arcs), fit(other, [(now[a], now[b]) for a, b in arcs[::-1]])
    for name in data.names:
        assert np.sort(one.tables[name], None) == pytest.approx(
            np.sort(two.tables[now[name]], None), abs=1e-12
        )


def test_with_gaps_no_effect_is_exactly_no_change_and_counts_are_whole():
    data = mmhc.prepare(blanked_by(EXAMPLES["chain"].table(), "Fire", "Smoke"))
    arcs = EXAMPLES["chain"].network.arcs
    network = fit(data, arcs, 1)
    first, second = effects(data, arcs, 1, "Fire", {"Smoke": network.levels["Smoke"][0]}).answers
    assert first.distribution.to_numpy() == pytest.approx(network.query("Fire").to_numpy(), abs=1e-12)
    assert second.arcs == (("Smoke", "Fire"),)
    assert probability_table(network, "Fire")["rows"].tolist() == [data.rows]


def test_gaps_are_filled_in_the_widest_variables_and_in_an_empty_one():
    random = np.random.default_rng(0)
    data = blanked(random, random_data(random, [255, 255, 255, 2], 300), 0.2)
    a, b, c, d = data.names
    assert not fill_gaps(data, mmhc.Settings(), lambda _: [(a, b), (a, c), (b, c), (c, d)], Work()).gaps
    empty = dataset([[0, 1, 1], [GAP] * 3], [2, 2])
    assert fit(empty, [(a, b)]).query(b).tolist() == pytest.approx([0.5, 0.5], abs=0.01)


def test_filling_can_be_cancelled():
    def cancel(progress):
        if progress.phase == "Filling gaps":
            raise mmhc.Cancelled

    with pytest.raises(mmhc.Cancelled):
        mmhc.learn(blanked_by(COLLIDER.sample(500), "Talent", "Fame"), progress=cancel)
