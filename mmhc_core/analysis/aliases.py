"""Names that come from the data, for learning on some of the rows.

Variables or levels that the whole table tells apart may look alike in a resample, and the learner would
then settle the tie by name. Under these aliases it falls back on the whole table's canonical order instead.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.graph.dag import Arc
from mmhc_core.stats.canonical import canonical
from mmhc_core.structure.knowledge import Knowledge

_LEVELS = tuple(f"{place:03}" for place in range(GAP))


class Aliases:
    """Each variable and level of a table, named for its place in canonical order."""

    def __init__(self, data: Dataset, knowledge: Knowledge) -> None:
        self.order = canonical(data)
        self.names = data.named(self.order.variables)
        self._alias = {name: f"{place:04}" for place, name in enumerate(self.names)}
        self._levels = {
            name: [levels[level] for level in order]
            for name, levels, order in zip(data.names, data.levels, self.order.levels, strict=True)
        }
        require, forbid, tiers = (
            tuple(tuple(self._alias[name] for name in group) for group in groups)
            for groups in (knowledge.require, knowledge.forbid, knowledge.tiers)
        )
        self.knowledge = Knowledge(require, forbid, tiers, knowledge.max_parents)  # type: ignore[arg-type]

    def hide(self, data: Dataset) -> Dataset:
        """A table of the same variables, under the aliases. Scales, ranges and new bins keep their order."""
        data = data.select(data.numbers(self.names))
        codes = np.empty_like(data.codes)
        for place, (name, own) in enumerate(zip(self.names, data.levels, strict=True)):
            ranked, recoded = self._levels[name], np.arange(GAP + 1, dtype=np.uint8)
            if set(own) == set(ranked) and data.kinds[place] != "number":
                scale = own[: data.points[place]]
                ranked = [*scale, *(level for level in ranked if level not in scale)]
                recoded[: len(own)] = [ranked.index(level) for level in own]
            codes[place] = recoded.take(data.codes[place])
        levels = tuple(_LEVELS[: len(own)] for own in data.levels)
        return replace(data, names=tuple(self._alias.values()), levels=levels, codes=codes)

    def reveal(self, arc: Iterable[str]) -> Arc:
        parent, child = (self.names[int(alias)] for alias in arc)
        return parent, child
