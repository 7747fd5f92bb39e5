"""What a variable is, and what it is called.

A variable is identified by its *source*: the name of its column in the table as read. Whatever outlives an
edit of the columns is kept by source, or is translated with `Names.into`, so that renaming changes nothing.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace

from mmhc_core.data.dataset import Dataset
from mmhc_core.structure.knowledge import Knowledge
from mmhc_core.structure.run import Run

Rename = Callable[[str], str]
ABSENT = " (not in the data)"  # tells a column that is not used from a variable that has taken its name


class Names:
    def __init__(self, data: Dataset) -> None:
        reports = data.origin.columns if data.origin else ()
        self.sources = tuple(each.source for each in reports if each.included) or data.names
        self._names = dict(zip(self.sources, data.names, strict=True))
        self._sources = dict(zip(data.names, self.sources, strict=True))
        for each in reports:
            if not each.included and each.name not in self._sources:
                self._names[each.source], self._sources[each.name] = each.name, each.source

    def name(self, source: str) -> str:
        """Different sources get different names, also where the table lacks them."""
        return self._names.get(source, source + ABSENT * (source in self._sources))

    def source(self, name: str) -> str:
        return self._sources.get(name, name.removesuffix(ABSENT))

    def into(self, other: "Names") -> Rename:
        return lambda name: other.name(self.source(name))


def renamed_knowledge(knowledge: Knowledge, rename: Rename, among: Iterable[str] | None = None) -> Knowledge:
    """All of the knowledge, or the part that speaks only of the variables `among`, under other names."""
    return knowledge.renamed({name: rename(name) for name in (knowledge.names if among is None else among)})


def renamed_run(run: Run, rename: Rename) -> Run:
    names = tuple(map(rename, run.data.names))
    return run if names == run.data.names else run.on(replace(run.data, names=names, origin=None))
