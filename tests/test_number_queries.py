"""Queries on networks with numbers, against closed forms and plain rejection sampling."""

import re

import numpy as np
import pandas as pd
import pyagrum as gum
import pytest

import mmhc_core as mmhc
from mmhc_core.errors import InputError
from mmhc_core.examples import EXAMPLES
from mmhc_core.files.bif import write_bif
from mmhc_core.files.formats.network_json import network_from
from mmhc_core.files.networks import read_network
from mmhc_core.files.xdsl import write_xdsl
from mmhc_core.home import APP_HOME
from mmhc_core.model.effects import effect_bounds, effects, possible_effects
from mmhc_core.model.query import histogram, influence, posteriors
from mmhc_core.model.shapes import arc_signs

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
BAKERY = EXAMPLES["bakery"].network


@pytest.fixture(scope="module")
def days():
    return BAKERY.sample(400_000)


def number(sd=1, **effects):
    return {"cuts": [-1, 0, 1], "mean": {"effects": effects}, "sd": sd}


@pytest.mark.parametrize(("observed", "sd"), [(1, 1), (5, 1), (12, 0.2), (3, 0.01)])
def test_sharp_evidence_on_a_gaussian_network_gives_the_closed_form(observed, sd):
    random, names = np.random.default_rng(observed), [f"x{at}" for at in range(24)]
    slopes = np.tril(random.uniform(-1, 1, (24, 24)) * (random.random((24, 24)) < 0.15), -1)
    sds, free = np.where(np.arange(24) < 12, 1, sd), 24 - observed
    network = network_from(
        {
            name: number(own, **{names[at]: row[at] for at in np.flatnonzero(row)})
            for name, own, row in zip(names, sds, slopes, strict=True)
        }
    )
    mixing = np.linalg.inv(np.eye(24) - slopes) * sds
    covariance, seen = mixing @ mixing.T, network.sample(1).iloc[0, free:]
    gain = covariance[:free, free:] @ np.linalg.inv(covariance[free:, free:])
    spreads = np.sqrt(np.diag(covariance[:free, :free] - gain @ covariance[free:, :free]))
    answer = posteriors(network, seen.to_dict(), targets=names[:free])
    found = pd.DataFrame([each.attrs for each in answer.distributions.values()])
    assert not answer.note and not answer.exact
    assert np.abs((found["mean"] - gain @ seen.to_numpy()) / spreads).max() < 0.04
    assert found["sd"].to_numpy() == pytest.approx(spreads, rel=0.04)


@pytest.mark.parametrize(
    ("evidence", "rule"),
    [
        ({"Takings": "≥ 900", "Complaint": "no"}, "Takings >= 900 and Complaint == 'no'"),
        ({"Takings": (None, 500), "Temperature": (10, 20)}, "Takings <= 500 and 10 <= Temperature <= 20"),
        ({"Energy bill": 90}, "88.5 < `Energy bill` < 91.5"),  # a cold day or a hot one
        ({"Energy bill": "90", "Customers": 230}, "87 < `Energy bill` < 93 and 220 < Customers < 240"),
    ],
)
def test_values_ranges_and_pairs_agree_with_the_rows_that_have_them(days, evidence, rule):
    rows, answer = days.query(rule), posteriors(BAKERY, evidence)
    for name in set(BAKERY.names) - set(evidence):
        column = rows[name].to_numpy() if name in BAKERY.cuts else rows[name].cat.codes
        shares = np.bincount(BAKERY.codes(name, column), minlength=len(BAKERY.levels[name])) / len(rows)
        assert answer.distributions[name].to_numpy() == pytest.approx(
            shares, abs=0.012 + 1.5 / len(rows) ** 0.5
        )


def test_setting_a_number_moves_only_what_follows_it(days):
    before = posteriors(BAKERY).distributions
    for setting, customers in ((400, 400), ("≥ 300", days.query("Customers >= 300")["Customers"].mean())):
        after = posteriors(BAKERY, do={"Customers": setting}).distributions
        assert after["Takings"].attrs["mean"] == pytest.approx(60 + 2.8 * customers, rel=0.003)
        assert after["Customers"]["≥ 300"] == pytest.approx(1)
        for name in ("Temperature", "Weekend", "Energy bill"):
            assert after[name].to_numpy() == pytest.approx(before[name].to_numpy(), abs=1e-12)
    assert BAKERY.query("Weekend", {"Temperature": 3}).attrs["exact"]
    assert BAKERY.query("Takings", {"Takings": 712.5}).attrs | {"note": ""} == {
        "mean": 712.5, "sd": 0, "exact": False, "note": ""
    }  # fmt: skip


def test_evidence_far_in_a_tail_is_answered():
    network = network_from({"x": number(), "y": number(x=1)})
    assert network.query("x", {"y": 9}).attrs["mean"] == pytest.approx(4.5, abs=0.02)
    assert network.query("y", {"x": (10, None)}).attrs["mean"] == pytest.approx(10.1, abs=0.02)


