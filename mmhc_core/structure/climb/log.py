"""The record of a search."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mmhc_core.structure.legality import REVERSE

KIND, PARENT, CHILD, TIED = range(4)  # the columns of a move


@dataclass(frozen=True, eq=False)
class SearchLog:
    """Every move of a search. The graph returned is the one after `best_at` moves."""

    moves: np.ndarray
    gains: np.ndarray
    start_score: float
    best_at: int
    tables: int  # how many count tables the score needed

    FORM: ClassVar = {
        "moves": (np.int64, None, 4),
        "gains": (np.float64, None),
        "start_score": float,
        "best_at": int,
        "tables": int,
    }


def toggles_of(moves: np.ndarray) -> np.ndarray:
    """The arcs that these moves put in or took out, once for each time."""
    arcs = moves[:, [PARENT, CHILD]]
    return np.concatenate([arcs, arcs[moves[:, KIND] == REVERSE, ::-1]])
