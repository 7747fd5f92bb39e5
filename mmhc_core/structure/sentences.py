"""Clauses about a pair that several stages need."""

from mmhc_core import words
from mmhc_core.structure.facts import Option, Pair
from mmhc_core.structure.knowledge import Knowledge
from mmhc_core.structure.steps import Step


def sentence(clause: str) -> str:
    """For clauses that open with a plain word, never with a name."""
    return f"{clause[0].upper()}{clause[1:]}."


def changing(gain: float, past: bool = False) -> str:
    if abs(gain) < 1e-7:
        return f"{'left' if past else 'leave'} the score as it {'was' if past else 'is'}"
    verb = ("raised" if past else "raise") if gain > 0 else ("lowered" if past else "lower")
    return f"{verb} the score by {words.number(abs(gain))}"


def touching(pair: Pair, step: Step) -> tuple[str, str]:
    """What a step did to the pair's link: a verb, and its object."""
    added, removed = ([arc for arc in arcs if arc in pair.both_ways] for arcs in (step.added, step.removed))
    verb = "turned" if added and removed else "added" if added else "removed"
    return verb, " into ".join(map(words.arrows, removed + added))


def adding(pair: Pair, option: Option) -> str:
    parent, child = option.arc
    start = f"adding {parent} → {child} to the network would {changing(option.gain)}"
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
        obstacle = f"{ban(pair.problem.knowledge, parent, child)} (knowledge)"
    return f"{start}, {'but' if option.gain > 0 else 'and'} {obstacle}"


def ban(knowledge: Knowledge, parent: str, child: str) -> str:
    if (parent, child) in knowledge.forbid:
        return f"{parent} → {child} is forbidden"
    return f"{parent} is in a later tier than {child}"
