"""Figures: that they never mislead, and that each option does what it says."""

import re
import struct
from xml.etree import ElementTree

import numpy as np
import pytest

import mmhc_core as mmhc
from mmhc_core.errors import Cancelled, InputError
from mmhc_core.examples import EXAMPLES
from mmhc_core.files.figure import Figure, FigureOptions
from mmhc_core.views.layout import layered, node_size
from mmhc_core.views.pictures import arc_roles
from mmhc_core.views.weights import weights_of
from tests.geometry import faults, random_graph
from tests.test_export import SVG, groups, places


def misleads(figure):
    """From the outlines and lines in the SVG. An edge ends at the tip of its arrowhead."""

    def points(element):
        pairs = re.findall(r"(-?[\d.]+),(-?[\d.]+)", element.get("d") or element.get("points"))
        return np.array(pairs, float)

    svg, boxes, lines = figure.file("svg"), {}, {}
    for node in groups(svg, "node"):
        if (number := int(node.findtext(f"{SVG}title"))) < len(figure.names):
            outline = points(node.find(f"{SVG}path"))
            boxes[number] = [*(outline.min(0) + outline.max(0)) / 2, *np.ptp(outline, axis=0)]
    for edge in groups(svg, "edge"):
        if (arc := tuple(map(int, edge.findtext(f"{SVG}title").split("->"))))[0] in boxes:
            tips = [points(head)[1] for head in edge.findall(f"{SVG}polygon")]
            lines[arc] = np.vstack([points(edge.find(f"{SVG}path")), *tips])
    assert len(lines) == len(figure.edges)
    return faults(boxes, lines, slack=6)


@pytest.mark.parametrize("size", [6, 15, 40, 100, 250])
def test_no_figure_misleads(size):
    names, arcs = random_graph(size, size, 1.3)
    stale = layered(names, random_graph(0, size, 1)[1]) if size < 100 else {}
    assert misleads(Figure(names, dict.fromkeys(arcs, "arc"), stale)) == []


@pytest.fixture(scope="module")
def figure():
    run = mmhc.learn(EXAMPLES["asia"].table())
    return lambda **options: Figure(
        run.data.names, arc_roles(run), weights=weights_of(run), options=FigureOptions(**options)
    )


def test_width_shows_strength_and_a_mark_the_sign(figure):
    def widths(**options):
        edges = groups(figure(legend=False, **options).file("svg"), "edge")
        return {edge.findtext(f"{SVG}title"): edge.find(f"{SVG}path").get("stroke-width") for edge in edges}

    assert float(widths()["4->7"]) > 1.5 * float(widths()["5->7"])  # bronchitis and either, into dyspnoea
    assert len(set(widths(strengths=False).values())) == 1
    assert "+" in places(figure().file("svg")) and "+" not in places(figure(signs=False).file("svg"))


def test_greyscale_and_highlights(figure):
    svg = figure(greyscale=True, highlight=["lung"]).file("svg")
    assert all(len(set(bytes.fromhex(colour))) == 1 for colour in re.findall(r'"#(\w{6})"', svg.decode()))
    assert "◆ lung" in places(svg)
    with pytest.raises(InputError, match="lungs"):
        figure(highlight=["lungs"])


@pytest.mark.parametrize("width", [85, 175])
def test_a_figure_has_the_width_of_its_column(figure, width):
    made = figure(width_mm=width)
    points = float(ElementTree.fromstring(made.file("svg")).get("width").removesuffix("pt"))
    assert points == pytest.approx(width / 25.4 * 72, abs=2)
    assert struct.unpack(">I", made.file("png")[16:20])[0] == pytest.approx(width / 25.4 * 300, abs=8)
    assert 7 < made.text_size < 10.5


def test_direction(figure):
    for axis, direction in enumerate(["across", "down"]):
        made = figure(direction=direction)
        at = dict(zip(made.names, made.plan.boxes[:, axis], strict=True))
        assert all(at[a] < at[b] for a, b in made.edges)


@pytest.mark.parametrize("phase", ["Placing", "Routing"])
def test_a_large_figure_can_be_cancelled(phase):
    def cancel(progress):
        if progress.phase.startswith(phase):
            raise Cancelled

    names, arcs = random_graph(0, 2000 if phase == "Placing" else 50)
    with pytest.raises(Cancelled):
        Figure(names, dict.fromkeys(arcs, "arc"), progress=cancel).file("svg")


def test_tiers_are_rows_in_order_and_unlinked_variables_share_one():
    arcs = [("c", "free"), ("free", "a"), ("a", "b"), ("x", "y")]
    layout = layered([*"abcdxy", "free", "p", "q"], arcs, tiers=[["a", "b"], ["c", "d"]])
    down = {name: y for name, (_, y) in layout.items()}
    assert down["a"] == down["b"] < down["c"] == down["d"] < down["p"] == down["q"] == max(down.values())


def test_many_components_fill_a_canvas_rather_than_a_line():
    names = [f"variable {i}" for i in range(62)]
    width, height = np.ptp([*layered(names, zip(names[::2], names[1::2], strict=True)).values()], axis=0)
    assert 0.8 < width / height < 2 and width < 10 * node_size(names[-1])[0]
