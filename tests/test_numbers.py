"""Learning from numbers and ordered answers: the test, the score, and awkward tables."""

import json
import math
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mmhc_core as mmhc
from mmhc_core.analysis.differences import differences
from mmhc_core.files.project import project_bytes
from mmhc_core.graph.dag import link, parents_of
from mmhc_core.stats.by_name import graph_score
from mmhc_core.stats.canonical import canonical
from mmhc_core.stats.g2 import G2
from mmhc_core.stats.mixed.groupings import groupings
from mmhc_core.stats.score import score_of

FOLDER = Path(__file__).parent / "bnlearn"
STORED = json.loads((FOLDER / "gaussian.json").read_text())
GAUSSIAN = pd.read_csv(FOLDER / "gaussian.csv")
MIXED_ARCS = [
    ("sex", "pay"),
    ("town", "pay"),
    ("age", "pay"),
    ("age", "sleep"),
    ("pay", "car"),
    ("car", "fit"),
]


def noise(columns, rows=600, seed=0):
    return np.random.default_rng(seed).normal(size=(columns, rows))


def answers(values):
    return 1 + np.searchsorted([-1.3, -0.4, 0.4, 1.3], values / values.std())


def mixed(rows=1000):
    e = noise(8, rows)
    sex, town = e[0] > 0, np.searchsorted([-0.5, 0.5], e[1])
    pay = 0.7 * e[2] + sex * np.array([0, 2, 0.5])[town] + 0.5 * town + e[3]
    car = pay + e[4] > 1
    return pd.DataFrame(
        {
            "sex": np.where(sex, "f", "m"),
            "town": np.array(["Ely", "Rye", "Usk"])[town],
            "age": 40 + 9 * e[2],
            "pay": pay,
            "sleep": e[2] ** 2 + e[5],
            "car": np.where(car, "yes", "no"),
            "fit": answers(e[6] - car),
            "luck": np.exp(e[7]),
        }
    )


def links(table, **options):
    return {"".join(link(*arc)) for arc in mmhc.learn(pd.DataFrame(table), **options).arcs}


def test_the_linear_test_is_mi_g_with_bartletts_correction():
    data, rows = mmhc.prepare(GAUSSIAN), len(GAUSSIAN)
    for stored in STORED["tests"]:
        x, y, *given = stored["variables"]
        found = mmhc.g2_test(data, x, y, given)
        assert found.dof == 1
        assert found.statistic * rows / (rows - len(given) - 2.5) == pytest.approx(
            stored["statistic"], abs=1e-3
        )


def test_the_linear_score_is_bic_g_of_standardised_columns_with_the_likeliest_variance():
    data, rows = mmhc.prepare(GAUSSIAN), len(GAUSSIAN)
    units = rows * np.log(GAUSSIAN.std(ddof=0)).sum()
    for stored in STORED["graphs"]:
        fitted = np.array([1 + len(parents_of(map(tuple, stored["arcs"]))[name]) for name in GAUSSIAN])
        unbiased = (rows / 2 * np.log(1 - fitted / rows) + fitted / 2).sum()
        assert graph_score(data, stored["arcs"], "bic") - units + unbiased == pytest.approx(
            stored["bic"], abs=1e-3
        )


@pytest.mark.parametrize("refine", [False, True])
def test_a_mixed_network_is_recovered(refine):
    run = mmhc.learn(mixed(), refine=refine)
    assert mmhc.shd(run.arcs, MIXED_ARCS) == 0
    assert run.problem.idle_settings() == {}


def test_a_test_with_categories_is_the_likelihood_ratio_of_least_squares():
    frame = mixed()[["sex", "town", "age", "car"]].assign(y=noise(1, 1000, 1)[0])
    held = pd.get_dummies(frame["sex"] + frame["town"]).assign(age=frame["age"]).to_numpy(float)
    without, with_car = (
        np.linalg.lstsq(terms, frame["y"])[1][0]
        for terms in (held, np.column_stack([held, frame["car"] == "no"]))
    )
    data = mmhc.prepare(frame)
    for pair in permutations(["y", "car"]):
        found = mmhc.g2_test(data, *pair, ["sex", "town", "age"])
        assert found.statistic == pytest.approx((1000 - 7 - 1.5) * math.log(without / with_car), abs=1e-4)


