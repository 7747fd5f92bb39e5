import numpy as np
import pandas as pd
import pytest

import mmhc_core as mmhc
from mmhc_core.model import effects, inference, query
from pages.panels.query import beliefs
from pages.state.tasks import STABILITY
from tests.awkward import awkward_table
from tests.studies import (
    button,
    cards,
    example,
    open_page,
    set_column,
    set_knowledge,
    settled,
    text,
    uploaded,
)


def ask(app, how, *settings):
    app.multiselect(key=f"conditions-{how}").set_value(list(settings)).run()
    assert not app.exception


def chances(app, level):
    """The network's answers in the outcome's table."""
    shown = app.dataframe[0].value.set_index(" ").drop(columns="Rows").loc[level]
    return shown.str.rstrip("%").astype(float) / 100


@pytest.fixture
def tab():
    return example("asia", ess=5)


@pytest.fixture
def app(monkeypatch, tab):
    return open_page(monkeypatch, tab, "query")


def test_every_card_shows_the_library_answer_before_and_after(app, tab):
    ask(app, "Observe", ("xray", "yes"))
    network = mmhc.fit(tab.view().run.data, tab.view().run.arcs, ess=5)
    assert cards(app).keys() == set(network.names)
    for name, levels in cards(app).items():
        before, after = network.query(name)["yes"], network.query(name, {"xray": "yes"})["yes"]
        assert levels["yes"] == pytest.approx([before, after, after])


def test_an_undetermined_effect_is_a_range_until_knowledge_settles_it(app, tab):
    app.selectbox(key="view-query_outcome").set_value("lung")
    ask(app, "Intervene", ("smoke", "yes"))
    before, least, most = cards(app)["lung"]["yes"]
    answers = chances(app, "yes")
    assert least == pytest.approx(before) and most == pytest.approx(answers["Observe"], abs=5e-4)
    assert sorted(answers[["Intervene 1", "Intervene 2"]]) == pytest.approx([least, most], abs=5e-4)
    assert "if smoke → lung" in text(app) and "if lung → smoke" in text(app)
    set_knowledge(tab, require=[("smoke", "lung")])
    assert cards(settled(app, tab))["lung"]["yes"][1:] == pytest.approx([most, most])
    assert "do not determine" not in text(app) and "no common cause" in text(app)


def test_with_too_many_orientations_only_what_is_out_of_reach_gets_a_number(app, monkeypatch):
    monkeypatch.setattr(effects, "MAX_ORIENTATIONS", 1)
    ask(app, "Intervene", ("smoke", "yes"))
    assert cards(app)["dysp"]["yes"][1:] == [0, 1] and "effect on dysp cannot be told" in text(app)
    before, least, most = cards(app)["tub"]["yes"]
    assert least == most == pytest.approx(before)


def test_strength_shows_beside_an_intervention_once_computed(app, tab):
    tab.view().file(STABILITY, tab.study.inputs, mmhc.bootstrap(tab.view().run, 10))
    ask(app, "Intervene", ("bronc", "no"))
    assert "bronc → dysp" in app.dataframe[1].value["Arc"].tolist()


def test_a_variable_is_fixed_one_way_at_one_level(app):
    ask(app, "Observe", ("smoke", "yes"), ("smoke", "no"))
    assert app.multiselect(key="conditions-Observe").value == [("smoke", "no")]
    ask(app, "Intervene", ("smoke", "yes"))
    assert app.multiselect(key="conditions-Observe").value == []


def test_conditions_on_a_variable_that_has_gone_wait_for_it(app, tab):
    ask(app, "Observe", ("smoke", "yes"), ("dysp", "no"))
    assert "is itself fixed" in text(app)
    set_column(tab, "smoke", include=False)
    assert settled(app, tab).multiselect(key="conditions-Observe").value == [("dysp", "no")]
    assert "leaves out “smoke is yes”" in text(app)
    set_column(tab, "smoke", include=True)
    assert len(settled(app, tab).multiselect(key="conditions-Observe").value) == 2


