"""The test for a table of both numbers and categories.

Among categories alone it is G². Otherwise it is the test of `linear_test`, in which a category stands for
its indicators, so that Λ is Wilks's. Two or more given categories are held fixed cell by cell.

A test is skipped if it holds a grouping of either number fixed, which would leave little of that number.
"""

import math
from typing import NamedTuple

import numpy as np

from mmhc_core.engine.jit import inlined, method_of
from mmhc_core.engine.records import record
from mmhc_core.stats.g2 import G2Record
from mmhc_core.stats.mixed.cells import Cells, split_variable, start_from_cells
from mmhc_core.stats.mixed.linear_test import LinearTest, compare, conclude, hold_given
from mmhc_core.stats.mixed.stack import GROUPED, count_categories, is_number, put_in_order


@record
class MixedTest(NamedTuple):
    association: np.ndarray  # these three are those of `lines`
    statistic: np.ndarray
    dof: np.ndarray
    lines: LinearTest
    tables: G2Record
    cells: Cells
    counted: np.ndarray  # the candidates that go to G²


@method_of(MixedTest)
def associate(test: MixedTest, target: int, given: np.ndarray, candidates: np.ndarray) -> bool:
    lines, tables, stack = test.lines, test.tables, test.lines.stack
    categorical = count_categories(stack, given) == len(given) and not is_number(stack, target)
    tested, counted, cells = False, 0, 0.0
    for candidate in candidates:
        if categorical and not is_number(stack, candidate):
            test.counted[counted] = candidate
            counted += 1
    if counted:
        tested = tables.associate(target, given, test.counted[:counted])  # type: ignore[attr-defined]
    if counted < len(candidates):
        cells = _hold_given(test, target, given)
    counted = 0
    for i, candidate in enumerate(candidates):
        if categorical and not is_number(stack, candidate):
            test.association[i], test.statistic[i] = tables.association[counted], tables.statistic[counted]
            test.dof[i] = tables.dof[counted]
            counted += 1
            continue
        statistic, dof = 0.0, 0
        if not len(given) or cells * _levels(test, candidate) <= tables.max_cells:
            split_variable(test.cells, stack, candidate)
            statistic, dof = compare(stack, lines.now, target, candidate)
        told = conclude(lines, i, statistic, dof, len(given) > 0)
        for variable in given:
            grouped = stack.spans[variable, GROUPED]
            if (grouped == target) | (grouped == candidate):
                test.association[i], told = math.inf, False
        tested |= told
    return tested


@method_of(MixedTest)
def is_surely_dependent(test: MixedTest, target: int, given: np.ndarray, candidate: int) -> bool:
    """G² remembers only sets of categories."""
    return test.tables.is_surely_dependent(target, given, candidate)  # type: ignore[attr-defined]


@inlined
def _levels(test: MixedTest, variable: int) -> int:
    return 1 if is_number(test.lines.stack, variable) else int(test.tables.sums.counts.levels[variable])


@inlined
def _hold_given(test: MixedTest, target: int, given: np.ndarray) -> float:
    """Returns how many cells the categories among the target and the given make."""
    stack, sums, ordered = test.lines.stack, test.tables.sums, test.lines.given[: len(given)]
    put_in_order(stack.spans, given, ordered)
    categories, cells = count_categories(stack, given), float(_levels(test, target))
    means = start_from_cells(test.cells, stack, sums.counts, sums.scratch, ordered[:categories])
    for variable in given:
        cells *= _levels(test, variable)
    rest = ordered[categories if stack.now.cells else 0 :]
    for i in range(len(rest) + 1):
        split_variable(test.cells, stack, rest[i] if i < len(rest) else target)
    hold_given(test.lines, target, rest, means)
    return cells
