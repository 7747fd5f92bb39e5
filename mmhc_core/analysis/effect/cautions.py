"""What a reader should know before trusting an effect."""

import math
from collections.abc import Iterator, Mapping

from mmhc_core import words
from mmhc_core.analysis.effect.question import binned
from mmhc_core.analysis.effect.result import Effect
from mmhc_core.analysis.effect.roles import AVOIDED, Readings
from mmhc_core.data.dataset import Dataset
from mmhc_core.structure.knowledge import Knowledge

APART_ROWS, APART_VARIANCE = 0.2, 0.9
SMALL_GROUP = 10


def about_the_set(found: Effect, readings: Readings) -> Iterator[str]:
    reading, given = found.reading, found.adjusted_for
    for name in given:
        if reading.roles[name] in AVOIDED:
            yield f"{name} is {reading.why(name)}."
        elif found.asked.adjust is not None:
            for other in [each for each in readings.each if each.roles[name] in AVOIDED][:1]:
                yield f"The arrows at {name} are undetermined. It may be {other.why(name)}."
    if found.order != "reversed" and (path := reading.diagram.bias(given)):
        if path.colliders:
            yield (
                f"Adjusting opens {path} at the collider {words.listing(path.colliders)}, which biases the "
                "estimate."
            )
        elif not path.causal:
            yield f"The path {path} is left open, and adds an association that is not the effect."
    if found.asked.adjust is not None and (omitted := [n for n in reading.adjusters if n not in given]):
        yield f"Your set leaves out {words.listing(omitted, 4)}, where a common cause may hide without arcs."
    if not readings.complete:
        yield (
            "So many arrows are undetermined that not every direction was tried. Put the variables in tiers."
        )


def about_overlap(found: Effect, apart: float, sizes: Mapping[str, int]) -> Iterator[str]:
    exposure = found.question.exposure
    if sizes and apart > APART_ROWS:
        yield (
            f"The groups hardly overlap: {apart:.0%} of their rows have next to no like rows in the other "
            "group. For those the estimate rests on the form of the model."
        )
    elif not sizes and apart > APART_VARIANCE:
        yield (
            f"High and low values of {exposure} hardly overlap: the adjusters explain {apart:.0%} of its "
            "variance. The estimate rests on the form of the model."
        )
    for level, size in sizes.items():
        if size < SMALL_GROUP:
            yield f"{exposure} is {level} in only {words.count(size, 'row')}."


def hidden_cause(found: Effect) -> str:
    """The E-value for a ratio, and otherwise the robustness value."""
    lead, exposure, outcome = found.answers[0], found.question.exposure, found.question.outcome
    if lead.difference.low <= 0 <= lead.difference.high:
        what = "estimate" if found.turn is None else "average slope"
        return f"The interval holds zero, so chance alone could explain the {what}, with no hidden cause."
    if (ratio := lead.ratio) and found.question.groups:
        nearest = ratio.low if ratio.estimate > 1 else ratio.high
        edge = (
            "the ratio's interval already holds 1"
            if ratio.low <= 1 <= ratio.high
            else f"{words.number(e_value(nearest))} times would take the interval to no effect"
        )
        return (
            f"To explain this away, a hidden cause would have to be {words.number(e_value(ratio.estimate))} "
            f"times as common in one group and to multiply {found.measure} as much (E-value); {edge}."
        )
    return (
        "To explain this away, a hidden cause would have to account for "
        f"{words.number(100 * robustness(lead.strength))}% of the variance that is left in both {exposure} "
        f"and {outcome} (robustness value)."
    )


def e_value(ratio: float) -> float:
    """
    >>> round(e_value(3.9), 2), e_value(0.5) == e_value(2)
    (7.26, True)
    """
    ratio = max(ratio, 1 / ratio)
    return ratio + math.sqrt(ratio * (ratio - 1))


def robustness(strength: float) -> float:
    """`strength` is t over the root of the degrees of freedom.

    >>> round(robustness(5 / 102**0.5), 4)
    0.3875
    """
    return 2 / (1 + math.sqrt(1 + 4 / strength**2))


def notes(found: Effect, data: Dataset, known: Knowledge) -> Iterator[str]:
    lead, asked, diagram = found.answers[0], found.question, found.reading.diagram
    hidden = hidden_cause(found)
    yield f"For the first answer, {hidden[0].lower()}{hidden[1:]}" if len(found.answers) > 1 else hidden
    if lead.means and len(found.answers) == 1:
        (start, end), (first, second) = asked.compared(), map(found.level, lead.means)
        yield (
            f"With {asked.exposure} at {start} in every row, {found.measure} would be {first}; at {end}, "
            f"{second}."
        )
    if asked.levels is None and found.bends:
        yield "The response is curved, so the average slope can hide rises and falls. See the curve."
    if modifiers := [term[1][0] for term in lead.terms if len(term) > 1 and term[0][0] == asked.exposure]:
        yield f"The effect differs with {words.listing(modifiers)}. This is its average over the rows."
    if found.order != "reversed" and not diagram.causal_arcs:
        yield (
            f"The network has no path from {asked.exposure} to {asked.outcome}. It drops weak links, so the "
            "estimate comes from the rows."
        )
    if found.asked.adjust is None and (
        crowded := [n for n in found.reading.adjusters if n not in lead.adjusted_for]
    ):
        yield (
            f"The rows have no room for every adjuster. Left out, as least needed: {words.listing(crowded)}."
        )
    assumed = [name for name in lead.adjusted_for if not known.directs(name, asked.exposure)]
    if assumed and found.asked.adjust is None:
        yield (
            f"No knowledge puts {words.listing(assumed)} before {asked.exposure}. Whatever came later should "
            "not be adjusted for."
        )
    if coarse := [name for name in lead.adjusted_for if name in binned(data)]:
        yield f"Bins hold {words.listing(coarse)} only roughly fixed. As numbers they would adjust better."
    if found.repeats:
        yield f"Left out {words.count(found.repeats, 'row')} that repeat others, as the score did."
    if lead.rows < data.rows:
        yield (
            f"Left out {words.count(data.rows - lead.rows, 'row')} with no value of "
            f"{asked.outcome}{' on its scale' * any(map(math.isnan, asked.scores))}."
        )
    if lead.gaps:
        yield (
            f"Filled {words.count(lead.gaps, 'gap')} {lead.fillings} times over; the interval includes "
            "their uncertainty."
        )