@pytest.mark.parametrize(
    "given", ["many", np.nan, np.inf, (5, 1), (1, 2, 3), True, None, ("a", 2), 10**400, {}]
)
def test_a_bad_number_says_what_is_allowed(given):
    with pytest.raises(InputError, match=r"'Takings' is a number\. Give it a value such as 750"):
        BAKERY.query("Weekend", {"Takings": given})


def test_impossible_conditions_on_numbers_say_why():
    with pytest.raises(InputError, match="Takings from -9 to -1 is impossible"):
        BAKERY.query("Weekend", {"Takings": (-9, -1)})
    with pytest.raises(InputError, match="never has Customers from 5000 to 6000"):
        BAKERY.query("Takings", do={"Customers": (5000, 6000)})
    with pytest.raises(InputError, match="impossible"):
        BAKERY.query("Takings", {"Customers": "< 200"}, {"Customers": 250})


def test_a_separated_variable_has_no_influence_but_a_range_does_not_separate():
    def shifts(customers):
        return influence(BAKERY, "Takings", {"Customers": customers}).set_index("variable")["shift"]

    assert shifts(240)[lambda shift: shift > 0].index.tolist() == ["Loaves sold"]
    assert shifts((100, 400))["Weekend"] > 0.1


def test_a_histogram_has_before_and_now_on_the_same_bars():
    bars = histogram(BAKERY, "Takings", do={"Loaves sold": 300})
    middles = (bars["low"] + bars["high"]) / 2
    assert (middles @ bars["before"], middles @ bars["now"]) == pytest.approx((746, 1110), abs=3)


def test_effects_on_numbers_go_through_the_orientations():
    network = network_from({"x": number(), "y": number(x=1), "z": number(y=2)})
    data = mmhc.prepare(network.sample(3000))
    before = mmhc.fit(data, network.arcs).query("z")
    for setting, moved in ((1, 2), ((0, None), 1.6)):
        forwards, backwards = effects(data, network.arcs, 1, "z", {"x": setting}).answers
        assert forwards.distribution.attrs["mean"] == pytest.approx(moved, abs=0.12)
        assert backwards.arcs == (("y", "x"),) and backwards.distribution.equals(before)
    assert len(possible_effects(data, network.arcs, 1, ["x", "z"], {"x": 1})[0]["x"]) == 1
    bounds = effect_bounds(data, network.arcs, 1, ["z"], {"x": 1}, directs=lambda *_: True)[0]["z"]
    assert np.array_equal(*bounds)


def test_the_bakery_has_a_sign_on_every_arc_but_the_u_shaped_one():
    assert {arc: sign for arc, sign in arc_signs(BAKERY).items() if sign != 1} == {
        ("Temperature", "Energy bill"): 0
    }


@pytest.mark.parametrize(("write", "name"), [(write_bif, "n.bif"), (write_xdsl, "n.xdsl")])
def test_files_hold_the_ranges_and_say_so(write, name, tmp_path):
    text = write(BAKERY)
    assert "cut into ranges, and answers are coarser: Temperature, Energy_bill" in text
    back = read_network(text.encode(), name)
    assert (back.levels, back.arcs) == (BAKERY.levels, BAKERY.arcs)
    for child, evidence in (
        ("Takings", {}),
        ("Complaint", {}),
        ("Loaves sold", {"Customers": "250 to < 300"}),
    ):
        expected = BAKERY.query(child, evidence).to_numpy()
        assert back.query(child, evidence).to_numpy() == pytest.approx(expected, abs=0.012)
    (tmp_path / name).write_text(text)
    assert gum.loadBN(str(tmp_path / name)).sizeArcs() == len(BAKERY.arcs)


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (number(z=1), "no variable before y named 'z'"),
        (number(sd=0), "sd of 'y' must be above 0"),
        (number() | {"cuts": [2, 1]}, "cuts of 'y' must rise"),
        (number() | {"lest": 0}, "Did you mean 'least'"),
        ({"mean": 1}, "'y' is not described in full"),
        ({"levels": ["a"]}, "needs a table, log odds or a mean"),
        ({"levels": ["a"], "parents": ["x"], "table": [[1]] * 4}, "needs log odds in place of a table"),
    ],
)
def test_a_wrong_description_says_why(y, message):
    with pytest.raises(InputError, match=message):
        network_from({"x": number(), "y": y})


def test_the_examples_in_the_manual_run():
    names = {}
    for code in re.findall(
        r"```python\n(.*?)```", (APP_HOME / "docs/numeric-models.md").read_text("utf-8"), re.S
    ):
        exec(code, names)
    assert (
        names["takings"].attrs["mean"] == pytest.approx(900, rel=0.01) and "Dizzy" in names["network"].models
    )
