"""How far a network can be trusted: learn it again on resampled rows, and count what comes back.

`strength` is the share of resamples that hold a link. `direction` is the share of those whose CPDAG has
from → to, an undirected link counting half, so that a tie-break never looks like evidence.

Resample k depends on the seed and on k alone, is drawn from the rows in canonical order, and casts whole
votes. So the result does not depend on who learned which resample, nor on the order or names in the table.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import Lock

import numpy as np
import pandas as pd

from mmhc_core.analysis.aliases import Aliases
from mmhc_core.analysis.cluster import run_on_cluster
from mmhc_core.analysis.consensus import Consensus
from mmhc_core.data.copies import copies_in
from mmhc_core.data.dataset import Dataset
from mmhc_core.graph.dag import Arc
from mmhc_core.pipeline import learn_with
from mmhc_core.rules import Rule
from mmhc_core.structure.knowledge import Knowledge
from mmhc_core.structure.run import Run, check_run
from mmhc_core.structure.settings import Settings
from mmhc_core.work import OnProgress, Progress, Work

RESAMPLES = Rule(
    200,
    "Resamples",
    "How often the network is learned again. More gives steadier strengths.",
    int,
    1,
    1_000_000,
)
SEED = Rule(0, "Seed", "Fixes which rows each resample draws.", int, 0, 2**32 - 1)
METHOD = Rule(
    "subsample",
    "Resampling method",
    "subsample: half the rows, without replacement. bootstrap: as many rows as the table has, with "
    "replacement; tests take its repeated rows for evidence, so it finds false links and can be slow.",
    str, choices=("subsample", "bootstrap"),
)  # fmt: skip
THRESHOLD = Rule(
    None,
    "Strength threshold",
    "The consensus network keeps the links that are at least this strong.",
    float, 0, 1, none="the data-driven default",
)  # fmt: skip
OPTIONS = {"resamples": RESAMPLES, "seed": SEED, "method": METHOD}

Edge = tuple[str, str, float, float]  # from, to, strength, direction


def edge_table(edges: Iterable[Edge]) -> pd.DataFrame:
    types = {"from": "str", "to": "str", "strength": float, "direction": float}
    return pd.DataFrame(list(edges), columns=list(types)).astype(types)


@dataclass(frozen=True, eq=False)
class Stability:
    """What `bootstrap` found: one row for each link seen, strongest first, with direction ≥ 0.5.

    >>> found = Stability(edge_table([("A", "B", 0.9, 0.75), ("B", "C", 0.1, 0.5)]), 10, 0, "bootstrap")
    >>> found.of("B", "A"), found.threshold, found.consensus()
    ((0.9, 0.25), 0.5, (('A', 'B'),))
    """

    edges: pd.DataFrame = field(repr=False)
    resamples: int
    seed: int
    method: str
    knowledge: Knowledge = field(default_factory=Knowledge, repr=False)

    @cached_property
    def _by_arc(self) -> dict[Arc, tuple[float, float]]:
        return {(a, b): (strength, direction) for a, b, strength, direction in self.edges.to_numpy().tolist()}

    def of(self, a: str, b: str) -> tuple[float, float]:
        """The strength of the link and the direction of a → b; (0, 0.5) for a link never seen."""
        if (a, b) in self._by_arc:
            return self._by_arc[a, b]
        strength, direction = self._by_arc.get((b, a), (0.0, 0.5))
        return strength, 1 - direction

    @cached_property
    def threshold(self) -> float:
        """The cut of Scutari and Nagarajan (2013), placed midway between the strengths that it parts.

        They take as noise the share t of links that minimises ∫ |F(x) − t| dx, where F is the distribution
        function of the strengths. That is the median of F over [0, 1], which is F(½).
        """
        strengths = self.edges["strength"].to_numpy()
        return (
            float(strengths[strengths <= 0.5].max(initial=0) + strengths[strengths > 0.5].min(initial=1)) / 2
        )

    def consensus(self, threshold: float | None = None) -> tuple[Arc, ...]:
        """The links at least this strong, as sorted arcs that form a DAG and respect the knowledge."""
        least = self.threshold if threshold is None else THRESHOLD.check("threshold", threshold)
        kept = {arc: direction for arc, (strength, direction) in self._by_arc.items() if strength >= least}
        return Consensus(kept, self.knowledge).arcs()


@dataclass(frozen=True, eq=False)
class Resampler:
    """All that a thread or a worker needs to learn any one resample."""

    data: Dataset  # under aliases, and with its rows in canonical order
    settings: Settings
    knowledge: Knowledge
    seed: int
    method: str
    copies: tuple[tuple[str, ...], ...] = ()  # groups that neither data nor knowledge tells apart

    def __call__(self, number: int, work: Work) -> list[Arc]:
        """Two votes for each link: both for a compelled arc, or else one each way."""
        generator, rows = np.random.default_rng([self.seed, number]), self.data.rows
        if self.method == "bootstrap":
            drawn = generator.integers(rows, size=rows)
        else:
            drawn = generator.permutation(rows)[: max(rows // 2, 1)]
        settings = self.settings.changed(seed=int(generator.integers(2**32)))
        found = learn_with(self.data.take(drawn), settings, self.knowledge, work).cpdag
        votes = [
            *found.compelled,
            *found.compelled,
            *found.reversible,
            *((b, a) for a, b in found.reversible),
        ]
        # Which copy gets a link is only a tie-break, so the copies swap roles at random.
        role = {
            a: group[i]
            for group in self.copies
            for a, i in zip(group, generator.permutation(len(group)), strict=True)
        }
        return [(role.get(a, a), role.get(b, b)) for a, b in votes]


class _Tally:
    """The votes so far, under aliases, whose order settles what the votes leave tied."""

    def __init__(self, aliases: Aliases, empty: Stability) -> None:
        self._aliases, self._empty = aliases, empty
        self._votes: Counter[Arc] = Counter()
        self._resamples, self._lock = 0, Lock()

    def add(self, votes: list[Arc]) -> None:
        with self._lock:
            self._votes.update(votes)
            self._resamples += 1

    def stability(self) -> Stability:
        with self._lock:
            votes, resamples = self._votes.copy(), self._resamples
        ranked = sorted(
            (-(ahead + votes[b, a]) / (2 * resamples), -ahead / (ahead + votes[b, a]), (a, b))
            for (a, b), ahead in votes.items()
            if (ahead, b) > (votes[b, a], a)
        )
        edges = [(*self._aliases.reveal(arc), -strength, -direction) for strength, direction, arc in ranked]
        return replace(self._empty, edges=edge_table(edges), resamples=resamples)


def bootstrap(
    run: Run,
    resamples: int = RESAMPLES.default,
    seed: int = SEED.default,
    *,
    method: str = METHOD.default,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: OnProgress | None = None,
) -> Stability:
    """Learn the run's network again on resamples of its rows, with the same settings and knowledge.

    `scheduler` is the address of a Dask cluster to use in place of threads. `progress` gets the `Stability`
    so far as `partial`, and may raise `Cancelled`.

    >>> from mmhc_core import learn
    >>> rain = ["yes"] * 30 + ["no"] * 70
    >>> run = learn(pd.DataFrame({"rain": rain, "wet": rain[:25] + rain[:24:-1]}), tiers=[["rain"], ["wet"]])
    >>> bootstrap(run, resamples=20).edges
       from   to  strength  direction
    0  rain  wet       1.0        1.0
    """
    check_run(run)
    resamples, seed = RESAMPLES.check("resamples", resamples), SEED.check("seed", seed)
    method, work = METHOD.check("method", method), Work(threads, progress)
    aliases = Aliases(run.data, run.knowledge)
    data = aliases.hide(run.data).take(aliases.order.rows)
    known = aliases.knowledge.names
    copies = tuple(tuple(n for n in data.named(group) if n not in known) for group in copies_in(data))
    resampler = Resampler(data, run.settings, aliases.knowledge, seed, method, copies)
    tally = _Tally(aliases, Stability(edge_table([]), 0, seed, method, run.knowledge))
    queue = iter(range(resamples))

    def so_far() -> Progress:
        found = tally.stability()
        return Progress("Resampling", found.resamples, resamples, partial=found)

    def take_turns() -> None:
        for number in queue:
            tally.add(resampler(number, work.inline()))

    with work:
        if scheduler is None:
            work.run([take_turns] * work.threads, so_far)
        else:
            run_on_cluster(scheduler, resampler, resamples, tally.add, lambda: work.report(so_far))
    return tally.stability()
