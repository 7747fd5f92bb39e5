"""The terms of the outcome's regression: as many as the rows can bear.

Adjusters and their curves go in untested while there is room, since testing is how weak confounders get
lost. Products of two variables, and the exposure's own curve, go in where the rows call for them.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import combinations

import numpy as np
from scipy.special import fdtrc

from mmhc_core.analysis.effect.variables import COMPARED, CURVED, STRAIGHT, Variable

Part = tuple[str, str]  # a variable, and which of its parts
Term = tuple[Part, ...]  # one part, or the product of two
Variables = Mapping[str, Variable]

ROWS_A_NEEDED_COLUMN, ROWS_A_COLUMN, ROWS_A_CURVED_COLUMN = 2, 5, 8
MOST_COLUMNS, MOST_CELLS = 150, 40_000_000  # for what is put in untested
MOST_NEEDED = 1_000
CURVE_LEVEL, PRODUCT_LEVEL = 0.05, 0.01
MODIFIERS, PAIRED = (
    10,
    6,
)  # the strongest adjusters, which are tried in products with the exposure; and in pairs
WIDEST_PRODUCT = 16
COLLINEAR = 1e-10  # of a column's sum of squares


def product(blocks: Sequence[np.ndarray]) -> np.ndarray:
    if len(blocks) == 1:
        return blocks[0]
    return (blocks[0][:, :, None] * blocks[1][:, None, :]).reshape(len(blocks[0]), -1)


def block(variables: Variables, term: Term) -> np.ndarray:
    return product([variables[name].columns(part) for name, part in term])


def whitening(gram: np.ndarray, sizes: np.ndarray | None = None) -> np.ndarray:
    """The matrix that makes columns with this Gram matrix orthonormal, and drops what is collinear."""
    sizes = np.sqrt(np.diag(gram)) if sizes is None else sizes
    sizes = np.where(sizes > 0, sizes, 1)
    values, vectors = np.linalg.eigh(gram / np.outer(sizes, sizes))
    kept = values > COLLINEAR
    return vectors[:, kept] / np.sqrt(values[kept]) / sizes[:, None]


class Sketch:
    """A least-squares fit that grows by blocks of columns, to try them on."""

    def __init__(self, response: np.ndarray, blocks: Iterable[np.ndarray] = ()) -> None:
        columns = np.hstack([np.ones((len(response), 1)), *blocks])
        self.basis = columns @ whitening(columns.T @ columns)
        self.left = response - self.basis @ (self.basis.T @ response)
        self._noise = COLLINEAR * (response**2).sum()

    def _new(self, columns: np.ndarray) -> np.ndarray:
        new = columns - self.basis @ (self.basis.T @ columns)
        return new @ whitening(new.T @ new, np.linalg.norm(columns, axis=0))

    def p_value(self, columns: np.ndarray, whole: bool = False) -> float:
        """Of the F test. With `whole`, 1 unless every column brings something new."""
        new = self._new(columns)
        added, gain = new.shape[1], ((new.T @ self.left) ** 2).sum()
        free = len(new) - self.basis.shape[1] - added
        if not added or free < 2 or (whole and added < columns.shape[1]):
            return 1.0
        rest = max((self.left**2).sum() - gain, self._noise, np.finfo(float).tiny)
        return float(fdtrc(added, free, gain / added / (rest / free)))

    def add(self, columns: np.ndarray) -> None:
        new = self._new(columns)
        self.basis, self.left = np.hstack([self.basis, new]), self.left - new @ (new.T @ self.left)


def room(rows: int, rows_a_column: int) -> int:
    return min(rows // rows_a_column, MOST_COLUMNS, MOST_CELLS // rows)


def most_needed(rows: int) -> int:
    return min(rows // ROWS_A_NEEDED_COLUMN, MOST_NEEDED, 4 * MOST_CELLS // rows)


def affordable(
    candidates: Sequence[Variable], needed: Collection[str], exposure: Variable, response: np.ndarray
) -> list[str]:
    """All the adjusters if there is room. Otherwise the `needed` ones, then those with an association."""
    rows, used = len(response), exposure.width(STRAIGHT)
    if used + sum(each.width(STRAIGHT) for each in candidates) <= room(rows, ROWS_A_COLUMN):
        return [each.name for each in candidates]
    sketches = [Sketch(response), Sketch(exposure.columns(COMPARED)[:, -1])]
    evidence = {
        each.name: min(sketch.p_value(each.columns(STRAIGHT)) for sketch in sketches) for each in candidates
    }
    kept, level = set(), min(0.1, 1 / max(len(candidates), 1))  # which lets in about two by chance
    for each in sorted(candidates, key=lambda each: (each.name not in needed, evidence[each.name])):
        most = most_needed(rows) if each.name in needed else room(rows, ROWS_A_COLUMN - 2)
        if (each.name in needed or evidence[each.name] < level) and used + each.width(STRAIGHT) <= most:
            kept.add(each.name)
            used += each.width(STRAIGHT)
    return [each.name for each in candidates if each.name in kept]


def choose_terms(variables: Variables, exposure: str, response: np.ndarray) -> list[Term]:
    """`variables` are the adjusters and the exposure. A gap counts as its variable's mean here."""
    rows, adjusters = len(response), [name for name in variables if name != exposure]
    terms: list[Term] = [((name, STRAIGHT),) for name in variables]
    curves: list[Term] = [((name, CURVED),) for name in adjusters if variables[name].width(CURVED)]
    if sum(variables[name].width(part) for ((name, part),) in terms + curves) <= room(
        rows, ROWS_A_CURVED_COLUMN
    ):
        terms, curves = terms + curves, []
    sketch = Sketch(response, (block(variables, term) for term in terms))
    most = min(most_needed(rows), sketch.basis.shape[1] + room(rows, ROWS_A_COLUMN))

    def admit(candidates: Iterable[Term], level: float, whole: bool = False) -> None:
        tried = {term: sketch.p_value(block(variables, term), whole) for term in candidates}
        for term in sorted(tried, key=tried.__getitem__):
            if tried[term] < 4 * level:
                columns = block(variables, term)
                if (
                    sketch.basis.shape[1] + columns.shape[1] <= most
                    and sketch.p_value(columns, whole) < level
                ):
                    sketch.add(columns)
                    terms.append(term)

    def narrow(products: Iterable[Term]) -> list[Term]:
        widths = ((term, np.prod([variables[name].width(part) for name, part in term])) for term in products)
        return [term for term, width in widths if 0 < width <= WIDEST_PRODUCT]

    admit(curves, CURVE_LEVEL)
    strongest = [(name, STRAIGHT) for name in _by_strength(variables, adjusters, response)]
    admit(narrow(combinations(strongest[:PAIRED], 2)), PRODUCT_LEVEL)
    if variables[exposure].width(CURVED):
        admit([((exposure, CURVED),)], CURVE_LEVEL)
    admit(narrow(((exposure, COMPARED), part) for part in strongest[:MODIFIERS]), PRODUCT_LEVEL, whole=True)
    return terms


def _by_strength(variables: Variables, names: Sequence[str], response: np.ndarray) -> list[str]:
    def unexplained(name: str) -> float:
        return (Sketch(response, [variables[name].columns(STRAIGHT)]).left ** 2).sum()

    return sorted(names, key=unexplained)
