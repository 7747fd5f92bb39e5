"""Reading a network, or a graph to compare with, from a file of any supported format."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import PurePath

from mmhc_core import words
from mmhc_core.data import limits
from mmhc_core.data.read.text import encodings_of
from mmhc_core.data.read.unpack import PACKED_SUFFIXES, inner_name, unpacked
from mmhc_core.errors import InputError, blaming_input
from mmhc_core.files.bif import read_bif
from mmhc_core.files.formats import dagitty
from mmhc_core.files.formats.edge_lists import Reference, read_edge_list
from mmhc_core.files.formats.hugin import read_net
from mmhc_core.files.formats.xmlbif import read_xmlbif
from mmhc_core.files.graph_formats import DOT, read_dot, read_graphml
from mmhc_core.files.identifiers import restored
from mmhc_core.files.xdsl import read_xdsl
from mmhc_core.model.network import Network

NETWORK_SUFFIXES = (".bif", ".xdsl", ".xmlbif", ".bifxml", ".xml", ".net")
REFERENCE_SUFFIXES = (
    *NETWORK_SUFFIXES,
    ".csv",
    ".tsv",
    ".txt",
    ".dag",
    ".dot",
    ".gv",
    ".graphml",
    *PACKED_SUFFIXES,
)


def is_network(name: str) -> bool:
    """Whether a file is named as a network with probabilities is.

    >>> is_network("asia.bif.gz"), is_network("asia.csv.gz")
    (True, False)
    """
    return _suffix(name) in NETWORK_SUFFIXES


def _suffix(name: str) -> str:
    return PurePath(inner_name(name)).suffix.lower()


def read_network(content: bytes, name: str) -> Network:
    """The network in a BIF, XDSL, XMLBIF or NET file, checked, with its names as they were typed.

    >>> text = b"variable A { type discrete [2] {no, yes}; } probability (A) { table 0.1, 0.9; }"
    >>> read_network(text, "tiny.bif").tables["A"]
    array([0.1, 0.9])
    """
    suffix = _suffix(name)
    with _naming(name):
        if suffix not in NETWORK_SUFFIXES:
            raise InputError(f"The network files that can be read are {words.listing(NETWORK_SUFFIXES)}.")
        text = _decode(content)
        if text.lstrip().startswith("<") or suffix not in (".bif", ".net"):
            reader = read_xdsl if "<smile" in text else read_xmlbif
        else:
            reader = read_bif if suffix == ".bif" else read_net
        return restored(reader(text), text)


def read_reference(content: bytes, name: str, known: Collection[str] = ()) -> Reference:
    r"""The graph in a network file, or in a file of the graph alone. It is not checked for cycles.

    `known` holds the names of the variables that it is to be compared on.

    >>> read_reference(b"from,to\nA,B\n", "expected.csv").arcs
    (('A', 'B'),)
    """
    with _naming(name):
        text = _decode(content)
        if "<graphml" in text:
            return read_graphml(text)
        if dagitty.DAGITTY.match(text):
            return dagitty.read_dagitty(text)
        if DOT.match(text):
            return read_dot(text)
        if dagitty.MODEL_STRING.fullmatch(text):
            return dagitty.read_model_string(text)
        if not is_network(name):
            return read_edge_list(text, known)
    network = read_network(content, name)
    return Reference(network.names, network.arcs)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name} cannot be read. {error}") from error


def _decode(content: bytes) -> str:
    limits.check_size(len(content))
    if not (content := unpacked(content)).strip():
        raise InputError("It is empty. Choose another file.")
    if not (encodings := encodings_of(content)):
        raise InputError("It is not a text file. Export it as text.")
    with blaming_input("It is not a text file"):
        return content.decode(encodings[0]).removeprefix("\ufeff")
