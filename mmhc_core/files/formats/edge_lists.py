"""Graphs without probabilities: tables of arcs, adjacency matrices, lines of arrows, and Tetrad's text."""

import csv
import io
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass

from mmhc_core.errors import InputError, blaming_input
from mmhc_core.files.sheets import unprotected
from mmhc_core.graph.dag import Arc, as_arcs, link

HEADERS = (
    ("from", "to"),
    ("source", "target"),
    ("parent", "child"),
    ("cause", "effect"),
    ("tail", "head"),
    ("src", "dst"),
)
FORWARD, BACKWARD = ("-->", "->", "→", "o->"), ("<--", "<-", "←", "<-o")
_SPACED_ARROW = re.compile(r"\s(-->|->|→|o->|<--|<-|←|<-o|---|--|<->|o-o)\s")
_TIGHT_ARROW = re.compile(r"(<->|-->|->|→|<--|<-|←)")
_GENERIC = re.compile(
    r"(v|x|var|variable|node|vertex|col|column|name)?[ ._]?([01])\t(?(1)\1)[ ._]?[12]|start\tend",
    re.IGNORECASE,
)
_FORMS = "Give one arc a line, as A,B or A -> B, or name two columns from and to."

Edge = tuple[str, str, str]  # a name, an arrow, a name


@dataclass(frozen=True)
class Reference:
    """A graph to compare with. It may leave some links without a direction."""

    names: tuple[str, ...]
    arcs: tuple[Arc, ...]
    undirected: tuple[Arc, ...] = ()


def read_edge_list(text: str, known: Collection[str] = ()) -> Reference:
    r"""The graph in any of these forms. A pair that is listed both ways is undirected.

    The `known` names of variables help to tell a header from a first arc.

    >>> read_edge_list("A -> B\nB --- C")
    Reference(names=('A', 'B', 'C'), arcs=(('A', 'B'),), undirected=(('B', 'C'),))
    """
    if text.lstrip().startswith("Graph Nodes:"):
        return _read_tetrad(text)
    if (matrix := _read_matrix(text)) is not None:
        return matrix
    if (edges := _under_header(text)) is not None:
        return reference_of((), edges)
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("# ")]
    if lines and (_SPACED_ARROW.search(lines[0]) or all(map(_TIGHT_ARROW.search, lines))):
        return reference_of(
            (), [edge for line in lines for part in _statements(line) for edge in _chain(part)]
        )
    return reference_of((), _two_columns(text, known))


def _read_tetrad(text: str) -> Reference:
    """The nodes, then numbered edges, which may be followed by notes that are not needed here."""
    nodes, _, rest = text.lstrip().removeprefix("Graph Nodes:").partition("Graph Edges:")
    names = [name.strip() for name in nodes.split(";" if ";" in nodes else ",") if name.strip()]
    known, edges = set(names), []
    for line in re.findall(r"^[ \t]*\d+\.[ \t]+(.*)", rest, re.MULTILINE):
        a, arrow, b = _chain(line)[0]
        edges.append((a, arrow, b if b in known else b.partition(" ")[0]))
    return reference_of(names, edges)


def _statements(line: str) -> list[str]:
    """The parts between semicolons or commas, if each has an arrow."""
    parts = re.split("[;,]", line := line.rstrip(";,"))
    return parts if all(_TIGHT_ARROW.search(part) or _SPACED_ARROW.search(part) for part in parts) else [line]


def _chain(line: str) -> list[Edge]:
    parts = (_SPACED_ARROW if _SPACED_ARROW.search(line) else _TIGHT_ARROW).split(line)
    if len(parts) < 3:
        raise InputError(f"The line {line[:60]!r} has no arrow. {_FORMS}")
    names = [re.sub(r'^"(.*)"$', r"\1", part.strip()) for part in parts[::2]]
    return list(zip(names, parts[1::2], names[1:], strict=False))


def _rows(text: str, separator: str) -> list[list[str]]:
    with blaming_input("The list of arcs is not valid CSV"):
        text = re.sub(r"(?m) +(?=\r?$)", "", text) if separator == " " else text
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        return [[unprotected(cell.strip(" ")) for cell in row] for row in rows if "".join(row).strip()]


def _under_header(text: str) -> list[Edge] | None:
    first = text.lstrip("\r\n ").partition("\n")[0].lower()
    for separator in ",\t; ":
        header = next(iter(_rows(first, separator)), [])
        for start, end in HEADERS:
            if start in header and end in header and not _SPACED_ARROW.search(first):
                padded = (row + [""] * len(header) for row in _aligned(_rows(text, separator))[1:])
                return _edges_in([dict(zip(header, row, strict=False)) for row in padded], start, end)
    return None