def test_an_intervention_is_set_beside_the_same_cases_without_it(app, tab):
    app.selectbox(key="view-query_outcome").set_value("dysp")
    ask(app, "Intervene", ("xray", "yes"))
    ask(app, "Observe", ("bronc", "yes"))
    rows = tab.study.inputs.data.frame.query("bronc == 'yes'")
    answers = chances(app, "yes")
    assert answers["Before"] == pytest.approx(answers["Intervene"])
    assert answers["Before"] == pytest.approx((rows["dysp"] == "yes").mean(), abs=0.005)
    assert cards(app)["dysp"]["yes"] == pytest.approx([answers["Before"]] * 3, abs=5e-4)


def test_a_combination_that_never_occurs_is_called_out(app):
    ask(app, "Observe", ("lung", "yes"), ("either", "no"))
    assert "may be impossible" in text(app)


def test_refused_evidence_leaves_the_graph_and_can_be_undone(app, monkeypatch):
    def refusing(network, evidence=None, **more):
        if evidence and "xray" in evidence:
            raise mmhc.InputError("The evidence is impossible.")
        return query.posteriors(network, evidence, **more)

    monkeypatch.setattr(beliefs, "posteriors", refusing)
    ask(app, "Observe", ("smoke", "yes"), ("xray", "yes"))
    assert "impossible" in app.error[0].value and cards(app)
    button(app, "Remove the last").click().run()
    assert not app.error and app.multiselect(key="conditions-Observe").value == [("smoke", "yes")]


def test_sampling_is_said(app, monkeypatch):
    monkeypatch.setattr(inference, "plan", lambda *_: None)
    ask(app, "Observe", ("xray", "yes"))
    assert "rows were sampled" in text(app)


def test_the_ranking(app):
    app.selectbox(key="view-query_outcome").set_value("lung")
    app.segmented_control(key="view-answer").set_value("What moves it most").run()
    assert app.dataframe[0].value["Variable"][:2].tolist() == ["either", "xray"]


def test_the_probability_table_has_counts_and_marks_unseen_rows(monkeypatch):
    a, b = np.array([[0, 0], [0, 1], [1, 0]] * 30).T
    tab = uploaded(pd.DataFrame({"a": a, "b": b, "c": a | b}).replace({0: "no", 1: "yes"}))
    set_knowledge(tab, require=[("a", "c"), ("b", "c")])
    app = open_page(monkeypatch, tab, "query")
    rows = app.dataframe[-1].value
    assert rows["rows"].tolist() == [30, 30, 30, 0] and rows["unseen"].tolist() == [False] * 3 + [True]
    assert "1 of 4 combinations" in text(app)


def test_many_variables_and_levels_give_a_few_short_cards(monkeypatch):
    generator = np.random.default_rng(0)
    frame = pd.DataFrame(generator.choice(["x", "y"], (400, 120))).add_prefix("v")
    tab = uploaded(frame.assign(town=generator.choice(list("abcdefghijkl"), 400)))
    app = open_page(monkeypatch, tab, "query")
    ask(app, "Observe", ("town", "k"))
    town = cards(app)["town"]
    assert len(cards(app)) < 10 and len(town) == 6 and town["k"][1] == 1
    assert sum(before for before, *_ in town.values()) == pytest.approx(1)


def test_awkward_names_work_as_outcome_and_as_condition(monkeypatch):
    tab = uploaded(awkward_table())
    app, data = open_page(monkeypatch, tab, "query"), tab.study.inputs.data
    for number, name in enumerate(data.names):
        app.selectbox(key="view-query_outcome").set_value(data.names[number - 1])
        ask(app, "Intervene", (name, data.levels[number][0]))
        assert not app.error and f"that {' '.join(name.split())} is" in text(app)
