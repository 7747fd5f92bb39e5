"""Every file that a run can be written as, in one table that the library, the command and the app share."""

import os
import secrets
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from mmhc_core import words
from mmhc_core.errors import InputError, blaming_input
from mmhc_core.files.bif import write_bif
from mmhc_core.files.figure import USUAL, FigureOptions, draw
from mmhc_core.files.formats.dagitty import write_dagitty, write_model_string
from mmhc_core.files.graph_formats import write_dot, write_graphml
from mmhc_core.files.identifiers import name_mapping
from mmhc_core.files.project import Project, project_bytes
from mmhc_core.files.replay import replay_html
from mmhc_core.files.report import report_html
from mmhc_core.files.script import UNKNOWN, Loader
from mmhc_core.files.sheets import write_csv
from mmhc_core.files.xdsl import write_xdsl
from mmhc_core.model.fit import fit
from mmhc_core.model.joint import check_tables
from mmhc_core.model.network import Network
from mmhc_core.model.rows import families
from mmhc_core.structure.run import Run
from mmhc_core.structure.steps import Step
from mmhc_core.views.pictures import arc_roles
from mmhc_core.views.weights import weights_of

PathLike = str | os.PathLike[str]
FIGURES = (".svg", ".png", ".pdf")
MOST_LISTED = 100  # names in one cell of the steps; all of them would grow with the square of the variables


@dataclass(frozen=True)
class Subject:
    """What is exported, and what the report, the replay and the figure take besides."""

    project: Project
    outcome: str | None = None
    loader: Loader = UNKNOWN
    figure: FigureOptions = USUAL

    @property
    def run(self) -> Run:
        return self.project.run


@dataclass(frozen=True)
class Format:
    label: str
    help: str
    suffixes: tuple[str, ...]
    mime: str
    write: Callable[[Subject], str | bytes]
    what: str | None = None  # tells apart the formats of one suffix; the first is the default
    check: Callable[[Run], None] = lambda run: None  # refuses, cheaply, a run that the format cannot hold

    def content(self, subject: Subject) -> bytes:
        written = self.write(subject)
        return written if isinstance(written, bytes) else written.encode(errors="backslashreplace")


def arcs_csv(run: Run) -> str:
    """The arcs, under the header `from,to`.

    >>> from mmhc_core import learn
    >>> arcs_csv(learn(pd.DataFrame({"A": [0, 1] * 20, "B": [1, 0] * 20}), require=[("B", "A")]))
    'from,to\\nB,A\\n'
    """
    return write_csv(pd.DataFrame(list(run.arcs), columns=["from", "to"]))


def _step_row(step: Step) -> dict[str, object]:
    many, test = len(step.variables) > MOST_LISTED, step.test
    return {
        "phase": step.phase,
        "kind": step.kind,
        "target": step.target,
        "variables": words.count(len(step.variables), "variable") if many else "; ".join(step.variables),
        "given": "; ".join(step.given),
        "statistic": test and test.statistic,
        "dof": test and str(test.dof),
        "p_value": test and test.p_value,
        "log_p": test and test.log_p,
        "added": "; ".join(map(words.arrows, step.added)),
        "removed": "; ".join(map(words.arrows, step.removed)),
        "gain": step.gain,
        "score": step.score,
        "tied": step.tied,
    }


def _steps(subject: Subject) -> str:
    rows = [{"step": number, **_step_row(step)} for number, step in enumerate(subject.run.steps, 1)]
    return write_csv(pd.DataFrame(rows))


def changed_names(run: Run) -> pd.DataFrame:
    """The names and levels that the run's BIF and XDSL files spell differently.

    >>> from mmhc_core import learn
    >>> changed_names(learn(pd.DataFrame({"R&D": ["a", "b"] * 20, "B": ["x", "y"] * 20}))).values.tolist()
    [['R&D', '', 'R_D']]
    """
    return name_mapping(fit(run.data.take(np.arange(1)), ()))


def _check_tables(run: Run) -> None:
    sizes = dict(zip(run.data.names, map(len, run.data.levels), strict=True))
    check_tables({name: [sizes[n] for n in family] for name, family in families(run.data, run.arcs).items()})


def _network(subject: Subject) -> Network:
    return fit(subject.run.data, subject.run.arcs, subject.run.settings.ess)


def _figure(kind: str) -> Callable[[Subject], bytes]:
    def write(subject: Subject) -> bytes:
        run, project = subject.run, subject.project
        weights, tiers = weights_of(run, project.stability), run.knowledge.tiers
        names, edges = run.data.names, arc_roles(run)
        return draw(kind, names, edges, project.layout, weights=weights, options=subject.figure, tiers=tiers)

    return write


def _graph(writer: Callable[..., str]) -> Callable[[Subject], str]:
    return lambda subject: writer(subject.run.data.names, subject.run.arcs, subject.run.cpdag.reversible)


