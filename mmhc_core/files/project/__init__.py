"""Saved projects: a run with all that it was made from, in one file. See docs/project-format.md.

Opening one learns and prepares nothing, so the stored result stands whatever this release would find.
"""

import io
import os
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from mmhc_core.analysis.bootstrap import THRESHOLD, Stability
from mmhc_core.analysis.kept import Kept, as_kept
from mmhc_core.data import limits
from mmhc_core.errors import InputError, blaming_input
from mmhc_core.files.formats.edge_lists import Reference
from mmhc_core.files.project.archive import (
    DOCUMENT,
    Json,
    Reader,
    Unreadable,
    Writer,
    check_amount,
    finite,
    typed,
)
from mmhc_core.files.project.findings import Resampling, pack_stability, unpack_reference, unpack_stability
from mmhc_core.files.project.kept import pack_kept, unpack_kept
from mmhc_core.files.project.run import pack_run, unpack_run
from mmhc_core.files.project.versions import FORMAT, NOT_A_PROJECT, VERSION, current
from mmhc_core.structure.knowledge import Knowledge
from mmhc_core.structure.run import Run, check_run


@dataclass(frozen=True, eq=False)
class Project:
    """A run and what was added to it afterwards."""

    run: Run
    layout: Mapping[str, tuple[float, float]] = field(default_factory=dict, repr=False)  # name → (x, y)
    stability: Stability | None = None
    reference: Reference | None = field(default=None, repr=False)
    reference_name: str = ""
    resampling: Resampling | None = None  # the options as last set, which need not have been used yet
    threshold: float | None = None  # for the strength of a link; None for the one that `stability` suggests
    outdated_stability: Stability | None = None  # from before the data, settings or options changed
    known: Knowledge | None = None  # the run's knowledge, with that about columns which are left out
    kept: Sequence[Kept] = ()  # the effects and queries for the report; their results will do too

    def __post_init__(self) -> None:
        check_run(self.run)
        with blaming_input("layout must give each name a finite x and y, such as {'A': (0, 1.5)}"):
            layout = {str(name): (finite(float(x)), finite(float(y))) for name, (x, y) in self.layout.items()}
        object.__setattr__(self, "layout", layout)
        object.__setattr__(self, "kept", tuple(dict.fromkeys(map(as_kept, self.kept))))
        object.__setattr__(self, "threshold", THRESHOLD.check("threshold", self.threshold))
        in_use = {name: name for name in self.run.data.names}
        if self.known is not None and self.known.renamed(in_use) != self.run.knowledge.renamed(in_use):
            raise InputError("known must agree with the run's knowledge about the run's variables.")
        if self.stability and not self.stability.edges[["from", "to"]].isin(self.run.data.names).all(
            axis=None
        ):
            raise InputError("The stability results name variables that the run lacks. Resample this run.")


def project_bytes(project: Project) -> bytes:
    """The content of a .mmhc file.

    >>> import pandas as pd
    >>> from mmhc_core import learn
    >>> project_bytes(Project(learn(pd.DataFrame({"A": [0, 1] * 20, "B": [1, 0] * 20}))))[:2]
    b'PK'
    """
    writer = Writer()
    return writer.finish(
        {
            "format": FORMAT,
            "version": VERSION,
            **pack_run(project.run, writer),
            "layout": project.layout,
            "stability": project.stability and pack_stability(project.stability),
            "reference": project.reference and asdict(project.reference),
            "reference_name": project.reference_name,
            "resampling": project.resampling and asdict(project.resampling),
            "threshold": project.threshold,
            "kept": list(map(pack_kept, project.kept)),
            "known": None if project.known is None else asdict(project.known),
            "outdated_stability": project.outdated_stability and pack_stability(project.outdated_stability),
        }
    )


def open_project(source: str | os.PathLike[str] | bytes) -> Project:
    """The project in a .mmhc file, given its path or its content.

    >>> import pandas as pd
    >>> from mmhc_core import learn
    >>> run = learn(pd.DataFrame({"A": [0, 1] * 20, "B": [1, 0] * 20}), require=[("B", "A")])
    >>> project = open_project(project_bytes(Project(run, {"A": (0, 1)})))
    >>> project.run.arcs, project.layout
    ((('B', 'A'),), {'A': (0.0, 1.0)})
    """
    content = _content(source)
    if not content.startswith(b"PK"):
        raise InputError(NOT_A_PROJECT)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if DOCUMENT not in archive.namelist():
                raise Unreadable(NOT_A_PROJECT)
            reader = Reader(archive)
            return _unpack(current(reader.document()), reader)
    except (Unreadable, MemoryError):
        raise
    except Exception as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error).partition("\n")[0][:200]
        raise InputError(
            f"The project is damaged: {cause.rstrip('.') or 'it ends too soon'}. Open another copy, or learn "
            "from the table again."
        ) from error


def _content(source: str | os.PathLike[str] | bytes) -> bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        check_amount(len(source), limits.MAX_BYTES, "it is")
        return bytes(source)
    with blaming_input(f"The project {source} cannot be opened"):
        check_amount(Path(source).stat().st_size, limits.MAX_BYTES, "it is")
        return Path(source).read_bytes()


def _unpack(saved: Json, reader: Reader) -> Project:
    def optional(key: str, unpack: Callable[[Json], Any]) -> Any:
        return None if saved[key] is None else unpack(saved[key])

    return Project(
        unpack_run(saved, reader),
        saved["layout"],
        optional("stability", unpack_stability),
        optional("reference", unpack_reference),
        typed(saved["reference_name"], str),
        optional("resampling", lambda options: Resampling(**options)),
        saved["threshold"],
        optional("outdated_stability", unpack_stability),
        optional("known", lambda parts: Knowledge(**parts)),
        kept=list(map(unpack_kept, typed(saved["kept"], list))),
    )
