"""Learn the network at several values of one setting, and judge each by cross-validation."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from mmhc_core import words
from mmhc_core.analysis.folds import FOLDS, MIN_ROWS, Folds, Trial, standard_error
from mmhc_core.data.limits import MAX_LEVELS
from mmhc_core.errors import InputError
from mmhc_core.graph.dag import Arc, as_dag, link
from mmhc_core.graph.reference import Match, match, matching_names
from mmhc_core.rules import Rule
from mmhc_core.structure.run import Run, check_run
from mmhc_core.structure.settings import RULES, Settings
from mmhc_core.work import OnProgress, Progress, Work

BINS = Rule(None, "Number of bins", "For numeric columns with no bins of their own.", int, 2, MAX_LEVELS)
ROWS = Rule(None, "Number of rows", "How many of the rows to learn from.", int, MIN_ROWS)
SETTINGS = ("ess", "significance", "max_conditioning")
_RULES = {name: RULES[name] for name in SETTINGS} | {"bins": BINS, "rows": ROWS}
SWEEPS = {name: rule.label for name, rule in _RULES.items()}
_USUAL: dict[str, tuple[float, ...]] = {
    "ess": (0.1, 0.5, 1, 2, 5, 10, 20, 50),
    "significance": (0.0001, 0.001, 0.01, 0.05, 0.1, 0.2),
    "max_conditioning": (0, 1, 2, 3, 4),
    "bins": (2, 3, 4, 5, 6, 8, 12),
}
# To be clearly better, a value must gain this many standard errors and this much log-likelihood per row.
CLEAR_ERRORS, CLEAR_GAIN = 3, 0.01


@dataclass(frozen=True, eq=False)
class Sweep:
    """The networks at several values of one setting, in rising order of the value."""

    what: str
    points: pd.DataFrame = field(repr=False)  # value, arcs, log_likelihood, standard_error and perhaps shd
    networks: tuple[tuple[Arc, ...], ...] = field(repr=False)  # the arcs at each value
    note: str = ""  # says so if the setting cannot change the graph

    @cached_property
    def links(self) -> pd.DataFrame:
        """value, from, to: one row for each link at each value."""
        pairs = [pair for arcs in self.networks for pair in sorted(link(*arc) for arc in arcs)]
        links = pd.DataFrame(pairs, columns=["from", "to"], dtype="str")
        links.insert(0, "value", self.points["value"].repeat(self.points["arcs"]).reset_index(drop=True))
        return links

    def against(self, reference: Match) -> "Sweep":
        """The same sweep, with each network's errors as `compare` counts them."""
        errors = np.array([reference.errors(arcs).shd for arcs in self.networks], int)
        return replace(self, points=self.points.assign(shd=errors))


@dataclass(frozen=True)
class Suggestion:
    settings: Settings
    bins: int | None  # for `prepare`: the run's own choice, which may be None, unless another is better
    sentence: str


def sweep(
    run: Run,
    what: str,
    values: Iterable[Any] | None = None,
    *,
    reference: Iterable[Arc] | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
) -> Sweep:
    """Vary one of `SWEEPS`, keeping all else as in the run.

    `progress` gets the `Sweep` so far as `partial`, and may raise `Cancelled`.

    >>> from mmhc_core import learn
    >>> rain = ["yes"] * 30 + ["no"] * 70
    >>> run = learn(pd.DataFrame({"rain": rain, "wet": rain[:25] + rain[:24:-1]}))
    >>> sweep(run, "significance", [1e-50, 0.05], reference=[("rain", "wet")]).points[["arcs", "shd"]]
       arcs  shd
    0     0    1
    1     1    0
    """
    check_run(run)
    if what not in SWEEPS:
        raise InputError(words.unknown("sweep", what, SWEEPS))
    truth = None if reference is None else _over_every_variable(run, as_dag(reference, "reference"))
    work, folds = Work(threads, progress), Folds(run)
    if what == "bins" and folds.current.bins is None:
        raise InputError(
            "No column follows the table's number of bins, so there is nothing to vary. Include a numeric "
            "column that has no bins, cut points or labels of its own, or sweep another setting."
        )
    chosen = _usual(folds.current, what) if values is None else _checked(folds.current, what, values)
    trials = [folds.current.changed(what, value) for value in chosen]
    scores = np.full((len(trials), FOLDS), np.nan)
    networks, note = dict[int, tuple[Arc, ...]](), without_effect(run, what)

    def learn_whole(number: int) -> None:
        networks[number] = folds.arcs(trials[number], work.inline())

    def result() -> Sweep:
        ready = [i for i in range(len(trials)) if i in networks and not np.isnan(scores[i]).any()]
        found = _tables(what, [chosen[i] for i in ready], [networks[i] for i in ready], scores[ready])
        found = replace(found, note=note)
        return found.against(truth) if truth else found

    def so_far() -> Progress:
        found = result()
        return Progress("Sweep", len(found.points), len(trials), partial=found)

    tasks: list[Callable[[], None]] = []
    for number, trial in enumerate(trials):
        tasks += [partial(learn_whole, number), *folds.tasks(trial, scores[number], work)]
    with work:
        work.run(tasks, so_far)
    return result()


