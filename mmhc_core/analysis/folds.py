"""Cross-validation: how well a choice of settings predicts rows that it did not learn from.

Cut points, gap filling, arcs and probabilities all come from the training rows alone. Every trial meets
the same folds, dealt by the run's seed from the rows in canonical order.

*Bins.* Coarser bins are easier to predict, so their likelihoods cannot be compared as they stand. Read a
network over bins as a model of the numbers, in which each number follows its own marginal distribution
within its bin. Its log-likelihood is then its gain over the network with no arcs, plus a term that does not
depend on the bins. For that term we use the log-likelihood of no arcs at the run's own bins.

Numbers that are not binned are scored on that scale too, and gaps are summed over: see `model/prediction.py`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from mmhc_core.analysis.aliases import Aliases
from mmhc_core.data.bins import default_bins
from mmhc_core.data.dataset import GAP, Dataset
from mmhc_core.data.prepare import apply_recipe, columns_of, prepare_split, row_by_row
from mmhc_core.data.recipe import Origin, Recipe
from mmhc_core.data.values import values_of
from mmhc_core.errors import InputError
from mmhc_core.graph.dag import Arc
from mmhc_core.model.fit import log_likelihood
from mmhc_core.pipeline import learn_with
from mmhc_core.stats.canonical import canonical
from mmhc_core.structure.run import Run
from mmhc_core.structure.settings import Settings
from mmhc_core.work import Work

FOLDS = 5
MIN_ROWS = 2 * FOLDS


@dataclass(frozen=True)
class Trial:
    """One way to learn from a run's table."""

    settings: Settings
    bins: int | None  # None where no column follows the table's number of bins
    rows: int

    def value(self, what: str) -> Any:
        return getattr(self if what in ("bins", "rows") else self.settings, what)

    def changed(self, what: str, value: Any) -> "Trial":
        if what in ("bins", "rows"):
            return replace(self, **{what: value})
        return replace(self, settings=self.settings.changed(**{what: value}))


class Folds:
    """A run's rows in a seeded order. Fold k holds out every fifth of them, from the k-th on."""

    def __init__(self, run: Run) -> None:
        data, origin = run.data, run.data.origin
        if data.rows < MIN_ROWS:
            raise InputError(f"Cross-validation needs at least {MIN_ROWS} rows, not {data.rows}. Add rows.")
        self.run, self.current = run, Trial(run.settings, None, data.rows)
        self._aliases = Aliases(data, run.knowledge)
        self._origin = None  # set where cut points must be fitted again, and then rows are the table's
        if origin and any(report.included and report.binned for report in origin.columns):
            origin = row_by_row(origin)
            self._origin = origin = replace(origin, recipe=_pinned(origin))
            self.current = replace(self.current, bins=_table_bins(origin))
            rows = _table_order(origin)
        else:
            rows = self._aliases.order.rows
        self._rows = np.random.default_rng(run.settings.seed).permutation(rows)

    def arcs(self, trial: Trial, work: Work) -> tuple[Arc, ...]:
        """The network learned with nothing held out."""
        data, origin, aliases = self.run.data, self._origin, self._aliases
        if origin and (trial.bins, trial.rows) != (self.current.bins, self.current.rows):
            everything, recipe = np.arange(len(origin.table)), replace(origin.recipe, bins=trial.bins)
            _, data = prepare_split(origin, recipe, everything, self._rows[: trial.rows])
        elif trial.rows < data.rows:
            data = data.take(self._rows[: trial.rows])
        if trial.rows == self.current.rows:
            return learn_with(data, trial.settings, self.run.knowledge, work).arcs
        return tuple(
            map(aliases.reveal, learn_with(aliases.hide(data), trial.settings, aliases.knowledge, work).arcs)
        )

    def tasks(self, trial: Trial, scores: np.ndarray, work: Work) -> list[Callable[[], None]]:
        """One task for each fold, which leaves its log-likelihood per row in `scores`."""

        def score(fold: int) -> None:
            scores[fold] = self._score(trial, fold, work.inline())

        return [partial(score, fold) for fold in range(FOLDS)]

    def split(self, bins: int | None, fold: int) -> tuple[Dataset, Dataset]:
        train, test = np.delete(self._rows, np.s_[fold::FOLDS]), self._rows[fold::FOLDS]
        if self._origin is None:
            return self.run.data.take(train), self.run.data.take(test)
        return prepare_split(self._origin, replace(self._origin.recipe, bins=bins), train, test)

    def _score(self, trial: Trial, fold: int, work: Work) -> float:
        (train, test), ess, shift = self.split(trial.bins, fold), trial.settings.ess, 0.0
        if trial.bins != self.current.bins:
            own = self.split(self.current.bins, fold)
            shift = log_likelihood(*own, (), ess) - log_likelihood(train, test, (), ess)
        if trial.rows < self.current.rows:
            train = train.take(np.arange(trial.rows - len(range(fold, trial.rows, FOLDS))))
        train, test = map(self._aliases.hide, (train, test))
        learned = learn_with(train, trial.settings, self._aliases.knowledge, work)
        return log_likelihood(train, test, learned.arcs, ess, work) + shift


def standard_error(by_fold: np.ndarray) -> float:
    return float(by_fold.std(ddof=1)) / math.sqrt(len(by_fold))


def _pinned(origin: Origin) -> Recipe:
    """A recipe that gives the same variables on any rows. Bins that the user named keep their cut points."""
    recipe = origin.recipe
    for report in origin.columns:
        column = recipe.column(report.source)
        recipe = recipe.changed(report.source, include=report.included)
        if report.cuts and (column.labels or column.merge):
            recipe = recipe.changed(report.source, cuts=report.cuts, bins=None)
    return recipe


def _table_bins(origin: Origin) -> int | None:
    binned = [origin.recipe.column(each.source) for each in origin.columns if each.included and each.binned]
    if all(column.bins or column.cuts or column.labels for column in binned):
        return None
    return origin.recipe.bins or default_bins(len(origin.table))


def _table_order(origin: Origin) -> np.ndarray:
    """The table's usable rows in canonical order. Rows in the same bins are told apart by their numbers."""
    recipe, arrays = origin.recipe, columns_of(origin.table)
    data = apply_recipe(origin.table, replace(recipe, gaps="fill") if recipe.gaps == "drop" else recipe)
    order, reports = canonical(data), [report for report in origin.columns if report.included]
    rows = order.rows[data.codes.max(axis=0)[order.rows] < GAP] if recipe.gaps == "drop" else order.rows
    codes = data.codes[:, rows]
    groups = np.append(0, (codes[:, 1:] != codes[:, :-1]).any(axis=0).cumsum())
    sources = [reports[variable].source for variable in order.variables if reports[variable].binned]
    numbers = [values_of(arrays[source], recipe.column(source)).numbers for source in sources]
    return rows[np.lexsort([*(column[rows] for column in numbers if column is not None), groups])]
