import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mmhc_core as mmhc
from mmhc_core.model.conditions import Span, conditions
from mmhc_core.model.matching import MEAN, matches
from mmhc_core.model.statement import statement
from mmhc_core.views.query_views import card_lines


def school(rows=600, seed=0):
    """Failing lowers the first grade, which sets the last."""
    random = np.random.default_rng(seed)
    failed = random.random(rows) < 0.2
    first = 12 - 3 * failed + random.normal(0, 2, rows)
    last = first + random.normal(0, 1, rows)
    return pd.DataFrame({"failed": np.where(failed, "yes", "no"), "first": first, "last": last})


def without_the_link(frame, **options):
    """A significance level that only the grades' link can meet."""
    run = mmhc.learn(mmhc.prepare(frame, **options), significance=1e-60)
    assert [set(arc) for arc in run.arcs] == [{"first", "last"}]
    return run


def test_the_rows_figures_are_those_of_pandas_and_scipy():
    frame = school()
    frame.loc[::9, "last"] = np.nan
    found = statement(mmhc.learn(frame), "last", {"failed": "yes", "first": "< 10"})
    own = frame.query("failed == 'yes' and first < 10")["last"].dropna()
    assert found.tally.rows == len(own) and "a gap in last" in found.support
    interval = stats.ttest_1samp(own, 0).confidence_interval()
    assert found.tally.figure(MEAN) == pytest.approx((own.mean(), *interval))
    low = stats.binomtest(int((own < found.run.data.cuts[2][0]).sum()), len(own))
    assert found.tally.figure(found.before.index[0]) == pytest.approx((low.statistic, *low.proportion_ci()))
    assert not found.contradicted and found.sentence.startswith("Where failed is yes and first is < 10")


@pytest.mark.parametrize("numbers", ["keep", "bins"])
def test_contradicting_rows_lead_and_the_missing_link_ends_it(numbers):
    run = without_the_link(school(), numbers=numbers)
    found = statement(run, "last", {"failed": "yes"})
    assert found.sentence.startswith("In the 115 rows") and found.table.columns[1] == "Rows"
    assert "does not show that there is no effect" in found.no_path
    mended = mmhc.learn(run.data, significance=1e-60, require=[found.missing_link.arc])
    assert not statement(mended, "last", {"failed": "yes"}).contradicted


def test_the_missing_link_may_lie_upstream_and_obeys_the_knowledge():
    frame, tiers = school(), [["failed"], ["first"], ["last"]]
    found = statement(mmhc.learn(frame, significance=1e-60, tiers=tiers), "last", {"failed": "yes"})
    assert (found.missing_link.arc, found.missing_link.reversible) == (("failed", "first"), False)
    barred = mmhc.learn(frame, tiers=tiers, forbid=[("failed", "first"), ("failed", "last")])
    found = statement(barred, "last", {"failed": "yes"})
    assert found.contradicted and found.missing_link is None


def test_a_right_network_is_seldom_contradicted():
    arcs = [("failed", "first"), ("first", "last")]
    runs = [mmhc.learn(school(300, seed), require=arcs) for seed in range(15)]
    asked = [{"failed": "yes"}, {"first": 11.0}, {"first": "> 14", "failed": "no"}]
    assert sum(statement(run, "last", each).contradicted for run in runs for each in asked) <= 2


def test_the_nearest_rows_stand_in_for_a_value_that_few_have():
    frame = school()
    data = mmhc.prepare(frame.assign(whole=frame["first"].round()))
    near = matches(data, {"first": 11.0})
    assert set(near.at) == set((frame["first"] - 11).abs().nsmallest(len(near.at)).index)
    assert len(near.at) >= 30 and near.said().startswith("first from 10.")
    exact = matches(data, {"whole": 12})
    assert not exact.widened and len(exact.at) == (frame["first"].round() == 12).sum()
    assert not len(matches(data, {"first": 40}).at)


@pytest.mark.parametrize(
    ("typed", "inside", "outside"),
    [("< 2", 1.99, 2), ("<=2", 2, 2.01), ("> −2", -1.99, -2), ("≥ 2", 2, 1.99), ("-1 to 2", 2, -1.01),
     ("1 to < 2", 1, 2)],
)  # fmt: skip
def test_a_range_can_be_typed(typed, inside, outside):
    span = conditions({"x": ("< 5", "≥ 5")}, {"x": (5.0,)}, {"x": typed}, None)[0]["x"]
    assert span.low <= inside < span.high and not span.low <= outside < span.high


@pytest.mark.parametrize("typed", ["", "many", "3 to 1", "1 to > 2", "1,5", "nan", "inf", "2020-01-01"])
def test_other_text_is_refused(typed):
    with pytest.raises(mmhc.InputError, match="such as 5"):
        conditions({"x": ("< 5", "≥ 5")}, {"x": (5.0,)}, {"x": typed}, None)


def test_dates_are_typed_as_dates():
    levels, cuts = {"day": ("< 1970-01-09", "≥ 1970-01-09")}, {"day": (8 * 86400.0,)}
    found, _ = conditions(levels, cuts, {"day": "1970-01-02 to < 1970-01-03"}, None)
    assert found == {"day": Span(86400, 2 * 86400)}


def test_a_card_gives_the_mean_and_the_rows_that_contradict_it():
    frame = school()
    found = statement(without_the_link(frame), "last", {"failed": "yes"})
    overall, own = frame["last"].mean(), frame.query("failed == 'yes'")["last"].mean()
    assert card_lines(found.before, [found.seen], found.tally) == [
        f"mean {overall:.3g}",
        f"≠ rows: mean {own:.3g}",
    ]
    assert card_lines(found.before, [], None) == [f"mean ?, was {overall:.3g}"]
