"""A source with the choices about its columns, and the data that they come to."""

import hashlib
import json
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import cached_property

import numpy as np

from mmhc_core.data.dataset import Dataset
from mmhc_core.data.prepare import apply_recipe
from mmhc_core.data.recipe import Column, Recipe
from mmhc_core.errors import InputError
from mmhc_core.stats.canonical import canonical
from pages.state.names import Names
from pages.state.sources import Source, new_id

DESCRIPTIVE = ("names", "notes", "origin")  # the fields of a Dataset that no result depends on


def _pieces(value: object) -> Iterator[bytes | memoryview]:
    """Arrays, and sequences of them or of plain values, as bytes."""
    if isinstance(value, np.ndarray):
        yield np.ascontiguousarray(value).data
    elif isinstance(value, list | tuple):
        yield b"[%d" % len(value)
        for item in value:
            yield from _pieces(item)
    else:
        yield json.dumps([value], default=float).encode()


@dataclass(frozen=True, eq=False)
class Table:
    source: Source
    data: Dataset
    shelved: Mapping[str, Column] = field(default_factory=dict)  # choices that this reading has no use for
    edition: str = field(default_factory=new_id, init=False)

    @classmethod
    def of(cls, source: Source) -> "Table":
        return cls(source, apply_recipe(source.table(), Recipe()))

    @cached_property
    def names(self) -> Names:
        return Names(self.data)

    @property
    def recipe(self) -> Recipe:
        return self.data.origin.recipe if self.data.origin else Recipe()

    def prepared(self, recipe: Recipe) -> "Table":
        assert self.data.origin
        if recipe == self.recipe:
            return self
        return replace(self, data=apply_recipe(self.data.origin.table, recipe))

    def read_from(self, source: Source) -> "Table":
        """The same file read another way, or another sample. Choices that do not fit it are shelved."""
        frame, choices = source.table(), {**self.shelved, **self.recipe.columns}
        present = {name: choices[name] for name in map(str, frame.columns) if name in choices}
        try:
            data = apply_recipe(frame, replace(self.recipe, columns=present))
        except InputError:
            data, fitting = apply_recipe(frame, replace(self.recipe, columns={})), dict[str, Column]()
            for name, column in present.items():
                with suppress(InputError):
                    data = apply_recipe(frame, replace(self.recipe, columns=fitting | {name: column}))
                    fitting[name] = column
            present = fitting
        return Table(source, data, {name: choices[name] for name in choices.keys() - present.keys()})

    @cached_property
    def cells(self) -> Hashable:
        """Equal for tables that learning cannot tell apart. Names count only where they settle a tie."""
        data, sources = self.data, self.names.sources
        parts = [getattr(data, each.name) for each in fields(data) if each.name not in DESCRIPTIVE]
        digest = hashlib.sha256()
        for piece in _pieces([sources, *parts]):
            digest.update(piece)
        if data.names != sources:
            order, unrenamed = (list(canonical(d).variables) for d in (data, replace(data, names=sources)))
            if order != unrenamed:
                return digest.digest(), *order
        return digest.digest()

    @cached_property
    def making(self) -> Hashable:
        """Equal for tables made from the same rows by the same choices, names and the table's bins aside."""
        recipe = replace(self.recipe, bins=None)
        for source in self.recipe.columns:
            recipe = recipe.changed(source, rename=None)
        return self.source.rows_read, json.dumps(recipe.to_json(), sort_keys=True)
