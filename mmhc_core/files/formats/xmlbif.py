"""XMLBIF 0.3, the XML form of the Bayesian Interchange Format."""

from xml.etree.ElementTree import Element

from mmhc_core.errors import InputError
from mmhc_core.files.formats.declarations import Declarations
from mmhc_core.files.formats.xml_text import parse_xml
from mmhc_core.model.network import Network


def read_xmlbif(text: str) -> Network:
    """The network in the text of an XMLBIF file.

    >>> variable = "<VARIABLE><NAME>R&amp;D</NAME><OUTCOME>no</OUTCOME><OUTCOME>yes</OUTCOME></VARIABLE>"
    >>> table = "<DEFINITION><FOR>R&amp;D</FOR><TABLE>0.4 0.6</TABLE></DEFINITION>"
    >>> read_xmlbif(f"<BIF><NETWORK>{variable}{table}</NETWORK></BIF>").levels
    {'R&D': ('no', 'yes')}
    """
    root, declared = parse_xml(text), Declarations()
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].upper()
    for variable in root.iter("VARIABLE"):
        name = variable.findtext("NAME", "").strip()
        if variable.get("TYPE") in ("decision", "utility"):
            raise InputError(
                f"{name!r} is a {variable.get('TYPE')} node. Make it a chance node, or remove it."
            )
        declared.add_variable(name, _texts(variable, "OUTCOME") or _texts(variable, "VALUE"))
    for definition in [*root.iter("DEFINITION"), *root.iter("PROBABILITY")]:
        name = definition.findtext("FOR", "").strip()
        declared.add_flat_table(name, _texts(definition, "GIVEN"), definition.findtext("TABLE", ""))
    return declared.network()


def _texts(element: Element, tag: str) -> list[str]:
    return [(child.text or "").strip() for child in element.findall(tag)]
