"""Going back, reloading and working in two tabs, in Chromium."""

from playwright.sync_api import expect

import mmhc_core as mmhc
from mmhc_core.examples import EXAMPLES
from mmhc_core.views.search_story import SearchStory
from tests.browser import choose, click, drag_node, drawn_edges, on_player, settle, upload, use_tool

PLACES = "p.graph.network.getPositions()"


def test_a_reload_keeps_knowledge_and_drags_which_tidy_and_undo_take_back(page, url):
    page.goto(f"{url}/network")
    settle(page)
    click(page, "Tidy")
    tidy = on_player(page, PLACES)
    drag_node(page, "xray", -40, 20)
    dragged = on_player(page, PLACES)
    assert dragged != tidy
    click(page, "Tidy")
    assert on_player(page, PLACES) == tidy
    drag_node(page, "xray", -40, 20)
    use_tool(page, "Why?")
    choose(page, "First variable", "asia")
    choose(page, "Second variable", "tub")
    click(page, "Require asia → tub")
    dragged = on_player(page, PLACES)
    page.reload()
    settle(page)
    assert ("asia", "tub") in drawn_edges(page) and on_player(page, PLACES) == dragged
    click(page, "Undo")
    expect(page.get_by_role("button", name="Require asia → tub")).to_be_visible()


def test_a_tab_catches_up_with_what_another_has_changed(page, url, tmp_path):
    (frame := EXAMPLES["asia"].table(900, seed=4)).to_csv(tmp_path / "clinic.csv", index=False)
    page.goto(f"{url}/data")
    upload(page, tmp_path / "clinic.csv")
    page.goto(f"{url}/hill-climbing")
    other = page.context.new_page()
    other.goto(f"{url}/network")
    settle(other)
    other.get_by_role("slider", name="Significance level").press("Home")
    settle(other)
    page.locator(".mmhc").press("End")
    last = SearchStory(mmhc.learn(frame, refine=True, significance=0.0001)).beats
    assert len(last) != len(SearchStory(mmhc.learn(frame, refine=True)).beats)
    expect(page.locator(".mmhc-count")).to_contain_text(f"/ {len(last)}")
    click(page, "Undo")
    other.evaluate("dispatchEvent(new Event('focus'))")
    expect(other.get_by_role("button", name="Redo")).to_be_enabled()
    settle(other)
    assert set(drawn_edges(other)) == set(mmhc.learn(frame, refine=True).arcs)


def test_a_refused_reference_is_said_and_the_one_in_use_is_named(page, url, tmp_path):
    (tmp_path / "mine.csv").write_text("from,to\nSMOKE,XRAY\n")
    (tmp_path / "other.csv").write_text("from,to\nA,B\n")
    page.goto(f"{url}/network")
    use_tool(page, "Compare")
    choose(page, "Compare with", "An uploaded network")
    upload(page, tmp_path / "mine.csv")
    upload(page, tmp_path / "other.csv")
    expect(page.get_by_text("must share two")).to_be_in_viewport()
    expect(page.get_by_text("Compared with")).to_have_text("Compared with mine.csv.")
    expect(page.get_by_text("other.csv")).to_have_count(0)
