import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser import choose, click, go_to, settle, upload

ROW = 30


def open_table(page, url, path, frame):
    frame.to_csv(path, index=False)
    page.goto(f"{url}/data")
    settle(page)
    upload(page, path)
    page.wait_for_url("**/network*")
    go_to(page, "Data")
    expect(page.get_by_role("heading", name=path.name)).to_be_visible()


def test_the_table_of_columns_keeps_its_place_and_every_click(page, url, tmp_path):
    cells = np.random.default_rng(0).choice(["no", "yes"], (80, 40))
    open_table(page, url, tmp_path / "wide.csv", pd.DataFrame(cells).add_prefix("q"))
    grid = page.get_by_test_id("stDataFrame").first
    scroller = grid.locator(".dvn-scroller")
    scroller.evaluate(f"each => each.scrollTo(0, {20 * ROW})")
    settle(page)
    box = grid.bounding_box()

    def tick(*rows, pause):
        for row in rows:
            page.mouse.click(box["x"] + 32, box["y"] + 35 + ROW * (row - 19.5), delay=30)
            page.wait_for_timeout(pause)
        settle(page)

    tick(20, 21, 22, pause=60)
    tick(23, 24, 25, 24, pause=220)
    expect(page.get_by_text("Left out q20, q21, q22, q23 and q25: by choice.")).to_be_visible()
    tick(26, pause=300)
    expect(page.get_by_text("34 of 40 in use")).to_be_visible()
    click(page, "Undo")
    expect(page.get_by_text("35 of 40 in use")).to_be_visible()
    expect(grid.get_by_test_id("glide-cell-0-26")).to_have_text("true")
    click(page, "None")
    tick(22, 26, pause=220)
    expect(page.get_by_text("2 of 40 in use")).to_be_visible()
    assert scroller.evaluate("each => each.scrollTop") == 20 * ROW and grid.bounding_box() == box


def test_levels_are_dragged_into_order_and_off_the_scale(page, url, tmp_path):
    frame = pd.DataFrame({"Roast": ["dark", "light", "medium roast", "tea"] * 15, "Sex": [*"fmm"] * 20})
    open_table(page, url, tmp_path / "coffee.csv", frame)
    choose(page, "Edit one column", "Roast")
    shelves = page.frame_locator("iframe[title*=sortable]").locator(".sortable-container-body")
    listed = page.get_by_test_id("stDataFrame").first.locator("td")

    def drag(level, to):
        to.scroll_into_view_if_needed()
        shelves.get_by_text(level).hover()
        box = to.bounding_box()
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=12)
        page.mouse.up()
        settle(page)

    drag("tea", shelves.last)
    drag("dark", shelves.get_by_text("medium roast"))
    expect(page.get_by_role("radio", name="Ordered")).to_be_checked()
    page.get_by_test_id("stDataFrame").first.scroll_into_view_if_needed()
    expect(listed.get_by_text("light · medium roast · dark · tea")).to_be_attached()
    expect(listed.get_by_text("4 levels, 1 off the scale")).to_be_attached()
    click(page, "Undo")
    expect(shelves.first.get_by_role("button")).to_have_text(["dark", "light", "medium roast"])


def test_a_level_survives_a_slow_drag_between_the_shelves(page, url, tmp_path):
    frame = pd.DataFrame({"Cup": ["grande", "kid size", "short", "tall", "venti"] * 12, "Sex": [*"fmm"] * 20})
    open_table(page, url, tmp_path / "cups.csv", frame)
    shelves = page.frame_locator("iframe[title*=sortable]").locator(".sortable-container-body")
    shelves.last.scroll_into_view_if_needed()
    shelves.get_by_text("kid size").hover()
    box = shelves.last.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=30)
    page.mouse.up()
    expect(page.get_by_role("radio", name="Ordered")).to_be_checked()
    expect(shelves.last.get_by_role("button")).to_have_text(["kid size"])
