"""How far the search reaches: MMHC as published, refined, or looking for weaker links as well."""

from dataclasses import replace

from mmhc_core.structure.settings import DEFAULTS
from pages.state.inputs import Inputs

LEAST_PENALTY = 0.25  # below this, halving goes straight to nothing


def refined(inputs: Inputs, wanted: bool) -> Inputs:
    return (inputs if wanted else stricter(inputs)).with_settings(refine=wanted)


def weaker(inputs: Inputs, tables_only: bool) -> Inputs:
    """One step further: first BDmix, which scores only tables, and then half the edge penalty each time."""
    settings = inputs.settings
    if tables_only and settings.score != "bdmix":
        further = settings.changed(score="bdmix", refine=True)
    else:
        half = round(settings.penalty(len(inputs.data.names)) / 2, 2)
        further = settings.changed(edge_penalty=half * (half >= LEAST_PENALTY), refine=True)
    return replace(inputs, settings=further, stricter=inputs.stricter or settings)


def stricter(inputs: Inputs) -> Inputs:
    """Take back every such step, and keep what else was changed since. BDmix goes however it came."""
    before = inputs.stricter or inputs.settings
    score = DEFAULTS.score if before.score == "bdmix" else before.score
    return replace(inputs.with_settings(score=score, edge_penalty=before.edge_penalty), stricter=None)
