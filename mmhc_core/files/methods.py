"""A run as the methods paragraph of a paper, with the works that it cites."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import metadata

from mmhc_core import words
from mmhc_core.analysis.bootstrap import Stability
from mmhc_core.analysis.check import METHOD as CHECKING
from mmhc_core.analysis.effect.method import CITATIONS, described
from mmhc_core.analysis.effect.result import Effect
from mmhc_core.analysis.kept import answer
from mmhc_core.citation import UAI, Citation
from mmhc_core.files.data_methods import kinds, preparation
from mmhc_core.files.project import Project
from mmhc_core.model.gaps import how_gaps_were_filled
from mmhc_core.model.statement import Statement
from mmhc_core.structure.knowledge import Knowledge
from mmhc_core.structure.run import Run
from mmhc_core.words import in_full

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


def methods(project: Project, answers: Sequence[object] | None = None) -> Methods:
    """What was done, in the past tense. `answers` are those to the kept questions, if they are at hand.

    >>> import pandas as pd
    >>> from mmhc_core import learn
    >>> told = methods(Project(learn(pd.DataFrame({"A": [0, 1] * 20, "B": [1, 0] * 20}), score="bic")))
    >>> [reference.split(",")[0] for reference in told.references]
    ['Meek', 'Schwarz', 'Tsamardinos', 'Wilks']
    """
    run = project.run
    answers = [answer(run, item) for item in project.kept] if answers is None else answers
    stages = (sentence for stage in run.stages for sentence in stage.described())
    paragraph = " ".join(
        [
            *_data(run),
            *stages,
            *_knowledge(run.knowledge),
            _result(run),
            CHECKING,
            *_resampling(project.stability, project.threshold),
            *_answers(answers),
        ]
    )
    works = {*CITATIONS, BOOTSTRAP, MEEK, THRESHOLD, run.problem.test.citation, run.problem.score.citation}
    works.update(*(stage.CITATIONS for stage in run.stages))
    return Methods(paragraph, tuple(sorted(work.full for work in works if work.short in paragraph)))


def _program() -> str:
    try:
        return f"MMHC Explorer {metadata.version('mmhc-explorer')}"
    except metadata.PackageNotFoundError:
        return "MMHC Explorer"


def _data(run: Run) -> Iterator[str]:
    data, first_release = run.data, run.problem.edition == 1
    yield (
        f"A Bayesian network over {kinds(data)} was learned from {words.count(data.rows, 'row')} by "
        f"{run.stages[0].METHOD}, using {'MMHC Explorer 0.1.0' if first_release else _program()}."
    )
    yield from preparation(data)
    if data.gaps and first_release:
        yield (
            f"Missing values ({words.count(data.gaps, 'cell')}) were assumed to be missing at random, and "
            "were imputed in 4 rounds of learning a network and drawing each from its Markov blanket "
            f"(seed {run.settings.seed})."
        )
    elif data.gaps:
        yield how_gaps_were_filled(data, run.settings)


def _knowledge(known: Knowledge) -> Iterator[str]:
    if known.tiers:
        tiers = "; ".join(f"({number}) {in_full(tier)}" for number, tier in enumerate(known.tiers, 1))
        yield f"As prior knowledge, no arc could point back to an earlier one of these tiers: {tiers}."
    for how, arcs in (("required", known.require), ("forbade", known.forbid)):
        if arcs:
            yield f"Prior knowledge {how} {in_full(map(words.arrows, arcs))}."
    if known.max_parents is not None:
        yield f"Prior knowledge allowed at most {words.count(known.max_parents, 'parent')} per variable."


def _answers(answers: Sequence[object]) -> Iterator[str]:
    for each in answers:
        if isinstance(each, Effect):
            yield from described(each)
    if any(isinstance(each, Statement) for each in answers):
        yield (
            "Queries were answered from the network's local models, fitted to all rows, and set beside the "
            "rows that match them."
        )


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
