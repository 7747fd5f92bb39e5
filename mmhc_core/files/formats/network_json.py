"""A network that is written by hand, in JSON. Unlike the standard formats, it can hold numbers.

Each variable, by name and after its parents, is one of

    {"levels": [...], "parents": [...], "table": [...]}
    {"levels": [...], "log odds": {level: SUM, ...}}        a level that is left out has 0
    {"cuts": [...], "mean": SUM, "sd": 1.5, "least": 0}     "least" may be left out

A SUM is a number, or {"base": number, "effects": {parent: EFFECT, ...}}. A number's EFFECT is a slope, or a
curve through the points [[value, height], ...]. A category's is {level: amount, ...}.
"""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from mmhc_core import words
from mmhc_core.data.bins import bin_labels
from mmhc_core.errors import InputError, blaming_input
from mmhc_core.model.local.base import Local
from mmhc_core.model.local.logistic import Logistic
from mmhc_core.model.local.regression import Noise, Regression
from mmhc_core.model.local.terms import Curve, Line, Shift, Sum, Term
from mmhc_core.model.network import Network

KEYS = {"table": ("levels", "parents"), "log odds": ("levels",), "mean": ("cuts", "sd", "least")}


def read_network_json(text: str) -> Network:
    with blaming_input("The network is not well-formed JSON"):
        variables = dict(json.loads(text))
    return network_from(variables)


def network_from(variables: Mapping[str, Mapping[str, Any]]) -> Network:
    """The network that a dictionary describes.

    >>> network = network_from({
    ...     "Dose": {"cuts": [2], "mean": 2, "sd": 1},
    ...     "Relief": {"cuts": [5], "mean": {"base": 1, "effects": {"Dose": 3}}, "sd": 1},
    ... })
    >>> round(network.query("Relief", do={"Dose": 4}).attrs["mean"], 2)
    13.0
    """
    built = _Builder()
    for name, described in variables.items():
        with blaming_input(f"{name!r} is not described in full, or has something of the wrong type"):
            built.add(name, described)
    return Network(
        tuple(variables), built.levels, built.parents, built.tables, None, built.models, built.cuts
    )


class _Builder:
    def __init__(self) -> None:
        self.levels: dict[str, tuple[str, ...]] = {}
        self.parents: dict[str, tuple[str, ...]] = {}
        self.tables: dict[str, np.ndarray] = {}
        self.models: dict[str, Local] = {}
        self.cuts: dict[str, tuple[float, ...]] = {}

    def add(self, name: str, described: Mapping[str, Any]) -> None:
        kind = next((kind for kind in KEYS if kind in described), None)
        if kind is None:
            raise InputError(f"{name!r} needs a table, log odds or a mean.")
        _only(described, (kind, *KEYS[kind]), f"key of {name}")
        self.parents[name] = tuple(described.get("parents", ()))
        if kind == "mean":
            sd, least = _finite(described["sd"]).item(), float(described.get("least", -np.inf))
            if sd <= 0:
                raise InputError(f"The sd of {name!r} must be above 0.")
            self.models[name] = Regression(
                self._sum(name, [described["mean"]]), Noise.normal(sd), least=least
            )
            self.cuts[name] = tuple(_finite(described["cuts"]).tolist())
            self.levels[name] = tuple(bin_labels(self.cuts[name]))
            return
        levels = tuple(map(str, described["levels"]))
        if kind == "table":
            self.tables[name] = _finite(described["table"])
        else:
            _only(described[kind], levels, f"level of {name}")
            self.models[name] = Logistic(self._sum(name, [described[kind].get(level, 0) for level in levels]))
        self.levels[name] = levels

    def _sum(self, name: str, outputs: list[Any]) -> Sum:
        outputs = [each if isinstance(each, Mapping) else {"base": each} for each in outputs]
        terms = []
        for output, column in zip(outputs, np.eye(len(outputs)), strict=True):
            _only(output, ("base", "effects"), f"key of {name}")
            _only(output.get("effects", {}), tuple(self.levels), f"variable before {name}")
            terms += [
                self._term(*each).weighted(column[:, None]) for each in output.get("effects", {}).items()
            ]
        self.parents[name] = tuple(
            dict.fromkeys(parent for each in outputs for parent in each.get("effects", ()))
        )
        return Sum(_finite([output.get("base", 0) for output in outputs]), tuple(terms))

    def _term(self, parent: str, effect: Any) -> Term:
        if parent not in self.cuts:
            _only(effect, self.levels[parent], f"level of {parent}")
            return Shift(parent, _finite([[effect.get(level, 0) for level in self.levels[parent]]]))
        if not np.ndim(effect):
            return Line(parent, _finite([effect]))
        values, heights = _finite(sorted(effect)).T
        return Curve(parent, values, heights[None])


def _only(given: Mapping[str, Any], allowed: tuple[str, ...], what: str) -> None:
    for key in given:
        if key not in allowed:
            raise InputError(words.unknown(what, key, allowed))


def _finite(numbers: Any) -> np.ndarray:
    if not np.isfinite(array := np.array(numbers, float)).all():
        raise ValueError("a number is missing or infinite")
    return array
