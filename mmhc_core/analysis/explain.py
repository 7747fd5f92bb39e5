"""Why two variables are linked in a learned network, or why they are not."""

from collections.abc import Iterator
from dataclasses import dataclass

from mmhc_core.errors import InputError
from mmhc_core.graph.dag import Arc
from mmhc_core.pipeline import STAGES
from mmhc_core.stats.independence import TestResult
from mmhc_core.structure.facts import Pair, Result
from mmhc_core.structure.run import Run, check_run
from mmhc_core.structure.sentences import adding, ban, changing, sentence
from mmhc_core.structure.steps import Step
from mmhc_core.structure.verdict import KnowledgeVerdict, Verdict

REASONS = {
    reason: stage
    for reasons in (KnowledgeVerdict.REASONS, *(kind.VERDICT.REASONS for kind in STAGES))
    for reason, stage in reasons.items()
}


@dataclass(frozen=True)
class Explanation:
    """The stage that decided one pair, and its evidence. `str()` gives the finding, then how."""

    reason: str  # a key of `REASONS`
    stage: str
    present: bool
    arc: Arc | None  # as it points in the network; None if absent
    separating_set: tuple[str, ...] | None  # what kept the pair out of the skeleton
    test: TestResult | None  # the test that separated the pair, else its weakest; None if MMPC made none
    given: tuple[str, ...]  # what that test held fixed
    gain: float  # the network's score with the link less its score without; if absent, as `proposed`
    proposed: Arc | None  # if absent: the better direction, or the open one if it would raise the score
    cycle: tuple[str, ...] | None  # the cycle that `proposed` would close, if that is its obstacle
    step: Step | None  # the deciding step; None where the reason is that nothing happened
    headline: str  # the finding in plain words, with which `sentence` opens
    sentence: str
    evidence: tuple[str, ...]

    def __str__(self) -> str:
        return self.sentence


def explain(run: Run, a: str, b: str) -> Explanation:
    """Say which stage of a run put the link between a and b in, or kept it out.

    >>> import pandas as pd
    >>> from mmhc_core.pipeline import learn
    >>> run = learn(pd.DataFrame({"A": list("aabb") * 5, "B": list("xxyy") * 5, "C": list("uv") * 10}))
    >>> found = explain(run, "A", "C")
    >>> found.reason, found.stage, found.separating_set
    ('independent', 'MMPC', ())
    >>> explain(run, "A", "B").reason
    'added'
    """
    check_run(run)
    a, b = run.data.named(run.data.numbers([a, b]))
    if a == b:
        raise InputError(f"A link joins two variables, but both are {a}. Choose another for one end.")
    pair = Pair(Result(run.result), a, b)
    verdicts = [stage.verdict(pair) for stage in run.stages]
    reason, deciding = decide(pair, verdicts)
    finding = next(filter(None, (verdict.finding() for verdict in verdicts)), None)
    separating = (verdict.separating_set() for verdict in verdicts)
    option = None if pair.arc else pair.options[0]
    evidence = [each for verdict in verdicts for each in verdict.evidence(verdict is deciding)]
    told = [deciding.headline(), deciding.sentence(), *(verdict.caveat() for verdict in verdicts)]
    return Explanation(
        reason=reason,
        stage=REASONS[reason],
        present=pair.arc is not None,
        arc=pair.arc,
        separating_set=next((given for given in separating if given is not None), None),
        test=finding.test if finding else None,
        given=finding.given if finding else (),
        gain=pair.result.worth(*pair.arc) if pair.arc else pair.options[0].gain,
        proposed=option.arc if option else None,
        cycle=option.cycle if option else None,
        step=deciding.step(),
        headline=told[0],
        sentence=" ".join(filter(None, told)),
        evidence=(*evidence, *_in_the_network(run, pair, reason)),
    )


def decide(pair: Pair, verdicts: list[Verdict]) -> tuple[str, Verdict]:
    """The reason, and who gave it: knowledge, or else the last stage that has one."""
    return next((each.reason, each) for each in (KnowledgeVerdict(pair), *verdicts[::-1]) if each.reason)


def _in_the_network(run: Run, pair: Pair, reason: str) -> Iterator[str]:
    if pair.arc:
        yield f"Taking it out of the network would {changing(-pair.result.worth(*pair.arc))}."
        yield _direction(run, pair.arc)
    else:
        told = reason == pair.options[0].obstacle  # then the sentence has the first option
        yield from (sentence(adding(pair, option)) for option in pair.options[told:])
    if run.data.gaps:
        yield "These numbers come from the table with its gaps filled."


def _direction(run: Run, arc: Arc) -> str:
    (parent, child), knowledge, score = arc, run.knowledge, run.problem.score
    compulsion = run.cpdag.compelled.get(arc)
    if compulsion is None:
        basis = "is arbitrary" if score.of_sets else f"rests only on details of the {score.label} score"
        return (
            f"Its direction is undetermined (reversible): a graph with {child} → {parent} implies the same "
            f"independences, so the arrow {basis}."
        )
    if compulsion.by is None:
        cause = "it is required" if arc in knowledge.require else ban(knowledge, child, parent)
        return f"Its direction is set by you, not by the data: {cause}."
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
        f"Its direction is settled, the same in every equivalent graph{agreeing} (compelled): {cause}. "
        "That assumes no hidden common cause, and is not proof of cause."
    )
