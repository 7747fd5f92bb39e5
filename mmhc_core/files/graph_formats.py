"""A graph without its probabilities, as DOT for Graphviz and GraphML for Gephi, yEd, igraph and networkx.

Each arc has the attribute `compelled`, which is false where an equivalent graph has it the other way round.
"""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement

from mmhc_core.files.formats.xml_text import printable, xml_document
from mmhc_core.graph.dag import Arc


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
