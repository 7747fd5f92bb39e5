"""A learned network against a reference: the errors, their stages, and which graph scores higher.

Both graphs are cut down to the variables that they share, then compared as CPDAGs without knowledge, so an
arrow counts only where data could tell. A reference that no DAG fits is compared as it is drawn.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from mmhc_core import words
from mmhc_core.analysis.explain import REASONS, decide
from mmhc_core.analysis.shortfall import why_not_found
from mmhc_core.errors import InputError
from mmhc_core.graph.cpdag import cpdag, extension
from mmhc_core.graph.dag import Arc, as_arcs, find_cycle, link, parents_of
from mmhc_core.structure.facts import Pair, Result
from mmhc_core.structure.run import Run

SCORE_COLUMNS = (
    "variable", "learned parents", "learned score", "reference parents", "reference score", "difference",
)  # fmt: skip


@dataclass(frozen=True)
class Unmatched:
    """The names that only one side has. False if there are none."""

    learned: tuple[str, ...]
    reference: tuple[str, ...]

    def __bool__(self) -> bool:
        return bool(self.learned or self.reference)


@dataclass(frozen=True, eq=False)
class Comparison:
    """Pairs use the run's names. They point as learned, and missing ones as in the reference."""

    run: Run = field(repr=False)
    names: tuple[str, ...] = field(repr=False)  # the shared variables
    unmatched: Unmatched
    arcs: tuple[Arc, ...] = field(repr=False)  # the reference, over the shared variables
    undirected: tuple[Arc, ...] = field(repr=False)

    @cached_property
    def learned(self) -> tuple[Arc, ...]:
        """The run's arcs among the shared variables."""
        shared = set(self.names)
        return tuple(arc for arc in self.run.arcs if shared.issuperset(arc))

    @cached_property
    def dag(self) -> tuple[Arc, ...] | None:
        """The reference with every link directed, if that needs no cycle and no new collider."""
        links = self.arcs + self.undirected
        dag = extension(links, frozenset(self.arcs))
        return dag if len(dag) == len(links) else None

    @cached_property
    def reference_marks(self) -> dict[Arc, Arc | None]:
        """For each link of the reference, the direction that it is held to, or None."""
        if self.dag is None:
            return {link(*arc): arc for arc in self.arcs} | dict.fromkeys(self.undirected)
        return cpdag(self.dag).marks()

    @cached_property
    def learned_marks(self) -> dict[Arc, Arc | None]:
        return cpdag(self.learned).marks()

    def _shared_links(self, agreeing: bool) -> tuple[Arc, ...]:
        ours, theirs = self.learned_marks, self.reference_marks
        shared = (arc for arc in self.learned if link(*arc) in theirs)
        return tuple(arc for arc in shared if (ours[link(*arc)] == theirs[link(*arc)]) == agreeing)

    @cached_property
    def right(self) -> tuple[Arc, ...]:
        return self._shared_links(agreeing=True)

    @cached_property
    def misoriented(self) -> tuple[Arc, ...]:
        """In both graphs, but pointing opposite ways or compelled in only one."""
        return self._shared_links(agreeing=False)

    @cached_property
    def extra(self) -> tuple[Arc, ...]:
        return tuple(arc for arc in self.learned if link(*arc) not in self.reference_marks)

    @cached_property
    def missing(self) -> tuple[Arc, ...]:
        return tuple(sorted(a for a in self.arcs + self.undirected if link(*a) not in self.learned_marks))

    @property
    def shd(self) -> int:
        return len(self.missing) + len(self.extra) + len(self.misoriented)

    @property
    def precision(self) -> float:
        """The share of learned links that the reference has, in any direction; 1 if there are none."""
        return 1 - len(self.extra) / max(len(self.learned_marks), 1)

    @property
    def recall(self) -> float:
        """The share of the reference's links that were learned; 1 if there are none."""
        return 1 - len(self.missing) / max(len(self.reference_marks), 1)

    @cached_property
    def errors(self) -> pd.DataFrame:
        """Each error with the stage that decided its pair, as `explain` has it.

        The exception is an arc that knowledge holds against the reference, which is put down to knowledge.
        """
        result, rows = Result(self.run.result), []
        for error in ("missing", "extra", "misoriented"):
            for a, b in getattr(self, error):
                opposed = error == "misoriented" and self.reference_marks[link(a, b)] == (b, a)
                held = opposed and self.run.knowledge.directs(a, b)
                pair = Pair(result, a, b)
                reason, _ = decide(pair, [stage.verdict(pair) for stage in self.run.stages])
                rows.append((a, b, error, "knowledge" if held else REASONS[reason]))
        return pd.DataFrame(rows, columns=["from", "to", "error", "stage"])

    @cached_property
    def by_stage(self) -> dict[str, int]:
        """The number of errors for every stage, in the order of the stages."""
        counts = Counter(self.errors["stage"])
        return {stage: counts[stage] for stage in REASONS.values()}

    @cached_property
    def node_scores(self) -> pd.DataFrame:
        """Each family's score, with its share of the prior. Empty if the reference cannot be scored.

        `difference` is the reference's less the learned, largest first. Only its sum compares the graphs:
        turning an arc moves score from one end to the other.
        """
        result, rows = Result(self.run.result), []
        graphs = parents_of(self.learned), parents_of(self.dag or ())
        for name in () if self.dag is None else self.names:
            ours, theirs = (result.family_score(name, parents[name]) for parents in graphs)
            our_parents, their_parents = (", ".join(parents[name]) for parents in graphs)
            rows.append((name, our_parents, ours, their_parents, theirs, theirs - ours))
        return pd.DataFrame(sorted(rows, key=lambda row: -row[-1]), columns=list(SCORE_COLUMNS))

    @cached_property
    def score_difference(self) -> float | None:
        """The reference's score less the learned network's; None if the reference cannot be scored."""
        if self.dag is None:
            return None
        difference = math.fsum(self.node_scores["difference"])
        return difference if abs(difference) > len(self.names) * self.run.problem.scorer().tolerance else 0.0

    @cached_property
    def verdict(self) -> str:
        """Whether the search failed, or the data prefer the learned network."""
        if self.dag is None:
            return f"The reference cannot be scored, because {_unscorable(self.arcs)}."
        scope = f" Only the {len(self.names):,} shared variables are compared." if self.unmatched else ""
        return self._judged(self.dag, self.score_difference or 0.0) + scope

    def _judged(self, dag: tuple[Arc, ...], difference: float) -> str:
        by, score = words.number(abs(difference)), self.run.problem.score.label
        if not self.shd:
            scores = (
                f"though {score}'s priors set their scores {by} apart" if difference else "so the same score"
            )
            return f"The two graphs are equivalent: the same links and colliders, {scores}."
        if not difference:
            return "The two graphs differ but score the same, so the score cannot choose between them."
        if difference < 0:
            return (
                f"The data prefer the learned network: it scores {by} higher than the reference, so a more "
                "thorough search would not choose the reference."
            )
        lead = f"The reference scores {by} higher than the learned network"
        if len(self.learned) < len(self.run.arcs):
            return f"{lead} without its arcs to unmatched variables."
        return f"{lead}{why_not_found(self.run, dag, self.undirected)}."