@pytest.mark.parametrize("rows", [20, 300])
def test_the_significance_level_is_the_share_of_false_links(rows):
    columns = noise(60, rows)
    frame = pd.DataFrame(np.exp(columns + columns[0] * (np.arange(60) > 0)[:, None]).T).add_prefix("v")
    problem = mmhc.learn(frame.assign(v0=columns[0]), max_conditioning=0).problem
    found = [
        r.p_value for v in range(2, 60) for r in problem.test.results(problem.sample, v, [0], range(1, v))
    ]
    assert 0.03 < np.mean(np.array(found) < 0.05) < 0.075


def test_categories_keep_their_table_and_turning_an_arc_gains_nothing():
    frame = mixed().drop(columns="sleep")
    problem, alone = (mmhc.learn(table).problem for table in (frame, frame[["sex", "town", "car"]]))

    def score(problem, child, *parents):
        scorer = problem.score.scorer(problem.sample, 1, 0)
        return score_of(scorer, problem.data.number(child), problem.data.numbers(parents))

    assert score(problem, "car", "sex", "town") == score(alone, "car", "sex", "town")
    for a, b, *others in (
        ("pay", "car"),
        ("pay", "town", "sex"),
        ("pay", "age", "sex"),
        ("age", "car", "pay"),
    ):
        one, other = (score(problem, x, y, *others) - score(problem, x, *others) for x, y in ((a, b), (b, a)))
        assert one == pytest.approx(other, abs=1e-6)


def test_units_orders_and_threads_decide_nothing():
    frame = mixed(300)
    other = frame.sample(frac=1, random_state=0).iloc[:, ::-1]
    other = other.assign(age=other["age"] * 365.25 - 7, pay=other["pay"] * 1e-9, luck=other["luck"] * 1e200)
    one, two = mmhc.learn(frame, refine=True, threads=1), mmhc.learn(other, refine=True, threads=3)
    assert one.arcs == two.arcs
    assert one.score == pytest.approx(two.score, abs=1e-3)
    first, second = canonical(one.data), canonical(two.data)
    assert one.data.named(first.variables) == two.data.named(second.variables)
    assert frame.index[first.rows].tolist() == other.index[second.rows].tolist()


@pytest.mark.parametrize("refine", [False, True])
def test_awkward_numbers(refine):
    a, e, f, g = noise(4)
    b = a + e
    chain = {"a": a, "b": b, "c": b + f}
    assert links(chain | {"b": np.append(b[1:], 1e9)[np.roll(np.arange(600), 1)]}, refine=refine) == {
        "ab",
        "bc",
    }
    assert links({name: np.exp(2 * v) for name, v in chain.items()}, refine=refine) == {"ab", "bc"}
    assert links(chain | {"c": np.maximum(b + f - 1, 0)}, refine=refine) == {"ab", "bc"}
    assert links({"a": a, "b": a * a + e, "c": f}, refine=refine) == {"ab"}
    assert links({"a": a, "b": np.where(abs(a + e / 4) < 0.6, "in", "out"), "c": f}, refine=refine) == {"ab"}
    assert links({"a": a, "b": e, "c": f, "t": a + e + f, "z": g}, refine=refine) == {"at", "bt", "ct"}
    for copy in (1.8 * b + 32, (18 * b + 32).round()):
        found = {pair.replace("k", "b") for pair in links(chain | {"k": copy}, refine=refine)}
        assert {"".join(sorted(pair)) for pair in found} == {"ab", "bb", "bc"}


