"""Where a dataset's variables stand in its pictures, by source."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from mmhc_core.graph.dag import Arc
from mmhc_core.views.layout import WHOLE_UP_TO, Layout, layered
from pages.state.table import Table


@dataclass(frozen=True, eq=False)
class Places:
    laid: Layout = field(default_factory=dict)  # by Graphviz, or as a project had them
    dragged: Layout = field(default_factory=dict)

    @classmethod
    def tidy(cls, table: Table, arcs: Iterable[Arc]) -> "Places":
        names = table.data.names
        layout = layered(names, arcs) if len(names) <= WHOLE_UP_TO else {}
        return cls({table.names.source(name): place for name, place in layout.items()})

    def fitted(self, table: Table, arcs: Iterable[Arc]) -> "Places":
        """With a place for each variable. Once any was dragged, leaving one out moves no other."""
        sources = set(table.names.sources)
        fits = self.laid.keys() >= sources if self.dragged else self.laid.keys() == sources
        if fits or len(sources) > WHOLE_UP_TO:
            return self
        return replace(self.tidy(table, arcs), dragged=self.dragged)


def named(places: Layout, table: Table) -> Layout:
    return {table.names.name(source): places[source] for source in table.names.sources if source in places}