def suggest(run: Run, *, threads: int | None = None, progress: OnProgress | None = None) -> Suggestion:
    """Try the usual values of each setting in turn, and keep the run's unless another is clearly better.

    >>> from mmhc_core import learn
    >>> rain = ["yes"] * 30 + ["no"] * 70
    >>> run = learn(pd.DataFrame({"rain": rain, "wet": rain[:25] + rain[:24:-1]}), ess=5000)
    >>> suggest(run).settings.ess < 50
    True
    """
    check_run(run)
    work, folds = Work(threads, progress), Folds(run)
    varied = ["bins"] * (folds.current.bins is not None)
    varied += [what for what in SETTINGS if not without_effect(run, what)]
    best, scores = folds.current, dict[Trial, np.ndarray]()
    with work:
        for done, what in enumerate(varied):
            trials = [best.changed(what, value) for value in _usual(best, what)]
            fresh = {trial: np.empty(FOLDS) for trial in trials if trial not in scores}
            tasks = [task for trial, out in fresh.items() for task in folds.tasks(trial, out, work)]
            work.run(tasks, partial(Progress, "Cross-validation", done, len(varied), SWEEPS[what]))
            scores |= fresh
            better = [trial for trial in trials if _is_clear(scores[trial] - scores[best])]
            best = max(better, key=lambda trial: scores[trial].mean(), default=best)
    own_bins = run.data.origin.recipe.bins if run.data.origin else None
    gain = float((scores[best] - scores[folds.current]).mean())
    bins = own_bins if best.bins == folds.current.bins else best.bins
    return Suggestion(best.settings, bins, _sentence(folds.current, best, varied, gain))


def without_effect(run: Run, what: str) -> str:
    """Why every value of this setting gives the same graph here; nothing if it may not."""
    why = run.problem.idle_settings().get(what)
    if what in ("significance", "max_conditioning") and not run.settings.mmpc:
        why = "MMPC is switched off, so nothing is tested."
    return f"“{SWEEPS[what]}” cannot change this graph. {why}" if why else ""


def _over_every_variable(run: Run, arcs: tuple[Arc, ...]) -> Match:
    """Bare arcs speak of every variable: one that they do not name has no links."""
    ours = run.data.names
    named = matching_names(sorted({name for arc in arcs for name in arc}), ours).values()
    return match(ours, set(ours).difference(named), arcs)


def _is_clear(gains: np.ndarray) -> bool:
    return bool(gains.mean() > max(CLEAR_GAIN, CLEAR_ERRORS * standard_error(gains)))


def _sentence(old: Trial, new: Trial, varied: Sequence[str], gain: float) -> str:
    def shown(trial: Trial, what: str) -> str:
        return _RULES[what].none if trial.value(what) is None else words.number(trial.value(what))

    changes = [
        f"“{SWEEPS[what]}” from {shown(old, what)} to {shown(new, what)}"
        for what in varied
        if old.value(what) != new.value(what)
    ]
    if not changes:
        return "Keep the current settings: no other value tried predicts held-out rows clearly better."
    return (
        f"Change {words.listing(changes)}. Held-out rows are then predicted better, by {words.number(gain)} "
        "in log-likelihood per row. Better prediction does not always mean truer arcs."
    )


def _usual(current: Trial, what: str) -> list[Any]:
    usual = _USUAL.get(what) or [
        rows for halvings in range(6) if (rows := current.rows >> halvings) >= MIN_ROWS
    ]
    return _checked(current, what, [*usual, current.value(what)])


def _checked(current: Trial, what: str, values: Iterable[Any]) -> list[Any]:
    """Without repeats and in rising order, with None (no limit) last."""
    rule = replace(ROWS, high=current.rows) if what == "rows" else _RULES[what]
    several = isinstance(values, Iterable) and not isinstance(values, str)
    checked = {rule.check(what, value) for value in values} if several else ()
    if not checked:
        raise InputError(f"values must be a list of at least one value for {what}, but is {values!r}.")
    return sorted(checked, key=lambda value: np.inf if value is None else value)


def _tables(what: str, values: list[Any], networks: list[tuple[Arc, ...]], scores: np.ndarray) -> Sweep:
    column = pd.Series(values, dtype=object if None in values else _RULES[what].kind)
    sizes = np.array([len(arcs) for arcs in networks], int)
    points = pd.DataFrame(
        {
            "value": column,
            "arcs": sizes,
            "log_likelihood": scores.mean(axis=1),
            "standard_error": np.array([standard_error(row) for row in scores]),
        }
    )
    return Sweep(what, points, tuple(networks))
