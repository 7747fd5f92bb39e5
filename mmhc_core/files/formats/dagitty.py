"""DAGitty's text format, and the model string of bnlearn."""

import re
from collections.abc import Iterable, Iterator

from mmhc_core.errors import InputError
from mmhc_core.files.formats.edge_lists import Edge, Reference, reference_of
from mmhc_core.files.identifiers import identifiers
from mmhc_core.graph.dag import Arc, parents_of

DAGITTY = re.compile(
    r"""\s*(?:[\w.]+\s*(?:<-|=)\s*)?(?:dagitty\s*\(\s*['"]\s*)?(?:dag|pdag|mag|pag)\b[\w ]*\s*\{"""
)
MODEL_STRING = re.compile(r"""\s*(?:\[1\] +)?["']?((?:\s*\[[^\[\]]+\])+)["']?\s*""")
_STRING = r'"(?:[^"\\]|\\.)*"'
_ARROWS = ("<->", "@->", "<-@", "@-@", "--@", "@--", "->", "<-", "--")
_TOKEN = re.compile(rf"{_STRING}|\[(?:{_STRING}|[^\]\"])*\]|{'|'.join(_ARROWS)}|[\w.]+|[^\s;,]")


def read_dagitty(text: str) -> Reference:
    """The graph, without its layout and the roles of its nodes.

    >>> read_dagitty('dag { bb="0,0,1,1" A [exposure] A -> { B "C c" } }').arcs
    (('A', 'B'), ('A', 'C c'))
    """
    tokens = [
        token for token in _TOKEN.findall(text[text.index("{") + 1 :]) if token == "[" or token[0] != "["
    ]
    for place in reversed([place for place, token in enumerate(tokens) if token == "="]):
        del tokens[max(0, place - 1) : place + 2]
    edges: list[Edge] = []
    return reference_of(_block(iter(tokens), edges), edges)


def _block(tokens: Iterator[str], edges: list[Edge], depth: int = 0) -> list[str]:
    """The names up to the closing brace. Adds the edges among them to `edges`."""
    names: list[str] = []
    last: list[str] = []
    arrow = ""
    for token in tokens:
        if token == "}" and not arrow:
            return names
        if token in _ARROWS and last and not arrow:
            arrow = token.replace("@", "o")
            continue
        if token == "{" and depth < 20:
            group = _block(tokens, edges, depth + 1)
        elif re.fullmatch(rf"{_STRING}|[\w.]+", token):
            group = [re.sub(r'\\(["\\])', r"\1", token[1:-1]) if token[0] == '"' else token]
        else:
            raise InputError(
                f"The DAGitty text has {token!r} where a name belongs. Copy it again from DAGitty."
            )
        edges += [(a, arrow, b) for a in last for b in group] if arrow else []
        names, last, arrow = names + group, group, ""
    raise InputError("The DAGitty text lacks its closing brace. Check that the file is complete.")


def write_dagitty(names: Iterable[str], arcs: Iterable[Arc]) -> str:
    """The text to paste into DAGitty, or to give to its R package.

    >>> write_dagitty(["A", "B b"], [("A", "B b")]).splitlines()
    ['dag {', 'A', '"B b"', 'A -> "B b"', '}']
    """
    lines = [*map(_quoted, names), *(f"{_quoted(parent)} -> {_quoted(child)}" for parent, child in arcs)]
    return "\n".join(["dag {", *lines, "}", ""])


def _quoted(name: str) -> str:
    plain = re.fullmatch(r"\w+", name, re.ASCII) and name.lower() not in ("graph", "node", "edge")
    return name if plain else '"' + re.sub(r'(["\\])', r"\\\1", name) + '"'


def read_model_string(text: str) -> Reference:
    """The graph of a text that `MODEL_STRING` matches.

    >>> read_model_string("[A][B][C|A:B]").arcs
    (('A', 'C'), ('B', 'C'))
    """
    whole = re.sub(r"\s*\n\s*", "", text.strip().removeprefix("[1] "))  # R wraps long ones
    families = [family.partition("|") for family in re.findall(r"\[([^\[\]]+)\]", whole)]
    edges = [
        (parent.strip(), "->", child.strip())
        for child, _, parents in families
        if parents
        for parent in parents.split(":")
    ]
    return reference_of((child.strip() for child, _, _ in families), edges)


def write_model_string(names: Iterable[str], arcs: Iterable[Arc]) -> str:
    """The text for bnlearn's `model2network`. A name that it cannot hold is spelled as in BIF.

    >>> write_model_string(["A", "Rate: Bus"], [("A", "Rate: Bus")])
    '[A][Rate_Bus|A]\\n'
    """
    spelled, parents = identifiers(names, "v"), parents_of(arcs)
    spelled = {name: other if re.search(r"[\[\]|:\n]", name) else name for name, other in spelled.items()}
    given = {name: ":".join(spelled[parent] for parent in parents.get(name, ())) for name in spelled}
    return "".join(f"[{spelled[name]}{given[name] and '|'}{given[name]}]" for name in spelled) + "\n"
