"""An analyst's and a debugger's work, in Chromium."""

import re

from playwright.sync_api import expect

import mmhc_core as mmhc
from mmhc_core.examples import EXAMPLES
from mmhc_core.structure.settings import DEFAULTS
from pages.panels.sidebar import SLIDERS
from tests.browser import (
    SCREEN,
    choose,
    click,
    click_node,
    drawn_edges,
    go_to,
    on_player,
    settle,
    upload,
    use_tool,
)

MARKUP = [
    "<img src=x onerror=alert(1)> href",
    "R&D *a* [b](c) $5 <5 $",
    ":smile: a -> b www.example.com :red[x]",
]


def test_an_upload_follows_each_control_and_survives_a_reload(page, url, chromium, tmp_path):
    frame = EXAMPLES["insurance"].table(1500, seed=7)
    frame.to_csv(tmp_path / "claims.csv", sep=";", index=False)
    (tmp_path / "ragged.csv").write_text("a,b\n1,2\n3,4\n5,6,7\n8,9\n")
    page.goto(f"{url}/data")
    upload(page, tmp_path / "claims.csv")
    expect(page.get_by_text("The strongest links")).to_be_visible()
    use_tool(page, "MMHC as published")
    page.get_by_role("link", name="claims.csv was read").click()
    settle(page)
    upload(page, tmp_path / "ragged.csv")
    expect(page.get_by_test_id("stAlert").first).to_contain_text("ine 4")
    go_to(page, "Network")
    seen, settings = [set(mmhc.learn(frame).arcs)], {}
    assert set(drawn_edges(page)) == seen[0]
    to_twenty = SLIDERS["ess"].index(20) - SLIDERS["ess"].index(DEFAULTS.ess)
    for label, presses, change in [
        ("α, equivalent sample size", ["ArrowRight"] * to_twenty, {"ess": 20}),
        ("Significance level", ["ArrowLeft"] * 4, {"significance": 0.0001}),
        ("Max conditioning size", ["ArrowLeft"] * 3, {"max_conditioning": 0}),
    ]:
        for key in presses:
            page.get_by_role("slider", name=label).press(key)
            settle(page)
        settings |= change
        seen.append(set(mmhc.learn(frame, **settings).arcs))
        assert set(drawn_edges(page)) == seen[-1] != seen[-2]
    page.reload()
    settle(page)
    assert set(drawn_edges(page)) == seen[-1]
    with chromium.new_context(viewport=SCREEN) as stranger:
        other = stranger.new_page()
        other.goto(page.url)
        assert on_player(other, "p.scene.nodes.length") == 8


def test_finding_a_missing_edge_requiring_it_and_seeing_shd_fall(page, url):
    page.goto(f"{url}/network")
    use_tool(page, "Compare")
    shd = page.get_by_test_id("stMetricValue").first
    expect(shd).to_have_text("1")
    assert [arc for arc, role in drawn_edges(page).items() if not role.startswith("right")] == [
        ("asia", "tub")
    ]
    use_tool(page, "Why?")
    click_node(page, "asia")
    click_node(page, "tub")
    found = mmhc.explain(mmhc.learn(EXAMPLES["asia"].table()), "asia", "tub")
    expect(page.locator(".st-key-explanation")).to_contain_text(str(found))
    click(page, "Watch this step")
    expect(page.get_by_test_id("step-caption")).to_contain_text("dropped for good")
    go_to(page, "Network")
    click(page, "Require asia → tub")
    click(page, "Forbid asia → tub")
    expect(page.get_by_test_id("stAlert")).to_contain_text("asia → tub is also forbidden")
    use_tool(page, "Compare")
    expect(shd).to_have_text("0")


def test_refining_and_comparing_with_a_pinned_run(page, url):
    run = mmhc.learn(EXAMPLES["alarm"].table(), refine=True)
    page.goto(f"{url}/network?dataset=alarm")
    expect(page.get_by_text("fits better exists")).to_be_visible()
    use_tool(page, "Compare")
    choose(page, "Compare with", "A pinned run")
    click(page, "Pin this run")
    use_tool(page, "Refined")
    expect(page.get_by_text("They first part here")).to_be_visible()
    assert {arc for arc, role in drawn_edges(page).items() if role != "delete"} == set(run.arcs)
    click(page, "Watch where they part")
    expect(page.get_by_test_id("step-caption")).to_contain_text("Refinement raises the score")


def test_looking_for_weaker_links_gives_the_accurate_preset(page, url):
    table = EXAMPLES["child"].table(1000)
    refined, accurate = mmhc.learn(table, refine=True), mmhc.learn(table, preset="accurate")
    assert len(accurate.arcs) > len(refined.arcs)
    page.goto(f"{url}/network?dataset=child&rows=1000&refine=true")
    click(page, "Look for weaker links")
    expect(page.get_by_text(f"{len(accurate.arcs)} links", exact=True)).to_be_visible()
    expect(page).to_have_url(re.compile("score=bdmix"))
    click(page, "Leave them out")
    expect(page.get_by_text(f"{len(refined.arcs)} links", exact=True)).to_be_visible()


def test_names_stay_text_on_every_page(page, url, tmp_path):
    frame = EXAMPLES["chain"].table(1000).set_axis(MARKUP, axis=1)
    frame.to_csv(tmp_path / "*markup*.csv", index=False)
    page.goto(f"{url}/data")
    upload(page, tmp_path / "*markup*.csv")
    page.get_by_role("link", name="*markup*.csv was read").click()
    expect(page.get_by_role("heading", name="*markup*.csv")).to_be_visible()
    for title in ("Overview", "MMPC", "Hill climbing", "Stability", "Query", "Export", "Network"):
        go_to(page, title)
        assert not page.locator(
            "[data-testid=stMain] :is(img[src=x], a[href=c], a[href*=example], .katex)"
        ).count()
    assert on_player(page, "p.scene.nodes.map(node => node.title)") == MARKUP
    use_tool(page, "Outcome")
    click_node(page, MARKUP[1])
    shown = page.locator("p", has_text="Markov blanket").inner_text().replace("\u2060", "")
    assert MARKUP[0] in shown and MARKUP[2] in shown
    assert not page.locator("[data-testid=stMain] a[href*=example]").count()
    use_tool(page, "Independence")
    click_node(page, MARKUP[0])
    click_node(page, MARKUP[2])
    expect(page.locator("p", has_text="The graph says")).to_contain_text(MARKUP[1])
    assert set(drawn_edges(page).values()) == {"path link"}
