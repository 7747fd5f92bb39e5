import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from statsmodels.regression.linear_model import OLS

import mmhc_core as mmhc
from mmhc_core.graph.adjustment import Diagram

TIERS = [["z", "w"], ["x"], ["m"], ["y"], ["c"]]


def study(rows=1500, seed=0):
    """x raises y by 1, half of it through m. z confounds along a curve, w weakly, and c is a collider."""
    random = np.random.default_rng(seed)
    z, w, *noise = random.normal(size=(5, rows))
    x = random.random(rows) < expit(0.7 * (z**2 - 1) + 0.15 * w)
    m = x + noise[0]
    y = 0.5 * x + 0.5 * m + z**2 + 0.1 * w + noise[1]
    return pd.DataFrame(
        {"z": z, "w": w, "x": np.where(x, "yes", "no"), "m": m, "y": y, "c": 2 * x + y + noise[2]}
    )


def effect(frame, *asked, tiers=None, **options):
    """With the columns in time order, unless there are `tiers`."""
    names = frame.names if isinstance(frame, mmhc.Dataset) else frame.columns
    run = mmhc.learn(frame, tiers=[[name] for name in names] if tiers is None else tiers)
    return mmhc.effect(run, *(asked or ("x", "y")), **options)


@pytest.fixture(scope="module")
def run():
    return mmhc.learn(study(), tiers=TIERS, require=[("z", "x")])


def test_it_adjusts_for_what_comes_before_curves_included(run):
    found, means = mmhc.effect(run, "x", "y"), study().groupby("x")["y"].mean()
    assert found.adjusted_for == ("z", "w") and found.low < 1 < found.high < found.crude.low
    assert found.crude.estimate == pytest.approx(means["yes"] - means["no"])
    assert str(found).startswith("Changing x from no to yes raises mean y by")
    assert (found.cautions, found.which_first, found.curve, found.ratio) == ((), None, None, None)
    assert list(found.reasons().set_index("variable")["role"][["z", "m", "c"]]) == [
        "confounder",
        "mediator",
        "collider",
    ]
    assert mmhc.effect(run, "x", "y", levels=("yes", "no")).estimate == pytest.approx(-found.estimate)


def test_the_variance_is_statsmodels_hc2():
    random = np.random.default_rng(1)
    group, x = random.integers(0, 2, (2, 4000))
    y = x + group + random.normal(size=4000) * (1 + 2 * x)
    found = effect(pd.DataFrame({"g": group, "x": x, "y": y}))
    theirs = OLS(y, np.column_stack([x, group, np.ones(4000)])).fit(cov_type="HC2").conf_int()[0]
    assert (found.low, found.high) == pytest.approx(theirs, abs=1e-3)


@pytest.mark.parametrize(
    ("adjust", "said"),
    [
        (["z", "m"], "m is a mediator"),
        (["z"], "leaves out w"),
        (["z", "c"], "c is a collider"),
        ([], "x ← z → y is left open"),
    ],
)
def test_a_bad_set_is_used_and_told_of(run, adjust, said):
    found = mmhc.effect(run, "x", "y", adjust=adjust)
    assert found.adjusted_for == tuple(adjust) and said in " ".join(found.cautions)


def test_a_collider_before_the_exposure_opens_a_path():
    diagram = Diagram((("A", "X"), ("A", "M"), ("B", "M"), ("B", "Y"), ("X", "Y")), "X", "Y")
    assert diagram.bias([]) is None and diagram.bias(["M"]).colliders == ["M"]
    assert [path.blocked_by for path in diagram.paths(["M", "A"], 5)] == [(), ("A",)]


def test_a_missing_arc_does_not_force_zero():
    run = mmhc.learn(study().drop(columns=["m", "c"]), tiers=[["z", "w"], ["x"], ["y"]], forbid=[("x", "y")])
    found = mmhc.effect(run, "x", "y")
    assert 0 < found.low < 1 < found.high and "no path" in " ".join(found.notes)


def triangle():
    z, u, v = np.random.default_rng(2).normal(size=(3, 1500))
    return pd.DataFrame({"z": z, "x": z + u, "y": 0.5 * (z + u) + z + v})


