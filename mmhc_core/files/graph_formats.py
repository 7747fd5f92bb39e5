"""A graph without its probabilities, as DOT for Graphviz and GraphML for Gephi, yEd, igraph and networkx.

Each arc has the attribute `compelled`, which is false where an equivalent graph has it the other way round.
"""

import html
import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement

from mmhc_core.errors import InputError, blaming_input
from mmhc_core.files.formats.edge_lists import Reference, reference_of
from mmhc_core.files.formats.xml_text import parse_xml, printable, xml_document
from mmhc_core.graph.dag import Arc

DOT = re.compile(
    r"(?:\s|//.*\n|#.*\n|/\*(?s:.*?)\*/)*+(?:strict\s+)?(?:di)?graph\b[^{\n]*\s*\{", re.IGNORECASE
)
_DIRECTIONS = {"forward": "->", "back": "<-", "none": "--", "both": "--"}


def write_dot(names: Iterable[str], arcs: Iterable[Arc], reversible: Iterable[Arc] = ()) -> str:
    """The text of a DOT file, with the reversible arcs dashed.

    >>> print(write_dot(["A", "B"], [("A", "B")], [("A", "B")]), end="")
    digraph mmhc {
      "A" [label="A"];
      "B" [label="B"];
      "A" -> "B" [compelled=false, style=dashed];
    }
    """
    ids, undetermined = _ids(names), set(reversible)
    lines = [f"{_quoted(ids[name])} [label={_quoted(printable(name).replace('&', '&amp;'))}]" for name in ids]
    for parent, child in arcs:
        marks = "compelled=false, style=dashed" if (parent, child) in undetermined else "compelled=true"
        lines.append(f"{_quoted(ids[parent])} -> {_quoted(ids[child])} [{marks}]")
    return "digraph mmhc {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def write_graphml(names: Iterable[str], arcs: Iterable[Arc], reversible: Iterable[Arc] = ()) -> str:
    """The text of a GraphML file.

    >>> '<edge source="R&amp;D" target="B">' in write_graphml(["R&D", "B"], [("R&D", "B")])
    True
    """
    ids, undetermined = _ids(names), set(reversible)
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for key, owner, kind in (("label", "node", "string"), ("compelled", "edge", "boolean")):
        SubElement(root, "key", {"id": key, "for": owner, "attr.name": key, "attr.type": kind})
    graph = SubElement(root, "graph", id="mmhc", edgedefault="directed")
    for name in ids:
        SubElement(SubElement(graph, "node", id=ids[name]), "data", key="label").text = printable(name)
    for parent, child in arcs:
        edge = SubElement(graph, "edge", source=ids[parent], target=ids[child])
        SubElement(edge, "data", key="compelled").text = (
            "false" if (parent, child) in undetermined else "true"
        )
    return xml_document(root)


def read_dot(text: str) -> Reference:
    """The graph of a DOT file. Nodes go by their labels, if those differ.

    >>> read_dot('digraph { 0 [label="A"]; 0 -> B; B -> C [dir=none] }')
    Reference(names=('A', 'B', 'C'), arcs=(('A', 'B'),), undirected=(('B', 'C'),))
    """
    import pygraphviz

    with blaming_input("The DOT text has a fault"):
        graph = pygraphviz.AGraph(string=text, strict=False)
    labels = {str(node): _unescaped(node.attr.get("label") or "", node) for node in graph.nodes()}
    usual = "forward" if graph.is_directed() else "none"
    edges = [
        (str(edge[0]), _DIRECTIONS.get(edge.attr.get("dir") or usual, "->"), str(edge[1]))
        for edge in graph.edges()
        if "invis" not in (edge.attr.get("style") or "")
    ]
    return _labelled(labels, edges)


def _unescaped(label: str, node: str) -> str:
    plain = re.sub(r"\\(.)", lambda found: {"n": "\n", "N": node}.get(found[1], found[1]), label)
    return node if label[:1] in ("<", "{") and not node.startswith(label[0]) else html.unescape(plain)


def read_graphml(text: str) -> Reference:
    """The graph of a GraphML file. Nodes go by their labels or names, if those differ.

    >>> read_graphml(write_graphml(["A", "B"], [("A", "B")])).arcs
    (('A', 'B'),)
    """
    root = parse_xml(text)
    if (graph := root.find("{*}graph")) is None:
        raise InputError("The GraphML holds no graph. Export it again.")
    keys = {
        key.get("id")
        for key in root.iterfind("{*}key")
        if key.get("attr.name", "").lower() in ("label", "name")
    }
    labels = {}
    for node in graph.iterfind(".//{*}node"):
        given = [data.text for data in node.iterfind("{*}data") if data.get("key") in keys]
        labels[node.get("id", "")] = next(filter(None, given), node.findtext(".//{*}NodeLabel", "").strip())
    usual = str(graph.get("edgedefault") != "undirected").lower()
    edges = [
        (
            edge.get("source", ""),
            "->" if edge.get("directed", usual) == "true" else "--",
            edge.get("target", ""),
        )
        for edge in graph.iterfind(".//{*}edge")
    ]
    return _labelled(labels, edges)


def _labelled(labels: dict[str, str], edges: list[tuple[str, str, str]]) -> Reference:
    names = {node: label or node for node, label in labels.items()}
    names = names if len(set(names.values())) == len(names) else {node: node for node in names}
    return reference_of(names.values(), [(names.get(a, a), arrow, names.get(b, b)) for a, arrow, b in edges])


def _ids(names: Iterable[str]) -> dict[str, str]:
    """Each name itself, unless it holds control characters."""
    ids = {name: printable(name) for name in names}
    taken = set(ids)
    for name in ids:
        while ids[name] != name and ids[name] in taken:
            ids[name] += "_"
        taken.add(ids[name])
    return ids


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
