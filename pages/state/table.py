"""A source with the choices about its columns, and the data that they come to."""

import json
from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from mmhc_core.data.dataset import Dataset
from mmhc_core.data.offers import Offer
from mmhc_core.data.prepare import Made, apply_recipe
from mmhc_core.data.read import NoTable, ReadOptions
from mmhc_core.data.recipe import Column, Recipe
from mmhc_core.errors import InputError
from pages.state.fingerprint import Digests, fingerprint
from pages.state.names import Names
from pages.state.sources import Source, new_id


class Taken(NamedTuple):
    offer: Offer
    way_back: Offer
    of_reading: bool  # or else of the recipe


@dataclass(frozen=True, eq=False)
class Table:
    source: Source
    data: Dataset
    shelved: Mapping[str, Column] = field(default_factory=dict)  # choices that this reading has no use for
    shelved_counts: str | None = None
    taken: tuple[Taken, ...] = ()
    made: Made = field(default_factory=dict, repr=False)  # shared by the tables of one reading, as is
    digests: Digests = field(default_factory=dict, repr=False)  # this, so that an edit costs one column
    edition: str = field(default_factory=new_id, init=False)

    @classmethod
    def of(cls, source: Source) -> "Table":
        frame, made = source.table(), Made()
        try:
            return cls(source, apply_recipe(frame, Recipe(), made), made=made)
        except InputError as error:
            if reading := source.reading:
                raise NoTable(str(error), reading.detected, reading.sheets, reading.offers) from error
            raise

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
        return replace(self, data=apply_recipe(self.data.origin.table, recipe, self.made))

    def read_from(self, source: Source) -> "Table":
        """The same file read another way, or another sample. Choices that do not fit it are shelved."""
        frame, made, choices = source.table(), Made(), {**self.shelved, **self.recipe.columns}
        present = {name: choices[name] for name in map(str, frame.columns) if name in choices}
        counts = self.recipe.counts or self.shelved_counts
        data = _as_far_as_fits(frame, replace(self.recipe, columns=present, counts=counts), made)
        assert data.origin
        used = data.origin.recipe
        shelved = {name: column for name, column in choices.items() if name not in used.columns}
        return Table(source, data, shelved, None if used.counts else counts, self.taken, made)

    def choices(self, of_reading: bool) -> ReadOptions | Recipe:
        return self.source.options if of_reading else self.recipe

    def after(self, offer: Offer, of_reading: bool) -> "Table":
        if of_reading:
            return self.read_from(self.source.reread(offer.applied_to(self.source.options)))
        return self.prepared(offer.applied_to(self.recipe))

    def taking(self, offer: Offer, of_reading: bool) -> "Table":
        taken = Taken(offer, offer.way_back(self.choices(of_reading)), of_reading)
        others = (each for each in self.taken if each.offer != offer)
        return replace(self.after(offer, of_reading), taken=(*others, taken))

    @property
    def in_force(self) -> list[Taken]:
        """The offers that were taken, and that no later choice has overruled."""
        return [
            each
            for each in self.taken
            if each.offer.applied_to(choices := self.choices(each.of_reading)) == choices
        ]

    @cached_property
    def cells(self) -> Hashable:
        """Equal for tables that learning cannot tell apart."""
        return fingerprint(self.data, self.names.sources, self.digests)

    @cached_property
    def making(self) -> Hashable:
        """Equal for tables made from the same rows by the same choices, names and the table's bins aside."""
        recipe = replace(self.recipe, bins=None)
        for source in self.recipe.columns:
            recipe = recipe.changed(source, rename=None)
        return self.source.rows_read, json.dumps(recipe.to_json(), sort_keys=True)


def _as_far_as_fits(frame: pd.DataFrame, wanted: Recipe, made: Made) -> Dataset:
    with suppress(InputError):
        return apply_recipe(frame, wanted, made)
    recipe = replace(wanted, columns={}, counts=None, gaps="fill")
    data = apply_recipe(frame, recipe, made)
    steps = [
        *(Offer("", "", columns={name: column.choices()}) for name, column in wanted.columns.items()),
        *(Offer("", "", {name: getattr(wanted, name)}) for name in ("counts", "gaps")),
    ]
    for step in steps:
        with suppress(InputError):
            data, recipe = apply_recipe(frame, more := step.applied_to(recipe), made), more
    return data
