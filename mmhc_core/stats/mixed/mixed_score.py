"""The score of a family in a table of both numbers and categories.

A number scores its regression. A category C scores its table given its categories D, by the chosen score.
By Bayes' rule, each number X among its parents then adds what C tells about X:

    score(X | C, D, earlier numbers) − score(X | D, earlier numbers)

So turning an arc between a number and a category gains nothing by itself.

Where numbers are not jointly Gaussian, the rule overstates. So they gain no more than certainty about C is
worth, and of two numbers that share their clumps, only the first counts.

A category that only groups one of its parents is certain, and scores 0.
"""

from typing import NamedTuple

import numpy as np

from mmhc_core.engine.counts import Counts, Scratch
from mmhc_core.engine.jit import method_of
from mmhc_core.engine.records import record
from mmhc_core.stats.mixed.stack import (
    GROUPED,
    count_categories,
    is_number,
    put_in_order,
    share_clumps,
)
from mmhc_core.stats.score import Scorer, family_score

CERTAINTY = 0.75  # of a table's score: about what Gaussian numbers gain if they decide the category outright


@record
class MixedScore(NamedTuple):
    tables: Scorer
    numbers: Scorer  # of a `CellScore`
    parents: np.ndarray


@method_of(MixedScore)
def measure(score: MixedScore, counts: Counts, scratch: Scratch, family: np.ndarray) -> float:
    stack, child, parents = score.numbers.record.lines.stack, family[-1], score.parents[: len(family) - 1]
    if is_number(stack, child):
        return family_score(score.numbers, child, family[:-1], -1)
    for parent in family[:-1]:
        if parent == stack.spans[child, GROUPED]:
            return 0.0
    put_in_order(stack.spans, family[:-1], parents)
    categories, gain = count_categories(stack, parents), 0.0
    table = family_score(score.tables, child, parents[:categories], -1)
    for i in range(categories, len(parents)):
        repeats = False
        for earlier in parents[categories:i]:
            repeats |= share_clumps(stack, parents[i], earlier)
        if not repeats:
            gain += family_score(score.numbers, parents[i], parents[:i], child)
            gain -= family_score(score.numbers, parents[i], parents[:i], -1)
    return table + min(gain, -CERTAINTY * table)
