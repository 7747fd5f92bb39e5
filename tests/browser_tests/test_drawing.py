"""What the player puts on its canvas, judged by geometry. One page shows many scenes."""

import numpy as np
import pytest

import mmhc_core as mmhc
from mmhc_core.examples import EXAMPLES
from mmhc_core.views.layout import layered, ring
from mmhc_core.views.mmpc_story import TargetStory
from mmhc_core.views.pictures import arc_roles, picture
from mmhc_core.views.query_views import card_layout
from mmhc_core.views.scene import encode
from mmhc_core.views.search_story import SearchStory
from mmhc_core.views.weights import weights_of
from tests.browser import bare_player, drawing_faults, mount, node_point, on_player
from tests.geometry import random_graph


@pytest.fixture
def player(page):
    return bare_player(page)


def test_no_example_misleads_in_any_view(player):
    for example in EXAMPLES.values():
        run = mmhc.learn(example.table(1000))
        names, truth = run.data.names, example.network.arcs if example.network else ()
        truth = tuple(filter(set(names).issuperset, truth))
        layout = layered(names, truth or run.arcs)
        missing = {arc: "missing" for arc in truth if {arc, arc[::-1]}.isdisjoint(run.arcs)}
        mount(player, encode([picture(names, arc_roles(run) | missing)], layout, weights_of(run)))
        assert drawing_faults(player) == [], example.key
        for scene in (SearchStory(run).scene(truth), TargetStory(run, names[-1]).scene(truth)):
            mount(player, encode([scene], layout))
            for step in (len(scene.frames) // 2, len(scene.frames)):
                on_player(player, f"p.seek({step})")
                assert drawing_faults(player) == [], (example.key, scene.title, step)


@pytest.mark.parametrize("seed", range(2))
def test_no_random_graph_misleads_even_in_a_layout_made_for_other_arcs(player, seed):
    for size in (5, 12, 30, 60, 100):
        names, arcs = random_graph(seed, size)
        stale = layered(names, random_graph(seed, size, 1)[1]) if seed else layered(names, arcs)
        for layout in (stale, ring(names)) if size <= 30 else (stale,):
            mount(player, encode([picture(names, dict.fromkeys(arcs, "extra"))], layout))
            assert drawing_faults(player) == [], size


def test_cards_opposite_arcs_and_a_neighbourhood_do_not_mislead(player):
    names, arcs = random_graph(3, 12)
    levels = {name: "abcde"[: 2 + i % 4] for i, name in enumerate(names)}
    bars = {name: [(level, 0.2, 0.2, 0.2) for level in levels[name]] for name in names}
    edges = dict.fromkeys([*arcs, arcs[0][::-1]], "arc")
    mount(player, encode([picture(names, edges, bars=bars)], card_layout(levels, arcs)))
    assert drawing_faults(player) == []
    names, arcs = random_graph(4, 300, 3)
    mount(player, encode([picture(names, dict.fromkeys(arcs, "arc"))], {}))
    assert drawing_faults(player) == []


def test_a_node_dropped_on_an_edge_or_a_node_hides_neither(player):
    names, arcs = random_graph(5, 15)
    mount(player, encode([picture(names, dict.fromkeys(arcs, "arc"))], layered(names, arcs)))
    for name, (a, b), share in zip(names, arcs, [0.5, 0, 0.5, 1, 0.3], strict=False):
        start, ends = node_point(player, name), np.array([node_point(player, a), node_point(player, b)])
        player.mouse.move(*start)
        player.mouse.down()
        player.mouse.move(*(ends[0] * share + ends[1] * (1 - share)), steps=3)
        player.mouse.up()
        assert drawing_faults(player) == []
    assert len(on_player(player, "p.graph.camera.moved")) >= 4


def test_a_node_is_painted_in_its_latest_role(player):
    colour = """(p.graph.network.redraw(), (({ x, y }) => [...p.graph.network.canvas.getContext()
        .getImageData(x, y - 13, 1, 1).data])(p.graph.network.canvasToDOM({ x: 0, y: 0 })))"""
    for role, fill in (("chosen", [240, 228, 66, 255]), ("given", [230, 159, 0, 255])):
        mount(player, encode([picture(["A", "B"], {}, {"A": role})], {"A": (0, 0), "B": (200, 0)}))
        assert on_player(player, colour) == fill


def test_hovering_lights_neighbours_and_a_bent_edge_can_be_clicked(player):
    layout = {"A": (0, 0), "B": (0, 100), "C": (0, 200), "D": (200, 0)}
    edges = dict.fromkeys([("A", "C"), ("B", "D")], "arc")
    mount(player, encode([picture(list(layout), edges)], layout))
    player.mouse.move(*node_point(player, "A"))
    assert on_player(player, "[...p.graph.lit]") == [0, 2]
    point = on_player(player, "p.graph.network.canvasToDOM(p.graph.strokes.get('0>2').points[9])")
    frame = player.locator("canvas").bounding_box()
    player.mouse.click(frame["x"] + point["x"], frame["y"] + point["y"])
    assert player.evaluate("window.heard") == ["pick", {"edge": ["A", "C"]}]
