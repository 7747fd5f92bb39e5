"""Start the app and drive it in Chromium."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from app import SECTIONS
from mmhc_core.views.scene import asset, script
from tests import geometry

FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
SCREEN = {"width": 1366, "height": 768}


def find_chromium():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def serving(
    *options, command=(sys.executable, "-m", "mmhc_core.cli"), cwd=Path(__file__).parents[1], env=None
):
    """Yields the app's address and its process."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    arguments = [*command, "--no-browser", "--port", str(port), *options]
    server = subprocess.Popen(arguments, cwd=cwd, env=env, stdout=subprocess.DEVNULL)
    url, direct = f"http://127.0.0.1:{port}", urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        for _ in range(3000):
            assert server.poll() is None, "the app ended as it started"
            try:
                direct.open(f"{url}/_stcore/health", timeout=5).close()
                break
            except OSError:
                time.sleep(0.02)
        yield url, server
    finally:
        server.kill()
        server.wait()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=FLAGS)


def watch_for_faults(context):
    """A list that gains each script error, console error, dialog, traceback and request to another host."""
    faults, local = [], ("http://127.0.0.1:", "ws://127.0.0.1:", "data:", "blob:", "file:", "about:")

    def logged(message):
        # On any page but the first, Streamlit looks for its server under that page's path too.
        probe = re.search(r"/[\w-]+/_stcore/(health|host-config)$", message.location["url"])
        if message.type == "error" and not probe:
            faults.append(message.text)

    def watch(page):
        page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
        page.on("websocket", lambda socket: socket.url.startswith(local) or faults.append(socket.url))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", logged)

    context.on("page", watch)
    context.add_init_script(
        """new MutationObserver(() => {
            const shown = document.querySelector('[data-testid=stException]:not([data-seen])');
            if (shown) console.error((shown.dataset.seen = shown.textContent));
        }).observe(document, { childList: true, subtree: true })"""
    )
    return faults


def settle(page):
    """Wait until Streamlit has been idle for a moment."""
    page.wait_for_selector("[data-testid=stSidebarUserContent] [data-testid=stSelectbox]")
    page.evaluate("window.idleSince = performance.now()")
    page.wait_for_function(
        """() => {
            const state = document.querySelector('[data-testid=stApp]').dataset.testScriptState;
            if (state !== 'notRunning') window.idleSince = performance.now();
            return performance.now() - window.idleSince > 350;
        }"""
    )


def link_to(page, title):
    """A page's link in the navigation, with its menu opened if it has one."""
    header = page.get_by_test_id("stHeader")
    if section := next(name for name, pages in SECTIONS.items() if title in pages.values()):
        header.get_by_text(section).filter(visible=True).first.click()
        return page.get_by_test_id("stTopNavPopover").get_by_role("menuitem", name=title, exact=True)
    return header.get_by_role("link", name=title, exact=True)


def go_to(page, title):
    link_to(page, title).click()
    settle(page)


def choose(page, label, option):
    box = page.get_by_role("combobox", name=label).first
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option).first.click()
    settle(page)


def click(page, name):
    page.get_by_role("button", name=name).first.click()
    settle(page)


def use_tool(page, name):
    page.get_by_role("radio", name=name).click()
    settle(page)


def upload(page, path):
    page.locator("input[type=file]").first.set_input_files(path)
    page.wait_for_timeout(300)
    settle(page)


def on_player(page, expression):
    """Evaluate JavaScript with `p` bound to the player on the page."""
    page.wait_for_selector(".mmhc canvas")
    return page.evaluate(
        f"() => {{ const p = document.querySelector('.mmhc').parentElement.player; return {expression} }}"
    )


def drawn_edges(page):
    """The role of each edge on screen, by the names at its ends."""
    titles = on_player(page, "p.scene.nodes.map(node => node.title)")
    drawn = on_player(page, "[...p.graph.drawn.edges].filter(([id]) => id[0] !== '_')")
    return {tuple(titles[int(end)] for end in edge.split(">")): role for edge, (role, _) in drawn}


def bare_player(page):
    """A page with the player's code and nothing else, for `mount`."""
    page.set_content(f"<style>{asset('player.css')}</style><div id=host></div>")
    page.add_script_tag(content=script())
    return page


def mount(page, scene):
    page.evaluate("scene => MMHC.mount(host, { scene }, (...heard) => (window.heard = heard))", scene)


def drawing_faults(page):
    """How the picture misleads, from its nodes' boxes and the lines that its edges put on the canvas."""
    boxes, lines = on_player(
        page,
        """(() => {
            const { body, canvas } = p.graph.network, ctx = canvas.getContext(), lines = [];
            p.graph.network.redraw();
            for (const id of body.edgeIndices) {
                const points = [];
                ctx.lineTo = ctx.moveTo = (x, y) => points.push([x, y]);
                body.edges[id].draw(ctx);
                lines.push([id, p.graph.strokes.get(id).style.arrow ? points.slice(0, -2) : points]);
            }
            delete ctx.lineTo, delete ctx.moveTo;
            const nodes = body.nodeIndices.map((id) => body.nodes[id]);
            return [nodes.map(({ id, x, y, shape }) => [id, x, y, shape.width, shape.height]), lines];
        })()""",
    )
    ends = {edge: tuple(map(int, edge.lstrip("_").split(">"))) for edge, _ in lines}
    on_top = {ends[edge]: points for edge, points in lines if edge[0] != "_"}
    bands = {frozenset(ends[edge]): (ends[edge], points) for edge, points in lines if edge[0] == "_"}
    bare = dict(band for pair, band in bands.items() if pair not in set(map(frozenset, on_top)))
    return geometry.faults({number: box for number, *box in boxes}, on_top | bare)


def node_point(page, name):
    """Where a node is in the window."""
    page.locator(".mmhc canvas").scroll_into_view_if_needed()
    number = on_player(page, "p.scene.nodes.map(node => node.title)").index(name)
    point = on_player(page, f"p.graph.network.canvasToDOM(p.graph.network.getPosition({number}))")
    frame = page.locator(".mmhc canvas").bounding_box()
    return frame["x"] + point["x"], frame["y"] + point["y"]


def drag_node(page, name, across, down):
    x, y = node_point(page, name)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + across, y + down, steps=5)
    page.mouse.up()
    settle(page)


def click_node(page, name):
    page.mouse.click(*node_point(page, name))
    settle(page)