@pytest.mark.parametrize("refine", [False, True])
def test_a_grouping_of_a_number_is_its_child_and_turns_no_arc(refine):
    a, b, e, f = noise(4, 2000)
    c = a - b + e
    frame = pd.DataFrame({"a": a, "b": b, "c": c, "d": c + f})
    thirds = pd.qcut(c, 3, labels=["x", "y", "z"]).astype(str)
    for group in (thirds, pd.qcut(c, 5, labels=False), np.where(e > 1.5, None, thirds)):
        arcs = mmhc.learn(frame.assign(k=group), refine=refine).arcs
        assert arcs == (("a", "c"), ("b", "c"), ("c", "d"), ("c", "k"))


def test_clumps_and_lucky_rows_are_no_grouping():
    a, e = noise(2)
    side = np.where(a > 0, "x", "y")
    frame = pd.DataFrame({"side": side, "top": np.where(e >= np.sort(e)[-2], "x", "y"), "e": e})
    assert list(groupings(mmhc.prepare(frame.assign(a=20 * (a > 0) + e)))) == []
    assert list(groupings(mmhc.prepare(frame.assign(a=np.ceil(10 * a))))) == [(0, 3)]


@pytest.mark.parametrize("rows", [2000, 12_000])
def test_skewed_noise_turns_no_arc_and_hides_no_curve(rows):
    a, b, e, f, g = np.random.default_rng(0).exponential(size=(5, rows))
    c = 0.7 * a - 0.6 * b + e
    frame = pd.DataFrame({"a": a, "b": b, "c": c, "d": 0.8 * c + f, "e": 0.56 * c + 0.7 * f + g})
    assert mmhc.learn(frame, refine=True).arcs == (("a", "c"), ("b", "c"), ("c", "d"), ("d", "e"))
    x, y = noise(2, rows)
    assert "xy" in links(frame.assign(x=x, y=x * x / 4 + y))


def test_independent_columns_get_almost_no_arc():
    skewed = [links(np.exp(noise(30, 1000, seed)).T, refine=True) for seed in range(5)]
    assert sum(map(len, skewed)) < 5
    sparse = np.maximum(noise(30, 1000) - 2.2, 0)
    assert len(links(sparse.T)) < 2


def test_more_variables_than_rows():
    columns = noise(150, 30)
    columns[1] = columns[0] + columns[1] / 3
    run = mmhc.learn(pd.DataFrame(columns.T).add_prefix("v"), refine=True)
    assert ("v0", "v1") in {link(*arc) for arc in run.arcs}
    assert len(run.arcs) < 25


def test_wide_rare_and_constant_variables():
    a, e, f, g = noise(4, 1000)
    shop = np.random.default_rng(1).integers(40, size=1000)
    frame = pd.DataFrame(
        {"s": [f"shop {i}" for i in shop], "y": g[shop] + a, "r": np.where(f > 2.6, "rare", "usual"), "e": e}
    )
    assert links(frame, refine=True) == {"sy"}
    data = mmhc.prepare(frame.assign(e=np.maximum(e, 0)))
    resample = data.take(np.flatnonzero((e < 0) & (f < 2)))
    assert {link(*arc) for arc in mmhc.learn(resample, refine=True).arcs} == {("s", "y")}


def test_the_evidence_tells_scores_from_codes():
    a, e, f = noise(3, 2000)
    scales = pd.DataFrame({"a": answers(a), "b": answers(a + e), "c": answers(a + e + f)})
    run = mmhc.learn(scales)
    assert run.problem.numeric.all()
    assert run.problem.idle_settings().keys() == {"ess", "score", "rows_per_cell"}
    codes = scales.replace({1: 3, 3: 5, 5: 2, 2: 4, 4: 1})
    run, binned = mmhc.learn(codes), mmhc.learn(codes.astype(str).radd("code "))
    assert isinstance(run.problem.test, G2)
    assert run.score == binned.score