def test_undetermined_arrows_give_each_answer_and_the_question_that_settles_them():
    found = effect(triangle(), tiers=[])
    assert [round(each.difference.estimate, 1) for each in found.answers] == [0.5, 1]
    assert found.low < 0.5 and found.high > 1 and found.which_first == ("z", "x")
    assert "No knowledge puts z before x" in " ".join(found.notes)
    assert "if z came before x" in str(found) and "if z came after x" in str(found)
    for forbidden, truth in ((("x", "z"), 0.5), (("z", "x"), 1)):
        settled = mmhc.effect(mmhc.learn(triangle(), forbid=[forbidden]), "x", "y")
        assert "No knowledge" not in " ".join(settled.notes)
        assert len(settled.answers) == 1 and settled.estimate == pytest.approx(truth, abs=0.07)


def test_a_network_that_points_the_other_way_is_said_first_and_knowledge_refuses(run):
    a, b, noise = np.random.default_rng(3).normal(size=(3, 800))
    found = effect(pd.DataFrame({"y": a, "b": b, "x": a + b + noise}), tiers=[])
    assert str(found).startswith("The network has y leading to x") and found.which_first == ("x", "y")
    with pytest.raises(mmhc.InputError, match="x comes before y"):
        mmhc.effect(run, "y", "x")


def test_what_hangs_on_a_learned_arrow_is_in_the_sentence():
    x, w, u, v = np.random.default_rng(4).normal(size=(4, 2000))
    found = effect(pd.DataFrame({"x": x, "w": w, "m": x + w + u, "y": x + w + u + v}), tiers=[])
    assert found.low < 1 < found.high and "m" not in found.adjusted_for
    assert "if m came before x." in str(found) and found.which_first == ("m", "x")
    assert "the learned arrows are right, " in str(found)


def test_a_direction_that_leaves_no_answer_is_in_the_sentence():
    ward, noise = np.arange(600) % 4, np.random.default_rng(12).normal(size=600)
    found = effect(pd.DataFrame({"ward": ward, "x": ward > 1, "y": ward + noise}), tiers=[])
    assert "but there is no answer if ward came before x" in str(found) and found.which_first == ("ward", "x")


def test_a_skewed_confounder_leaves_no_false_effect():
    random = np.random.default_rng(13)
    z, noise = random.normal(size=(2, 4000))
    x = random.random(4000) < expit(2 * z)
    for sign in (1, -1):
        found = effect(pd.DataFrame({"z": sign * np.exp(3 * z), "x": x, "y": 3 * z + noise}))
        assert found.low < 0 < found.high < 0.15


def test_a_skewed_exposure_is_followed_through_its_bulk():
    z, noise = np.random.default_rng(14).normal(size=(2, 1000))
    found = effect(pd.DataFrame({"x": np.exp(1.5 * z), "y": 1.5 * z + noise}), levels=(0.3, 3))
    assert found.low < np.log(10) < found.high


@pytest.mark.parametrize(("sign", "said"), [(1, "first lowers mean y"), (-1, "first raises mean y")])
def test_a_response_that_turns_is_not_called_no_effect(sign, said):
    x, noise = np.random.default_rng(15).normal(size=(2, 800))
    sentence = str(effect(pd.DataFrame({"x": x, "y": sign * x**2 + noise})))
    assert said in sentence and "no clear effect" not in sentence


def test_a_slope_is_told_for_a_step_by_which_rows_differ():
    random = np.random.default_rng(16)
    x = random.normal(size=800)
    y = random.random(800) < expit(x)
    plain = effect(pd.DataFrame({"x": x, "y": y}))
    for unit, step in ((0.001, "0.001"), (1e4, "10,000")):
        found = effect(pd.DataFrame({"x": unit * (x + 7), "y": y}))
        assert str(found) == str(plain).replace("One unit", step)
        assert found.table().to_numpy().tolist() == plain.table().to_numpy().tolist()
        assert found.estimate * unit == pytest.approx(plain.estimate)


def test_figures_keep_the_digits_that_tell_them_apart():
    x, noise = np.random.default_rng(17).normal(size=(2, 500))
    found = effect(pd.DataFrame({"x": 700 + x, "y": 5000 + x + noise / 100}))
    assert re.search(r"interval 0\.99\d+ to 1\.00", str(found)) and found.curve_table().nunique().min() == 6


