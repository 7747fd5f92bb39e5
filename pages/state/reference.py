"""A reference graph whose variables stay tied to their columns, whatever those are called later."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from mmhc_core.files.networks import Reference
from mmhc_core.graph.reference import Match, match, matching_names
from pages.state.table import Table


@dataclass(frozen=True, eq=False)
class TiedReference:
    title: str
    graph: Reference
    sources: Mapping[str, str] = field(default_factory=dict)  # for each of its names that has met a column

    def tied_to(self, table: Table) -> "TiedReference":
        """Tie what is still loose: to a variable of that name, or else to a column that was so named."""
        present = set(table.names.sources)
        sources = dict(self.sources)
        for labels in (table.data.names, table.names.sources):
            taken = set(sources.values())
            free = {
                label: source
                for label, source in zip(labels, table.names.sources, strict=True)
                if source not in taken
            }
            loose = [name for name in self.graph.names if sources.get(name) not in present]
            sources |= {name: free[label] for name, label in matching_names(loose, list(free)).items()}
        return self if sources == self.sources else replace(self, sources=sources)

    def named_for(self, table: Table) -> Reference:
        """The graph under the names that its variables have in this table."""
        now, used = dict(zip(table.names.sources, table.data.names, strict=True)), set(table.data.names)
        names = {
            name: now.get(self.sources.get(name, ""), name + " (of the reference)" * (name in used))
            for name in self.graph.names
        }
        arcs, undirected = (
            tuple((names[a], names[b]) for a, b in pairs)
            for pairs in (self.graph.arcs, self.graph.undirected)
        )
        return Reference(tuple(names.values()), arcs, undirected)

    def matched(self, table: Table) -> Match:
        graph = self.named_for(table)
        return match(table.data.names, graph.names, graph.arcs, graph.undirected)
