"""Network files, graph files and CSV, in and out."""

import csv
import gzip
import io
from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pyagrum as gum
import pygraphviz
import pytest

from mmhc_core.errors import InputError
from mmhc_core.examples import EXAMPLES
from mmhc_core.files.bif import write_bif
from mmhc_core.files.formats.dagitty import write_dagitty, write_model_string
from mmhc_core.files.graph_formats import write_dot, write_graphml
from mmhc_core.files.identifiers import identifiers, name_mapping, portable
from mmhc_core.files.networks import read_network, read_reference
from mmhc_core.files.sheets import unprotected, write_csv
from mmhc_core.files.xdsl import write_xdsl
from mmhc_core.model.network import Network

NAMES = (
    *("Größe (cm), <5", "<img src=x onerror=alert(1)> href", "R&D *a* [b](c) $5 <5", "=1+1", "'=1+1", "-x"),
    *("table", "Table", "table1", "variable", "property", "123", 'say "hi"', "a\\b\\", "a b", "a_b", "A_B"),
    *("x // y /* z", "a--b-->", "A -> B", "{a};|", "日本", "中国", "two\nlines", "&amp;", "bell\x07"),
)
ARCS = tuple(pairwise(NAMES))
TABLE = np.array([[[0.1, 0.9], [0.2, 0.8], [0.3, 0.7]], [[0.4, 0.6], [1, 0], [0.75, 0.25]]])
NUMBERS = "0.1 0.9 0.2 0.8 0.3 0.7 0.4 0.6 1 0 0.75 0.25"
BIF = """network n { property author = "me; {you}"; }
// probability ( A ) {
variable A { type discrete [ 2 ] { a, b }; property position = (1, 2); }
variable B { /* three */ type discrete [ 3 ] { u, v, w }; }
variable C { type discrete [ 2 ] { x, y }; }
probability ( A ) { table 0.5, 0.5; }
probability ( B ) { table 0.333, 0.333, 0.333; }
probability ( C | A, B ) {
  (b, w) .75, .25; (a, u) 1e-1, 0.9; default 0.2, 0.8; (a, w) 0.3, 0.7; (b, u) 0.4, 0.6; (b, v) 1, 0;
}"""
OLD_BIF = """network "n" { }
variable "A" { type discrete[2] { "a" "b" }; } variable "B" { type discrete[3] { "u" "v" "w" }; }
variable "C" { type discrete[2] { "x" "y" }; }
probability ( "A" ) { table 0.5 0.5 ; } probability ( "B" ) { table 0.5 0.5 0 ; }
probability ( "C" "A" "B" ) { table 0.1 0.2 0.3 0.4 1 0.75 0.9 0.8 0.7 0.6 0 0.25 ; }"""
NET = """net { name = "50% {x}"; } % a comment
node A { label = "states = ;"; states = ("a" "b"); } discrete node B { states = ("u" "v" "w"); }
node C { states = ("x" "y"); }
potential (A) { data = (0.5 0.5); } potential (B |) { data = (0.5 0.5 0); }
potential (C | A B) { data = (((0.1 0.9)(0.2 0.8)(0.3 0.7)) % A = a
  ((0.4 0.6)(1 0)(0.75 0.25))); }"""
XDSL = f"""<smile><nodes>
<cpt id="A"><state id="a"/><state id="b"/><probabilities>0.5 0.5</probabilities></cpt>
<deterministic id="B"><state id="u"/><state id="v"/><state id="w"/>
  <parents>A</parents><resultingstates>w u</resultingstates></deterministic>
<cpt id="C"><state id="x"/><state id="y"/><parents>A B</parents><probabilities>{NUMBERS}</probabilities></cpt>
</nodes></smile>"""
XMLBIF = f"""<BIF><NETWORK>
<VARIABLE><NAME>A</NAME><OUTCOME>a</OUTCOME><OUTCOME>b</OUTCOME></VARIABLE>
<VARIABLE><NAME>B</NAME><OUTCOME>u</OUTCOME><OUTCOME>v</OUTCOME><OUTCOME>w</OUTCOME></VARIABLE>
<VARIABLE><NAME>C</NAME><OUTCOME>x</OUTCOME><OUTCOME>y</OUTCOME></VARIABLE>
<DEFINITION><FOR>A</FOR><TABLE>0.5 0.5</TABLE></DEFINITION>
<DEFINITION><FOR>B</FOR><TABLE>0.5 0.5 0</TABLE></DEFINITION>
<DEFINITION><FOR>C</FOR><GIVEN>A</GIVEN><GIVEN>B</GIVEN><TABLE>{NUMBERS}</TABLE></DEFINITION>
</NETWORK></BIF>"""
FILES = {"n.bif": BIF, "old.BIF": OLD_BIF, "n.net": NET, "n.xdsl": XDSL, "n.xml": XMLBIF}


