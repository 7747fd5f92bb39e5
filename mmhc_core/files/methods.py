"""A run as the methods paragraph of a paper, with the works that it cites."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata

from mmhc_core import words
from mmhc_core.analysis.bootstrap import Stability
from mmhc_core.files.project import Project
from mmhc_core.model.gaps import how_gaps_were_filled
from mmhc_core.structure.run import Run
from mmhc_core.structure.settings import SCORE_NAMES

UAI = "Proceedings of the {} Conference on Uncertainty in Artificial Intelligence, {}."
WORKS = {
    "Friedman et al., 1999": "Friedman, N., Goldszmidt, M. and Wyner, A. (1999). Data analysis with Bayesian "
    f"networks: a bootstrap approach. {UAI.format('15th', '196–205')}",
    "Heckerman et al., 1995": "Heckerman, D., Geiger, D. and Chickering, D. M. (1995). Learning Bayesian "
    "networks: the combination of knowledge and statistical data. Machine Learning, 20(3), 197–243.",
    "Meek, 1995": "Meek, C. (1995). Causal inference and causal explanation with background knowledge. "
    + UAI.format("11th", "403–410"),
    "Schwarz, 1978": "Schwarz, G. (1978). Estimating the dimension of a model. The Annals of Statistics, "
    "6(2), 461–464.",
    "Scutari and Nagarajan, 2013": "Scutari, M. and Nagarajan, R. (2013). Identifying significant edges in "
    "graphical models of molecular networks. Artificial Intelligence in Medicine, 57(3), 207–217.",
    "Silander et al., 2018": "Silander, T., Leppä-aho, J., Jääsaari, E. and Roos, T. (2018). Quotient "
    "normalized maximum likelihood criterion for learning Bayesian network structures. Proceedings of the "
    "21st International Conference on Artificial Intelligence and Statistics, 948–957.",
    "Tsamardinos et al., 2006": "Tsamardinos, I., Brown, L. E. and Aliferis, C. F. (2006). The max-min "
    "hill-climbing Bayesian network structure learning algorithm. Machine Learning, 65(1), 31–78.",
}
SCORE_WORKS = {
    "bdeu": "Heckerman et al., 1995",
    "bic": "Schwarz, 1978",
    "qnml": "Silander et al., 2018",
    "bdmix": "a Bayesian Dirichlet score averaged over several priors; see Heckerman et al., 1995",
}
SYMMETRY = {
    "and": "A link was kept where each variable was a candidate of the other.",
    "or": "A link was kept where either variable was a candidate of the other.",
    "none": "Only a variable's own candidates could be its parents.",
}


@dataclass(frozen=True)
class Methods:
    paragraph: str
    references: tuple[str, ...]


def methods(project: Project) -> Methods:
    """What was done, in the past tense.

    >>> import pandas as pd
    >>> from mmhc_core import learn
    >>> told = methods(Project(learn(pd.DataFrame({"A": [0, 1] * 20, "B": [1, 0] * 20}), score="bic")))
    >>> [reference.split(",")[0] for reference in told.references]
    ['Meek', 'Schwarz', 'Tsamardinos']
    """
    run = project.run
    paragraph = " ".join([*_data(run), *_mmpc(run), *_search(run), *_resampling(project.stability)])
    return Methods(paragraph, tuple(work for cited, work in WORKS.items() if cited in paragraph))


def _program() -> str:
    try:
        return f"MMHC Explorer {metadata.version('mmhc-explorer')}"
    except metadata.PackageNotFoundError:
        return "MMHC Explorer"


def _data(run: Run) -> Iterator[str]:
    data = run.data
    how = "Max-Min Hill-Climbing (Tsamardinos et al., 2006)" if run.settings.mmpc else "hill climbing"
    yield (
        f"A Bayesian network over {len(data.names):,} discrete variables was learned from "
        f"{words.count(data.rows, 'row')} by {how}, using {_program()}."
    )
    if origin := data.origin:
        if binned := sum(column.included and column.binned for column in origin.columns):
            yield f"Binning was applied to {words.count(binned, 'numeric variable')}."
        if dropped := len(origin.table) - data.rows:
            yield f"This excludes {words.count(dropped, 'row')} with missing values."
        if origin.recipe.gaps == "level" or any(c.gaps_as_level for c in origin.recipe.columns.values()):
            where = "" if origin.recipe.gaps == "level" else " in some variables"
            yield f"Any missing values{where} were treated as a level of their own."
    if data.gaps:
        yield how_gaps_were_filled(data, run.settings)


def _mmpc(run: Run) -> Iterator[str]:
    settings = run.settings
    if not settings.mmpc:
        return
    most = settings.max_conditioning
    size = "any size" if most is None else f"at most {words.count(most, 'variable')}"
    few = f" or too few rows (under {settings.rows_per_cell:g} per cell)" if settings.rows_per_cell else ""
    yield (
        "Candidate neighbours were found by Max-Min Parents and Children, using G² tests at a significance "
        f"level of {settings.significance:g} with conditioning sets of {size}; conditional tests with no "
        f"degrees of freedom{few} were skipped."
    )
    yield SYMMETRY[settings.symmetry]


def _search(run: Run) -> Iterator[str]:
    settings, known = run.settings, run.knowledge
    prior = f"an equivalent sample size of {settings.ess:g} and " if settings.score == "bdeu" else ""
    search = (
        f"A search with a tabu list of {words.count(settings.tabu, 'graph')}, which stopped after "
        f"{words.count(settings.patience, 'move')} without improvement,"
    )
    yield (
        f"{search if settings.patience else 'A greedy search'} added, deleted and reversed arcs to raise the "
        f"{SCORE_NAMES[settings.score]} score ({SCORE_WORKS[settings.score]}), with {prior}a penalty of "
        f"{words.number(settings.penalty(len(run.data.names)))} per arc on the natural-log scale."
    )
    if run.refinement:
        yield (
            "The result was then refined by widening each variable's candidate parents and searching over "
            f"orders of the variables (seed {settings.seed})."
        )
    if known:
        counted = {"required arc": known.require, "forbidden arc": known.forbid, "ordered tier": known.tiers}
        parts = [words.count(len(items), noun) for noun, items in counted.items() if items]
        if known.max_parents is not None:
            parts.append(f"at most {words.count(known.max_parents, 'parent')} per variable")
        yield f"Prior knowledge was imposed as {words.listing(parts)}."
    yield (
        f"The network has {words.count(len(run.arcs), 'arc')}, of which {len(run.cpdag.compelled) or 'none'} "
        f"{'points' if len(run.cpdag.compelled) < 2 else 'point'} the same way in all equivalent graphs"
        f"{' that respect this knowledge' * bool(known)} (Meek, 1995)."
    )


def _resampling(stability: Stability | None) -> Iterator[str]:
    if stability:
        drawn = (
            f"{words.count(stability.resamples, 'bootstrap resample')} (Friedman et al., 1999; "
            if stability.method == "bootstrap"
            else f"{words.count(stability.resamples, 'subsample')} of half the rows ("
        )
        yield (
            f"The strength of a link is the share of {drawn}seed {stability.seed}) in which it was learned "
            f"again; the estimated threshold for a stable link was {words.number(stability.threshold)} "
            "(Scutari and Nagarajan, 2013)."
        )
