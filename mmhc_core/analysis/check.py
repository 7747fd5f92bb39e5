"""Does the network fit? The independences that it implies, tested against the rows.

A network says that each variable, given its parents, is independent of all that do not descend from it.
Those statements imply all its others. Each gets the run's own test, at a level divided by their number
(Bonferroni). One that fails must fail again with G² corrected for a sparse table, and without the rows
whose gaps were filled, since those repeat the faults of the network that filled them.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mmhc_core import words
from mmhc_core.data.dataset import GAP
from mmhc_core.graph.dag import Arc, link, topological
from mmhc_core.stats.chi2 import log_tail
from mmhc_core.stats.g2 import G2
from mmhc_core.stats.independence import run_tests
from mmhc_core.stats.mixed.roles import tables_of
from mmhc_core.stats.sample import Sample
from mmhc_core.stats.sparse import chance_g2
from mmhc_core.structure.facts import Result
from mmhc_core.structure.legality import ADD, BLOCKS, obstacle
from mmhc_core.structure.problem import Problem
from mmhc_core.structure.run import Run, check_run
from mmhc_core.work import OnProgress, Progress, Work

# For all the tests together. It is under 5%, since a test's p-value is only approximate so far into the tail.
LEVEL = 0.01
MARGIN = 10  # a regression must pass its level by this factor: it assumes a shape, and an even spread
METHOD = (
    "Each variable was tested against every other that does not descend from it, with its parents held "
    f"fixed, at a level of {LEVEL} for all the tests together (Bonferroni), or {LEVEL / MARGIN} where "
    "numbers took part. G² was scaled down to its exact mean in sparse tables, and filled gaps did not "
    "count as evidence."
)


@dataclass(frozen=True)
class Contradiction:
    """The network says that a tells nothing more about b, given b's parents; the rows say that it does."""

    a: str
    b: str
    given: tuple[str, ...]
    log_p: float

    def __str__(self) -> str:
        held = f", even with {words.listing(self.given, 3)} held fixed" if self.given else ""
        return f"{self.a} and {self.b} go together{held}"


@dataclass(frozen=True)
class Fit:
    """`str()` gives the finding in a sentence."""

    tests: int
    contradictions: tuple[Contradiction, ...]  # one for each pair, the worst first

    def __str__(self) -> str:
        if not self.tests:
            return "The network implies no independence that these rows can test."
        tests = words.count(self.tests, "test")
        if not self.contradictions:
            return f"The rows contradict nothing that the network implies ({tests} of independence)."
        pairs = words.count(len(self.contradictions), "pair of variables goes", "pairs of variables go")
        return f"{pairs} together more than the network allows ({tests} of independence)."

    def renamed(self, rename: Callable[[str], str]) -> "Fit":
        renamed = (
            Contradiction(rename(each.a), rename(each.b), tuple(map(rename, each.given)), each.log_p)
            for each in self.contradictions
        )
        return Fit(self.tests, tuple(renamed))

    def table(self) -> pd.DataFrame:
        rows = [(each.a, each.b, each.given, math.exp(each.log_p)) for each in self.contradictions]
        return pd.DataFrame(rows, columns=["a", "b", "given", "p_value"]).astype({"p_value": float})


def check(run: Run, *, threads: int | None = None, progress: OnProgress | None = None) -> pd.DataFrame:
    """The independences that the network implies and the rows contradict, worst first.

    `p_value` is that of the one test. A pair is listed if it is small even for the number of tests made.

    >>> from mmhc_core.pipeline import learn
    >>> frame = pd.DataFrame({"A": list("aabb") * 9, "B": list("xxyy") * 9, "C": list("uv") * 18})
    >>> check(learn(frame)).empty
    True
    >>> check(learn(frame, max_parents=0))[["a", "b", "given"]].to_numpy().tolist()
    [['A', 'B', ()]]
    """
    check_run(run)
    with Work(threads, progress) as work:
        return fit_of(run.problem, run.arcs, work).table()


