"""NET, the language of Hugin, as far as it describes discrete chance nodes."""

import re

import numpy as np

from mmhc_core.errors import InputError
from mmhc_core.files.formats.declarations import Declarations
from mmhc_core.model.network import Network

_STRING = r'"(?:[^"\\]|\\.)*+"'
_BLOCK = re.compile(rf'\s*+([^{{}}]*+)\{{((?:{_STRING}|[^{{}}"]++)*+)\}}')
_ATTRIBUTE = re.compile(rf'\s*+(\w++)\s*+=((?:{_STRING}|[^;"]++)*+);?')


def read_net(text: str) -> Network:
    """The network in the text of a NET file.

    >>> read_net('net {} node A { states = ("<5" "5+"); } potential (A) { data = (0.1 0.9); }').levels
    {'A': ('<5', '5+')}
    """
    text = re.sub(rf"({_STRING})|%[^\n]*", lambda match: match[1] or "", text).rstrip()
    declared, potentials, position = Declarations(), [], 0
    while position < len(text):
        block = _BLOCK.match(text, position)
        head = block[1].strip() if block else text[position:].strip()
        if block and (node := re.fullmatch(r"(?:discrete\s+)?node\s+(.+)", head)):
            declared.add_variable(node[1], _states(_attribute(block[2], "states")))
        elif block and (potential := re.fullmatch(r"potential\s*\((.*)\)", head, re.DOTALL)):
            potentials.append((potential[1], _attribute(block[2], "data")))
        elif not block or head.split()[:1] != ["net"]:
            raise InputError(
                f"A whole net, node or potential block should start at {head[:40]!r}. "
                "Check that the file is complete and has only discrete chance nodes."
            )
        position = block.end()
    for family, data in potentials:
        name, _, parents = family.partition("|")
        declared.add_flat_table(name.strip(), parents.split(), re.sub("[()]", " ", data))
        _scale(declared.tables[name.strip()])
    return declared.network()


def _scale(table: np.ndarray) -> None:
    """Hugin lets a row hold weights, such as counts, and divides them by their sum."""
    sums = table.sum(axis=-1, keepdims=True)
    np.divide(table, sums, out=table, where=(sums > 0) & np.isfinite(sums) & (table >= 0).all())


def _attribute(body: str, wanted: str) -> str:
    position = 0
    while attribute := _ATTRIBUTE.match(body, position):
        if attribute[1] == wanted:
            return attribute[2]
        position = attribute.end()
    return ""


def _states(value: str) -> list[str]:
    quoted = [re.sub(r'\\(["\\])', r"\1", text[1:-1]) for text in re.findall(_STRING, value)]
    return quoted or value.strip().strip("()").split()