def _edges_in(rows: list[dict[str, str]], start: str, end: str) -> list[Edge]:
    """Gephi says which edges are undirected. bnlearn's table of strengths lists every pair, both ways."""
    pairs = {(row[start], row[end]) for row in rows}
    if rows and {"strength", "direction"} <= rows[0].keys() and all(pair[::-1] in pairs for pair in pairs):
        with blaming_input("Each strength and direction must be a number"):
            rows = [
                row
                for row in rows
                if all(float(row[share].replace(",", ".")) >= 0.5 for share in ("strength", "direction"))
            ]
    return [
        (row[start], "--" if row.get("type", "").lower() == "undirected" else "->", row[end]) for row in rows
    ]


def _aligned(rows: list[list[str]]) -> list[list[str]]:
    """The rows without R's row names, which have no name of their own."""
    shifted = len(rows) > 1 and all(len(row) == len(rows[0]) + 1 and row[-1] for row in rows[1:])
    return [rows[0], *(row[1:] for row in rows[1:])] if shifted else rows


def _two_columns(text: str, known: Collection[str]) -> list[Edge]:
    text = re.sub(r"(?m) \{(?:'.*)?\}(?=\r?$)", "", text)  # the attributes that networkx writes
    for separator in "\t,; ":
        rows = _rows(text.strip("\r\n "), separator)
        numbered = bool(rows) and len(rows[0]) == 3 and not rows[0][0]
        pairs = [row[1:] for row in rows] if numbered else _aligned(rows)
        if pairs and all(len(row) == 2 and row[0] not in FORWARD + BACKWARD for row in pairs):
            headed = pairs is not rows or _is_header(pairs, known)
            return [(parent, "->", child) for parent, child in pairs[headed:]]
    raise InputError(f"This is not a list of arcs. {_FORMS}")


def _is_header(rows: list[list[str]], known: Collection[str]) -> bool:
    """Whether the first row names columns, as V1 and V2 do, and not variables."""
    first, later = rows[0], {name for row in rows[1:] for name in row}
    if not later or later.intersection(first):
        return False
    folded = {name.casefold() for name in known}
    if any(name.casefold() in folded for name in later):
        return not any(name.casefold() in folded for name in first)
    stem = first[0].rstrip("01")
    return bool(_GENERIC.fullmatch("\t".join(first))) and not any(
        name.rstrip("0123456789") == stem for name in later
    )


def _read_matrix(text: str) -> Reference | None:
    """A square table under names, in which a cell that is not 0 is an arc from its row to its column."""
    for separator in ",\t; ":
        header, *body = _rows(text, separator) or [[]]
        size, names = len(body), header[-len(body) :]
        if (
            size < 2
            or len(header) not in (size, size + 1)
            or {len(row) for row in body} not in ({size}, {size + 1})
        ):
            continue
        sources = (
            [row[0] for row in body]
            if len(body[0]) > size and {row[0] for row in body} == set(names)
            else names
        )
        weights = [[_weight(cell) for cell in row[-size:]] for row in body]
        cells = {
            (a, b): w
            for a, row in zip(sources, weights, strict=True)
            for b, w in zip(names, row, strict=True)
        }
        if None in cells.values() or len(set(names)) < size or any(cells[name, name] for name in names):
            continue
        if all(
            weight in (0, 1, -1) and bool(weight) == bool(cells[b, a]) for (a, b), weight in cells.items()
        ):
            # causal-learn marks both ends of an edge: -1 at a tail, and 1 at a head
            cells = {
                (a, b): weight and not (weight == 1 and cells[b, a] == -1) for (a, b), weight in cells.items()
            }
        return reference_of(names, [(a, "->", b) for (a, b), weight in cells.items() if weight])
    return None


def _weight(cell: str) -> float | None:
    with suppress(ValueError):
        return float(
            {"": "0", "na": "0", ".": "0", "false": "0", "true": "1"}.get(
                cell.lower(), cell.replace(",", ".")
            )
        )
    return None


def reference_of(names: Iterable[str], edges: list[Edge]) -> Reference:
    pairs = set()
    for a, arrow, b in edges:
        if not a or not b:
            raise InputError(f"The arc {a!r} {arrow} {b!r} lacks a name at one end. {_FORMS}")
        pairs |= {(a, b)} if arrow in FORWARD else {(b, a)} if arrow in BACKWARD else {(a, b), (b, a)}
    arcs = tuple(arc for arc in as_arcs(pairs, "The list") if arc[::-1] not in pairs)
    mentioned = dict.fromkeys([*names, *(name for a, _, b in edges for name in (a, b))])
    return Reference(tuple(mentioned), arcs, tuple(sorted({link(*pair) for pair in pairs.difference(arcs)})))
