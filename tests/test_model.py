"""Networks, sampling, fitting and held-out likelihood."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.data.prepare import as_dataset
from mmhc_core.errors import InputError
from mmhc_core.examples import EXAMPLES
from mmhc_core.model.fit import fit, log_likelihood, probability_table
from mmhc_core.model.network import Network
from tests.test_query import enumerated

ASIA = EXAMPLES["asia"].network


def binary(**columns):
    return Dataset(tuple(columns), (("no", "yes"),) * len(columns), np.array([*columns.values()], np.uint8))


def test_a_sample_follows_the_tables_and_its_seed():
    network = EXAMPLES["sachs"].network
    frame = network.sample(100_000, seed=1)
    assert frame.equals(network.sample(100_000, seed=1)) and not frame.equals(network.sample(100_000, seed=2))
    for name in network.names:
        shares = frame[name].value_counts(normalize=True, sort=False)
        assert shares.to_dict() == pytest.approx(network.query(name).to_dict(), abs=0.006)


@pytest.mark.parametrize("size", [4, 13, 128, 129, 255])
def test_levels_are_drawn_in_proportion_and_impossible_ones_never(size):
    table = np.zeros(size)
    table[[1, size - 2]] += 0.5
    network = Network(("A",), {"A": tuple(map(str, range(size)))}, {"A": ()}, {"A": table})
    shares = np.bincount(network.sample(10_000)["A"].cat.codes, minlength=size) / 10_000
    assert shares == pytest.approx(table, abs=0.02) and not shares[table == 0].any()


@pytest.mark.parametrize(("rows", "seed"), [(0, 0), (2.5, 0), (10**9, 0), (True, 0), (5, -1), (5, "a")])
def test_a_bad_sample_size_or_seed_is_refused(rows, seed):
    with pytest.raises(InputError, match="must be a whole number"):
        ASIA.sample(rows, seed)


def test_a_table_of_the_wrong_shape_is_refused():
    with pytest.raises(InputError, match=r"'tub' has the shape \(2,\), but needs \(2, 2\)"):
        replace(ASIA, tables={**ASIA.tables, "tub": np.array([0.5, 0.5])})


def test_fit_gives_posterior_means_and_keeps_isolated_variables():
    network = fit(binary(A=[0, 0, 0, 1], B=[0, 0, 1, 1], C=[1, 1, 1, 0]), [("A", "B")], ess=4)
    assert network.tables["B"] == pytest.approx(np.array([[3 / 5, 2 / 5], [1 / 3, 2 / 3]]))
    assert network.tables["C"] == pytest.approx([3 / 8, 5 / 8])


@pytest.mark.parametrize(
    ("arcs", "ess", "message"),
    [([("A", "B"), ("B", "A")], 2, "cycle"), ([("A", "Z")], 2, "no variable named 'Z'"), ([], 0, "ess")],
)
def test_fit_refuses_bad_arguments(arcs, ess, message):
    with pytest.raises(InputError, match=message):
        fit(binary(A=[0, 1], B=[0, 1]), arcs, ess)


@pytest.mark.parametrize("parents", [28, 70])
def test_a_huge_table_cannot_be_fitted_but_has_a_likelihood(parents):
    data = binary(**{f"P{i}": [0, 1] for i in range(parents)}, C=[0, 1])
    arcs = [(name, "C") for name in data.names[:-1]]
    with pytest.raises(InputError, match="'C' is too large"):
        fit(data, arcs)
    assert log_likelihood(data, data, arcs, 2) == pytest.approx(parents * math.log(0.5))


def test_the_probability_table_marks_unseen_rows_and_avoids_the_parents_names():
    data = binary(rows=[0, 0, 1], unseen=[0, 1, 1], C=[1, 1, 0])
    table = probability_table(fit(data, [("rows", "C"), ("unseen", "C")], ess=8), "C").reset_index()
    assert list(table) == ["rows", "unseen", "P(no)", "P(yes)", "n(no)", "n(yes)", "rows_", "unseen_"]
    assert table.iloc[2].tolist() == ["yes", "no", 0.5, 0.5, 0, 0, 0, True]
    assert table.iloc[3].tolist() == ["yes", "yes", 2 / 3, 1 / 3, 1, 0, 1, False]
    assert probability_table(ASIA, "smoke").equals(pd.DataFrame({"P(yes)": [0.5], "P(no)": [0.5]}))


def test_log_likelihood_is_that_of_the_fitted_tables():
    child = EXAMPLES["child"]
    data = as_dataset(child.table(60))
    train, test = data.take(np.arange(40)), data.take(np.arange(40, 60))
    arcs = [*child.network.arcs, *((name, "XrayReport") for name in ("Disease", "Age", "CO2", "LungFlow"))]
    network = fit(train, arcs, ess=3)
    expected = sum(
        np.log(network.tables[name][tuple(test.codes[data.numbers(network.family(name))])]).sum()
        for name in data.names
    )
    assert log_likelihood(train, test, arcs, 3) == pytest.approx(expected / 20, abs=1e-9)


@pytest.mark.parametrize("most_cells", [10**6, 4])
def test_log_likelihood_sums_over_gaps(most_cells, monkeypatch):
    monkeypatch.setattr("mmhc_core.model.prediction.MAX_FAMILY_CELLS", most_cells)
    data, random = as_dataset(ASIA.sample(700)), np.random.default_rng(0)
    train, test = data.take(np.arange(500)), data.take(np.arange(500, 700))
    blank = random.random(test.codes.shape) < 0.25
    blank[data.numbers(["either", "dysp"])] &= most_cells > 4  # gaps in a huge family are drawn more roughly
    test, network = replace(test, codes=np.where(blank, np.uint8(GAP), test.codes)), fit(train, ASIA.arcs)
    rows = [row.dropna().to_dict() for _, row in test.frame.iterrows()]
    expected = np.mean([math.log(enumerated(network, row, {})) for row in rows])
    assert log_likelihood(train, test, ASIA.arcs) == pytest.approx(expected, abs=0.02)
