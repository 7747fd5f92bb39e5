"""The files that are opened in a browser. The `page` fixture fails on any request, dialog or script error."""

import pytest
from playwright.sync_api import expect

import mmhc_core as mmhc
from mmhc_core.views.pictures import arc_roles
from tests.awkward import NAMES, awkward_run, awkward_table
from tests.browser import choose, drawn_edges, go_to, on_player, settle, upload


@pytest.fixture
def show(page, tmp_path):
    def open_export(subject, what, **options):
        mmhc.export(subject, tmp_path / "a.html", what, **options)
        page.context.set_offline(True)
        page.goto((tmp_path / "a.html").as_uri())

    return open_export


def test_the_replay_plays_every_target_and_ends_at_the_network(page, show):
    show(run := awkward_run(), "replay")
    caption = page.get_by_test_id("step-caption")
    for name in NAMES:
        page.get_by_role("combobox", name="Target").select_option(name)
        expect(caption).to_contain_text(name)
        page.keyboard.press("End")
        assert drawn_edges(page).keys() == set(run.skeleton)
    page.get_by_role("button", name="2. Hill climbing").click()
    page.keyboard.press("ArrowRight")
    expect(caption).to_contain_text("The score rises")
    page.keyboard.press("End")
    assert drawn_edges(page).keys() == set(run.arcs)
    page.get_by_role("button", name="3. Network").click()
    assert drawn_edges(page) == arc_roles(run)
    assert page.locator("img, b").count() == 0


def test_the_replay_follows_the_theme_and_can_leave_it(page, show):
    page.emulate_media(color_scheme="dark")
    show(awkward_run(), "replay")
    assert on_player(page, "p.graph.theme.ink") == "rgb(255, 255, 255)"
    page.get_by_role("button", name="Light / dark").click()
    assert on_player(page, "p.graph.theme.ink") == "rgb(0, 0, 0)"


def test_a_variable_may_be_named_like_a_chapter(page, show):
    show(mmhc.learn(awkward_table().rename(columns={"=1+1": "Hill climbing"})), "replay")
    page.get_by_role("button", name="2. Hill climbing").click()
    expect(page.get_by_test_id("step-caption")).to_contain_text("Start with no arcs")


def test_the_report_shows_its_figures_and_names_as_text(page, show):
    run = awkward_run()
    show(mmhc.Project(run, stability=mmhc.bootstrap(run, 3)), "report", outcome=NAMES[1])
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True, True]
    assert set(NAMES) <= set(page.locator("td").all_inner_texts())
    assert page.locator("script, b").count() == 0


def test_a_run_draws_itself_in_a_notebook(page):
    page.set_content(awkward_run()._repr_html_())
    inside = page.frame_locator("iframe")
    expect(inside.locator(".mmhc-legend")).to_contain_text("direction settled")
    assert inside.locator("canvas").bounding_box()["height"] > 300


def test_a_saved_project_can_be_uploaded_again(page, url, tmp_path):
    page.goto(f"{url}/export?dataset=collider")
    settle(page)
    choose(page, "With a section on an outcome", "Fame")
    for label, name in (("Report", "a.html"), ("Save project", "a.mmhc")):
        with page.expect_download() as download:
            page.get_by_role("button", name=label).click()
        download.value.save_as(tmp_path / name)
    assert "Outcome: Fame" in (tmp_path / "a.html").read_text("utf-8")
    go_to(page, "Data")
    upload(page, tmp_path / "a.mmhc")
    go_to(page, "Network")
    assert drawn_edges(page).keys() == {("Talent", "Fame"), ("Luck", "Fame")}