@pytest.fixture(scope="module")
def awkward():
    random = np.random.default_rng(0)
    levels = {name: (NAMES * 2)[at : at + 2 + at % 3] for at, name in enumerate(NAMES)}
    parents = {name: NAMES[max(0, at - 2) : at] if at % 7 else () for at, name in enumerate(NAMES)}
    tables = {
        n: random.dirichlet([0.2] * len(levels[n]), [len(levels[p]) for p in parents[n]]) for n in NAMES
    }
    return Network(NAMES, levels, parents, tables)


@pytest.mark.parametrize(("write", "name"), [(write_bif, "n.bif"), (write_xdsl, "n.xdsl")])
def test_an_export_loads_back_exactly(awkward, write, name):
    for network in (awkward, EXAMPLES["child"].network):
        back = read_network(write(network).encode(), name)
        assert (back.levels, back.parents) == (network.levels, network.parents)
        assert all(np.array_equal(back.tables[name], network.tables[name]) for name in network.names)


def test_pyagrum_loads_our_bif(awkward, tmp_path):
    (tmp_path / "n.bif").write_text(write_bif(awkward), "ascii")
    theirs, ours = gum.loadBN(str(tmp_path / "n.bif")), portable(awkward)
    assert theirs.names() == set(ours.names)
    for name in ours.names:
        assert theirs.variable(name).labels() == ours.levels[name]
        table = theirs.cpt(name).reorganize(list(reversed(ours.family(name))))
        assert np.array(table.tolist()) == pytest.approx(ours.tables[name], abs=1e-7)


def test_identifiers_differ_even_in_lower_case_and_plain_names_stay(awkward):
    found = identifiers(NAMES, "v")
    assert len({written.lower() for written in found.values()}) == len(NAMES)
    assert (found["a_b"], found["table1"]) == ("a_b", "table_1")
    mapping = name_mapping(awkward).query("level == ''").set_index("variable")["written as"]
    assert mapping.to_dict() == {name: written for name, written in found.items() if name != written}
    assert name_mapping(EXAMPLES["asia"].network).empty


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_format_is_read_in_its_own_order(name, encoding):
    network = read_network(FILES[name].replace("\n", "\r\n").encode(encoding), name)
    assert network.levels == {"A": ("a", "b"), "B": ("u", "v", "w"), "C": ("x", "y")}
    assert network.parents["C"] == ("A", "B") and network.tables["C"] == pytest.approx(TABLE)
    assert network.tables["B"].sum(axis=-1) == pytest.approx(1, abs=1e-12)


