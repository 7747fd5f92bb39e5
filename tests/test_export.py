import csv
import io
import struct
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pygraphviz
import pytest

import mmhc_core as mmhc
from mmhc_core.files import replay
from mmhc_core.files.export import FORMATS, Subject, write_atomically
from mmhc_core.files.figure import LONGEST_PNG, draw
from mmhc_core.files.networks import read_network
from mmhc_core.files.sheets import unprotected
from mmhc_core.views.palette import EDGES, SIGNS
from tests.awkward import NAMES, awkward_run, awkward_table

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def written(tmp_path):
    def write(name, subject=None, **options):
        mmhc.export(subject or awkward_run(), tmp_path / name, **options)
        return (tmp_path / name).read_bytes()

    return write


def cells(content):
    return [list(map(unprotected, row)) for row in csv.reader(io.StringIO(content.decode()))]


def groups(svg, kind):
    return [group for group in ElementTree.fromstring(svg).iter(f"{SVG}g") if group.get("class") == kind]


def places(svg):
    texts = filter(None, (group.findall(f"{SVG}text") for group in groups(svg, "node")))
    return {" ".join(t.text for t in own): (float(own[0].get("x")), float(own[0].get("y"))) for own in texts}


def test_the_figure_has_full_names_dashes_and_a_legend(written):
    run, svg = awkward_run(), written("a.svg")
    assert places(svg).keys() >= {*NAMES, "direction settled", "direction undetermined"}
    samples = len(
        places(svg).keys()
        & {*(s.legend for s in (*EDGES.values(), *SIGNS.values())), "wider: stronger evidence"}
    )
    dashed = ["stroke-dasharray" in edge.find(f"{SVG}path").attrib for edge in groups(svg, "edge")]
    assert (len(dashed), sum(dashed)) == (len(run.arcs) + samples, len(run.cpdag.reversible) + 1)
    assert written("a.PNG").startswith(b"\x89PNG") and written("a.pdf").startswith(b"%PDF")


def test_the_figure_keeps_the_layout_and_parts_nodes_that_overlap(capfd):
    layout = {"A": (0, 0), "B": (300, 100), "C": (-200, 400), "D": (-200, 400)}
    at = places(draw("svg", list(layout), {("A", "B"): "compelled", ("A", "C"): "compelled"}, layout))
    assert np.subtract(at["B"], at["A"]) == pytest.approx((300, 100), abs=1)
    assert np.abs(np.subtract(at["C"], at["D"])).max() > 30
    assert "touch" not in capfd.readouterr().err


def test_a_figure_of_a_thousand_variables_can_be_opened():
    names = [f"variable {i}" for i in range(1000)]
    edges = {(names[i // 3], names[i]): "compelled" for i in range(1, 1000)}
    assert max(struct.unpack(">II", draw("png", names, edges)[16:24])) <= LONGEST_PNG


def test_tables_load_back_and_hold_no_formula(written):
    run = awkward_run()
    assert cells(written("a.csv")) == [["from", "to"], *map(list, run.arcs)]
    assert b"'=1+1" in (table := written("a.csv", what="table"))
    assert cells(table) == [NAMES, *run.data.frame.to_numpy().tolist()]
    steps = pd.read_csv(io.BytesIO(written("a.csv", what="steps")))
    assert steps["kind"].tolist() == [step.kind for step in run.steps]
    assert steps["score"].iloc[-1] == pytest.approx(run.score)


@pytest.mark.parametrize("name", ["a.bif", "a.xdsl"])
def test_networks_load_back_with_their_probabilities(written, name):
    run = mmhc.learn(awkward_table(), ess=7)
    back, fitted = read_network(written(name, run), name), mmhc.fit(run.data, run.arcs, ess=7)
    assert sorted(back.arcs) == list(run.arcs)
    for variable in NAMES:
        np.testing.assert_allclose(back.tables[variable], fitted.tables[variable])


def test_graphs_and_projects_load_back(written):
    run = awkward_run()
    assert sorted(nx.parse_graphml(written("a.graphml")).edges) == list(run.arcs)
    assert pygraphviz.AGraph(string=written("a.gv").decode()).number_of_edges() == len(run.arcs)
    project = mmhc.open_project(written("a.mmhc", mmhc.Project(run, {"=1+1": (3, 4)})))
    assert (project.run.arcs, project.layout) == (run.arcs, {"=1+1": (3, 4)})


@pytest.mark.parametrize("settings", [{}, {"mmpc": False}])
def test_every_format_holds_an_empty_network(settings):
    run = mmhc.learn(pd.DataFrame({"A": list("aabb") * 10, "B": list("xy") * 20}), **settings)
    assert not run.arcs
    assert all(each.content(Subject(mmhc.Project(run), "A")) for each in FORMATS.values())


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.docx", {}, r"one of .*\.svg"),
        ("a", {}, "names no format"),
        ("a.csv", {"what": "replay"}, "arcs, table, steps"),
        ("a.bif", {"what": "arcs"}, "leave it out"),
        ("nowhere/a.csv", {}, "does not exist"),
        ("a.html", {"outcome": "nobody"}, "no variable named"),
        ("a.svg", {"outcome": "=1+1"}, "Only the report"),
    ],
)
def test_refusals_name_the_fix_and_write_nothing(tmp_path, name, options, message):
    with pytest.raises(mmhc.InputError, match=message):
        mmhc.export(awkward_run(), tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_only_a_run_or_a_project_is_exported(tmp_path):
    with pytest.raises(mmhc.InputError, match="Expected a Run"):
        mmhc.export(awkward_table(), tmp_path / "a.csv")


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Permission denied")

    write_atomically(path := tmp_path / "a.csv", b"old")
    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(mmhc.InputError, match="Permission denied"):
        write_atomically(path, b"new")
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"old"


def test_the_replay_holds_no_cell_and_says_what_it_leaves_out(monkeypatch):
    monkeypatch.setattr(replay, "MOST_TARGETS", 3)
    monkeypatch.setattr(replay, "MOST_SEARCH_FRAMES", 4)
    text = replay.replay_html(mmhc.Project(mmhc.learn(awkward_table().astype(str) + "-confidential")))
    assert "confidential" not in text
    assert "the 3 of 8 variables" in text and "the first 4 of" in text
