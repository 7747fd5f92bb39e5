"""The report: one HTML file with no script, which prints as it looks."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mmhc_core import words
from mmhc_core.analysis.bootstrap import Stability
from mmhc_core.analysis.check import Fit, fit_of
from mmhc_core.analysis.effect.result import Effect
from mmhc_core.analysis.kept import Kept, KeptQuery, answer
from mmhc_core.analysis.outcome import CAVEAT, Outcome
from mmhc_core.analysis.outcome import outcome as outcome_of
from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.files.figure import draw
from mmhc_core.files.methods import methods
from mmhc_core.files.project import Project
from mmhc_core.files.script import UNKNOWN, Loader, python_lines
from mmhc_core.files.templating import render
from mmhc_core.graph.dag import Arc, link
from mmhc_core.model.statement import Statement
from mmhc_core.structure.run import Run
from mmhc_core.structure.settings import RULES
from mmhc_core.views import effect_views
from mmhc_core.views.layout import WHOLE_UP_TO, Layout
from mmhc_core.views.pictures import ARROWS_MEAN, arc_roles, arc_table, outcome_roles, shares, why_empty
from mmhc_core.views.weights import weights_of

MOST_CONTRADICTIONS, MOST_REASONS = 30, 60


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[object]]

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "Table":
        return cls(list(frame), frame.to_numpy().tolist())


@dataclass(frozen=True)
class Section:
    """A kept effect or query."""

    title: str
    finding: str
    cautions: Sequence[str] = ()
    tables: Sequence[Table] = ()
    notes: Sequence[str] = ()
    figure: str = ""
    grounds: Sequence[Table] = ()


def report_html(project: Project, outcome: str | None = None, loader: Loader = UNKNOWN) -> str:
    """The kept answers, the network, its fit and stability, and all that it takes to get them again.

    >>> import pandas as pd
    >>> from mmhc_core import learn
    >>> run = learn(pd.DataFrame({"R&D": [0, 1] * 20, "B": [1, 0] * 20}))
    >>> "<h2>Outcome: R&amp;D</h2>" in report_html(Project(run), outcome="R&D")
    True
    """
    run, stability = project.run, project.stability
    arcs = arc_table(run, stability)
    threshold = stability.threshold if stability and project.threshold is None else project.threshold or 0.0
    found = None if outcome is None else outcome_of(run, outcome)
    answers, fit = [answer(run, item) for item in project.kept], fit_of(run.problem, run.arcs)
    return render(
        "report.html",
        title=loader.title,
        run=run,
        score_name=run.problem.score.label,
        figure=_image(
            run.data.names,
            arc_roles(run),
            project.layout,
            weights=weights_of(run, stability),
            tiers=run.knowledge.tiers,
        ),
        large=len(run.data.names) > WHOLE_UP_TO,
        about_arcs=ARROWS_MEAN if run.arcs else why_empty(run),
        arcs=Table.of(arcs),
        stability=stability,
        doubtful=[arc for arc in run.arcs if stability and stability.of(*arc)[0] < threshold],
        threshold=threshold,
        chosen_threshold=project.threshold is not None,
        outdated=project.outdated_stability is not None,
        absent=stability and _absent(run, stability, threshold),
        outcome=found,
        caveat=CAVEAT,
        blanket=found and _blanket(found),
        factors=found and _factors(found),
        variables=_variables(run.data),
        settings=_settings(run),
        kept=[_section(project, *each) for each in zip(project.kept, answers, strict=True)],
        fit=fit,
        contradictions=_contradictions(fit),
        methods=methods(project, answers),
        script=python_lines(project, loader),
    )


def _image(
    names: Sequence[str],
    edges: Mapping[Arc, str],
    layout: Layout,
    nodes: Mapping[str, str] | None = None,
    **how: Any,
) -> str:
    return (
        "data:image/svg+xml;base64,"
        + base64.b64encode(draw("svg", names, edges, layout, nodes, **how)).decode()
    )


def _section(project: Project, item: Kept, found: Effect | Statement | str) -> Section:
    title = f"Query: {item}" if isinstance(item, KeptQuery) else str(item)
    if isinstance(found, str):
        return Section(title, "This was kept earlier, and cannot be answered now.", [found])
    if isinstance(found, Statement):
        return Section(title, found.sentence, (), [Table.of(found.table)], found.notes)
    run, tables = project.run, [Table.of(found.table())]
    if found.curve is not None:
        tables.append(Table.of(found.curve_table()))
    figure = ""
    if len(run.data.names) <= WHOLE_UP_TO:
        roles = effect_views.edge_roles(run, found), project.layout, effect_views.node_roles(found)
        figure = _image(run.data.names, *roles, tiers=run.knowledge.tiers)
    grounds = effect_views.reason_table(found).head(MOST_REASONS), effect_views.path_table(found)
    return Section(
        title, str(found), found.cautions, tables, found.notes, figure, list(map(Table.of, grounds))
    )


def _contradictions(fit: Fit) -> Table:
    rows = [
        (each.a, each.b, "; ".join(each.given), words.p_value(each.log_p))
        for each in fit.contradictions[:MOST_CONTRADICTIONS]
    ]
    return Table(["Variable", "Goes with", "Held fixed", "p"], rows)


def _absent(run: Run, stability: Stability, threshold: float) -> Table:
    """The links that reach the threshold and are not in the network."""
    edges, present = stability.edges, {link(*arc) for arc in run.arcs}
    strong = edges.loc[edges["strength"] >= threshold, ["from", "to"]].to_numpy().tolist()
    rows = [(a, b, *shares(stability, (a, b))) for a, b in strong if link(a, b) not in present]
    return Table(["From", "To", "Strength", "Direction confidence"], rows)


def _blanket(found: Outcome) -> str:
    roles = {
        name: role for name, role in outcome_roles(found).items() if name in (found.name, *found.blanket)
    }
    edges = {arc: role for arc, role in arc_roles(found.run).items() if roles.keys() >= set(arc)}
    return _image(list(roles), edges, {}, roles)


def _factors(found: Outcome) -> Table:
    rows = [
        (row.variable, row.role, row.path, words.number(row.statistic), row.dof, words.p_value(row.log_p))
        for row in found.table().itertuples()
    ]
    return Table(["Variable", "Role", "Path", found.run.problem.test.symbol, "df", "p"], rows)


def _variables(data: Dataset) -> Table:
    reports = (
        {column.name: column for column in data.origin.columns if column.included} if data.origin else {}
    )
    rows = []
    for at, name in enumerate(data.names):
        counts, report, done = np.bincount(data.codes[at], minlength=GAP + 1), reports.get(name), []
        if report and report.source != name:
            done.append(f"was {report.source}")
        if report and report.binned and report.cuts:
            done.append(f"cut at {words.in_full(f'{cut:.15g}' for cut in report.cuts)}")
        listed = "; ".join(
            f"{level} ({count:,})" for level, count in zip(data.levels[at], counts, strict=False)
        )
        if (values := data.values[at]) is not None:
            listed = f"{_summary(values)}. Ranges: {listed}"
        rows.append((name, data.kinds[at], listed, f"{counts[GAP]:,}", "; ".join(done)))
    return Table(["Variable", "Kind", "Values or levels (rows)", "Gaps", "Changes"], rows)


def _summary(values: np.ndarray) -> str:
    values = values[~np.isnan(values)]
    low, middle, high = (f"{each:.6g}" for each in np.quantile(values, [0, 0.5, 1]))
    return (
        f"Mean {values.mean():.6g}, SD {words.number(values.std(ddof=1))}, median {middle}, from {low} to "
        f"{high}"
    )


def _settings(run: Run) -> Table:
    def shown(name: str) -> str:
        value = getattr(run.settings, name)
        if isinstance(value, bool):
            return "yes" if value else "no"
        return f"{value:g}" if isinstance(value, float) else RULES[name].none if value is None else str(value)

    return Table(
        ["Setting", "Value", "Meaning"], [(r.label, shown(name), r.help) for name, r in RULES.items()]
    )