def test_rows_that_the_score_counted_once_do_not_narrow_the_interval():
    frame = pd.DataFrame(np.random.default_rng(18).choice(["a", "b"], (150, 24))).add_prefix("v")
    once, twice = (
        mmhc.effect(mmhc.learn(each, score="bdmix"), "v0", "v1", adjust=[])
        for each in (frame, pd.concat([frame, frame]))
    )
    assert (twice.low, twice.high) == pytest.approx((once.low, once.high))
    assert "150 rows that repeat others" in " ".join(twice.notes)


def test_a_table_of_counts_is_standardised_over_an_interaction():
    cells = [("a", "no", 10, 90), ("a", "yes", 120, 180), ("b", "no", 200, 200), ("b", "yes", 50, 50)]
    rows = [(z, x, y, 3 * n) for z, x, *counts in cells for y, n in zip(("yes", "no"), counts, strict=True)]
    found = effect(mmhc.prepare(pd.DataFrame(rows, columns=["z", "x", "y", "n"]), counts="n"))
    risks = np.array([[0.1, 0.5], [0.4, 0.5]]) @ [4 / 9, 5 / 9]
    assert (found.estimate, found.ratio.estimate) == pytest.approx(
        (risks[1] - risks[0], risks[1] / risks[0]), 1e-4
    )
    assert "percentage points" in str(found) and "E-value" in found.notes[0]
    assert "would be 32.2%; at yes, 45.6%" in found.notes[1] and "differs with z" in found.notes[2]


def test_a_number_has_a_slope_a_curve_and_a_contrast():
    z, u, v = np.random.default_rng(5).normal(size=(3, 2000))
    frame = pd.DataFrame({"z": z, "x": 1 + z + u, "y": (1 + z + u) ** 2 + z + v})
    found = effect(frame)
    assert found.low < 2 < found.high and "on average, one unit more raises" in str(found)
    assert np.abs(found.curve["mean"] - found.curve["value"] ** 2).max() < 0.3
    assert effect(frame, levels=(1, 3)).estimate == pytest.approx(8, abs=0.3)


def test_ordered_answers_are_compared_on_their_scale():
    random, scale = np.random.default_rng(6), ["Never", "Sometimes", "Always", "Unsure"]
    x = random.integers(0, 4, 900)
    y = np.where(random.random(900) < 0.1, 3, random.binomial(2, 0.2 + 0.2 * x))
    ordered = mmhc.Column(kind="ordered", order=scale[:3])
    frame = pd.DataFrame({"x": np.take(scale, x), "y": np.take(scale, y)})
    data = mmhc.prepare(frame, columns={"x": ordered, "y": ordered})
    found = effect(data)
    assert found.estimate == pytest.approx(y[(x == 2) & (y < 3)].mean() - y[(x == 0) & (y < 3)].mean())
    assert "from Never to Always" in str(found) and "points of its scale" in str(found)
    assert effect(data, event="Never").estimate == pytest.approx(
        (y[x == 2] == 0).mean() - (y[x == 0] == 0).mean(), 1e-4
    )


def with_gaps():
    frame, chance = study().drop(columns=["m", "c"]), np.random.default_rng(7).random((3, 1500))
    frame["w"] = (
        pd.cut(frame["w"], [-9, -0.5, 0.6, 9], labels=["p", "q", "r"]).astype(str).mask(chance[0] < 0.1)
    )
    return frame.assign(
        z=frame["z"].mask(chance[1] < 0.5 * expit(frame["y"] - 2)), x=frame["x"].mask(chance[2] < 0.1)
    )


def test_gaps_widen_the_interval_and_leave_no_bias():
    found, whole = effect(with_gaps()), effect(study().drop(columns=["m", "c"]))
    assert found.estimate == pytest.approx(whole.estimate, abs=0.12)
    assert found.high - found.low > whole.high - whole.low and found.answers[0].fillings > 5


def test_gaps_in_the_outcome_that_follow_a_mediator_leave_no_bias():
    random = np.random.default_rng(8)
    x, (u, v) = random.integers(0, 2, 3000), random.normal(size=(2, 3000))
    y = np.where(random.random(3000) < 0.8 * expit(3 * (x + u - 1)), np.nan, x + u + 0.5 * v)
    found = effect(pd.DataFrame({"x": x, "m": x + u, "y": y}))
    assert found.crude.high < 0.9 and found.low < 1 < found.high


