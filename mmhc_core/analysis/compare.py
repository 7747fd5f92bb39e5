"""A learned network against a reference: the errors, their stages, and which graph scores higher."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from mmhc_core import words
from mmhc_core.analysis.explain import REASONS, decide
from mmhc_core.analysis.shortfall import why_not_found
from mmhc_core.graph.dag import Arc, find_cycle, link, parents_of
from mmhc_core.graph.reference import Errors, Match, match
from mmhc_core.structure.facts import Pair, Result
from mmhc_core.structure.run import Run

SCORE_COLUMNS = (
    "variable", "learned parents", "learned score", "reference parents", "reference score", "difference",
)  # fmt: skip
RIGHT_MEANS = (
    "A link is right if both graphs have it, and both settle the same direction for it or neither settles "
    "one. It is misoriented if they settle opposite directions, or only one of them settles any."
)


@dataclass(frozen=True, eq=False)
class Comparison:
    """Pairs use the run's names."""

    run: Run = field(repr=False)
    reference: Match = field(repr=False)

    @cached_property
    def links(self) -> Errors:
        return self.reference.errors(self.run.arcs)

    @property
    def learned(self) -> tuple[Arc, ...]:
        """The run's arcs among the shared variables."""
        return self.reference.shared(self.run.arcs)

    @property
    def shd(self) -> int:
        return self.links.shd

    @property
    def precision(self) -> float:
        """The share of learned links that the reference has, in any direction; 1 if there are none."""
        return 1 - len(self.links.extra) / max(len(self.learned), 1)

    @property
    def recall(self) -> float:
        """The share of the reference's links that were learned; 1 if there are none."""
        return 1 - len(self.links.missing) / max(len(self.reference.marks), 1)

    @property
    def tally(self) -> str:
        """The links of each kind, in a sentence."""
        kinds = ("right", "misoriented", "extra", "missing")
        counts = [f"{len(getattr(self.links, kind)):,} {kind}" for kind in kinds]
        return (
            f"Links: {words.listing(counts)}. Of those learned, {self.precision:.0%} are in the reference "
            f"(precision); of the reference's, {self.recall:.0%} were found (recall)."
        )

    @cached_property
    def errors(self) -> pd.DataFrame:
        """Each error with the stage that decided its pair, as `explain` has it.

        The exception is an arc that knowledge holds against the reference, which is put down to knowledge.
        """
        result, rows = Result(self.run.result), []
        for error in ("missing", "extra", "misoriented"):
            for a, b in getattr(self.links, error):
                opposed = error == "misoriented" and self.reference.marks[link(a, b)] == (b, a)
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
        graphs = parents_of(self.learned), parents_of(self.reference.dag or ())
        for name in () if self.reference.dag is None else self.reference.names:
            ours, theirs = (result.family_score(name, parents[name]) for parents in graphs)
            our_parents, their_parents = (", ".join(parents[name]) for parents in graphs)
            rows.append((name, our_parents, ours, their_parents, theirs, theirs - ours))
        return pd.DataFrame(sorted(rows, key=lambda row: -row[-1]), columns=list(SCORE_COLUMNS))

    @cached_property
    def score_difference(self) -> float | None:
        """The reference's score less the learned network's; None if the reference cannot be scored."""
        if self.reference.dag is None:
            return None
        difference = math.fsum(self.node_scores["difference"])
        return (
            difference
            if abs(difference) > len(self.reference.names) * self.run.problem.scorer().tolerance
            else 0.0
        )

    @cached_property
    def verdict(self) -> str:
        """Whether the search failed, or the data prefer the learned network."""
        if self.reference.dag is None:
            return f"The reference cannot be scored, because {_unscorable(self.reference.arcs)}."
        scope = (
            f" Only the {len(self.reference.names):,} shared variables are compared."
            if self.reference.unmatched
            else ""
        )
        return self._judged(self.reference.dag, self.score_difference or 0.0) + scope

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
        return f"{lead}{why_not_found(self.run, dag, self.reference.undirected)}."


def _unscorable(arcs: tuple[Arc, ...]) -> str:
    if cycle := find_cycle(arcs):
        return f"it has a cycle: {words.arrows(cycle)}"
    return "its undirected links cannot all be directed without making a cycle or a new collider"


def compare(
    run: Run, names: Iterable[str], arcs: Iterable[Arc], undirected: Iterable[Arc] = ()
) -> Comparison:
    """Compare a run's network with a reference graph over `names` and the ends of its links.

    >>> from mmhc_core.pipeline import learn
    >>> run = learn(pd.DataFrame({"A": list("aabb") * 5, "B": list("xxyy") * 5, "C": list("uv") * 10}))
    >>> found = compare(run, ["a", "b", "c", "d"], [("a", "b"), ("b", "c")])
    >>> found.shd, found.links.missing, found.reference.unmatched.reference
    (1, (('B', 'C'),), ('d',))
    >>> found.by_stage["MMPC"], found.verdict.split(":")[0]
    (1, 'The data prefer the learned network')
    """
    return Comparison(run, match(run.data.names, names, arcs, undirected))
