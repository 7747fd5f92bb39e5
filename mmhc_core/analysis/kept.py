"""The effects and queries that are kept for the report.

Only the question is kept. It is answered afresh from the run, so an answer is never out of date.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mmhc_core.analysis.effect import effect
from mmhc_core.analysis.effect.question import Asked, question
from mmhc_core.analysis.effect.result import Effect
from mmhc_core.analysis.effect.roles import check_order
from mmhc_core.errors import InputError
from mmhc_core.model.fitter import checked
from mmhc_core.model.statement import Statement, described, statement
from mmhc_core.structure.run import Run

Settings = tuple[tuple[str, Any], ...]  # each variable with a label, a number, or the two ends of a range


@dataclass(frozen=True)
class KeptQuery:
    """
    >>> print(KeptQuery("wet", {"rain": "yes"}, [("hose", [1, None])]))
    wet where rain is yes, making sure that hose is ≥ 1
    """

    outcome: str
    observed: Settings = ()
    forced: Settings = ()

    def __post_init__(self) -> None:
        for part in ("observed", "forced"):
            pairs = dict(getattr(self, part)).items()
            object.__setattr__(self, part, tuple((str(name), _plain(given)) for name, given in pairs))

    def renamed(self, rename: Callable[[str], str]) -> "KeptQuery":
        parts = (
            tuple((rename(name), given) for name, given in each) for each in (self.observed, self.forced)
        )
        return KeptQuery(rename(self.outcome), *parts)

    def __str__(self) -> str:
        where = f" where {described(dict(self.observed))}" * bool(self.observed)
        return f"{self.outcome}{where}" + f", making sure that {described(dict(self.forced))}" * bool(
            self.forced
        )


def _plain(given: Any) -> Any:
    if isinstance(given, tuple | list):
        return tuple(map(_plain, given))
    return given.item() if hasattr(given, "item") else given


Kept = Asked | KeptQuery


def as_kept(item: object) -> Kept:
    if isinstance(item, Effect):
        return item.asked
    if isinstance(item, Statement):
        return KeptQuery(item.outcome, tuple(item.evidence.items()), tuple(item.do.items()))
    if not isinstance(item, Kept):
        raise InputError(f"kept takes the results of effect and statement, not a {type(item).__name__}.")
    return item


def obstacle(run: Run, item: Kept) -> str:
    """Why the question no longer fits the run, as far as that shows without answering it."""
    try:
        if isinstance(item, Asked):
            question(run.data, **vars(item))
            check_order(run.knowledge, item.exposure, item.outcome)
        else:
            run.data.number(item.outcome)
            checked(run.data, dict(item.observed), dict(item.forced))
    except InputError as error:
        return str(error)
    return ""


def answer(run: Run, item: Kept) -> Effect | Statement | str:
    """The answer, or else why there is none."""
    try:
        if isinstance(item, Asked):
            return effect(run, **vars(item))
        return statement(run, item.outcome, dict(item.observed), dict(item.forced))
    except InputError as error:
        return str(error)
