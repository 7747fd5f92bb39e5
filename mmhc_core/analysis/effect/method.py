"""How an effect was estimated, for a methods paragraph."""

from collections.abc import Iterator

from mmhc_core import words
from mmhc_core.analysis.effect.result import Effect
from mmhc_core.analysis.effect.terms import CURVE_LEVEL, PRODUCT_LEVEL
from mmhc_core.analysis.effect.variables import CURVED, knots_for
from mmhc_core.citation import Citation

STANDARDISATION = Citation(
    "Robins, 1986",
    "Robins, J. M. (1986). A new approach to causal inference in mortality studies with a sustained exposure "
    "period: application to control of the healthy worker survivor effect. Mathematical Modelling, 7, "
    "1393–1512.",
)
SANDWICH = Citation(
    "MacKinnon and White, 1985",
    "MacKinnon, J. G. and White, H. (1985). Some heteroskedasticity-consistent covariance matrix estimators "
    "with improved finite sample properties. Journal of Econometrics, 29(3), 305–325.",
)
IMPUTATION = Citation(
    "Bartlett et al., 2015",
    "Bartlett, J. W., Seaman, S. R., White, I. R. and Carpenter, J. R. (2015). Multiple imputation of "
    "covariates by fully conditional specification: accommodating the substantive model. Statistical Methods "
    "in Medical Research, 24(4), 462–487.",
)
E_VALUE = Citation(
    "VanderWeele and Ding, 2017",
    "VanderWeele, T. J. and Ding, P. (2017). Sensitivity analysis in observational research: introducing the "
    "E-value. Annals of Internal Medicine, 167(4), 268–274.",
)
ROBUSTNESS = Citation(
    "Cinelli and Hazlett, 2020",
    "Cinelli, C. and Hazlett, C. (2020). Making sense of sensitivity: extending omitted variable bias. "
    "Journal of the Royal Statistical Society, Series B, 82(1), 39–67.",
)
CITATIONS = (STANDARDISATION, SANDWICH, IMPUTATION, E_VALUE, ROBUSTNESS)


def described(found: Effect) -> Iterator[str]:
    lead, asked = found.answers[0], found.question
    contrast = "{1} against {0}".format(*asked.compared()) if asked.levels else "the average slope"
    yield (
        f"The effect of {asked.exposure} ({contrast}) on {found.measure} was estimated from "
        f"{words.count(lead.rows, 'row')} by {'logistic' if lead.logistic else 'linear'} regression in "
        f"statsmodels, standardised over those rows ({STANDARDISATION}), with a 95% interval from the HC2 "
        f"sandwich variance ({SANDWICH}) and Satterthwaite's degrees of freedom."
    )
    if asked.event is not None and asked.groups:
        yield "For each group of n rows, 2/n² was added to the variance of the difference."
    if asked.counted:
        yield f"The levels of {asked.outcome} were scored 1, 2, 3 and so on."
    chosen = (
        "the variables that neither the knowledge nor the network placed after the exposure or the outcome"
        + ", as far as the rows allowed" * (lead.adjusted_for != found.reading.adjusters)
        if found.asked.adjust is None
        else "a set chosen by the analyst"
    )
    yield f"It was adjusted for {chosen}: {words.in_full(lead.adjusted_for) or 'none'}."
    for other in found.answers[1:]:
        yield (
            "Under another direction of the undetermined arcs, the set was: "
            f"{words.in_full(other.adjusted_for) or 'none'}."
        )
    if found.doubt:
        yield (
            "In case the learned arcs point backwards, it was estimated again with: "
            f"{words.in_full(found.doubt.answer.adjusted_for)}."
        )
    yield from _terms(found)
    if lead.gaps:
        helped = f" and with {words.in_full(lead.hints)} as auxiliary" if lead.hints else ""
        yield (
            f"Its {words.count(lead.gaps, 'missing value')} were taken to be missing at random and imputed "
            f"{lead.fillings} times by chained equations, weighted by linear working models of the exposure "
            f"and the outcome (after {IMPUTATION}){helped}; the results were pooled by Rubin's rules."
        )
    if not lead.difference.low <= 0 <= lead.difference.high:
        measure = (
            f"E-value ({E_VALUE})" if lead.ratio and asked.groups else f"robustness value ({ROBUSTNESS})"
        )
        yield f"Sensitivity to unmeasured confounding is given as the {measure}."


def _terms(found: Effect) -> Iterator[str]:
    lead, exposure = found.answers[0], found.question.exposure
    knots = knots_for(lead.rows)
    if curved := [term[0][0] for term in lead.terms if term[0][1] == CURVED and term[0][0] != exposure]:
        yield f"Each of {words.in_full(curved)} entered as {_spline(knots)}."
    if found.bends:
        yield f"By an F test at {CURVE_LEVEL}, {exposure} entered as {_spline(knots // 2)}."
    if lead.skewed:
        yield f"A cubic in the normal score was added for what was skewed: {words.in_full(lead.skewed)}."
    if products := [" × ".join(name for name, _ in term) for term in lead.terms if len(term) > 1]:
        yield f"F tests at {PRODUCT_LEVEL} added {words.in_full(products)}."


def _spline(knots: int) -> str:
    inner = f"spline with {words.count(knots, 'inner knot')} at evenly spaced quantiles"
    return (
        f"a cubic {inner if knots else 'polynomial'} (or indicators, for up to {knots + 4} different values)"
    )