FORMATS = {
    "project": Format(
        "Save project", "The data, your choices, the result and its layout, to open again later.",
        (".mmhc",), "application/zip", lambda subject: project_bytes(subject.project),
    ),
    "report": Format(
        "Report", "The data's preparation, the settings, the network and a methods paragraph.",
        (".html",), "text/html", lambda s: report_html(s.project, s.outcome, s.loader), "report",
    ),
    "replay": Format(
        "Replay", "The step-by-step player in one file. It needs no Python and holds no rows of the data.",
        (".html",), "text/html", lambda s: replay_html(s.project, s.loader.title), "replay",
    ),
    "svg": Format("SVG", "For the web, or to edit further.", (".svg",), "image/svg+xml", _figure("svg")),
    "png": Format("PNG", "For slides and word processors.", (".png",), "image/png", _figure("png")),
    "pdf": Format("PDF", "For print and LaTeX.", (".pdf",), "application/pdf", _figure("pdf")),
    "arcs": Format(
        "Arcs", "One row for each arc: from, to.",
        (".csv",), "text/csv", lambda subject: arcs_csv(subject.run), "arcs",
    ),
    "table": Format(
        "Prepared table", "The rows as they were learned from, after binning. A gap is an empty cell.",
        (".csv",), "text/csv", lambda subject: write_csv(subject.run.data.frame), "table",
    ),
    "steps": Format(
        "Steps", "One row for each decision, with its test or its gain.",
        (".csv",), "text/csv", _steps, "steps",
    ),
    "bif": Format(
        "BIF", "With probabilities, for bnlearn, pgmpy and pyAgrum.",
        (".bif",), "text/plain", lambda subject: write_bif(_network(subject)), check=_check_tables,
    ),
    "xdsl": Format(
        "XDSL", "With probabilities, for GeNIe.",
        (".xdsl",), "application/xml", lambda subject: write_xdsl(_network(subject)), check=_check_tables,
    ),
    "dot": Format(
        "DOT", "The graph alone, for Graphviz.", (".dot", ".gv"), "text/vnd.graphviz", _graph(write_dot),
    ),
    "graphml": Format(
        "GraphML", "The graph alone, for Gephi, yEd, igraph and networkx.",
        (".graphml",), "application/xml", _graph(write_graphml),
    ),
    "dagitty": Format(
        "DAGitty", "The graph alone, to paste into DAGitty.",
        (".txt", ".dag"), "text/plain", lambda s: write_dagitty(s.run.data.names, s.run.arcs), "dagitty",
    ),
    "modelstring": Format(
        "Model string", "The graph alone, for model2network in bnlearn.",
        (".txt",), "text/plain", lambda s: write_model_string(s.run.data.names, s.run.arcs), "modelstring",
    ),
}  # fmt: skip


def check_target(path: PathLike, what: str | None = None) -> Format:
    """The format that a path asks for, or an error if nothing can be written there.

    >>> check_target("out.HTML").label, check_target("out.csv", "steps").label
    ('Report', 'Steps')
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"Expected a path such as 'network.svg', not a {type(path).__name__}.")
    suffix = Path(path).suffix.lower()
    choices = [each for each in FORMATS.values() if suffix in each.suffixes]
    if not choices:
        known = ", ".join(dict.fromkeys(one for each in FORMATS.values() for one in each.suffixes))
        raise InputError(f"The suffix of {str(path)!r} names no format. End it with one of {known}.")
    chosen = next((each for each in choices if what in (None, each.what)), None)
    if chosen is None:
        kinds = ", ".join(each.what for each in choices if each.what)
        fix = f"Choose one of {kinds}." if kinds else "There is only one kind, so leave it out."
        raise InputError(f"what={what!r} is not a kind of {suffix} file. {fix}")
    with blaming_input(f"Cannot write {path}"):
        target = Path(path).expanduser()
        if not target.parent.is_dir():
            raise InputError(f"The folder {target.parent} does not exist. Create it, or choose another.")
        if target.is_dir():
            raise InputError(f"{target} is a folder. Choose another name.")
    return chosen


def write_atomically(path: PathLike, content: bytes) -> None:
    """Replace a file in one move, so that a failure leaves the old one as it was.

    >>> write_atomically(path := getfixture("tmp_path") / "note.txt", b"whole")
    >>> path.read_bytes()
    b'whole'
    """
    with blaming_input(f"Cannot write {path} (close it in other programs, or choose another place)"):
        target = Path(path).expanduser().resolve()
        draft = target.with_name(f".mmhc-{secrets.token_hex(8)}.tmp")
        file = draft.open("xb")
        try:
            with file:
                if target.exists():
                    shutil.copymode(target, draft)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def export(
    run: Run | Project,
    path: PathLike,
    what: str | None = None,
    *,
    outcome: str | None = None,
    loader: Loader = UNKNOWN,
    figure: FigureOptions = USUAL,
) -> None:
    """Write a run, or a project with its layout and stability, in the format of the path's suffix.

    `what` is "arcs", "table" or "steps" for .csv, "report" or "replay" for .html, and "dagitty" or
    "modelstring" for .txt. The report has a section on `outcome`, and its Python lines get their table from
    `loader`. `figure` says how an .svg, .png or .pdf looks.

    >>> from mmhc_core import learn
    >>> run = learn(pd.DataFrame({"A": [0, 1] * 20, "B": [1, 0] * 20}), require=[("B", "A")])
    >>> export(run, path := getfixture("tmp_path") / "arcs.csv")
    >>> path.read_text().split()
    ['from,to', 'B,A']
    """
    chosen = check_target(path, what)
    if outcome is not None and chosen is not FORMATS["report"]:
        raise InputError("Only the report has a section on an outcome. Write one, or leave outcome out.")
    if figure != USUAL and not (isinstance(figure, FigureOptions) and chosen.suffixes[0] in FIGURES):
        raise InputError(f"figure takes FigureOptions, and is for {', '.join(FIGURES)} files only.")
    project = run if isinstance(run, Project) else Project(run)
    write_atomically(path, chosen.content(Subject(project, outcome, loader, figure)))