def test_names_are_read_as_typed():
    assert "Asy/Patch" in EXAMPLES["child"].network.levels["ChestXray"]
    assert read_network(BIF.replace("C ", "Größe ").encode("cp1252"), "n.bif").names[2] == "Größe"
    assert read_network(XDSL.encode(), "n.xdsl").tables["B"].tolist() == [[0, 0, 1], [1, 0, 0]]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("n.bif", "0.5, 0.5", "0.5, 0.7", "sums to 1.2"),
        ("n.bif", "0.5, 0.5", "1.5, -0.5", "not from 0 to 1"),
        ("n.bif", "0.5, 0.5", "0.5, half", "'half', which is not a number"),
        ("n.bif", "0.5, 0.5", "1", "where it needs 2"),
        ("n.bif", "default 0.2, 0.8;", "", "lacks some probabilities"),
        ("n.bif", "(b, w)", "(b, z)", "no level of B named 'z'"),
        ("n.bif", "(b, w)", "(b)", "one level of each parent"),
        ("n.bif", "A, B )", "A, Z )", "no variable named 'Z'"),
        ("n.bif", "{ x, y }", "{ x, x }", "level 'x' more than once"),
        ("n.bif", "{ x, y }", "{ x, y, z }", "declares 2 levels but lists 3"),
        ("n.bif", "variable C", "variable A", "declared twice"),
        ("n.bif", "probability ( A ) { table 0.5, 0.5; }", "", "'A' has no probability table"),
        ("n.bif", "( A ) { table", "( A | C ) { default", "cycle"),
        ("n.bif", "A, B )", "A" + ", B" * 20 + " )", "too large"),
        ("n.bif", "// probability ( A ) {", "// renamed {id}", "damaged"),
        ("n.net", "discrete node", "continuous node", "only discrete chance nodes"),
        ("n.xdsl", "deterministic", "noisymax", "'B' is a noisymax node"),
        ("n.xdsl", "w u", "w", "needs 2 resulting states"),
        ("n.xml", "</BIF>", "", "not well formed"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(name, old, new, message):
    with pytest.raises(InputError, match=f"{name} cannot be read.*{message}"):
        read_network(FILES[name].replace(old, new).encode(), name)


@pytest.mark.parametrize("name", FILES)
def test_a_file_cut_short_anywhere_is_refused(name):
    for end in range(len(FILES[name])):
        with pytest.raises(InputError):
            read_network(FILES[name][:end].encode(), name)


@pytest.mark.parametrize(
    "text",
    [
        "from,to\nA,B b\nB b,C\n",
        "A,B b\r\nB b, C",
        "A\tB b\n\nB b\tC\n",
        "To;From;strength\nB b;A;1\nC;B b;0,5\n",
        '"","from","to"\n"1","A","B b"\n"2","B b","C"\n',
        "A -> B b\nC <- B b\n",
        "# expected\nA->B b→C",
    ],
)
def test_edge_lists_in_every_form(text):
    reference = read_reference(text.encode(), "expected.txt")
    assert (reference.names, reference.arcs) == (("A", "B b", "C"), (("A", "B b"), ("B b", "C")))


@pytest.mark.parametrize(
    "text",
    [
        "dag { A -> B ; B -> C }",
        'dag {\nbb="0,0,1,1"\nA [exposure,pos="-1.2,0.5"]\nB [pos="0,1"]\nA -> B [pos="1,1"]\nC <- B\n}\n',
        "g <- dagitty('dag{ A->B->{C} A }')",
        "[A][B|A][C|B]",
        '[1] "[A][B|A][C|B]"',
        "  [A][B|A]\n  [C|B]\n",
        ",A,B,C\nA,0,1,0\nB,0,0,1\nC,0,0,0\n",
        "from,A,B,C\nB,0,0,0.7\nA,0,-2,0\nC,0,0,0\n",
        "A\tB\tC\n0\t1\t0\n0\t0\t1\n0\t0\t0\n",
        "  A B C\nA 0 1 0\nB 0 0 1\nC 0 0 0\n",
        "A,B,C\n0,-1,0\n1,0,-1\n0,1,0\n",
        "V1,V2\nA,B\nB,C\n",
        "Node 1;Node 2\nA;B\nB;C\n",
        "0,1\nA,B\nB,C\n",
        ",0,1\n0,A,B\n1,B,C\n",
        '"from" "to"\n"1" "A" "B"\n"2" "B" "C"\n',
        '     from to \n[1,] "A"  "B"\n[2,] "B"  "C"\n',
        '"V1" "V2"\n"1" "A" "B"\n"2" "B" "C"\n',
        "// ours\ndigraph G {\n node [shape=box]\n A -> B -> C\n}",
        'strict digraph { 0 [label=A]; 1 [label="B"]; 2 [label="C"]; 0 -> 1; 2 -> 1 [dir=back] }',
        "\n".join(nx.generate_graphml(nx.DiGraph(["AB", "BC"]))),
    ],
)
def test_every_way_to_write_a_chain(text):
    reference = read_reference(text.encode(), "graph.txt")
    assert (sorted(reference.names), reference.arcs) == (list("ABC"), (("A", "B"), ("B", "C")))
    assert not reference.undirected


def test_a_first_arc_is_not_taken_for_a_header():
    assert len(read_reference(b"V1,V2\nV3,V4\n", "g.csv").arcs) == 2
    assert len(read_reference(b"0,1\n1,2\n2,3\n", "g.csv").arcs) == 3
    assert read_reference(b"von,nach\nA,B\n", "g.csv", known="ABC").arcs == (("A", "B"),)


@pytest.mark.parametrize("write", [write_dot, write_graphml, write_dagitty])
def test_a_graph_loads_back_exactly(write):
    reference = read_reference(write(NAMES[:-1], ARCS[:-1]).encode(), "graph.txt")
    assert (reference.names, reference.arcs) == (NAMES[:-1], tuple(sorted(ARCS[:-1])))


def test_a_model_string_respells_only_what_it_cannot_hold():
    text = write_model_string(["a b", "x:y", "z"], [("a b", "z"), ("x:y", "z")])
    assert read_reference(text.encode(), "model.txt").arcs == (("a b", "z"), ("x_y", "z"))


def test_packed_networks_and_weights():
    assert read_network(gzip.compress(BIF.encode()), "n.bif.gz").tables["C"] == pytest.approx(TABLE)
    assert read_reference(gzip.compress(BIF.encode()), "n.bif.gz").arcs == (("A", "C"), ("B", "C"))
    assert read_network(NET.replace("0.75 0.25", "3 1").encode(), "n.net").tables["C"] == pytest.approx(TABLE)


def test_tetrad_text_keeps_isolated_nodes_and_undirected_edges():
    text = (
        "Graph Nodes:\nA;B;C;D\n\nGraph Edges:\n1. A --> B dd nl\n2. C --- B\n\nGraph Attributes:\nBIC: 1\n"
    )
    reference = read_reference(text.encode(), "graph.txt")
    assert reference.names == tuple("ABCD")
    assert (reference.arcs, reference.undirected) == ((("A", "B"),), (("B", "C"),))


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"a,b,c\n1,2,3",
        b"from,to\nA",
        b"A -> A",
        b"A -> B\nC",
        b"PK\3\4\0",
        b"dag { A -> }",
        b"digraph { A -> }",
    ],
)
def test_what_is_not_an_edge_list_is_refused(content):
    with pytest.raises(InputError, match=r"arcs\.csv cannot be read"):
        read_reference(content, "arcs.csv")


