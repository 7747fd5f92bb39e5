"""XML as text, for the formats that are built on it."""

import re
from xml.etree import ElementTree

from mmhc_core.errors import blaming_input


def parse_xml(text: str) -> ElementTree.Element:
    with blaming_input("The XML is not well formed, so save it again from the program that made it"):
        return ElementTree.fromstring(text.lstrip())


def xml_document(root: ElementTree.Element) -> str:
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def printable(text: str) -> str:
    r"""Text with an escape in place of each character that XML cannot hold.

    >>> printable("a\x01 & b")
    'a\\u0001 & b'
    """
    return re.sub(
        "[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", lambda match: f"\\u{ord(match[0]):04x}", text
    )
