"""A reference graph laid over a table's variables, and the errors of a network against it.

Both graphs are cut down to the variables that they share, then compared as CPDAGs without knowledge, so an
arrow counts only where data could tell. A reference that no DAG fits is compared as it is drawn.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from mmhc_core import words
from mmhc_core.errors import InputError
from mmhc_core.graph.cpdag import cpdag, extension
from mmhc_core.graph.dag import Arc, as_arcs, link


@dataclass(frozen=True)
class Unmatched:
    """The names that only one side has. False if there are none."""

    learned: tuple[str, ...]
    reference: tuple[str, ...]

    def __bool__(self) -> bool:
        return bool(self.learned or self.reference)


@dataclass(frozen=True)
class Errors:
    """Every link of the two graphs. They point as learned, and missing ones as in the reference."""

    right: tuple[Arc, ...]
    misoriented: tuple[Arc, ...]  # in both graphs, but pointing opposite ways or compelled in only one
    extra: tuple[Arc, ...]
    missing: tuple[Arc, ...]

    @property
    def shd(self) -> int:
        return len(self.missing) + len(self.extra) + len(self.misoriented)


@dataclass(frozen=True)
class Match:
    """A reference over the variables that it shares with a table, under the table's names."""

    names: tuple[str, ...]
    unmatched: Unmatched
    arcs: tuple[Arc, ...]
    undirected: tuple[Arc, ...]

    @cached_property
    def dag(self) -> tuple[Arc, ...] | None:
        """The reference with every link directed, if that needs no cycle and no new collider."""
        links = self.arcs + self.undirected
        dag = extension(links, frozenset(self.arcs))
        return dag if len(dag) == len(links) else None

    @cached_property
    def marks(self) -> dict[Arc, Arc | None]:
        """For each link of the reference, the direction that it is held to, or None."""
        if self.dag is None:
            return {link(*arc): arc for arc in self.arcs} | dict.fromkeys(self.undirected)
        return cpdag(self.dag).marks()

    def shared(self, arcs: Iterable[Arc]) -> tuple[Arc, ...]:
        """Those of a network's arcs that lie among the shared variables."""
        return tuple(filter(set(self.names).issuperset, arcs))

    def errors(self, arcs: Iterable[Arc]) -> Errors:
        arcs = tuple(arcs)
        learned, theirs = self.shared(arcs), self.marks
        ours = cpdag(learned).marks()
        if len(learned) < len(arcs):  # an arrow may be fixed by a variable that the reference lacks
            ours |= {link(*arc): arc for arc in cpdag(arcs).compelled if theirs.get(link(*arc)) == arc}
        agrees = {arc: ours[link(*arc)] == theirs[link(*arc)] for arc in learned if link(*arc) in theirs}
        return Errors(
            right=tuple(arc for arc in agrees if agrees[arc]),
            misoriented=tuple(arc for arc in agrees if not agrees[arc]),
            extra=tuple(arc for arc in learned if arc not in agrees),
            missing=tuple(sorted(arc for arc in self.arcs + self.undirected if link(*arc) not in ours)),
        )


def match(
    ours: Sequence[str], names: Iterable[str], arcs: Iterable[Arc], undirected: Iterable[Arc] = ()
) -> Match:
    """Lay a reference graph over `names` and the ends of its links on the variables `ours`.

    A pair that is listed in both directions is undirected.

    >>> found = match(["A", "B", "C"], ["d"], [("a", "b"), ("b", "c")])
    >>> found.unmatched.reference, found.errors([("B", "A")]).missing
    (('d',), (('B', 'C'),))
    """
    arcs, undirected = as_arcs(arcs), as_arcs(undirected, "undirected")
    theirs = list(dict.fromkeys([*map(str, names), *(name for pair in arcs + undirected for name in pair)]))
    own = matching_names(theirs, ours)
    if len(own) < 2:
        raise InputError(
            f"The reference shares {words.count(len(own), 'variable')} with the data, but must share "
            f"two. It names {words.listing(theirs) or 'none'}; the data has {words.listing(ours)}. "
            "Rename its variables to match, or choose another reference."
        )
    directed, loose = (
        {(own[a], own[b]) for a, b in pairs if a in own and b in own} for pairs in (arcs, undirected)
    )
    loose = {link(*pair) for pair in loose} | {link(a, b) for a, b in directed if (b, a) in directed}
    shared = set(own.values())
    return Match(
        tuple(name for name in ours if name in shared),
        Unmatched(
            tuple(name for name in ours if name not in shared),
            tuple(name for name in theirs if name not in own),
        ),
        tuple(sorted(arc for arc in directed if link(*arc) not in loose)),
        tuple(sorted(loose)),
    )


def matching_names(theirs: Sequence[str], ours: Sequence[str]) -> dict[str, str]:
    """Our name for each of theirs that has one, whatever its case and surrounding spaces, unless that is
    ambiguous. Exact matches come first, then ever looser ones."""
    matches: dict[str, str] = {}
    forms: tuple[Callable[[str], str], ...] = (str, str.strip, lambda name: name.strip().casefold())
    for form in forms:
        groups: defaultdict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for side, (names, taken) in enumerate([(theirs, set(matches)), (ours, set(matches.values()))]):
            for name in names:
                if name not in taken:
                    groups[form(name)][side].append(name)
        matches |= {left[0]: right[0] for left, right in groups.values() if len(left) == len(right) == 1}
    return matches