def test_an_answer_outside_the_scale_counts_only_if_it_tells_something():
    a, e, f = noise(3, 2000)
    said = np.array(["", "Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"])[
        answers(a + e)
    ]
    for unsure, is_score in ((f > 1.5, True), (a > 1.5, False)):
        run = mmhc.learn(pd.DataFrame({"q": np.where(unsure, "Don't know", said), "a": a}))
        assert run.data.kinds[0] == "ordered"
        assert run.problem.numeric.tolist() == [is_score, True]
        assert len(run.arcs) == 1


def test_worked_examples_add_up():
    problem = mmhc.learn(mixed()).problem
    sample, data, scorer = problem.sample, problem.data, problem.score.scorer(problem.sample, 1, 0)
    for x, y, *given in (
        ("sleep", "age"),
        ("age", "car", "pay"),
        ("pay", "luck", "sex", "town"),
        ("sex", "car", "pay"),
    ):
        worked = problem.test.worked(sample, x, y, given)
        *_, corrected, share, dof, statistic = worked.table["Value"]
        assert (statistic, dof) == (
            mmhc.g2_test(data, x, y, given).statistic,
            mmhc.g2_test(data, x, y, given).dof,
        )
        assert statistic == pytest.approx(-corrected * math.log(share))
        assert len(worked.plots) == 1 + bool(given)
    before, after = problem.test.worked(sample, "age", "fit", ["pay"]).plots
    share = problem.test.worked(sample, "age", "fit", ["pay"]).table["Value"].iloc[3]
    assert 1 - after.points["x"].corr(after.points["y"]) ** 2 == pytest.approx(share)
    assert before.points["y"].tolist() == pytest.approx(data.frame["age"].tolist())
    curve = problem.test.worked(sample, "age", "sleep", []).plots[0]
    assert (curve.x_label, curve.fitted["x"].iloc[curve.fitted["y"].argmin()]) == (
        "age",
        pytest.approx(40, abs=3),
    )
    for child, *parents in (
        ("pay", "sex", "town", "age"),
        ("sleep", "age"),
        ("car", "pay", "sex"),
        ("luck",),
    ):
        table = problem.score.worked(sample, child, parents, 1).table
        assert table["Adds"].sum() == pytest.approx(
            score_of(scorer, data.number(child), data.numbers(parents))
        )
    forms = problem.score.worked(sample, "pay", ["sex", "town", "age"], 1).table["Enters as"]
    assert forms.tolist() == ["", "a mean for each cell", "a mean for each cell", "a line"]


def test_explaining_resampling_and_saving(tmp_path):
    run = mmhc.learn(mixed(500).mask(noise(500, 8) > 2.3), refine=True)
    assert "pay" in str(mmhc.explain(run, "age", "car"))
    assert mmhc.bootstrap(run, 4).of("age", "sleep")[0] == 1
    (tmp_path / "p.mmhc").write_bytes(project_bytes(mmhc.Project(run)))
    assert mmhc.open_project(tmp_path / "p.mmhc").run.arcs == run.arcs


def test_resampling_shares_a_link_between_copies_in_other_units():
    generator = np.random.default_rng(0)
    celsius = generator.normal(15, 8, 400)
    frame = pd.DataFrame(
        {"C": celsius, "F": 32 + 1.8 * celsius, "Sales": celsius + generator.normal(0, 5, 400)}
    )
    found = mmhc.bootstrap(mmhc.learn(frame), 60)
    assert found.of("C", "Sales")[0] == pytest.approx(found.of("F", "Sales")[0], abs=0.35)


def test_a_value_that_changed_within_its_range_is_a_difference():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2)), columns=["A", "B"])
    other = frame.assign(A=frame["A"].where(frame["A"] < frame["A"].max(), frame["A"].max() + 0.1))
    found = differences(mmhc.learn(frame), mmhc.learn(other))
    assert found.changes == ("Values or their order changed: A.",) and not found.comparable
