"""A newcomer's first minutes, from the opening to a figure."""

from playwright.sync_api import expect

from mmhc_core.examples import EXAMPLES
from tests.browser import click, drag_node, drawing_faults, drawn_edges, on_player, settle
from tests.test_export import groups, places


def test_from_the_opening_through_the_gallery_to_a_figure_of_what_is_seen(page, url):
    page.goto(url)
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    on_player(page, "p.seek(Infinity)")
    assert drawn_edges(page)["Bronchitis", "Short of breath"] == "compelled"
    assert {role for arc, role in drawn_edges(page).items() if "Smoking" in arc} == {"undirected"}
    simulated = sum(example.network is not None for example in EXAMPLES.values())
    expect(page.locator(".st-key-gallery").get_by_text("Simulated rows")).to_have_count(simulated)
    click(page, "Collider: talent")
    page.wait_for_url("**/network?dataset=collider")
    settle(page)
    drag_node(page, "Fame", 0, -170)
    assert drawing_faults(page) == []
    click(page, "Download as a figure")
    with page.expect_download() as download:
        page.get_by_role("button", name="SVG").click()
    svg = download.value.path().read_bytes()
    assert places(svg)["Fame"][1] < places(svg)["Luck"][1]
    assert {"0->2", "1->2"} <= {edge[0].text for edge in groups(svg, "edge")}