@pytest.mark.parametrize("make", [with_gaps, study])
def test_order_units_and_names_decide_nothing(make):
    frame = make()
    other = frame.assign(z=frame["z"] * 1e6 + 5e7, y=frame["y"] / 1e3).replace({"w": {"p": "zz"}})
    other = other.sample(frac=1, random_state=0).iloc[:, ::-1].rename(columns={"z": "C(z) ~ `1`"})
    first, second = effect(frame), effect(other, tiers=[[name] for name in other.columns[::-1]])
    assert (second.low * 1e3, second.high * 1e3) == pytest.approx((first.low, first.high), 1e-6)


@pytest.mark.filterwarnings("error")
def test_separation_gives_a_finite_interval_of_some_width():
    z = np.random.default_rng(9).normal(size=200)
    found = effect(pd.DataFrame({"z": z, "x": [0, 1] * 100, "y": (z > 0) * np.tile([0, 1], 100)}))
    assert found.low < (z > 0).mean() < found.high < 0.7 and found.ratio is None
    certain = effect(pd.DataFrame({"x": [0, 1] * 20, "y": [0, 1] * 20}))
    assert certain.estimate == pytest.approx(1) and 0.7 < certain.low < 0.95


def test_more_adjusters_than_rows_collinear_ones_and_many_levels():
    random = np.random.default_rng(10)
    frame = pd.DataFrame(random.normal(size=(80, 120))).add_prefix("v").copy()
    frame = frame.assign(total=frame["v0"] + frame["v1"], town=np.arange(80) % 25).astype({"town": str})
    frame["town"] = "t" + frame["town"]
    x = frame["v0"] + random.normal(size=80)
    frame = frame.assign(x=x, y=x + 2 * frame["v0"] + random.normal(size=80))
    found = effect(frame, tiers=[list(frame)[:-2], ["x"], ["y"]])
    assert "v0" in found.adjusted_for and len(found.adjusted_for) < 20 and found.low < 1 < found.high
    assert "no room" in " ".join(found.notes)
    with_total, without = (
        effect(frame, tiers=[], adjust=["v0", "v1", "town", *more]) for more in (["total"], [])
    )
    assert with_total.estimate == pytest.approx(without.estimate, abs=0.1)
    with pytest.raises(mmhc.InputError, match="Adjust for fewer"):
        effect(frame, tiers=[], adjust=list(frame)[:-2])


def test_poor_overlap_is_told_and_none_is_refused():
    z, u, v = np.random.default_rng(11).normal(size=(3, 600))
    assert "hardly overlap" in effect(pd.DataFrame({"z": z, "x": z + 0.2 * u > 0, "y": z + v})).cautions[0]
    ward = np.arange(600) % 4
    with pytest.raises(mmhc.InputError, match="alike in ward"):
        effect(pd.DataFrame({"ward": ward, "x": ward > 1, "y": ward + v}))
    copied = effect(pd.DataFrame({"same": u > 0, "x": u <= 0, "y": (u <= 0) + v}))
    assert copied.adjusted_for == () and copied.low < 1 < copied.high


def test_bins_give_the_chance_of_the_top_one_and_a_note():
    found = effect(mmhc.prepare(study(), bins=3))
    assert found.ratio.low > 1 and "Bins hold z and w" in " ".join(found.notes)


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        (("x", "x"), "both the exposure and the outcome"),
        (("x", "yy"), "Did you mean 'y'"),
        (("x", "y", ("no", "maybe")), "no level of x"),
        (("x", "y", "no"), "two values"),
        (("x", "y", ("no", "no")), "two different"),
        (("z", "y", (0, 99)), "say nothing outside"),
        (("x", "y", None, ["y"]), "is the outcome"),
        (("x", "y", None, None, "high"), "takes no event"),
    ],
)
def test_a_bad_question_is_refused(run, asked, said):
    with pytest.raises(mmhc.InputError, match=said):
        mmhc.effect(run, *asked)


def test_statsmodels_is_loaded_only_for_an_estimate():
    code = "import sys, mmhc_core.commands; sys.exit('statsmodels' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
