"""Refinement: look beyond MMPC's skeleton, and past the optima of single-arc moves.

Each round widens every variable's candidates (see `widen`), then searches over orders (see `orders`),
starting from the current graph. The score is that of the run, and only changes that raise it are recorded.
"""

from mmhc_core.structure.refine.draft import Draft
from mmhc_core.structure.refine.orders import MAX_CANDIDATES
from mmhc_core.structure.refine.widen import Neighbourhoods

ROUNDS = 3


def refine(draft: Draft, near: Neighbourhoods) -> None:
    if not fits_in_masks(draft.parents):
        return
    for draft.round in range(ROUNDS):
        candidates = widen(draft, near)
        if draft.halt[0] or not (draft.search_orders(candidates) or search_with_parents(draft, candidates)):
            return


def widen(draft: Draft, near: Neighbourhoods) -> list[list[int]]:
    """Each variable's candidate parents in this round."""
    for child, parents in enumerate(draft.parents):
        if draft.halt[0]:
            return []
        near.widen(child, parents)
    return [near.candidates(child, parents) for child, parents in enumerate(draft.parents)]


def search_with_parents(draft: Draft, candidates: list[list[int]]) -> bool:
    """Try again with the parents that widening dropped: they may outweigh all found without them."""
    lenient = [
        sorted({*row, *parents}, key=draft.rank.__getitem__)
        for row, parents in zip(candidates, draft.parents, strict=True)
    ]
    longer = sum(map(len, lenient)) > sum(map(len, candidates))
    return longer and fits_in_masks(lenient) and draft.search_orders(lenient)


def fits_in_masks(sets: list[set[int]] | list[list[int]]) -> bool:
    return max(map(len, sets)) <= MAX_CANDIDATES
