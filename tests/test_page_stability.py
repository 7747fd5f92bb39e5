import json
import threading

import numpy as np
import pandas as pd
import pytest

import mmhc_core as mmhc
from mmhc_core.analysis.compare import compare
from mmhc_core.analysis.sweep import SWEEPS
from mmhc_core.files.networks import Reference
from mmhc_core.files.project import project_bytes
from mmhc_core.files.report import report_html
from pages.state import tasks
from tests.awkward import awkward_table
from tests.studies import (
    button,
    example,
    go_to,
    open_page,
    scene,
    set_column,
    set_recipe,
    set_settings,
    settled,
    text,
    uploaded,
    with_file,
)


def resampled(tab):
    return tab.view().status(tasks.STABILITY).current


def charts(app):
    return [json.loads(chart.proto.spec) for chart in app.get("plotly_chart")]


def test_a_small_table_is_resampled_unasked_as_the_library_would(monkeypatch):
    tab = example("asia")
    app = open_page(monkeypatch, tab, "stability")
    expected = mmhc.bootstrap(tab.view().run).edges
    pd.testing.assert_frame_equal(resampled(tab).edges, expected)
    assert app.dataframe[0].value["Strength"].tolist() == expected["strength"].round(3).tolist()
    assert tab.view().project().stability is resampled(tab)


def test_the_controls_reach_the_resampling(monkeypatch):
    tab = example("asia")
    app = open_page(monkeypatch, tab, "stability")
    app.number_input(key="resampling-resamples").set_value(7)
    app.number_input(key="resampling-seed").set_value(3)
    app.selectbox(key="resampling-method").set_value("subsample").run()
    button(app, "Resample").click()
    settled(app, tab)
    found = resampled(tab)
    assert (found.resamples, found.seed, found.method) == (7, 3, "subsample")


def test_the_threshold_sets_the_consensus_and_goes_back_to_its_default(monkeypatch):
    tab = example("asia")
    app, found = open_page(monkeypatch, tab, "stability"), resampled(tab)

    def arcs_drawn():
        return sum(role != "weak" for role in scene(app)["chapters"][0]["frames"][0]["edges"].values())

    app.slider(key="threshold").set_value(0.01).run()
    assert arcs_drawn() == len(found.consensus(0.01)) > len(found.consensus())
    button(app, "Default").click().run()
    assert arcs_drawn() == len(found.consensus())


def test_a_result_follows_a_new_name_and_is_marked_once_a_variable_has_gone(monkeypatch):
    tab = example("asia")
    app = open_page(monkeypatch, tab, "stability")
    set_column(tab, "smoke", rename="smoker")
    assert "Out of date" not in text(settled(app, tab)) and resampled(tab).of("smoker", "lung")[0] > 0.9
    set_column(tab, "smoke", include=False)
    assert "Out of date" in text(settled(app, tab)) and resampled(tab) is None
    assert "smoker" in [node["title"] for node in scene(app)["nodes"]]
    button(app, "Resample").click()
    assert "Out of date" not in text(settled(app, tab))


@pytest.fixture
def gate(monkeypatch):
    """Holds every resampling back while it is clear."""
    gate = threading.Event()
    monkeypatch.setattr(tasks, "bootstrap", lambda run, **_: gate.wait(30) and mmhc.bootstrap(run, 5))
    gate.set()
    yield gate
    gate.set()


def test_a_job_that_ends_on_another_page_shows_there(monkeypatch, gate):
    app = open_page(monkeypatch, tab := example("asia"), "stability")
    gate.clear()
    assert "Out of date" in text(app.number_input(key="resampling-seed").set_value(1).run())
    button(app, "Resample").click().run()
    assert button(app, "Cancel") and "Out of date" not in text(app)
    assert "Strength" not in go_to(app, "network").run().dataframe[-1].value
    gate.set()
    assert "Strength" in settled(app, tab).dataframe[-1].value


def test_a_running_job_is_marked_once_a_setting_changes(monkeypatch, gate):
    app = open_page(monkeypatch, tab := example("asia"), "stability")
    gate.clear()
    button(app, "Resample").click().run()
    set_settings(tab, ess=9)
    assert "Out of date" in text(app.run()) and button(app, "Cancel")
    gate.set()
    assert "Out of date" in text(settled(app, tab)) and resampled(tab) is None


