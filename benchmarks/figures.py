"""Processor time for a figure of 5,000 variables, and for the player's steps on 100.

Run it with `python -m benchmarks.figures`.
"""

import os

import numpy as np

from mmhc_core import learn
from mmhc_core.files.figure import draw
from mmhc_core.views.layout import layered
from mmhc_core.views.mmpc_story import TargetStory
from mmhc_core.views.scene import encode
from mmhc_core.views.search_story import SearchStory
from tests.browser import bare_player, chromium, mount, on_player
from tests.geometry import random_graph
from tests.networks import random_data

EVERY_STEP = """p.chapter.frames.map((_, step) => {
    const start = performance.now();
    p.seek(step);
    p.graph.network.redraw();
    return performance.now() - start;
})"""


def figures() -> None:
    names, arcs = random_graph(0, 5000, 1.2)
    for kind in ("svg", "pdf", "png"):
        before = sum(os.times()[:4])  # with Graphviz's processes
        draw(kind, names, dict.fromkeys(arcs, "compelled"))
        print(f"{kind}, 5,000 variables, {len(arcs):,} arcs: {sum(os.times()[:4]) - before:.1f} s")


def steps() -> None:
    run = learn(random_data(np.random.default_rng(0), [3] * 100, 3000, False))
    layout = layered(run.data.names, run.arcs)
    busiest = max(run.data.names, key=lambda name: len(run.candidate_sets[name]))
    with chromium() as browser:
        page = bare_player(browser.new_page())
        for scene in (TargetStory(run, busiest).scene(), SearchStory(run).scene()):
            mount(page, encode([scene], layout))
            median, most = np.percentile(on_player(page, EVERY_STEP), [50, 100])
            print(f"{scene.title}, {len(run.arcs)} arcs: a step takes {median:.0f} ms, at most {most:.0f} ms")


if __name__ == "__main__":
    figures()
    steps()
