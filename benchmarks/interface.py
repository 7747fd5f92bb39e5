"""Time the app in Chromium. Usage: [alarm|wide|long]...

Times run, on the browser's clock, from the key press or click to the frame after the last change to the
page or the graph. Each page is opened once, so it pays for whatever it loads first.
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

import mmhc_core as mmhc
from app import PAGES
from benchmarks import report
from benchmarks.cases import sample
from mmhc_core.examples import EXAMPLES
from tests.browser import SCREEN, chromium, link_to, on_player, serving

PLAYERS = ("MMPC", "Hill climbing")
STEPS = 7


@contextmanager
def new_visitor(browser: Browser) -> Iterator[Page]:
    with browser.new_context(viewport=SCREEN) as context:
        context.add_init_script(path=Path(__file__).with_suffix(".js"))
        context.set_default_timeout(45_000)
        yield context.new_page()


def finished(page: Page) -> float:
    """Wait for the page to come to rest. Milliseconds from the last input, or from navigation."""
    page.wait_for_function("clock.isQuiet(600)", polling=50)
    faults = page.locator("[data-testid=stException], [data-testid=stAlertContentError]").all_inner_texts()
    assert not faults, faults
    return float(page.evaluate("clock.changed - clock.input"))


def open_page(page: Page, title: str) -> float:
    link_to(page, title).click()
    return finished(page)


def step_through(page: Page, case: str, target: int) -> None:
    drawn, followed = [], []
    page.locator(".mmhc").focus()
    canvases = page.evaluate("clock.canvases.size")
    for _ in range(min(STEPS, on_player(page, "p.chapter.frames.length - 1 - p.step"))):
        step = on_player(page, "p.step")
        page.keyboard.press("ArrowRight")
        followed.append(finished(page))
        assert on_player(page, f"p.ui.caption.textContent === p.chapter.frames[{step + 1}].caption")
        if took := page.evaluate("clock.drawn && clock.drawn - clock.input"):  # some steps leave the graph
            drawn.append(took)
    for what, most, times in (("graph and caption", target, drawn), ("detail panels", 400, followed)):
        report.against(f"{case}: key to {what}, median of {len(times)}", most, median(times), "ms")
        report.against(f"{case}: key to {what}, slowest", None, max(times), "ms")
    new = page.evaluate("clock.canvases.size") - canvases
    report.verdict(f"{case}: no blink", "one canvas", f"{1 + new}", not new)


def move_control(page: Page, case: str, target: int | None, moves: int) -> None:
    times = []
    for move in range(moves):
        slider = page.get_by_test_id("stSidebar").get_by_role("slider").nth(move // 2)
        slider.press("ArrowRight" if move % 2 else "ArrowLeft")
        times.append(finished(page))
        if (learn := page.get_by_role("button", name="Learn", exact=True)).count():  # after a slow run
            learn.click()
            times[-1] += finished(page)
    report.against(f"{case}: control to new network, median of {moves}", target, median(times), "ms")


def tour(page: Page, case: str, step_target: int, control_target: int | None) -> None:
    """Every page, ending on the overview."""
    first, *rest = PAGES.values()
    for title in (*rest, first):
        took = open_page(page, title)
        if title == "Stability" and page.get_by_text("Consensus of").count():
            report.against(f"{case}: open Stability, until its own 200 resamples are done", None, took, "ms")
            title, took = "Stability, until its first picture", page.evaluate("clock.drawn - clock.input")
        report.against(f"{case}: open {title}", 1000, took, "ms")
        if title in PLAYERS:
            step_through(page, f"{case}, {title}", step_target)
        if title == "Network":
            move_control(page, case, control_target, 6 if control_target else 1)


def alarm(page: Page, url: str) -> None:
    page.goto(f"{url}/?dataset=alarm")
    report.against("Alarm: follow a link in a new browser", None, finished(page), "ms")
    tour(page, "Alarm", 50, 500)


def wide(page: Page, url: str) -> None:
    page.goto(f"{url}/data")
    finished(page)
    with tempfile.TemporaryDirectory() as folder:
        sample("alarm-27", 5000, 11)[0].to_csv(path := Path(folder, "tiles.csv"), index=False)
        page.locator("input[type=file]").first.set_input_files(path)
        page.get_by_role("heading", name=path.name).wait_for()
        report.against("999 variables: upload 5,000 rows", None, finished(page), "ms")
    report.against("999 variables: first network", None, open_page(page, "Overview"), "ms")
    tour(page, "999 variables", 100, None)


def long(page: Page, url: str) -> None:
    page.goto(f"{url}/?dataset=alarm&rows=1000000")
    report.against("A million rows: sample, prepare and learn", None, finished(page), "ms")
    tour(page, "A million rows", 50, None)


PARTS = {part.__name__: part for part in (alarm, wide, long)}


def main() -> None:
    mmhc.learn(EXAMPLES["asia"].table(), refine=True)  # compile first
    print(f"{report.machine()}, shared by the server and a browser without a graphics card.")
    report.targets()
    with chromium() as browser:
        started = time.time()
        with serving() as (url, _):
            with new_visitor(browser) as page:
                page.goto(url)
                finished(page)
                shown = page.evaluate("(performance.timeOrigin + clock.drawn) / 1000")
            report.against("From starting `mmhc` to the first network", 3, shown - started, "s")
            for name in sys.argv[1:] or PARTS:
                with new_visitor(browser) as page:
                    PARTS[name](page, url)


if __name__ == "__main__":
    main()
