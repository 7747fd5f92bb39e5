"""What a score is: a compiled record for the kernels, and one object for everything else.

The record is a NamedTuple with one method, `measure(record, counts, scratch, variables)`. Most scores
measure a *set*, and give a family F(parents + child) − F(parents). One cache then serves every family, and
equivalent graphs score the same. Any other measures the family itself, whose child comes last.

The searches know only `family_score`.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mmhc_core.citation import Citation
from mmhc_core.engine.counts import Counts, Scratch, make_scratch
from mmhc_core.engine.jit import inlined, kernel, routine
from mmhc_core.engine.records import record
from mmhc_core.rules import Rule
from mmhc_core.stats.sample import Sample
from mmhc_core.stats.worked import Worked

EMPTY_SET = 0x5DEECE66D1234567  # its key; 0 marks an unused slot of the cache
ESS = Rule(
    1.0,
    "α, equivalent sample size",
    "How many imaginary rows the BDeu score adds, spread evenly over each table. More gives more arcs.",
    float, 0.0001, 100_000,
)  # fmt: skip


@record
class Scorer(NamedTuple):
    """One thread's score, with its cache."""

    record: Any
    of_sets: bool
    counts: Counts
    scratch: Scratch
    edge_penalty: float
    tolerance: float  # scores closer than this are tied
    family: np.ndarray
    keys: np.ndarray
    values: np.ndarray
    counted: np.ndarray  # how many tables have been counted


class Score(ABC):
    key: str  # its value of the setting `score`
    label: str
    summary: str  # completes a sentence that starts with the label
    citation: Citation
    of_sets = True
    uses_ess = False
    minds_repeats = False  # whether records that were entered twice mislead it, and must count once
    cells_per_row = 4  # refinement makes no table larger: it would be slow to count, and nearly empty
    trials_per_variable = 2  # in each round of refinement

    def accepts(self, sample: Sample) -> bool:
        """Whether the score suits these variables."""
        return True

    def rows(self, sample: Sample) -> Sample:
        """The rows that it counts."""
        return sample.without_repeats if len(sample.repeats) else sample

    @abstractmethod
    def record(self, sample: Sample, ess: float) -> Any:
        """For one thread."""

    @abstractmethod
    def worked(self, sample: Sample, child: str, parents: Sequence[str], ess: float) -> Worked:
        """One family's score, opened down to what it came from."""

    def described(self, ess: float) -> str:
        """As a phrase of a methods paragraph."""
        return f"the {self.label} score ({self.citation})"

    def idle(self) -> dict[str, str]:
        """The settings that have no effect on this score, each with a sentence that says why."""
        return {} if self.uses_ess else {"ess": f"The {self.label} score has no α."}

    def scorer(self, sample: Sample, ess: float, edge_penalty: float, slots: int = 64) -> Scorer:
        """`slots` is the size of the cache, per variable."""
        sample = self.rows(sample)
        return make_scorer(self.record(sample, float(ess)), self.of_sets, sample.counts, edge_penalty, slots)


def make_scorer(record: Any, of_sets: bool, counts: Counts, edge_penalty: float, slots: int) -> Scorer:
    variables, rows = counts.codes.shape
    size = min(2 ** (variables * slots).bit_length(), 2**22)
    return Scorer(
        record=record,
        of_sets=of_sets,
        counts=counts,
        scratch=make_scratch(counts),
        edge_penalty=float(edge_penalty),
        tolerance=1e-8 + 1e-14 * rows * math.log(rows),
        family=np.empty(variables + 1, np.int64),
        keys=np.zeros(size, np.int64),
        values=np.empty(size),
        counted=np.zeros(1, np.int64),
    )


@routine
def _measure(scorer: Scorer, variables: np.ndarray) -> float:
    scorer.counted[0] += 1
    return scorer.record.measure(scorer.counts, scorer.scratch, variables)


@inlined
def _fit(scorer: Scorer, family: np.ndarray, key: int) -> float:
    """The score of the last variable given the others, whose key is `key`."""
    keys, values, child_key = scorer.keys, scorer.values, scorer.counts.keys[family[-1]]
    fit, first = 0.0, len(family) - 1
    if not scorer.of_sets:
        key, first = key ^ child_key >> 1, len(family)
    for size in range(first, len(family) + 1):
        slot = key & (len(keys) - 1)
        if keys[slot] != key:
            keys[slot], values[slot] = key, _measure(scorer, family[:size])
        fit = values[slot] - fit
        key ^= child_key
    return fit


@inlined
def family_score(scorer: Scorer, child: int, parents: np.ndarray, toggled: int) -> float:
    """A child's score, with its share of the prior, after adding or removing `toggled` (-1 for none)."""
    family, size, adding, key = scorer.family, 0, toggled >= 0, EMPTY_SET
    for i in range(len(parents) + 1):
        member = parents[i] if i < len(parents) else toggled
        if member != toggled or (i == len(parents) and adding):
            family[size] = member
            key ^= scorer.counts.keys[member]
            size += 1
        else:
            adding = False
    family[size] = child
    return _fit(scorer, family[: size + 1], key) - scorer.edge_penalty * size


@kernel
def _score_of(scorer: Scorer, child: int, parents: np.ndarray) -> float:
    return family_score(scorer, child, parents, -1)


def score_of(scorer: Scorer, child: int, parents: list[int]) -> float:
    return _score_of(scorer, child, np.array(parents, np.int64))