def _unscorable(arcs: tuple[Arc, ...]) -> str:
    if cycle := find_cycle(arcs):
        return f"it has a cycle: {words.arrows(cycle)}"
    return "its undirected links cannot all be directed without making a cycle or a new collider"


def compare(
    run: Run, names: Iterable[str], arcs: Iterable[Arc], undirected: Iterable[Arc] = ()
) -> Comparison:
    """Compare a run's network with a reference graph over `names` and the ends of its links.

    Names match whatever their case and surrounding spaces, unless that is ambiguous. A pair that is listed
    in both directions is undirected.

    >>> from mmhc_core.pipeline import learn
    >>> run = learn(pd.DataFrame({"A": list("aabb") * 5, "B": list("xxyy") * 5, "C": list("uv") * 10}))
    >>> found = compare(run, ["a", "b", "c", "d"], [("a", "b"), ("b", "c")])
    >>> found.shd, found.missing, found.unmatched.reference
    (1, (('B', 'C'),), ('d',))
    >>> found.by_stage["MMPC"], found.verdict.split(":")[0]
    (1, 'The data prefer the learned network')
    """
    arcs, undirected = as_arcs(arcs), as_arcs(undirected, "undirected")
    theirs = list(dict.fromkeys([*map(str, names), *(name for pair in arcs + undirected for name in pair)]))
    ours = _matched(theirs, run.data.names)
    if len(ours) < 2:
        raise InputError(
            f"The reference shares {words.count(len(ours), 'variable')} with the data, but must share "
            f"two. It names {words.listing(theirs) or 'none'}; the data has {words.listing(run.data.names)}. "
            "Rename its variables to match, or choose another reference."
        )
    directed, loose = (
        {(ours[a], ours[b]) for a, b in pairs if a in ours and b in ours} for pairs in (arcs, undirected)
    )
    loose = {link(*pair) for pair in loose} | {link(a, b) for a, b in directed if (b, a) in directed}
    shared = set(ours.values())
    return Comparison(
        run,
        tuple(name for name in run.data.names if name in shared),
        Unmatched(
            tuple(name for name in run.data.names if name not in shared),
            tuple(name for name in theirs if name not in ours),
        ),
        tuple(sorted(arc for arc in directed if link(*arc) not in loose)),
        tuple(sorted(loose)),
    )


def _matched(theirs: Iterable[str], ours: Iterable[str]) -> dict[str, str]:
    """Our name for each of theirs that has one. Exact matches come first, then ever looser ones."""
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