def test_our_own_exports_serve_as_references(awkward):
    text = write_csv(pd.DataFrame(ARCS, columns=["from", "to"]).assign(compelled=True))
    assert read_reference(text.encode(), "arcs.csv").arcs == tuple(sorted(ARCS))
    assert read_reference(write_bif(awkward).encode(), "n.bif").arcs == awkward.arcs
    assert read_reference(b"from,to\n", "arcs.csv").arcs == ()


def test_graphml_loads_in_networkx():
    graph = nx.parse_graphml(write_graphml([*NAMES[:-1], "alone"], ARCS[:-1], ARCS[:1]))
    assert list(graph) == [*NAMES[:-1], "alone"]
    assert nx.get_edge_attributes(graph, "compelled") == {arc: arc != ARCS[0] for arc in ARCS[:-1]}
    assert len(nx.parse_graphml(write_graphml(["bell\x07", "bell\\u0007"], []))) == 2


def test_graphviz_draws_the_names_as_they_are():
    graph = pygraphviz.AGraph(string=write_dot(NAMES, ARCS, ARCS[:1]))
    assert (len(graph.nodes()), len(graph.edges())) == (len(NAMES), len(ARCS))
    assert [tuple(edge) for edge in graph.edges() if edge.attr["style"] == "dashed"] == [ARCS[0]]
    drawn = graph.draw(format="svg", prog="dot").decode()
    assert ">a\\b\\</text>" in drawn and "<img" not in drawn


def test_csv_cells_cannot_be_formulas_and_numbers_stay_numbers():
    risky = ["=1+1", "+A1", "-1+2", "-1 to < 2+A1", "@SUM(1)", "\t=1", " =1", "'=1"]
    safe = ["-1", "-3.5 to < -1.9", "+2.5", "-1e-3", "'tis", 'a,"b"\nc']
    frame = pd.DataFrame(
        {"=h": pd.Categorical([*risky, *safe, None]), "n": -1.5, "text": [*risky, *safe, None]}
    )
    header, *rows = csv.reader(io.StringIO(write_csv(frame)))
    assert header == ["'=h", "n", "text"]
    assert rows == [[cell, "-1.5", cell] for cell in [*("'" + cell for cell in risky), *safe, ""]]
    assert [unprotected(row[0]) for row in rows] == [*risky, *safe, ""]
    assert write_csv(pd.DataFrame({"a": [None, "x"]})) == 'a\n""\nx\n'


@pytest.mark.parametrize("text", ["A -> B; B -> C;", "A->B, B->C", "A -> B,\nB -> C"])
def test_a_line_may_hold_several_arcs(text):
    assert read_reference(text.encode(), "g.txt").arcs == (("A", "B"), ("B", "C"))


@pytest.mark.parametrize(
    ("text", "arcs", "undirected"),
    [
        ("Source,Target,Type\nA,B,Directed\nB,C,Undirected", [("A", "B")], [("B", "C")]),
        ("from,to,strength,direction\nA,B,1,.9\nB,A,1,.1\nB,C,.1,1\nC,B,.1,0", [("A", "B")], []),
        ("A B {}\nB C {'weight': 2}\n", [("A", "B"), ("B", "C")], []),
    ],
)
def test_what_other_tools_write_beside_an_arc(text, arcs, undirected):
    found = read_reference(text.encode(), "g.csv")
    assert (list(found.arcs), list(found.undirected)) == (arcs, undirected)


def test_an_arrow_is_no_name():
    with pytest.raises(InputError, match="not a list of arcs"):
        read_reference(b"graph TD\nA --> B\nB --> C", "g.txt")
