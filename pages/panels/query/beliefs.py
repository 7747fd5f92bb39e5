"""What a query does to many variables at once, for the cards and for the table of what moved."""

from dataclasses import dataclass, field

import pandas as pd

from mmhc_core.model.effects import possible_effects
from mmhc_core.model.matching import Tally, matches, tallies
from mmhc_core.model.network import Network
from mmhc_core.model.query import posteriors
from pages.state.selections import Query
from pages.state.view import View


@dataclass(frozen=True)
class Beliefs:
    before: dict[str, pd.Series]  # at the query's baseline
    now: dict[str, list[pd.Series]]  # one for each orientation that matters; none if it cannot be told
    note: str
    rows: dict[str, Tally] = field(default_factory=dict)  # of an observation

    @property
    def contradicted(self) -> list[str]:
        return [name for name, tally in self.rows.items() if tally.differs]


def beliefs(view: View, network: Network, query: Query, names: tuple[str, ...]) -> Beliefs:
    run, evidence, do = view.run, dict(query.observed), dict(query.forced)
    before = view.memo(
        ("before", names, query.baseline), lambda: posteriors(network, dict(query.baseline), targets=names)
    )

    def work_out() -> Beliefs:
        if do:
            possible, note = possible_effects(
                run.data, run.arcs, run.settings.ess, names, do, evidence, run.knowledge.directs
            )
            return Beliefs(before.distributions, {name: possible.get(name, []) for name in names}, note)
        after = posteriors(network, evidence, targets=names) if evidence else before
        rows = tallies(matches(run.data, evidence), network, names, after) if evidence else {}
        now = {name: [each] for name, each in after.distributions.items()}
        return Beliefs(before.distributions, now, after.note, rows)

    return view.memo(("beliefs", names, query.observed, query.forced), work_out)
