"""Every page, without a browser, in the states that could leave it empty or broken."""

import pytest
from streamlit.testing.v1 import AppTest

import mmhc_core as mmhc
from app import PAGES
from mmhc_core.examples import EXAMPLES
from mmhc_core.home import APP_HOME

LINKS = [
    {},
    {"dataset": "penguins", "refine": "true", "score": "qnml", "step": "999"},
    {"dataset": "child", "refine": "true", "score": "bdmix", "rows": "1000", "step": "999"},
    {"dataset": "xor", "edge_penalty": "100000"},
    {"dataset": "child", "mmpc": "false", "rows": "200", "step": "3"},
    {"dataset": "symmetry", "symmetry": "none", "max_conditioning": "0", "target": "nobody", "step": "4"},
]


def opened(page, **query):
    app = AppTest.from_string("import app; app.main()", default_timeout=60).run()
    app.session_state.tab = f"{app.session_state.tab}-linked"  # a tab that has not read its URL yet
    app.switch_page(str(APP_HOME / "pages" / f"{page}.py"))
    app.query_params = query
    return app.run()


@pytest.mark.parametrize("query", LINKS, ids=lambda query: query.get("dataset", "default"))
@pytest.mark.parametrize("page", PAGES)
def test_a_page_opens(page, query):
    app = opened(page, **query)
    assert not app.exception and not app.error
    assert app.sidebar.selectbox(key="dataset").value == query.get("dataset", "asia")


@pytest.mark.parametrize("query", [{"ess": "-1"}, {"dataset": "nothing"}, {"rows": "1e99"}, {"tabu": "nan"}])
def test_a_bad_link_says_why(query):
    app = opened("overview", **query)
    assert not app.exception and "cannot be followed" in app.error[0].value


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"edge_penalty": "100000"}, "none raised the score"),
        ({"rows": "50", "significance": "1e-90"}, "MMPC kept no link"),
    ],
)
def test_an_empty_network_says_why(query, cause):
    assert cause in opened("network", **query).info[0].value


def test_knowledge_is_set_by_tiers_and_a_parent_limit():
    app = opened("network")
    app.segmented_control(key="view-tool").set_value("Knowledge").run()
    app.multiselect(key="tier-0").set_value(["xray"]).run()
    app.multiselect(key="tier-1").set_value(["either"]).run()
    app.number_input(key="max-parents").set_value(1).run()
    arcs = app.dataframe[-1].value
    assert ["xray", "either", "set by you"] in arcs.iloc[:, :3].to_numpy().tolist()
    assert arcs["To"].is_unique


def test_the_paper_preset_sets_the_controls_and_the_url():
    app = opened("overview")
    app.segmented_control(key="preset").set_value("2006 paper").run()
    assert app.select_slider(key="ess").value == 10
    assert app.select_slider(key="max_conditioning").value is None
    assert "none" in app.query_params["max_conditioning"]


def test_the_baseline_shows_what_the_skeleton_saves():
    app = opened("network", dataset="alarm")
    app.segmented_control(key="view-tool").set_value("Compare").run()
    app.selectbox(key="view-against").set_value("Hill climbing without MMPC").run()
    for _ in range(20):
        app = app if app.metric else app.run()
    costs = app.dataframe[0].value.set_index("")
    plain = mmhc.learn(EXAMPLES["alarm"].table(), mmpc=False)
    assert costs.loc["Tests", "No MMPC"] == "0"
    assert costs.loc["Errors (SHD)", "No MMPC"] == str(mmhc.shd(plain.arcs, EXAMPLES["alarm"].network.arcs))
