"""Graphs without probabilities: tables of arcs, lines such as `A -> B`, and Tetrad's text format."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass

from mmhc_core.errors import InputError, blaming_input
from mmhc_core.files.sheets import unprotected
from mmhc_core.graph.dag import Arc, as_arcs, link

HEADERS = (("from", "to"), ("source", "target"), ("parent", "child"), ("cause", "effect"))
FORWARD, BACKWARD = ("-->", "->", "→", "o->"), ("<--", "<-", "←", "<-o")
_SPACED_ARROW = re.compile(r"\s(-->|->|→|o->|<--|<-|←|<-o|---|--|<->|o-o)\s")
_TIGHT_ARROW = re.compile(r"(<->|-->|->|→|<--|<-|←)")
_FORMS = "Give one arc a line, as A,B or A -> B, or name two columns from and to."

Edge = tuple[str, str, str]  # a name, an arrow, a name


@dataclass(frozen=True)
class Reference:
    """A graph to compare with. It may leave some links without a direction."""

    names: tuple[str, ...]
    arcs: tuple[Arc, ...]
    undirected: tuple[Arc, ...] = ()


def read_edge_list(text: str) -> Reference:
    r"""The graph in any of the three forms. A pair that is listed both ways is undirected.

    >>> read_edge_list("A -> B\nB --- C")
    Reference(names=('A', 'B', 'C'), arcs=(('A', 'B'),), undirected=(('B', 'C'),))
    """
    if text.lstrip().startswith("Graph Nodes:"):
        return _read_tetrad(text)
    if (edges := _under_header(text)) is not None:
        return _reference((), edges)
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("# ")]
    if lines and (_SPACED_ARROW.search(lines[0]) or all(map(_TIGHT_ARROW.search, lines))):
        return _reference((), [edge for line in lines for edge in _chain(line.removesuffix(";"))])
    return _reference((), _without_header(text))


def _read_tetrad(text: str) -> Reference:
    """The nodes, then numbered edges, which may be followed by notes that are not needed here."""
    nodes, _, rest = text.lstrip().removeprefix("Graph Nodes:").partition("Graph Edges:")
    names = [name.strip() for name in nodes.split(";" if ";" in nodes else ",") if name.strip()]
    known, edges = set(names), []
    for line in re.findall(r"^[ \t]*\d+\.[ \t]+(.*)", rest, re.MULTILINE):
        a, arrow, b = _chain(line)[0]
        edges.append((a, arrow, b if b in known else b.partition(" ")[0]))
    return _reference(names, edges)


def _chain(line: str) -> list[Edge]:
    parts = (_SPACED_ARROW if _SPACED_ARROW.search(line) else _TIGHT_ARROW).split(line)
    if len(parts) < 3:
        raise InputError(f"The line {line[:60]!r} has no arrow. {_FORMS}")
    names = [re.sub(r'^"(.*)"$', r"\1", part.strip()) for part in parts[::2]]
    return list(zip(names, parts[1::2], names[1:], strict=False))


def _rows(text: str, separator: str) -> list[list[str]]:
    with blaming_input("The list of arcs is not valid CSV"):
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        return [[unprotected(cell.strip(" ")) for cell in row] for row in rows if "".join(row).strip()]


def _under_header(text: str) -> list[Edge] | None:
    first = text.lstrip("\r\n ").partition("\n")[0].lower()
    for separator in ",\t; ":
        header = next(iter(_rows(first, separator)), [])
        for start, end in HEADERS:
            if start in header and end in header and not _SPACED_ARROW.search(first):
                padded = (row + [""] * len(header) for row in _rows(text, separator)[1:])
                return [(row[header.index(start)], "->", row[header.index(end)]) for row in padded]
    return None


def _without_header(text: str) -> list[Edge]:
    for separator in "\t,; ":
        rows = _rows(text.strip(), separator)
        if rows and all(len(row) == 2 for row in rows):
            return [(parent, "->", child) for parent, child in rows]
    raise InputError(f"This is not a list of arcs. {_FORMS}")


def _reference(names: Iterable[str], edges: list[Edge]) -> Reference:
    pairs = set()
    for a, arrow, b in edges:
        if not a or not b:
            raise InputError(f"The arc {a!r} {arrow} {b!r} lacks a name at one end. {_FORMS}")
        pairs |= {(a, b)} if arrow in FORWARD else {(b, a)} if arrow in BACKWARD else {(a, b), (b, a)}
    arcs = tuple(arc for arc in as_arcs(pairs, "The list") if arc[::-1] not in pairs)
    mentioned = dict.fromkeys([*names, *(name for a, _, b in edges for name in (a, b))])
    return Reference(tuple(mentioned), arcs, tuple(sorted({link(*pair) for pair in pairs.difference(arcs)})))