def fit_of(problem: Problem, arcs: Sequence[Arc], work: Work | None = None) -> Fit:
    """`check` for any DAG over the problem's variables, with the number of tests."""
    if len(repeats := problem.sample.repeats):  # which the score counted once
        once = np.delete(np.arange(problem.data.rows), repeats)
        problem = replace(problem, sample=Sample(problem.data.take(once), problem.sample.observed.take(once)))
    work, (parents, implied) = work or Work(1), _implied(problem, arcs)
    level, tests = LEVEL / max(int(np.count_nonzero(implied)), 1), {}

    def share(targets: range, tester: Any) -> list[Contradiction]:
        found: list[Contradiction] = []
        for target in targets:
            if not work.halt[0]:
                others = np.flatnonzero(implied[target])
                run_tests(tester, target, np.array(parents[target], np.int64), others)
                tests[target] = np.count_nonzero(tester.dof[: len(others)])
                found += _confirmed(problem, tester, target, parents[target], others, level)
        return found

    shares = [
        partial(share, range(first, problem.size, work.threads), problem.test.record(problem.sample, level))
        for first in range(work.threads)
    ]
    found = work.run(shares, lambda: Progress("Checking the network", len(tests), problem.size))
    worst: dict[Arc, Contradiction] = {}
    for each in sorted((c for part in found for c in part), key=lambda c: (round(c.log_p, 6), c.a, c.b)):
        worst.setdefault(link(each.a, each.b), each)
    return Fit(int(sum(tests.values())), tuple(worst.values()))


def _implied(problem: Problem, arcs: Sequence[Arc]) -> tuple[list[list[int]], np.ndarray]:
    """Each variable's parents, and at [target, other] whether those separate the two."""
    pairs = [(problem.data.number(a), problem.data.number(b)) for a, b in arcs]
    parents: list[list[int]] = [[] for _ in range(problem.size)]
    for parent, child in pairs:
        parents[child].append(parent)
    descends = np.eye(problem.size, dtype=bool)
    for child in reversed(topological(range(problem.size), pairs)):
        descends[parents[child]] |= descends[child]
    implied, roots = ~descends, np.array([not own for own in parents])
    for parent, child in pairs:
        implied[child, parent] = False
    implied[roots] &= ~roots | (problem.rank < problem.rank[roots, None])  # two roots make one statement
    return parents, implied


def _confirmed(
    problem: Problem, tester: Any, target: int, given: list[int], others: np.ndarray, level: float
) -> Iterator[Contradiction]:
    """From the results that the tester has just left."""
    association, names = tester.association[: len(others)], problem.data.names
    failed = np.flatnonzero((association > 0) & np.isfinite(association))
    counted = [] if problem.numeric[[target, *given]].any() else failed[~problem.numeric[others[failed]]]
    means = chance_g2(tables_of(problem.sample).data, target, given, others[counted].tolist())
    by_chance = dict(zip(counted, means, strict=False))
    for i in failed:
        statistic, dof = tester.statistic[i], int(tester.dof[i])
        log_p = _scaled_tail(statistic, dof, by_chance.get(i, dof))
        if log_p < math.log(level) and problem.sample.observed.gaps:
            log_p = max(log_p, _without_gaps(problem, [target, int(others[i]), *given], statistic, dof))
        if log_p < math.log(level if i in by_chance else level / MARGIN):
            pair = (names[others[i]], names[target])
            a, b = pair if given else link(*pair)
            yield Contradiction(a, b, problem.data.named(given), log_p)


def _scaled_tail(statistic: float, dof: int, by_chance: float) -> float:
    return log_tail(statistic * dof / max(by_chance, dof), dof) if dof else 0.0


def _without_gaps(problem: Problem, variables: list[int], statistic: float, dof: int) -> float:
    """The log p-value of the first two variables given the rest, for the rows that have them all.

    Categories are counted again. A regression keeps the share of its statistic that those rows make up.
    """
    complete = np.flatnonzero((problem.sample.observed.codes[variables] != GAP).all(axis=0))
    if len(complete) == problem.data.rows:
        return -math.inf
    if problem.numeric[variables].any() or not len(complete):
        return log_tail(statistic * len(complete) / problem.data.rows, dof)
    data, given = tables_of(problem.sample).data.select(variables).take(complete), range(2, len(variables))
    [test] = G2().results(Sample.of(data), 0, given, [1])
    return _scaled_tail(test.statistic, test.dof, next(chance_g2(data, 0, given, [1])))


def remedy(result: Result, a: str, b: str) -> Arc | None:
    """The better direction in which to add a link, among those that make no loop and break no knowledge."""
    numbers = result.problem.data.numbers
    legal = [arc for arc in ((a, b), (b, a)) if not BLOCKS[obstacle(result.dag, ADD, *numbers(arc))]]
    return max(legal, key=lambda arc: round(result.worth(*arc), 6), default=None)
