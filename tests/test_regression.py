"""Fitting numbers, and categories that depend on them."""

import numpy as np
import pandas as pd
import pytest

import mmhc_core as mmhc
from mmhc_core.examples import EXAMPLES
from mmhc_core.model.fit import fit, log_likelihood, probability_table
from mmhc_core.model.gaps import fill_gaps
from mmhc_core.model.query import influence, posteriors
from mmhc_core.model.shapes import arc_shape, arc_signs
from mmhc_core.work import Work

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
BAKERY = EXAMPLES["bakery"].network
XY = [("x", "y")]


def noise(rows=2000, columns=2, seed=0):
    return np.random.default_rng(seed).standard_normal((columns, rows))


def table(**columns):
    numbers = {name: mmhc.Column(kind="number") for name, column in columns.items() if column.dtype == float}
    return mmhc.prepare(pd.DataFrame(columns), columns=numbers)


def mean(network, name="y", **do):
    return network.query(name, do=do).attrs["mean"]


def filled(data, arcs):
    return fill_gaps(data, mmhc.Settings(), lambda _: arcs, Work())


@pytest.mark.parametrize("seed", range(5))
def test_a_linear_gaussian_family_gets_least_squares(seed):
    x, w, e = noise(1000, 3, seed)
    y = 1 + 2 * x - w + e / 2
    network = fit(table(x=x, w=w, y=y), [*XY, ("w", "y")])
    weights = np.linalg.lstsq(np.column_stack([np.ones(1000), x, w]), y)[0]
    assert mean(network, x=6, w=1) == pytest.approx(weights @ [1, 6, 1], abs=1e-3)
    assert network.query("y", {"x": 0, "w": 0}).attrs["sd"] == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize(
    ("curve", "sign"), [(np.square, 0), (np.tanh, 1), (lambda x: np.sin(2 * x), 0), (np.negative, -1)]
)
def test_a_curve_is_followed_and_has_a_sign_only_if_it_keeps_one_direction(curve, sign):
    x, e = noise()
    shape = arc_shape(fit(table(x=x, y=curve(x) + 0.3 * e), XY), "x", "y")
    assert shape.points["mean"].to_numpy() == pytest.approx(curve(shape.points.index.to_numpy()), abs=0.2)
    assert shape.sign == sign


def test_skewed_margins_keep_their_bounds_and_their_link():
    x, e = noise(5000)
    network = fit(table(x=np.exp(x), y=np.exp(0.8 * x + 0.6 * e)), XY)
    for at in (-1, 0, 1):
        assert mean(network, x=np.exp(at)) == pytest.approx(np.exp(0.8 * at + 0.18), rel=0.06)
    assert network.sample(5000).min().min() > 0


def test_a_heap_of_zeros_stays_a_heap():
    x, e = noise(4000)
    network = fit(table(x=x, y=np.maximum(x + e - 0.5, 0)), XY)
    for at, zeros in ((-1, 0.933), (0.5, 0.5), (1.5, 0.159)):
        assert network.query("y", {"x": at}).iloc[0] == pytest.approx(zeros, abs=0.035)
    assert (network.sample(20_000)["y"] == 0).mean() == pytest.approx(0.638, abs=0.02)
    assert network.query("x", {"y": 0}).attrs["mean"] == pytest.approx(x[x + e < 0.5].mean(), abs=0.03)


def test_counts_stay_whole_and_residuals_keep_their_skew():
    (x, _), random = noise(), np.random.default_rng(1)
    data = table(
        x=x, y=3 * x + random.exponential(size=2000), n=random.poisson(np.exp(1 + x / 2)).astype(float)
    )
    sample = fit(data, [*XY, ("x", "n")]).sample(20_000)
    assert (sample["n"] % 1 == 0).all() and (sample["y"] - 3 * sample["x"]).skew() > 1.5


def test_a_category_can_change_a_slope_and_a_spread():
    x, e, g = noise(columns=3)
    network = fit(
        table(x=x, g=np.where(g > 0, "a", "b"), y=np.where(g > 0, x + e / 4, e - x)), [*XY, ("g", "y")]
    )
    for level, expected in (("a", (1, 0.25)), ("b", (-1, 1))):
        found = network.query("y", {"x": 1, "g": level}).attrs
        assert (found["mean"], found["sd"]) == pytest.approx(expected, abs=0.08)
    assert arc_signs(network)["x", "y"] == 0


def test_a_category_can_depend_on_a_middle_band():
    x, e = noise()
    network = fit(table(x=x, y=np.where(np.abs(x + 0.1 * e) < 0.7, "middle", "outer")), XY)
    chances = [network.query("y", {"x": at})["middle"] for at in (-1.5, 0, 1.5)]
    assert chances == pytest.approx([0, 1, 0], abs=0.03) and arc_signs(network) == {("x", "y"): 0}


@pytest.mark.parametrize("where", ["x", "y"])
@pytest.mark.parametrize("wild", [1e12, -40])
def test_one_wild_value_changes_next_to_nothing(where, wild):
    x, e = noise(150)
    columns, arcs = {"x": x, "y": x + e / 2, "c": np.where(x + e[::-1] > 0, "a", "b")}, [*XY, ("x", "c")]
    clean = fit(table(**columns), arcs)
    columns[where] = np.append(wild, columns[where][1:])
    data = table(**columns)
    network = fit(data, arcs)
    assert (mean(network), mean(network, x=1)) == pytest.approx((mean(clean), mean(clean, x=1)), abs=0.03)
    assert network.query("c", {"x": 1})["a"] == pytest.approx(clean.query("c", {"x": 1})["a"], abs=0.02)
    assert log_likelihood(data, data, arcs) > log_likelihood(data, data, ()) + 0.5


