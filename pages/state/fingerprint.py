"""A value that is equal for datasets that learning cannot tell apart."""

import hashlib
import json
from collections import Counter
from collections.abc import Hashable
from dataclasses import fields, replace

import numpy as np

from mmhc_core.data.copies import find_number_copies
from mmhc_core.data.dataset import Dataset
from mmhc_core.stats.canonical import canonical

Digests = dict[str, tuple[np.ndarray, bytes]]  # by source, the latest values of a number and their digest
DESCRIPTIVE = ("names", "notes", "origin")  # the fields of a Dataset that no result depends on
ARRAYS = ("codes", "values")
SMALL = 200_000  # cells


def fingerprint(data: Dataset, sources: tuple[str, ...], digests: Digests) -> Hashable:
    """Variables go by their `sources`. Their names count only where they settle a tie."""
    plain = [getattr(data, each.name) for each in fields(data) if each.name not in DESCRIPTIVE + ARRAYS]
    digest = hashlib.sha256(json.dumps([sources, *plain], default=float).encode())
    digest.update(np.ascontiguousarray(data.codes).data)
    for source, values in zip(sources, data.values, strict=True):
        if values is not None:
            digest.update(_digest(source, values, digests))
    if data.names != sources and _a_name_may_decide(data, sources):
        order, unrenamed = (list(canonical(d).variables) for d in (data, replace(data, names=sources)))
        if order != unrenamed:
            return digest.digest(), *order
    return digest.digest()


def _digest(source: str, values: np.ndarray, digests: Digests) -> bytes:
    """Values are read-only, and those that are kept here keep their address."""
    latest = digests.get(source)
    if latest is None or latest[0].__array_interface__ != values.__array_interface__:
        digests[source] = latest = values, hashlib.sha256(values.data).digest()
    return latest[1]


def _a_name_may_decide(data: Dataset, sources: tuple[str, ...]) -> bool:
    """Among many rows, a variable ties only with one of the same counts, or a number with its copy."""
    if data.codes.size <= SMALL or len(sources) <= 2:
        return True
    renamed = {v for v, source in enumerate(sources) if data.names[v] != source}
    if any(renamed.intersection(group) for group in find_number_copies(data.values)):
        return True
    levelled = {v: len(data.levels[v]) for v, values in enumerate(data.values) if values is None}
    sizes = {size for v, size in levelled.items() if v in renamed}
    tallies = {v: _tally(data.codes[v]) for v, size in levelled.items() if size in sizes}
    times = Counter(tallies.values())
    return any(times[tallies[v]] > 1 for v in renamed.intersection(tallies))


def _tally(codes: np.ndarray) -> bytes:
    return np.sort(np.bincount(codes, minlength=256)).tobytes()
