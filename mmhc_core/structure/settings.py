"""Every setting of the algorithm, with its default, range and help. The app and the command use them."""

import math
from dataclasses import dataclass, field, fields, replace
from typing import Any

from mmhc_core import words
from mmhc_core.engine.counts import MAX_DEPTH
from mmhc_core.errors import InputError
from mmhc_core.rules import Rule
from mmhc_core.stats.registry import SCORES
from mmhc_core.stats.score import ESS


def _ruled(rule: Rule) -> Any:
    return field(default=rule.default, metadata={"rule": rule})


def _setting(*parts: Any, **more: Any) -> Any:
    return _ruled(Rule(*parts, **more))


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How to learn.

    >>> Settings().changed(ess=10).ess
    10.0
    """

    ess: float = _ruled(ESS)
    significance: float = _setting(
        0.05,
        "Significance level",
        "MMPC calls two variables independent when a test's p-value reaches this. Lower keeps fewer links.",
        float, 1e-100, 0.999,
    )  # fmt: skip
    max_conditioning: int | None = _setting(
        3,
        "Max conditioning size",
        "The most variables that one test holds fixed. Larger finds more indirect links and takes longer.",
        int, 0, MAX_DEPTH - 1, none="no limit",
    )  # fmt: skip
    edge_penalty: float | None = _setting(
        None,
        "Edge penalty",
        "What each arc costs in log score: the structure prior.",
        float, 0, 1_000_000, none="ln(variables)",
    )  # fmt: skip
    rows_per_cell: float = _setting(
        1.0,
        "Rows per cell",
        "A conditional test with fewer rows per table cell than this is skipped.",
        float, 0, 1_000,
    )  # fmt: skip
    symmetry: str = _setting(
        "and",
        "Symmetry rule",
        "and: keep a link if each end chose the other. or: if either did. none: only a variable's own "
        "candidates may be its parents.",
        str, choices=("and", "or", "none"),
    )  # fmt: skip
    tabu: int = _setting(
        100,
        "Tabu list length",
        "The search may not return to this many of its latest graphs.",
        int,
        0,
        10_000,
    )
    patience: int = _setting(
        15,
        "Patience",
        "The search stops after this many moves without a new best graph. 0 is plain greedy search.",
        int, 0, 10_000,
    )  # fmt: skip
    score: str = _setting(
        "bdeu",
        "Score",
        " ".join(["What the search maximises.", *(f"{s.label} {s.summary}." for s in SCORES.values())]),
        str, choices=tuple(SCORES),
    )  # fmt: skip
    mmpc: bool = _setting(
        True, "Restrict by MMPC", "Turn off for plain hill climbing over every pair, as a baseline.", bool
    )
    refine: bool = _setting(
        False, "Refine", "A third phase that looks beyond the skeleton for a graph that scores higher.", bool
    )
    seed: int = _setting(0, "Seed", "Fixes the draws that fill gaps and drive refinement.", int, 0, 2**32 - 1)

    def __post_init__(self) -> None:
        for name, rule in RULES.items():
            object.__setattr__(self, name, rule.check(name, getattr(self, name)))

    def changed(self, **changes: Any) -> "Settings":
        for name in changes.keys() - RULES.keys():
            if name == "alpha":
                raise InputError("alpha is ambiguous: use ess for BDeu's α, or significance for the tests.")
            raise InputError(words.unknown("setting", name, RULES))
        return replace(self, **changes) if changes else self

    def penalty(self, variables: int) -> float:
        return math.log(variables) if self.edge_penalty is None else self.edge_penalty

    def departures(self) -> dict[str, Any]:
        """The settings that are not at their defaults."""
        return {f.name: getattr(self, f.name) for f in fields(self) if getattr(self, f.name) != f.default}


RULES: dict[str, Rule] = {f.name: f.metadata["rule"] for f in fields(Settings)}
DEFAULTS = Settings()
PRESETS = {
    "default": DEFAULTS,
    "accurate": Settings(score="bdmix", refine=True),
    "2006 paper": Settings(ess=10, edge_penalty=math.log(11), max_conditioning=None, rows_per_cell=5),
}


def preset_named(name: str) -> Settings:
    if name not in PRESETS:
        raise InputError(words.unknown("preset", name, PRESETS))
    return PRESETS[name]
