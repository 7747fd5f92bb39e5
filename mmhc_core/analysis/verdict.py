"""What a comparison of scores says about a run: the search failed, or the data prefer what it found."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mmhc_core import words
from mmhc_core.graph.cpdag import extension
from mmhc_core.graph.dag import find_cycle, link, parents_of

if TYPE_CHECKING:
    from mmhc_core.analysis.compare import Comparison


def verdict_on(found: "Comparison") -> str:
    difference = found.score_difference
    if difference is None:
        if cycle := find_cycle(found.arcs):
            return f"The reference cannot be scored, because it has a cycle: {words.arrows(cycle)}."
        return (
            "The reference cannot be scored, because its undirected links cannot all be directed "
            "without making a cycle or a new collider."
        )
    scope = f" Only the {len(found.names):,} shared variables are compared." if found.unmatched else ""
    return _judged(found, difference) + scope


def _judged(found: "Comparison", difference: float) -> str:
    by = words.number(abs(difference))
    if not found.shd:
        scores = f"though BDmix's priors set their scores {by} apart" if difference else "so the same score"
        return f"The two graphs are equivalent: the same links and colliders, {scores}."
    if not difference:
        return "The two graphs differ but score the same, so the score cannot choose between them."
    if difference < 0:
        return (
            f"The data prefer the learned network: it scores {by} higher than the reference, so a more "
            "thorough search would not choose the reference."
        )
    lead = f"The reference scores {by} higher than the learned network"
    if len(found.learned) < len(found.run.arcs):
        return f"{lead} without its arcs to unmatched variables."
    if clash := next(_clashes(found), None):
        return f"{lead}, but the knowledge rules it out as drawn: {clash}."
    if not found.run.settings.mmpc:
        return f"{lead}, so the search failed: it stopped at a lower peak (a local optimum)."
    skeleton, total = set(found.run.skeleton), len(found.reference_marks)
    if outside := sum(pair not in skeleton for pair in found.reference_marks):
        refined = ", and refinement did not find it" if found.run.refinement else ""
        return (
            f"{lead}, but the search could not reach it{refined}: MMPC's skeleton lacks {outside:,} of "
            f"its {words.count(total, 'link')}."
        )
    if barred := set(found.dag or ()) - set(found.run.data.pairs(found.run.allowed)):
        return (
            f'{lead} and all its links are in the skeleton, but the symmetry rule "none" kept the search '
            f"from using {words.listing(map(words.arrows, sorted(barred)), 3)}."
        )
    return (
        f"{lead} and all its links are in the skeleton, so the search failed: it stopped at a lower peak "
        "(a local optimum)."
    )


def _clashes(found: "Comparison") -> Iterator[str]:
    knowledge = found.run.knowledge
    yield from (f"{words.arrows(arc)} is not allowed" for arc in found.arcs if knowledge.forbids(*arc))
    yield from (f"{a} and {b} may not be linked" for a, b in found.undirected if knowledge.forbids_link(a, b))
    for arc in knowledge.require:
        if arc not in found.arcs and link(*arc) not in found.undirected:
            yield f"it lacks the required arc {words.arrows(arc)}"
    for child, parents in parents_of(found.dag or ()).items():
        if len(parents) > found.run.problem.max_parents:
            yield f"{child} has {words.count(len(parents), 'parent')}, which is over the limit"
    links = found.arcs + found.undirected
    fixed = (arc for pair in found.undirected for arc in (pair, pair[::-1]) if knowledge.directs(*arc))
    if len(extension(links, frozenset([*found.arcs, *fixed]))) < len(links):
        yield "its undirected links cannot all point as the knowledge has them"
