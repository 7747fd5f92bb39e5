from playwright.sync_api import expect

from tests.browser import choose, drawn_edges, go_to, node_point, on_player, settle


def card(page, name):
    return next(node["bars"] for node in on_player(page, "p.scene.nodes") if node["title"] == name)


def click_row(page, name, row):
    """Click near the left edge of a card. Row -1 is its name."""
    (x, y), scale = node_point(page, name), on_player(page, "p.graph.network.getScale()")
    page.mouse.click(x - 90 * scale, y + (24 + 22 * row - 11 * len(card(page, name))) * scale)
    settle(page)


def test_the_graph_stays_when_the_cards_become_fewer(page, url):
    page.goto(f"{url}/query?dataset=alarm")
    for cards in (37, 8):
        page.get_by_text("All variables").click()
        settle(page)
        assert on_player(page, "p.graph.nodes.length") == cards
    choose(page, "Dataset", "Chain")
    assert on_player(page, "p.graph.nodes.length") == 3


def test_levels_are_observed_set_and_freed_by_clicking(page, url):
    page.goto(f"{url}/query")
    settle(page)
    click_row(page, "tub", 0)
    expect(page.get_by_text("Where tub is yes, the network")).to_be_visible()
    _, before, after, _ = card(page, "xray")[0]
    assert before < 0.2 and after > 0.9
    click_row(page, "tub", 0)
    expect(page.get_by_role("button", name="Clear", exact=True)).to_be_disabled()

    page.locator("button", has_text="Intervene").first.click()
    settle(page)
    click_row(page, "either", 0)
    click_row(page, "lung", -1)
    expect(page.get_by_role("heading", name="Probability table of lung")).to_be_attached()
    go_to(page, "Network")
    go_to(page, "Query")
    assert drawn_edges(page)["lung", "either"] == "cut"
    assert card(page, "either")[0][2:] == [1, 1]
