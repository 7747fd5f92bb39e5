"""Findings first: where an upload leads, the summary, and the ways to look further."""

import numpy as np
import pandas as pd
import pytest

import mmhc_core as mmhc
from mmhc_core.analysis.summary import signs_of
from mmhc_core.examples import EXAMPLES
from mmhc_core.files.project import project_bytes
from mmhc_core.structure.settings import DEFAULTS, PRESETS
from pages.state import reach
from tests.studies import (
    button,
    example,
    learned,
    open_page,
    set_knowledge,
    set_settings,
    settled,
    text,
    uploaded,
)

CHAIN = EXAMPLES["chain"].table(500)


def test_an_upload_goes_to_its_refined_result_and_examples_stay_plain(monkeypatch):
    tab = example("asia")
    app = open_page(monkeypatch, tab, "data")
    tab.open_file("mine.csv", CHAIN.assign(same="x").to_csv(index=False).encode())
    learned(tab)
    assert "The strongest links" in text(app.run())
    assert "1 column left out" in app.get("page_link")[0].proto.label
    assert app.segmented_control(key="method").value == "Refined" and tab.view().run.settings.refine
    tab.open_example("chain")
    assert tab.study.inputs.settings == DEFAULTS


def test_bdmix_outlasts_neither_the_switch_to_mmhc_nor_a_new_upload():
    tab = example("chain", refine="true", score="bdmix")
    assert reach.refined(tab.study.inputs, False).settings == DEFAULTS
    tab.open_file("mine.csv", CHAIN.to_csv(index=False).encode())
    assert tab.study.inputs.settings == DEFAULTS.changed(refine=True)


def test_a_project_keeps_its_settings():
    tab = uploaded(CHAIN)
    tab.open_file("plain.mmhc", project_bytes(mmhc.Project(mmhc.learn(CHAIN))))
    assert tab.study.inputs.settings == DEFAULTS


def test_a_contradiction_is_explained_added_and_undone(monkeypatch):
    tab = example("chain", edge_penalty=100_000)
    app = open_page(monkeypatch, tab, "network")
    worst = mmhc.check(tab.view().run).iloc[0]
    button(app, "Add").click()
    settled(app, tab)
    assert set(*tab.view().run.arcs) == {worst.a, worst.b}
    assert app.dataframe[-1].value["Direction"].tolist() == ["set by you"]
    button(app, "Undo").click()
    button(settled(app, tab), "Why?").click()
    assert f"Yet {worst.a} and {worst.b} go together" in text(settled(app, tab))


def test_weaker_links_stay_on_offer_and_the_switch_takes_them_back(monkeypatch):
    tab = example("asia")
    app = open_page(monkeypatch, tab, "network")
    button(app, "Look for weaker links").click()
    settled(app, tab)
    assert tab.study.inputs.settings == PRESETS["accurate"]
    button(app, "Look for weaker links").click()
    assert "a link costs 1.04, not 2.08" in text(settled(app, tab))
    app.segmented_control(key="method").set_value("MMHC as published").run()
    assert tab.study.inputs.settings == DEFAULTS


def test_a_setting_without_effect_says_so(monkeypatch):
    app = open_page(monkeypatch, example("asia", mmpc="false"), "network")
    assert sum("No effect here" in each.value for each in app.sidebar.caption) == 4


def test_undo_from_a_tab_that_is_behind_is_refused(monkeypatch):
    tab = example("asia")
    set_settings(tab, ess=5)
    app = open_page(monkeypatch, tab, "network")
    set_settings(tab, ess=10)
    button(app, "Undo").click().run()
    assert tab.study.inputs.settings.ess == 10


@pytest.mark.parametrize("levels", [["yes", "no"], ["no", "yes"]])
def test_signs_in_words_agree_with_the_rows(levels):
    random = np.random.default_rng(0)
    ill, dose = random.random(600) < 0.4, random.normal(size=600)
    frame = pd.DataFrame({"ill": pd.Categorical(np.where(ill, "yes", "no"), levels), "dose": dose})
    frame = frame.assign(kg=random.normal(size=600) - 2 * ill, harm=dose**2 + random.normal(size=600) / 3)
    signs = signs_of(mmhc.learn(frame, tiers=[["ill", "dose"], ["kg", "harm"]]))
    assert {signs.trend(arc): sign for arc, sign in signs.arcs.items()} == {
        "ill = yes goes with lower kg": -1,
        "harm varies with dose, but not steadily up or down": 0,
    }


def test_thin_cells_do_not_take_a_clear_sign_away():
    random = np.random.default_rng(0)
    a, b, c = random.integers(0, 5, (3, 300))
    d = np.clip(a - b // 2 + random.integers(-1, 3, 300), 0, 4)
    frame = pd.DataFrame({"a": a, "b": b, "c": c, "d": d}).apply(pd.Categorical, ordered=True)
    data = mmhc.prepare(frame, columns=dict.fromkeys("abcd", mmhc.Column(kind="ordered")))
    run = mmhc.learn(data, require=[(name, "d") for name in "abc"], max_parents=3)
    assert [signs_of(run).arcs[name, "d"] for name in "ab"] == [1, -1]


def test_the_summary_and_the_outcome_lead_to_an_effect(monkeypatch):
    tab = uploaded(CHAIN)
    app = open_page(monkeypatch, tab, "network")
    assert app.button(key="to-effect").click().run().selectbox(key="effect-exposure")
    parent, child = tab.view().run.arcs[0]
    tab.chosen.tool, tab.chosen.outcome, tab.chosen.question = "Outcome", child, None
    app = open_page(monkeypatch, tab, "network").button(key="to-effect").click().run()
    assert [app.selectbox(key=f"effect-{part}").value for part in ("exposure", "outcome")] == [parent, child]
    assert str(mmhc.effect(tab.view().run, parent, child)) in text(app)


def test_a_further_tier_is_offered_only_while_a_variable_has_none(monkeypatch):
    tab, (first, *rest) = uploaded(CHAIN), CHAIN.columns
    tab.chosen.tool = "Knowledge"
    set_knowledge(tab, tiers=[[first], rest])
    app = open_page(monkeypatch, tab, "network")
    assert len(app.multiselect) == 2
    assert len(settled(app.multiselect(key="tier-1").unselect(rest[0]).run(), tab).multiselect) == 3


@pytest.mark.parametrize(("seconds", "said"), [(2.36e-06, "links: "), (0.25, "links in 0.25 s: ")])
def test_the_sidebar_leaves_out_a_time_that_was_not_measured(monkeypatch, seconds, said):
    tab = uploaded(CHAIN)
    monkeypatch.setitem(vars(learned(tab).run), "seconds", seconds)
    assert any(said in each.value for each in open_page(monkeypatch, tab, "network").sidebar.caption)
