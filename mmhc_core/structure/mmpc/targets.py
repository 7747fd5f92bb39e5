"""MMPC for every target, with threads taking batches of targets as they become free."""

import math
import time
from collections.abc import Iterator
from functools import partial

import numpy as np

from mmhc_core.structure.mmpc import IndependenceTest
from mmhc_core.structure.mmpc.algorithm import find_candidates
from mmhc_core.structure.mmpc.log import MmpcLog
from mmhc_core.structure.mmpc.slate import Slate, make_slate
from mmhc_core.structure.problem import Problem
from mmhc_core.work import Progress, Work

EXPLOSIVE_TESTS, EXPLOSIVE_SECONDS = 1_000_000, 3  # for one target, and for the whole stage


def logged(slate: Slate) -> tuple[np.ndarray, np.ndarray]:
    rows = slate.now.logged
    return slate.decisions[:rows].copy(), slate.evidence[:rows].copy()


def run_mmpc(problem: Problem, work: Work) -> MmpcLog:
    size, depth, started = problem.size, problem.settings.max_conditioning, time.monotonic()
    slates = [make_slate(problem.order, problem.rules, depth, work.halt) for _ in range(work.threads)]
    parts: list[tuple[np.ndarray, np.ndarray]] = []

    def take_batches(test: IndependenceTest, slate: Slate, queue: Iterator[np.ndarray]) -> None:
        for targets in queue:
            find_candidates(test, slate, targets)
            parts.append(logged(slate))
            slate.now.logged, slate.now.busy = 0, False

    def so_far() -> Progress:
        done, tests = (
            sum(int(s.now.begun - s.now.busy) for s in slates),
            sum(int(s.now.tests) for s in slates),
        )
        largest = max(int(slate.now.joins) for slate in slates)
        links = problem.data.pairs(MmpcLog.joined([*parts, *map(logged, slates)], tests).members)
        advice = _advice(largest, slates[0].subsets.depth, time.monotonic() - started) if done < size else ""
        return Progress("MMPC", done, size, f"{tests:,} tests", advice, links)

    batches = iter(_batches(problem.order, len(slates[0].decisions) // (2 * size), work.threads))
    work.run([partial(take_batches, problem.tester(), slate, batches) for slate in slates], so_far)
    return MmpcLog.joined(parts, sum(int(slate.now.tests) for slate in slates))


def _batches(order: np.ndarray, most_targets: int, threads: int) -> list[np.ndarray]:
    """Variables with many levels tend to take longest, so they go first and into different batches."""
    stride = max(-(-len(order) // most_targets), 6 * threads if threads > 1 else 1)
    return [order[::-1][low::stride].copy() for low in range(min(stride, len(order)))]


def _advice(members: int, depth: int, seconds: float) -> str:
    def tests(limit: int) -> int:
        return members * sum(math.comb(members, size) for size in range(limit + 1))

    if min(depth, members) < 2 or (tests(depth) < EXPLOSIVE_TESTS and seconds < EXPLOSIVE_SECONDS):
        return ""
    lower = max([1, *(limit for limit in range(min(depth, 4)) if tests(limit) < EXPLOSIVE_TESTS)])
    return (
        f"One candidate set has grown to {members} variables, and all its small subsets are tested. "
        f"Lower Max conditioning size (max_conditioning) to {lower} to finish sooner."
    )
