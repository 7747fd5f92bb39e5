"""Numbers on the Query page, in the players and on the Stability page."""

import json

import numpy as np
import pandas as pd
import pytest

import mmhc_core as mmhc
from mmhc_core.analysis.sweep import sweep
from mmhc_core.model import fitter, ranges
from mmhc_core.model.fit import probability_table
from pages.panels.query import fitting
from pages.state.tasks import FITTED, SWEEP
from tests.studies import button, example, go_to, open_page, scene, set_settings, settled, text, uploaded
from tests.test_page_query import ask
from tests.test_statement import school


def type_in(app, name, value, how="Observe"):
    app.selectbox(key="typed-number").set_value(name)
    app.text_input(key="typed-value").set_value(value)
    app.button(key=f"typed-{how}").click().run()
    assert not app.exception


def answers(app):
    return app.dataframe[0].value.set_index(" ")


def charts(app, key):
    return [json.loads(each.proto.spec) for each in app.get("plotly_chart") if key in each.proto.id]


@pytest.fixture
def tab():
    return example("bakery", rows=600)


def test_a_number_is_observed_and_set_at_what_is_typed(monkeypatch, tab):
    tab.chosen.query_outcome = "Takings"
    app, run = open_page(monkeypatch, tab, "query"), tab.view().run
    type_in(app, "Customers", "200 to 240")
    rows = run.data.frame.query("200 <= Customers <= 240")["Takings"]
    assert answers(app)["Rows"]["Mean"].startswith(f"{rows.mean():.0f} (")
    assert float(answers(app)["Observe"]["Mean"]) == pytest.approx(rows.mean(), abs=3 * rows.sem())
    assert [trace["name"] for trace in charts(app, "histogram")[0]["data"]] == ["Observe", "Before", "Rows"]
    card = next(node for node in scene(app)["nodes"] if node["title"] == "Takings")
    assert card["lines"] == ["mean {Observe}, was {Before}".format(**answers(app).loc["Mean"])]
    assert "from its regression" in text(app) and "α" not in text(app)
    type_in(app, "Customers", "300", "Intervene")
    assert float(answers(app).filter(like="Intervene").loc["Mean"].max()) == pytest.approx(900, abs=12)
    type_in(app, "Customers", "lots")
    assert "is a number" in text(app) and app.text_input(key="typed-value").value == "lots"
    assert app.multiselect(key="conditions-Intervene").value == [("Customers", "300")]


def test_one_click_adds_the_missing_link_and_undo_takes_it_back(monkeypatch):
    tab = uploaded(school())
    set_settings(tab, significance=1e-60, refine=False)
    tab.chosen.query_outcome = "last"
    app = open_page(monkeypatch, tab, "query")
    ask(app, "Observe", ("failed", "yes"))
    assert app.warning[0].value.startswith("In the 115 rows") and answers(app).columns[0] == "Rows"
    app.button(key="add-link-0").click()
    assert "too far" not in text(settled(app, tab)) and tab.study.inputs.knowledge.require[0][0] == "failed"
    tab.study.undo()
    assert "too far" in text(settled(app, tab))


def test_a_slow_fit_is_a_job_and_a_wide_table_fits_only_what_is_shown(monkeypatch, tab):
    wide = uploaded(pd.DataFrame(np.random.default_rng(0).normal(size=(60, 120))).add_prefix("x"))
    set_settings(wide, refine=False)
    open_page(monkeypatch, wide, "query")
    assert len(fitter._kept[wide.view().run.data]) < 20 and not wide.view().has_tried(FITTED)
    monkeypatch.setattr(fitting, "QUICK_WORK", 0)
    app = open_page(monkeypatch, tab, "query")
    assert tab.view().has_tried(FITTED) and answers(app)["Before"].size


def test_too_many_combinations_list_the_likely_ones(monkeypatch):
    data, arcs = mmhc.prepare(school()), [("failed", "last"), ("first", "last")]
    whole = probability_table(mmhc.fit(data, arcs), "last")
    monkeypatch.setattr(ranges, "MOST_LISTED", 1)
    likely = probability_table(mmhc.fit(data, arcs), "last")
    assert likely.pop("share").sum() == pytest.approx(1)
    assert likely.to_numpy() == pytest.approx(whole.loc[likely.index, likely.columns].to_numpy(), abs=0.01)


def test_a_test_opens_to_the_scatter_before_and_after_and_a_family_to_its_terms(monkeypatch, tab):
    tab.chosen.target = "Takings"
    app = open_page(monkeypatch, tab, "mmpc")
    app.selectbox(key="opened").set_value("Customers").run()
    lines = [chart["data"][1] for chart in charts(app, "test-")]
    assert len(lines) == 2 and "With Loaves sold held fixed" in text(app) and "Lambda" in app.latex[0].value
    app.session_state["move-counts"] = True
    go_to(app, "hill_climbing").run()
    assert not app.exception and len(charts(app, "family-")) == 1
    assert any("a line" in each.value.get("Enters as", pd.Series()).tolist() for each in app.dataframe)


def test_a_sweep_of_a_setting_without_effect_says_so(monkeypatch):
    tab = uploaded(school(200).drop(columns="failed"))
    set_settings(tab, refine=False)
    tab.chosen.analysis = "Sweeps"
    app = open_page(monkeypatch, tab, "stability")
    assert (
        app.selectbox(key="view-sweep").value == "significance"
        and tab.view().status(SWEEP["significance"]).current
    )
    app.selectbox(key="view-sweep").set_value("ess")
    assert "cannot change this graph" in text(settled(app, tab)) and not button(app, "Sweep").disabled
    found = sweep(tab.view().run, "ess", [0.1, 50])
    assert "cannot change" in found.note and found.networks[0] == found.networks[1]


def test_a_numbers_histogram_stands_above_its_table(monkeypatch, tab):
    tab.chosen.query_outcome = "Takings"
    drawn = [each.type for each in open_page(monkeypatch, tab, "query").main]
    assert drawn.index("plotly_chart") < drawn.index("dataframe")


def test_a_long_chain_shows_only_as_many_cards_as_can_be_read(monkeypatch):
    walk = np.random.default_rng(0).normal(size=(400, 10)).cumsum(axis=1)
    tab = uploaded(pd.DataFrame(walk, columns=list("abcdefghij")))
    tab.chosen.query_outcome = "j"
    app = open_page(monkeypatch, tab, "query")
    shown = [node["title"] for node in scene(app)["nodes"]]
    assert 4 <= len(shown) < 8 and shown == list("abcdefghij")[-len(shown) :]
    type_in(app, "a", "1")
    assert [node["title"] for node in scene(app)["nodes"]] == ["a", *shown]


def test_the_effect_of_a_number_shows_the_step_that_it_is_told_for(monkeypatch):
    pay, noise = np.random.default_rng(0).normal(size=(2, 300))
    tab = uploaded(pd.DataFrame({"pay": 20_000 * pay, "y": pay + noise}))
    tab.chosen.question, tab.chosen.query_outcome = "Effect of one variable", "y"
    app = open_page(monkeypatch, tab, "query")
    step = app.number_input(key="effect-value-1").placeholder
    assert step != "+1" and f"{step[1:]} more of pay" in text(app)
