"""Why a run did not find a graph that scores higher than its own."""

from collections.abc import Iterator

from mmhc_core import words
from mmhc_core.graph.cpdag import extension
from mmhc_core.graph.dag import Arc, link, parents_of
from mmhc_core.structure.run import Run


def why_not_found(run: Run, dag: tuple[Arc, ...], undirected: tuple[Arc, ...]) -> str:
    """Ends the sentence that says how much higher it scores. `undirected` links could point either way."""
    if clash := next(_clashes(run, dag, undirected), None):
        return f", but the knowledge rules it out as drawn: {clash}"
    if hindrance := next(filter(None, (stage.hindrance(dag) for stage in run.stages)), None):
        refined = ", and refinement did not find it" if run.settings.refine else ""
        return f", but the search could not reach it{refined}: {hindrance}"
    within = "" if run.result.restriction is None else " and all its links are in the skeleton"
    return f"{within}, so the search failed: it stopped at a lower peak (a local optimum)"


def _clashes(run: Run, dag: tuple[Arc, ...], undirected: tuple[Arc, ...]) -> Iterator[str]:
    knowledge, arcs = run.knowledge, [arc for arc in dag if link(*arc) not in undirected]
    yield from (f"{words.arrows(arc)} is not allowed" for arc in arcs if knowledge.forbids(*arc))
    yield from (f"{a} and {b} may not be linked" for a, b in undirected if knowledge.forbids_link(a, b))
    for arc in knowledge.require:
        if arc not in arcs and link(*arc) not in undirected:
            yield f"it lacks the required arc {words.arrows(arc)}"
    for child, parents in parents_of(dag).items():
        if len(parents) > run.problem.max_parents:
            yield f"{child} has {words.count(len(parents), 'parent')}, which is over the limit"
    fixed = (arc for pair in undirected for arc in (pair, pair[::-1]) if knowledge.directs(*arc))
    if len(extension(dag, frozenset([*arcs, *fixed]))) < len(dag):
        yield "its undirected links cannot all point as the knowledge has them"
