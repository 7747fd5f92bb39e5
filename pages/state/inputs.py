"""All that a visitor has chosen about a study, as one immutable value. Undo is a stack of these."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from mmhc_core.analysis.kept import Kept
from mmhc_core.data.dataset import Dataset
from mmhc_core.data.recipe import Recipe
from mmhc_core.files.networks import Reference
from mmhc_core.files.project import Project
from mmhc_core.files.project.findings import Resampling
from mmhc_core.structure.knowledge import Knowledge
from mmhc_core.structure.run import Run
from mmhc_core.structure.settings import Settings
from pages.state.names import Names, renamed_knowledge
from pages.state.reference import TiedReference
from pages.state.sources import Source
from pages.state.table import Table


@dataclass(frozen=True)
class Inputs:
    table: Table
    settings: Settings
    known: Knowledge = field(default_factory=Knowledge)  # by source, and about columns left out too
    uploaded_reference: TiedReference | None = None
    pinned: Run | None = None
    resampling: Resampling = field(default_factory=Resampling)
    threshold: float | None = None
    stricter: Settings | None = None  # those from before looking for weaker links
    kept: tuple[Kept, ...] = ()  # by source

    @classmethod
    def of_project(cls, title: str, project: Project) -> "Inputs":
        run, stability = project.run, project.stability
        table = Table(Source(title), run.data)
        named = project.reference_name or f"the reference saved in {title}"
        return cls(
            table,
            run.settings,
            renamed_knowledge(project.known or run.knowledge, table.names.source),
            TiedReference(named, project.reference).tied_to(table) if project.reference else None,
            resampling=project.resampling or (Resampling.of(stability) if stability else Resampling()),
            threshold=project.threshold,
            kept=tuple(item.renamed(table.names.source) for item in project.kept),
        )

    @property
    def source(self) -> Source:
        return self.table.source

    @property
    def data(self) -> Dataset:
        return self.table.data

    @property
    def names(self) -> Names:
        return self.table.names

    @cached_property
    def knowledge(self) -> Knowledge:
        """What is known about the variables in use, under their names."""
        return renamed_knowledge(self.known, self.names.name, self.names.sources)

    @cached_property
    def all_knowledge(self) -> Knowledge:
        """The same, with what is known about columns that are not in use."""
        return renamed_knowledge(self.known, self.names.name)

    @cached_property
    def named_kept(self) -> tuple[Kept, ...]:
        return tuple(item.renamed(self.names.name) for item in self.kept)

    @cached_property
    def truth(self) -> TiedReference | None:
        if not (network := self.source.network):
            return None
        graph = Reference(network.names, network.arcs)
        return TiedReference("the true network", graph, {name: name for name in network.names})

    @property
    def reference(self) -> TiedReference | None:
        """What errors are counted against, wherever no other is asked for."""
        return self.uploaded_reference or self.truth

    def with_settings(self, **changes: Any) -> "Inputs":
        settings = self.settings.changed(**changes)
        same = (settings.score, settings.edge_penalty) == (self.settings.score, self.settings.edge_penalty)
        return replace(self, settings=settings, stricter=self.stricter if same else None)

    def with_source(self, edit: Callable[[Source], Source]) -> "Inputs":
        return self.with_table(self.table.read_from(edit(self.source)))

    def with_recipe(self, edit: Callable[[Recipe], Recipe]) -> "Inputs":
        return self.with_table(self.table.prepared(edit(self.table.recipe)))

    def with_table(self, table: Table) -> "Inputs":
        reference = self.uploaded_reference
        return replace(self, table=table, uploaded_reference=reference and reference.tied_to(table))

    def with_knowledge(self, edit: Callable[[Knowledge], Knowledge], names: Names | None = None) -> "Inputs":
        """`edit` sees all that is known, under `names`: those of the page where the edit was made."""
        names = names or self.names
        return replace(
            self, known=renamed_knowledge(edit(renamed_knowledge(self.known, names.name)), names.source)
        )

    def with_reference(self, title: str, graph: Reference) -> "Inputs":
        reference = TiedReference(title, graph).tied_to(self.table)
        reference.matched(self.table)  # which refuses one about other variables
        return replace(self, uploaded_reference=reference)


Edit = Callable[[Inputs], Inputs]
Change = Callable[[str, Edit], None]  # takes what Undo should call the change, and the edit
