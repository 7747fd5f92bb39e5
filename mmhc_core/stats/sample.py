"""The rows that a test or a score works on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from mmhc_core.data.dataset import Dataset
from mmhc_core.engine.counts import Counts, make_counts

Form = TypeVar("Form")


@dataclass(frozen=True, eq=False)
class Sample:
    """A complete table, with the forms of it that kernels read. Each is made once, and threads share it."""

    data: Dataset
    observed: Dataset  # the same rows before any gap was filled
    repeats: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))  # see `stats.repeats`
    _forms: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, complete: Dataset) -> "Sample":
        return cls(complete, complete)

    @cached_property
    def counts(self) -> Counts:
        return make_counts(self.data.codes, [len(levels) for levels in self.data.levels])

    @cached_property
    def without_repeats(self) -> "Sample":
        return Sample.of(self.data.take(np.delete(np.arange(self.data.rows), self.repeats)))

    def shared(self, make: Callable[["Sample"], Form]) -> Form:
        """A form that only some test or score needs."""
        if make not in self._forms:
            self._forms[make] = make(self)
        return self._forms[make]
