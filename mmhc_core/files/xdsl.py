"""XDSL, the XML format of GeNIe and SMILE."""

from collections import Counter
from xml.etree.ElementTree import Comment, Element, SubElement

import numpy as np

from mmhc_core import words
from mmhc_core.errors import InputError
from mmhc_core.files.formats.comments import comments
from mmhc_core.files.formats.declarations import Declarations
from mmhc_core.files.formats.xml_text import parse_xml, printable, xml_document
from mmhc_core.files.identifiers import portable
from mmhc_core.model.network import Network
from mmhc_core.model.ranges import in_ranges


def write_xdsl(network: Network) -> str:
    """The text of an XDSL file, laid out in layers, with the original names as the nodes' captions.

    >>> from mmhc_core.examples import EXAMPLES
    >>> read_xdsl(write_xdsl(EXAMPLES["asia"].network)).parents["either"]
    ('lung', 'tub')
    """
    plain = portable(in_ranges(network))
    root = Element("smile", version="1.0", id="mmhc", numsamples="10000")
    root.extend(Comment(f" {comment} ") for comment in comments(network))
    nodes = SubElement(root, "nodes")
    for name in plain.order:  # GeNIe needs parents first
        node = SubElement(nodes, "cpt", id=name)
        node.extend(Element("state", id=level) for level in plain.levels[name])
        if plain.parents[name]:
            SubElement(node, "parents").text = " ".join(plain.parents[name])
        SubElement(node, "probabilities").text = " ".join(map(repr, plain.tables[name].ravel().tolist()))
    SubElement(root, "extensions").append(_drawing(plain, dict(zip(plain.names, network.names, strict=True))))
    return xml_document(root)


def _drawing(network: Network, captions: dict[str, str]) -> Element:
    genie = Element("genie", version="1.0", app="MMHC Explorer", name="mmhc")
    layers: dict[str, int] = {}
    filled = Counter[int]()
    for name in network.order:
        layer = layers[name] = max((layers[parent] + 1 for parent in network.parents[name]), default=0)
        left, top = 20 + 160 * filled[layer], 20 + 110 * layer
        filled[layer] += 1
        node = SubElement(genie, "node", id=name)
        SubElement(node, "name").text = printable(captions[name])
        SubElement(node, "interior", color="e5f6f7")
        SubElement(node, "outline", color="000080")
        SubElement(node, "font", color="000000", name="Arial", size="8")
        SubElement(node, "position").text = f"{left} {top} {left + 130} {top + 50}"
    return genie


def read_xdsl(text: str) -> Network:
    """The network of general and deterministic chance nodes in an XDSL file, named by their ids."""
    root, declared = parse_xml(text), Declarations()
    if root.find("dynamic") is not None:
        raise InputError("This is a dynamic network. Unroll it in GeNIe first.")
    nodes = root.findall("nodes/*")
    for node in nodes:
        if node.tag not in ("cpt", "deterministic"):
            raise InputError(
                f"{node.get('id')!r} is a {node.tag} node. Make it a chance node in GeNIe, or remove it."
            )
        declared.add_variable(node.get("id", ""), (state.get("id", "") for state in node.findall("state")))
    by_agrum = any(genie.get("app", "").startswith("aGrUM") for genie in root.iter("genie"))
    for node in nodes:
        name, parents = node.get("id", ""), node.findtext("parents", "").split()
        if node.tag == "cpt":
            parents = parents[::-1] if by_agrum else parents  # there the first parent changes fastest
            declared.add_flat_table(name, parents, node.findtext("probabilities", ""))
        else:
            _read_deterministic(declared, name, parents, node.findtext("resultingstates", "").split())
    return declared.network()


def _read_deterministic(declared: Declarations, name: str, parents: list[str], results: list[str]) -> None:
    table, levels = declared.add_table(name, parents), declared.levels[name]
    if len(results) * len(levels) != table.size:
        needed = words.count(table.size // len(levels), "resulting state")
        raise InputError(f"{name!r} needs {needed}, but has {len(results):,}. Give one for each row.")
    table.flat[:] = np.array(results)[:, None] == np.array(levels)
