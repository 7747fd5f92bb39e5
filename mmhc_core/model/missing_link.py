"""The link whose absence makes a network's answer contradict the rows.

It need not join the outcome to what was observed: if failures lower the first grade, and that sets the
last, an arc straight to the last grade would change little. So the links between the two ancestries are
ranked by the run's score, and the best are tried by fitting the network with each. Those that lead from what
was observed towards the outcome come first, since a query usually asks in that direction.
"""

from dataclasses import dataclass
from itertools import islice, product

from mmhc_core.errors import InputError
from mmhc_core.graph.dag import Arc, children_of, link, parents_of, reach
from mmhc_core.model.fitter import Fitter
from mmhc_core.model.matching import Matches, Tally, tallies
from mmhc_core.model.rows import families
from mmhc_core.structure.facts import Result
from mmhc_core.structure.run import Run

NEAREST = 12  # variables of each ancestry
MOST_TRIED = 4  # of each kind
NEARER = 0.75  # the most of the misfit that a link may leave


@dataclass(frozen=True)
class MissingLink:
    arc: Arc
    reversible: bool  # whether the knowledge and the network allow the other direction too
    after: Tally  # with the arc added


def missing_link(run: Run, outcome: str, found: Matches, tally: Tally) -> MissingLink | None:
    """The best-scoring link that ends the difference, or else the one that narrows it most, if any does."""
    fitter, allowed = Fitter(run.data, run.arcs, run.settings.ess), _allowed(run, outcome, found)
    above = reach([outcome], parents_of(run.arcs))
    onward = [arc for arc in allowed if arc[0] in found.evidence and arc[1] in above]
    direct = [arc for arc in allowed if outcome in arc and not found.evidence.keys().isdisjoint(arc)]
    tried = []
    for arc in dict.fromkeys(arc for arcs in (onward, allowed, direct) for arc in arcs[:MOST_TRIED]):
        try:
            network = fitter.part(families(run.data, [*run.arcs, arc]), [outcome, *found.evidence])
            after = tallies(found, network, [outcome])[outcome]
        except InputError:  # its table would be too large
            continue
        tried.append(MissingLink(arc, arc[::-1] in allowed, after))
        if not after.differs:
            return tried[-1]
    best = min(tried, key=lambda each: each.after.misfit, default=None)
    return best if best and best.after.misfit <= NEARER * tally.misfit else None


def _allowed(run: Run, outcome: str, found: Matches) -> list[Arc]:
    """The arcs that could be added between the two ancestries, the best by score first."""
    parents, children, result = parents_of(run.arcs), children_of(run.arcs), Result(run.result)
    observed = list(islice(reach(sorted(found.evidence), parents), NEAREST))
    others = [*islice(reach([outcome], parents), NEAREST), *islice(sorted(found.evidence), NEAREST)]
    links = {link(a, b) for a, b in product(observed, others) if a != b} - {link(*arc) for arc in run.arcs}
    below = {name: reach([name], children) for name in {*observed, *others}}
    gains = {
        (parent, child): result.worth(parent, child)
        for a, b in sorted(links)
        for parent, child in ((a, b), (b, a))
        if parent not in below[child]
        and not run.knowledge.forbids(parent, child)
        and len(parents[child]) < run.problem.max_parents
    }
    return sorted(gains, key=lambda arc: -round(gains[arc], 6))