@pytest.mark.parametrize("share", [0, 0.1])
def test_units_and_order_change_nothing(share):
    frame = BAKERY.sample(400)
    frame = frame.mask(np.random.default_rng(0).random(frame.shape) < share)
    other = frame.sample(frac=1, random_state=0).iloc[:, ::-1]
    other = other.assign(Temperature=other["Temperature"] * 1.8 + 32, Takings=other["Takings"] * 1e-6)
    one = posteriors(fit(mmhc.prepare(frame), BAKERY.arcs), {"Takings": 900}).distributions
    two = posteriors(fit(mmhc.prepare(other), BAKERY.arcs[::-1]), {"Takings": 900e-6}).distributions
    assert two["Temperature"].attrs["mean"] == pytest.approx(
        one["Temperature"].attrs["mean"] * 1.8 + 32, abs=1e-3
    )
    for name in ("Energy bill", "Complaint", "Weekend"):
        assert two[name].to_dict() == pytest.approx(one[name].to_dict(), abs=1e-4)


def test_a_total_beside_its_parts_and_a_copy_are_worked_out():
    a, b = noise(500)
    network = fit(table(a=a, b=b, y=a + b, copy=100 * a), [("a", "y"), ("b", "y"), ("a", "copy")])
    found = network.query("b", {"y": 1.5, "copy": 50})
    assert found.attrs["mean"] == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("rows", [1, 2, 3, 8, 25])
def test_more_parents_than_rows_and_flat_columns_still_give_answers(rows):
    columns = {f"p{at}": column for at, column in enumerate(noise(100, 12))}
    last = np.arange(100) > 90
    data = table(**columns, flat=last * 1.0, y=noise(100, 1, 5)[0], c=np.where(last, "a", "b")).take(
        np.arange(rows)
    )
    arcs = [(parent, child) for parent in (*columns, "flat") for child in "yc"] + [("p0", "flat")]
    network = fit(data, arcs)
    assert network.query("y", {"c": "b"}).sum() == pytest.approx(1) and network.query("c")["b"] > 0.49
    assert abs(mean(network)) < 3 and np.isfinite(log_likelihood(data, data, arcs))


@pytest.mark.parametrize(("name", "other"), [("x", "y"), ("y", "x"), ("x", "w"), ("c", "y"), ("y", "c")])
def test_gaps_that_follow_a_neighbour_bias_nothing(name, other):
    x, w, e, f, coin = noise(6000, 5)
    y = x + w + e / 2
    frame, arcs = (
        pd.DataFrame({"x": x, "w": w, "y": y, "c": y + f > 0}).astype(float),
        [*XY, ("w", "y"), ("y", "c")],
    )
    gappy = frame.assign(**{name: frame[name].mask((frame[other] > 0) & (coin > 0))})
    data = mmhc.prepare(gappy)
    for found in (filled(data, arcs).frame.astype(float), fit(data, arcs).sample(50_000).astype(float)):
        assert found.mean().to_numpy() == pytest.approx(frame.mean().to_numpy(), abs=0.03)
        assert found.corr().to_numpy() == pytest.approx(frame.corr().to_numpy(), abs=0.03)


def test_filling_keeps_the_observed_numbers_and_recovers_a_part_from_its_total():
    a, b, coin = noise(1000, 3)
    data = table(a=np.where(coin > 1, np.nan, a), b=b, y=a + b)
    found = filled(data, [("a", "y"), ("b", "y")])
    assert not found.gaps and np.array_equal(found.values[0][coin <= 1], a[coin <= 1])
    assert np.std((found.values[0] - a)[coin > 1]) < 0.05


def test_held_out_likelihood_is_on_the_scale_of_bins_and_beats_them():
    x, e = noise(4000)
    frame = pd.DataFrame({"x": x, "y": 0.8 * x + 0.6 * e})
    numbers = mmhc.prepare(frame)
    bins = mmhc.Dataset(numbers.names, numbers.levels, numbers.codes)

    def held_out(data, arcs):
        return log_likelihood(data.take(np.arange(2000)), data.take(np.arange(2000, 4000)), arcs)

    assert held_out(numbers, ()) == pytest.approx(held_out(bins, ()), abs=1e-12)
    assert held_out(numbers, XY) - held_out(numbers, ()) == pytest.approx(-np.log(0.6), abs=0.04)
    assert held_out(numbers, XY) > held_out(bins, XY) + 0.05


def test_the_pages_calls_work_on_numbers_by_their_ranges():
    data = mmhc.prepare(BAKERY.sample(3000))
    network = fit(data, BAKERY.arcs)
    found = probability_table(network, "Loaves sold")
    chances, counts = (found.filter(like=start).to_numpy() for start in ("P(", "n("))
    assert chances == pytest.approx(counts / found[["rows"]].to_numpy(), abs=0.05)
    assert probability_table(network, "Temperature")["rows"].tolist() == [3000]
    assert list(influence(network, "Takings")["variable"][:2]) == ["Loaves sold", "Customers"]


def test_an_ordered_answer_has_a_sign_and_an_unordered_one_none():
    x, e = noise()
    scale = pd.cut(e - x, [-9, -1, 0, 1, 9], labels=["Never", "Rarely", "Often", "Always"])
    frame = pd.DataFrame({"x": x, "y": scale, "c": np.array(list("abc"))[(x > 0) + (x > 1) * 1]})
    data = mmhc.prepare(frame, columns={"y": mmhc.Column(kind="ordered")})
    assert arc_signs(fit(data, [*XY, ("x", "c")])) == {("x", "c"): None, ("x", "y"): -1}