def test_a_project_keeps_the_options_the_threshold_and_an_outdated_result(monkeypatch):
    app = open_page(monkeypatch, tab := example("asia"), "stability")
    app.number_input(key="resampling-resamples").set_value(7)
    app.number_input(key="resampling-seed").set_value(3)
    app.slider(key="threshold").set_value(0.85).run()
    button(app, "Resample").click()
    settled(app, tab)
    for outdated in (False, True):
        project = tab.view().project()
        assert ("stable link is 85%" in report_html(project)) != outdated
        assert ("report leaves it out" in report_html(project)) == outdated
        app = open_page(monkeypatch, tab := with_file("a.mmhc", project_bytes(project)), "stability")
        assert [app.number_input(key=f"resampling-{name}").value for name in ("resamples", "seed")] == [7, 3]
        assert app.slider(key="threshold").value == 0.85 and "Consensus of 7" in text(app)
        assert ("Out of date" in text(app)) == outdated
        set_settings(tab, ess=9)
        settled(app, tab)


def test_a_sweep_counts_errors_as_compare_does_against_the_reference_in_use(monkeypatch):
    tab = example("asia", ess=5)
    tab.chosen.analysis = "Sweeps"
    app = open_page(monkeypatch, tab, "stability")
    for arcs, errors in [((("SMOKE", "XRAY"),), 1), ((("lung", "bronc"), ("smoke", "bronc")), 3)]:
        graph = Reference(tuple({name for arc in arcs for name in arc}), arcs)
        tab.study.change("", lambda now, graph=graph: now.with_reference("known.csv", graph))
        points = app.run().dataframe[0].value
        assert points.set_index(points.columns[0])["SHD"]["5"] == errors and "known.csv" in text(app)
        assert compare(tab.view().run, graph.names, arcs).shd == errors


def test_cancelling_keeps_the_earlier_result(monkeypatch):
    tab = example("asia")
    app, earlier = open_page(monkeypatch, tab, "stability"), resampled(tab)
    app.number_input(key="resampling-resamples").set_value(1_000_000).run()
    button(app, "Resample").click().run()
    button(app, "Cancel").click()
    assert "Cancelled" in text(settled(app, tab)) and tab.view().status(tasks.STABILITY).outdated is earlier


@pytest.mark.parametrize("what", SWEEPS)
def test_every_sweep_is_charted_with_the_value_in_use(monkeypatch, what):
    tab = example("penguins")
    set_recipe(tab, numbers="bins")
    tab.chosen.analysis, tab.chosen.sweep = "Sweeps", what
    measures, _ = charts(open_page(monkeypatch, tab, "stability"))
    assert len(measures["data"]) == 2
    assert sum("in use" in tick for tick in measures["layout"]["xaxis"]["ticktext"]) == 1


def test_a_sweep_goes_out_of_date_only_when_something_else_changes(monkeypatch):
    tab = example("penguins")
    set_recipe(tab, numbers="bins")
    tab.chosen.analysis, tab.chosen.sweep = "Sweeps", "bins"
    app = open_page(monkeypatch, tab, "stability")
    set_recipe(tab, bins=6)
    assert "Out of date" not in text(settled(app, tab))
    set_settings(tab, ess=10)
    assert "Out of date" in text(settled(app, tab))


def test_a_suggestion_changes_nothing_until_it_is_accepted(monkeypatch):
    tab = example("asia", ess=1000)
    tab.chosen.analysis = "Sweeps"
    app = open_page(monkeypatch, tab, "stability")
    assert "SHD" in app.dataframe[0].value
    button(app, "Suggest settings").click()
    assert "from 1,000 to" in text(settled(app, tab)) and tab.view().run.settings.ess == 1000
    button(app, "Use these settings").click()
    settled(app, tab)
    assert tab.view().run.settings.ess < 100


def test_too_few_rows_for_a_sweep_is_explained(monkeypatch):
    tab = uploaded(pd.DataFrame({"a": list("xxyyxy"), "b": list("uvuvvu")}))
    app = open_page(monkeypatch, tab, "stability")
    app.segmented_control(key="view-analysis").set_value("Sweeps")
    assert "at least 10 rows" in text(settled(app, tab))


def test_a_wide_table_waits_to_be_asked_and_has_a_readable_heat_map(monkeypatch):
    cells = np.random.default_rng(0).choice(["x", "y"], (100, 120))
    tab = uploaded(pd.DataFrame(cells).add_prefix("v"))
    app = open_page(monkeypatch, tab, "stability")
    assert "Press **Resample**" in text(app) and not tab.view().has_tried(tasks.STABILITY)
    app.number_input(key="resampling-resamples").set_value(5).run()
    button(app, "Resample").click()
    assert len(charts(settled(app, tab))[0]["layout"]["xaxis"]["ticktext"]) <= 40


def test_names_are_never_markup_in_a_chart(monkeypatch):
    [heat_map] = charts(open_page(monkeypatch, uploaded(awkward_table()), "stability"))
    ticks = heat_map["layout"]["xaxis"]["ticktext"]
    assert any("&lt;" in tick for tick in ticks) and not any("<" in tick for tick in ticks)
