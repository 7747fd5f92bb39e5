"""Reading a network, or a graph to compare with, from a file of any supported format."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import PurePath

from mmhc_core import words
from mmhc_core.data import limits
from mmhc_core.errors import InputError
from mmhc_core.files.bif import read_bif
from mmhc_core.files.formats.edge_lists import Reference, read_edge_list
from mmhc_core.files.formats.hugin import read_net
from mmhc_core.files.formats.xmlbif import read_xmlbif
from mmhc_core.files.identifiers import restored
from mmhc_core.files.xdsl import read_xdsl
from mmhc_core.model.network import Network

NETWORK_SUFFIXES = (".bif", ".xdsl", ".xmlbif", ".bifxml", ".xml", ".net")


def read_network(content: bytes, name: str) -> Network:
    """The network in a BIF, XDSL, XMLBIF or NET file, checked, with its names as they were typed.

    >>> text = b"variable A { type discrete [2] {no, yes}; } probability (A) { table 0.1, 0.9; }"
    >>> read_network(text, "tiny.bif").tables["A"]
    array([0.1, 0.9])
    """
    suffix = PurePath(name).suffix.lower()
    with _naming(name):
        if suffix not in NETWORK_SUFFIXES:
            raise InputError(f"The network files that can be read are {words.listing(NETWORK_SUFFIXES)}.")
        text = _decode(content)
        if text.lstrip().startswith("<") or suffix not in (".bif", ".net"):
            reader = read_xdsl if "<smile" in text else read_xmlbif
        else:
            reader = read_bif if suffix == ".bif" else read_net
        return restored(reader(text), text)


def read_reference(content: bytes, name: str) -> Reference:
    r"""The graph in a network file, a list of arcs or a Tetrad text file. It is not checked for cycles.

    >>> read_reference(b"from,to\nA,B\n", "expected.csv").arcs
    (('A', 'B'),)
    """
    if PurePath(name).suffix.lower() in NETWORK_SUFFIXES:
        network = read_network(content, name)
        return Reference(network.names, network.arcs)
    with _naming(name):
        return read_edge_list(_decode(content))


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name} cannot be read. {error}") from error


def _decode(content: bytes) -> str:
    """The text, as UTF-8 if it can be, or else in the declared encoding, or else as Western European."""
    limits.check_size(len(content))
    if not content.strip():
        raise InputError("It is empty. Choose another file.")
    marked = ["utf-16"] if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else []
    declared = re.findall(r"""\A<\?xml[^>]*encoding=["']([\w-]+)""", content[:200].decode("latin-1"))
    for encoding in (*marked, "utf-8-sig", *declared, "cp1252", "latin-1"):
        with suppress(UnicodeError, LookupError):
            if "\0" not in (text := content.decode(encoding)):
                return text
    raise InputError("It is not a text file. Unpack it, or export it as text.")
