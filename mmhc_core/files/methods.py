"""A run as the methods paragraph of a paper, with the works that it cites."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata

from mmhc_core import words
from mmhc_core.analysis.bootstrap import Stability
from mmhc_core.citation import UAI, Citation
from mmhc_core.data.prepare import row_by_row
from mmhc_core.files.project import Project
from mmhc_core.model.gaps import how_gaps_were_filled
from mmhc_core.structure.knowledge import Knowledge
from mmhc_core.structure.run import Run

BOOTSTRAP = Citation(
    "Friedman et al., 1999",
    "Friedman, N., Goldszmidt, M. and Wyner, A. (1999). Data analysis with Bayesian networks: a bootstrap "
    f"approach. {UAI.format('15th', '196–205')}",
)
MEEK = Citation(
    "Meek, 1995",
    "Meek, C. (1995). Causal inference and causal explanation with background knowledge. "
    + UAI.format("11th", "403–410"),
)
THRESHOLD = Citation(
    "Scutari and Nagarajan, 2013",
    "Scutari, M. and Nagarajan, R. (2013). Identifying significant edges in graphical models of molecular "
    "networks. Artificial Intelligence in Medicine, 57(3), 207–217.",
)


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
    ['Meek', 'Schwarz', 'Tsamardinos', 'Wilks']
    """
    run = project.run
    stages = (sentence for stage in run.stages for sentence in stage.described())
    paragraph = " ".join(
        [
            *_data(run),
            *stages,
            *_knowledge(run.knowledge),
            _result(run),
            *_resampling(project.stability, project.threshold),
        ]
    )
    works = {BOOTSTRAP, MEEK, THRESHOLD, run.problem.test.citation, run.problem.score.citation}
    works.update(*(stage.CITATIONS for stage in run.stages))
    return Methods(paragraph, tuple(sorted(work.full for work in works if work.short in paragraph)))


def _program() -> str:
    try:
        return f"MMHC Explorer {metadata.version('mmhc-explorer')}"
    except metadata.PackageNotFoundError:
        return "MMHC Explorer"


def _data(run: Run) -> Iterator[str]:
    data = run.data
    yield (
        f"A Bayesian network over {len(data.names):,} discrete variables was learned from "
        f"{words.count(data.rows, 'row')} by {run.stages[0].METHOD}, using {_program()}."
    )
    if origin := data.origin:
        if binned := sum(column.included and column.binned for column in origin.columns):
            yield f"Binning was applied to {words.count(binned, 'numeric variable')}."
        if dropped := len(row_by_row(origin).table) - data.rows:
            yield f"This excludes {words.count(dropped, 'row')} with missing values."
        if origin.recipe.gaps == "level" or any(c.gaps_as_level for c in origin.recipe.columns.values()):
            where = "" if origin.recipe.gaps == "level" else " in some variables"
            yield f"Any missing values{where} were treated as a level of their own."
    if data.gaps:
        yield how_gaps_were_filled(data, run.settings)


def _knowledge(known: Knowledge) -> Iterator[str]:
    if known:
        counted = {"required arc": known.require, "forbidden arc": known.forbid, "ordered tier": known.tiers}
        parts = [words.count(len(items), noun) for noun, items in counted.items() if items]
        if known.max_parents is not None:
            parts.append(f"at most {words.count(known.max_parents, 'parent')} per variable")
        yield f"Prior knowledge was imposed as {words.listing(parts)}."


def _result(run: Run) -> str:
    return (
        f"The network has {words.count(len(run.arcs), 'arc')}, of which {len(run.cpdag.compelled) or 'none'} "
        f"{'points' if len(run.cpdag.compelled) < 2 else 'point'} the same way in all equivalent graphs"
        f"{' that respect this knowledge' * bool(run.knowledge)} ({MEEK})."
    )


def _resampling(stability: Stability | None, chosen: float | None) -> Iterator[str]:
    if stability:
        drawn = (
            f"{words.count(stability.resamples, 'bootstrap resample')} ({BOOTSTRAP}; "
            if stability.method == "bootstrap"
            else f"{words.count(stability.resamples, 'subsample')} of half the rows, drawn "
            "without replacement ("
        )
        threshold = (
            f"the estimated threshold for a stable link was {words.number(stability.threshold)} ({THRESHOLD})"
            if chosen is None
            else f"the threshold chosen for a stable link was {words.number(chosen)}"
        )
        yield (
            f"The strength of a link is the share of {drawn}seed {stability.seed}) in which it was learned "
            f"again; {threshold}."
        )
