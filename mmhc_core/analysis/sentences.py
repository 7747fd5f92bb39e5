"""The facts about a pair in words. Moves are counted from one."""

from collections.abc import Iterator

from mmhc_core import words
from mmhc_core.analysis.pair import REASONS, Finding, Option, Pair
from mmhc_core.graph.dag import Arc
from mmhc_core.structure.knowledge import Knowledge

OBSTACLES = ("direction forbidden", "one-way candidate", "parent limit", "cycle")
VERBS = {"add": "added", "delete": "deleted", "reverse": "turned"}


def headline(pair: Pair, a: str, b: str, index: int | None) -> str:
    """The one sentence for the pair's reason. `index` is the deciding step of the search or refinement."""
    reason, settings = pair.reason, pair.run.settings
    start = f"{words.arrows(pair.arc)} is in the network" if pair.arc else f"{a} and {b} are not linked"
    if reason in ("required", "forbidden"):
        cause = "it is required" if pair.arc else "both directions are ruled out"
        return f"{start} because {cause} (knowledge)."
    if REASONS[reason] == "MMPC":
        term = "separated" if reason == "separated" else "independent outright"
        return (
            f"{start} because MMPC found no clear association between them {_condition(pair.separations[0])} "
            f"({term}: {pair.separations[0].test}, not below the significance level "
            f"{settings.significance:g})."
        )
    if reason == "asymmetric":
        return f"{start} because both must choose each other (symmetry check): {_disagreement(pair)}."
    if reason in OBSTACLES:
        return f"{start}: {_option(pair, pair.options[0])}."
    if index is None:
        best = pair.options[0]
        unused = "the search did not keep the link" if pair.moves else "the search never added the link"
        if reason == "passed over":
            return f"{start}: adding {words.arrows(best.arc)} would {_change(best.gain)}, but {unused}."
        return (
            f"{start}: {unused}, and neither direction would raise the network's score "
            f"(at best {words.number(best.gain)}, for {words.arrows(best.arc)})."
        )
    if reason == "undone":
        return (
            f"{start}: {_event(pair, index)}, but that was past its best graph (a tabu move), "
            "to which it returned when nothing better followed."
        )
    if reason == "removed":
        return f"{start}: the link was added, but later {_event(pair, index)}."
    if reason == "added" and pair.arc not in pair.run.steps.search[index].added:
        return f"{start} because {_event(pair, index)}, and turned it at move {pair.kept_moves[-1] + 1:,}."
    return f"{start} because {_event(pair, index)}."


def evidence(pair: Pair, deciding: int | None) -> Iterator[str]:
    """What the headline leaves out, in the order of the stages."""
    yield from _tests(pair)
    for index in sorted({*pair.moves, *pair.improvements} - {deciding}):
        late = pair.run.search.best_at <= index < len(pair.run.search.moves)
        yield _sentence(_event(pair, index) + (", past the best graph, so it did not last" if late else ""))
    if pair.arc:
        yield f"Taking it out of the network would {_change(-pair.result.worth(*pair.arc))}."
        yield _direction(pair, pair.arc)
    else:
        yield from (_sentence(_option(pair, option)) for option in pair.options[pair.reason in OBSTACLES :])
    if pair.run.data.gaps:
        yield "These numbers come from the table with its gaps filled."


def _sentence(clause: str) -> str:
    """For clauses that open with a plain word, never with a name."""
    return f"{clause[0].upper()}{clause[1:]}."


def _change(gain: float, past: bool = False) -> str:
    if abs(gain) < 1e-7:
        return f"{'left' if past else 'leave'} the score as it {'was' if past else 'is'}"
    verb = ("raised" if past else "raise") if gain > 0 else ("lowered" if past else "lower")
    return f"{verb} the score by {words.number(abs(gain))}"


def _condition(finding: Finding) -> str:
    return f"with {words.listing(finding.given, 32)} held fixed" if finding.given else "on their own"


def _other(pair: Pair, name: str) -> str:
    return dict(pair.both_ways)[name]


def _disagreement(pair: Pair) -> str:
    found = pair.separations[0]
    keeper = _other(pair, found.target)
    return (
        f"{keeper} kept {found.target} as a candidate, but {found.target} let {keeper} go, finding no clear "
        f"association {_condition(found)} ({found.test})"
    )


