"""Where a dataset's variables stand in its pictures, by source."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

from mmhc_core.graph.dag import Arc
from mmhc_core.views.layout import WHOLE_UP_TO, Layout, Tiers, layered
from pages.state.table import Table


@dataclass(frozen=True, eq=False)
class Places:
    laid: Layout = field(default_factory=dict)  # by Graphviz, or as a project had them
    dragged: Layout = field(default_factory=dict)
    tiers: Tiers | None = None  # that `laid` has as rows; None if that is not known
    untidied: "Places | None" = None  # as they were before Tidy, until anything moves again

    @classmethod
    def tidy(cls, table: Table, arcs: Iterable[Arc], tiers: Tiers = ()) -> "Places":
        names = table.data.names
        layout = layered(names, arcs, tiers=tiers) if len(names) <= WHOLE_UP_TO else {}
        laid = {table.names.source(name): place for name, place in layout.items()}
        return cls(laid, tiers=_by_source(tiers, table))

    def fitted(self, table: Table, arcs: Iterable[Arc], tiers: Tiers = ()) -> "Places":
        """With a place for each variable. Once any was dragged, leaving one out moves no other.

        New tiers lay everything out afresh, or time would not run one way.
        """
        sources, rows = set(table.names.sources), _by_source(tiers, table)
        if len(sources) > WHOLE_UP_TO:
            return self
        if rows and self.tiers is not None and rows != _within(self.tiers, sources):
            return self.tidy(table, arcs, tiers)
        if self.laid.keys() >= sources if self.dragged else self.laid.keys() == sources:
            return self if self.tiers is not None else replace(self, tiers=rows)
        return replace(self.tidy(table, arcs, tiers), dragged=self.dragged)


def _within(tiers: Tiers, kept: Collection[str]) -> Tiers:
    return [members for tier in tiers if (members := sorted(name for name in tier if name in kept))]


def _by_source(tiers: Tiers, table: Table) -> Tiers:
    return [sorted(map(table.names.source, tier)) for tier in _within(tiers, table.data.names)]


def named(places: Layout, table: Table) -> Layout:
    return {table.names.name(source): places[source] for source in table.names.sources if source in places}
