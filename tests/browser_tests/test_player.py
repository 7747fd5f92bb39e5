"""A lecturer's work, in Chromium."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import mmhc_core as mmhc
from mmhc_core.examples import EXAMPLES
from mmhc_core.views.mmpc_story import TargetStory
from mmhc_core.views.search_story import SearchStory
from tests.browser import (
    choose,
    click_node,
    drag_node,
    drawn_edges,
    go_to,
    link_to,
    node_point,
    on_player,
    settle,
    upload,
)


@pytest.fixture(scope="module")
def asia():
    return mmhc.learn(EXAMPLES["asia"].table())


def visit(page, address):
    page.goto(address)
    page.wait_for_selector(".mmhc canvas")
    settle(page)


def press(page, *keys):
    page.locator(".mmhc").focus()
    for key in keys:
        page.keyboard.press(key)
    settle(page)


def caption(page):
    return expect(page.get_by_test_id("step-caption"))


def test_stepping_both_ways_and_playing(page, url, asia):
    frames = SearchStory(asia).scene().frames
    visit(page, f"{url}/hill-climbing")
    caption(page).to_have_text(frames[0].caption)
    places = on_player(page, "p.graph.network.getPositions()")
    page.evaluate("window.firstCanvas = document.querySelector('.mmhc canvas')")
    press(page, "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft")
    caption(page).to_have_text(frames[2].caption)
    first, second = [step.added[0] for step in asia.steps if step.kind == "add"][:2]
    assert drawn_edges(page) == {first: "arc", second: "add"}
    expect(page.locator(".mmhc-code .mmhc-lit")).to_contain_text("remember it")
    page.get_by_label("Speed").select_option("20×")
    press(page, " ")
    caption(page).to_have_text(frames[-1].caption)
    assert drawn_edges(page) == dict.fromkeys(asia.arcs, "arc")
    assert on_player(page, "p.graph.network.getPositions()") == places
    assert page.evaluate("window.firstCanvas === document.querySelector('.mmhc canvas')")
    page.locator(".st-key-curve .scatterlayer .trace").nth(1).locator(".point").nth(3).click(force=True)
    caption(page).to_have_text(frames[3].caption)


def test_a_cold_link_opens_its_step_and_a_test_opens_to_its_counts(page, url):
    run = mmhc.learn(EXAMPLES["asia"].table(2000, 3), significance=0.01, max_conditioning=None)
    beats = TargetStory(run, "lung").beats
    address = (
        f"{url}/mmpc?dataset=asia&significance=0.01&max_conditioning=none&target=lung&rows=2000&sample=3"
    )
    visit(page, f"{address}&step=4")
    caption(page).to_have_text(beats[3].frame.caption)
    expect(page.get_by_text(f"{beats[3].steps[0].test}:")).to_be_visible()
    choose(page, "Every test of lung against", "smoke")
    page.get_by_test_id("stDataFrame").first.click(position={"x": 16, "y": 50})
    expect(page.get_by_text(f"smoke and lung: {mmhc.g2_test(run.data, 'smoke', 'lung')}")).to_be_visible()
    expect(page.get_by_test_id("stDataFrame")).to_have_count(2)
    press(page, "ArrowRight")
    expect(page).to_have_url(f"{address}&step=5")
    click_node(page, "dysp")
    caption(page).to_contain_text("linked directly to dysp")
    expect(page).to_have_url(re.compile("target=dysp"))


def test_step_zoom_and_dragged_nodes_survive_a_page_change(page, url, asia):
    visit(page, f"{url}/hill-climbing")
    press(page, "ArrowRight", "ArrowRight")
    x, _ = node_point(page, "asia")
    drag_node(page, "asia", -60, 30)
    page.mouse.wheel(0, -100)
    settle(page)
    view = "[p.graph.network.getScale(), p.graph.network.getPositions()]"
    before = on_player(page, view)
    assert node_point(page, "asia")[0] < x - 40
    go_to(page, "Data")
    go_to(page, "Hill climbing")
    caption(page).to_have_text(SearchStory(asia).scene().frames[2].caption)
    assert on_player(page, view) == before


def test_asking_the_class_hides_the_decision_until_someone_picks(page, url, asia):
    visit(page, f"{url}/mmpc?dataset=asia&target=either&step=2")
    page.get_by_label("Ask the class").check()
    press(page, "ArrowRight")
    caption(page).to_contain_text("Which variable joins")
    expect(page.get_by_text("The chart is hidden")).to_be_visible()
    click_node(page, asia.candidate_sets["either"][0])
    caption(page).to_contain_text("Right!")
    expect(page.locator(".st-key-bars")).to_be_visible()
    go_to(page, "Hill climbing")
    expect(page.get_by_text("The ranking is hidden")).to_be_attached()
    press(page, "ArrowRight")
    answers = SearchStory(asia).scene().frames[1].question
    wrong = next(option for option in answers.options if option not in answers.answers)
    page.get_by_role("button", name=wrong).click()
    caption(page).to_contain_text(f"Not {wrong}. Move 1")


def test_space_plays_in_the_projector_view(page, url):
    visit(page, f"{url}/hill-climbing")
    page.get_by_role("button", name="Full screen").click()
    page.wait_for_function("document.fullscreenElement !== null")
    page.keyboard.press(" ")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    assert page.evaluate("document.fullscreenElement !== null")


def test_a_move_by_hand_can_be_applied_and_undone(page, url, asia):
    visit(page, f"{url}/hill-climbing")
    click_node(page, "smoke")
    click_node(page, "lung")
    gain = mmhc.bdeu(asia.data, [("smoke", "lung")]) - mmhc.bdeu(asia.data, []) - asia.settings.penalty(8)
    expect(page.get_by_text(f"Your move, add smoke → lung: +{gain:.3g}")).to_be_visible()
    page.get_by_role("button", name="Apply").first.click()
    caption(page).to_contain_text("Your move: add smoke → lung")
    settle(page)
    page.get_by_role("button", name="Undo my move").click()
    caption(page).to_contain_text("Start with no arcs")
    press(page, "End")
    assert set(drawn_edges(page)) == set(asia.arcs)
    click_node(page, "xray")
    click_node(page, "tub")
    expect(page.get_by_text("It would close a cycle")).to_be_visible()
    cycle = {arc for arc, role in drawn_edges(page).items() if role == "cycle"}
    assert cycle == {("xray", "tub"), ("tub", "either"), ("either", "xray")}


def test_a_long_run_is_drawn_as_it_goes_and_can_be_cancelled(page, url, tmp_path):
    generator = np.random.default_rng(0)
    copies = (generator.random((20_000, 1)) < 0.5) ^ (generator.random((20_000, 120)) < 0.3)
    pd.DataFrame(np.where(copies, "y", "n")).add_prefix("c").to_csv(tmp_path / "copies.csv", index=False)
    page.goto(f"{url}/data?dataset=asia&max_conditioning=none")
    upload(page, tmp_path / "copies.csv")
    link_to(page, "MMPC").click()
    expect(page.get_by_text("Lower Max conditioning size")).to_be_visible(timeout=30_000)
    assert "link" in drawn_edges(page).values()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled.")).to_be_visible()
    expect(page.get_by_role("button", name="Learn", exact=True)).to_be_visible()
