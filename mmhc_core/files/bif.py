"""BIF, the Bayesian Interchange Format, in bnlearn's dialect and in the older one with quoted names."""

import re
from collections.abc import Iterator
from itertools import product

import numpy as np

from mmhc_core import words
from mmhc_core.errors import InputError
from mmhc_core.files.formats.comments import comments
from mmhc_core.files.formats.declarations import Declarations, probabilities
from mmhc_core.files.identifiers import portable
from mmhc_core.model.network import Network
from mmhc_core.model.ranges import in_ranges

_REMARK = re.compile(
    r"""("[^"\n]*")|(?<![^\s;{}])(?://[^\n]*|/\*.*?(?:\*/|\Z))"""
    r"""|(?<=[;{}])\s*+property\s(?![^;{}\n]*+\}\s*;)(?:"[^"\n]*"|[^;])*+(?:;|\Z)""",
    re.DOTALL,
)
_INSIDE = r"""(?:"[^"\n]*"|[^{}"]++|")*+"""
_BLOCK = re.compile(
    rf"\s*+(network|variable|probability)\b({_INSIDE})\{{((?:{_INSIDE}\{{{_INSIDE}\}})*+{_INSIDE})\}}\s*+;?"
)
_ROW = re.compile(r"\((.*)\)([^()]*)", re.DOTALL)


def write_bif(network: Network) -> str:
    """The text of a BIF file that bnlearn, pgmpy and pyAgrum load. See `name_mapping` for changed names.

    >>> from mmhc_core.examples import EXAMPLES
    >>> write_bif(EXAMPLES["asia"].network).splitlines()[2:4]
    ['variable asia {', '  type discrete [ 2 ] { yes, no };']
    """
    plain = portable(in_ranges(network))
    lines = ["network mmhc {", "}"]
    for name in plain.names:
        levels = plain.levels[name]
        lines += [f"variable {name} {{", f"  type discrete [ {len(levels)} ] {{ {', '.join(levels)} }};", "}"]
    for name in plain.names:
        lines += _table_lines(plain, name)
    return "\n".join([*(f"// {comment}" for comment in comments(network)), *lines, ""])


def _table_lines(network: Network, name: str) -> Iterator[str]:
    parents = network.parents[name]
    yield f"probability ( {name} | {', '.join(parents)} ) {{" if parents else f"probability ( {name} ) {{"
    rows = network.tables[name].T.reshape(len(network.levels[name]), -1).T  # first parent changes fastest
    configurations = product(*(network.levels[parent] for parent in reversed(parents)))
    for labels, row in zip(configurations, rows.tolist(), strict=True):
        start = f"({', '.join(reversed(labels))})" if parents else "table"
        yield f"  {start} {', '.join(map(repr, row))};"
    yield "}"


def read_bif(text: str) -> Network:
    """The network in the text of a BIF file.

    >>> read_bif("variable A { type discrete [2] {<5, 5+}; } probability (A) { table 0.1, 0.9; }").levels
    {'A': ('<5', '5+')}
    """
    declared, blocks = Declarations(), list(_blocks(text))
    for keyword, head, body in blocks:
        if keyword == "variable":
            _read_variable(declared, head.strip().strip('"'), body)
    for keyword, head, body in blocks:
        if keyword == "probability":
            _read_table(declared, head.strip().removeprefix("(").removesuffix(")"), body)
    return declared.network()


def _blocks(text: str) -> Iterator[tuple[str, ...]]:
    """The keyword, head and body of each `keyword head { body }`, without comments and properties."""
    if "//" in text or "/*" in text or "property" in text:
        for _ in range(2):  # a property after a comment is found once the comment has gone
            text = _REMARK.sub(lambda match: match[1] or " ", text)
    text, position = text.rstrip(), 0
    while position < len(text):
        block = _BLOCK.match(text, position)
        if not block:
            near = " ".join(text[position:].lstrip()[:40].split())
            raise InputError(
                f"A whole network, variable or probability block should start at {near!r}. "
                "Check that the file is BIF and is complete."
            )
        yield block.groups()
        position = block.end()


def _items(text: str, spaces_part: bool = True) -> list[str]:
    """Names in quotes, or parted by commas, or failing that by spaces."""
    if '"' in text:
        return [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|([^\s,|]+)', text)]
    return [item.strip() for item in text.split(",")] if "," in text or not spaces_part else text.split()


def _read_variable(declared: Declarations, name: str, body: str) -> None:
    found = re.search(r"discrete\s*\[\s*(\d{1,9})\s*\]\s*\{(.*)\}", body, re.DOTALL)
    levels = _items(found[2], spaces_part=found[1] != "1") if found else []
    if found and len(levels) != int(found[1]):
        raise InputError(f"{name!r} declares {found[1]} levels but lists {len(levels)}. Make them agree.")
    declared.add_variable(name, levels)


def _read_table(declared: Declarations, head: str, body: str) -> None:
    family = [head.strip()] if head.strip() in declared.levels else _items(head.replace("|", ","))
    name, *parents = family or [""]
    table = declared.add_table(name, parents)
    size = table.shape[-1]
    positions = [{level: at for at, level in enumerate(declared.levels[parent])} for parent in parents]
    for entry in filter(None, map(str.strip, body.split(";"))):
        if entry.startswith("table"):  # here the variable's own level changes slowest
            numbers = probabilities(entry.removeprefix("table"), table.size, name)
            table[...] = np.reshape(numbers, (size, -1)).T.reshape(table.shape)
        elif entry.startswith("default"):
            table[np.isnan(table[..., 0])] = probabilities(entry.removeprefix("default"), size, name)
        elif (row := _ROW.match(entry)) and len(labels := _items(row[1], len(parents) != 1)) == len(parents):
            for parent, label, known in zip(parents, labels, positions, strict=True):
                if label not in known:
                    raise InputError(words.unknown(f"level of {parent}", label, known))
            table[tuple(map(dict.__getitem__, positions, labels))] = probabilities(row[2], size, name)
        else:
            raise InputError(
                f"The table of {name!r} holds {entry[:40]!r}. A row needs one level of each parent in "
                "brackets, then the probabilities."
            )