def _tests(pair: Pair) -> Iterator[str]:
    settings = pair.run.settings
    if not settings.mmpc:
        yield "MMPC was turned off, so no test was made."
    elif not pair.verdicts:
        yield "MMPC did not test the pair, since knowledge had settled it."
    elif not pair.rejecters:
        found, complete = pair.weakest
        among = "tests" if complete else "tests in the forward phase"
        yield (
            f"Each kept the other as a candidate (MMPC). The weakest of their {among} was "
            f"{_condition(found)} ({found.test})."
        )
    elif len(pair.rejecters) == 2:
        distinct = pair.separations if pair.verdicts[pair.rejecters[0]] else pair.separations[:1]
        for found in distinct[REASONS[pair.reason] == "MMPC" :]:
            yield (
                f"MMPC left {_other(pair, found.target)} out of the candidates of {found.target}, finding no "
                f"clear association {_condition(found)} ({found.test})."
            )
    else:
        rule = {
            "and": "cut the link",
            "or": "kept the link open to the search",
            "none": f"left only {pair.rejecters[0]} → {_other(pair, pair.rejecters[0])} open to the search",
        }[settings.symmetry]
        if pair.reason != "asymmetric":
            yield f"In MMPC, {_disagreement(pair)}."
        yield f'The symmetry rule "{settings.symmetry}" {rule}.'


def _event(pair: Pair, index: int) -> str:
    """What one step of the search or of refinement did to the link."""
    step = pair.run.steps.search[index]
    added, removed = ([a for a in arcs if a in pair.both_ways] for arcs in (step.added, step.removed))
    what = " into ".join(map(words.arrows, removed + added))
    effect = _change(step.gain or 0.0, past=True)
    if step.phase == "search":
        tie = " (tied with another move)" if step.tied else ""
        return f"the search {VERBS[step.kind]} {what} at move {index + 1:,}, which {effect}{tie}"
    verb = "turned" if added and removed else "added" if added else "removed"
    others = len({frozenset(arc) for arc in step.added + step.removed}) - 1
    company = f"with changes to {words.count(others, 'other link')} " if others else ""
    number = index - len(pair.run.search.moves)
    return f"refinement {verb} {what} in improvement {number:,}, which {company}{effect}"


def _option(pair: Pair, option: Option) -> str:
    (parent, child), run = option.arc, pair.run
    start = f"adding {parent} → {child} to the network would {_change(option.gain)}"
    if option.obstacle is None:
        return start
    if option.cycle:
        obstacle = f"it would close a loop (the cycle {words.arrows(option.cycle)})"
    elif option.obstacle == "parent limit":
        parents = words.count(len(pair.result.parents[child]), "parent")
        obstacle = f"{child} has {parents}, which is the most allowed (parent limit)"
    elif option.obstacle == "one-way candidate":
        obstacle = f'{parent} is not among the candidates of {child} (symmetry rule "none")'
    else:
        obstacle = f"{_ban(run.knowledge, parent, child)} (knowledge)"
    return f"{start}, {'but' if option.gain > 0 else 'and'} {obstacle}"


def _ban(knowledge: Knowledge, parent: str, child: str) -> str:
    if (parent, child) in knowledge.forbid:
        return f"{parent} → {child} is forbidden"
    return f"{parent} is in a later tier than {child}"


def _direction(pair: Pair, arc: Arc) -> str:
    (parent, child), knowledge = arc, pair.run.knowledge
    compulsion = pair.run.cpdag.compelled.get(arc)
    if compulsion is None:
        basis = "rests on BDmix's priors" if pair.run.settings.score == "bdmix" else "is arbitrary"
        return (
            f"Its direction {basis} (reversible): a graph with {child} → {parent} fits any data equally well."
        )
    if compulsion.by is None:
        cause = "it is required" if pair.required else _ban(knowledge, child, parent)
        return f"Its direction comes from knowledge, not from the data: {cause}."
    third = compulsion.by[0]
    cause = {
        "collider": f"{parent} and {third} both point to {child} and are not linked (a collider)",
        "no new collider": f"{third} → {parent} is fixed, and turning this arc would make a new collider, "
        f"{third} → {parent} ← {child}",
        "no cycle": f"{third} → {child} and other arcs are fixed, and turning this one would force a cycle "
        "or a new collider",
    }[compulsion.rule]
    agreeing = " that agrees with the knowledge" if knowledge else ""
    return (
        f"Its direction is the same in every equivalent graph{agreeing} (compelled): {cause}. "
        "That assumes no hidden common cause, and is not proof of cause."
    )
