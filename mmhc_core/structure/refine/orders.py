"""Search over orders of the variables, the engine of refinement.

An order stands for the graph in which each variable takes its best parents from the candidates before it,
so every order is acyclic and one change can turn many arcs. A *trial* disturbs a neighbourhood, lets each
affected variable move to its best position, and is undone if the score fell. Keeping ties lets the search
drift among equivalent graphs, some of which are one trial from a better one.

A variable's candidates are numbered, and sets of them are bit masks.
"""

from typing import Any, NamedTuple

import numpy as np

from mmhc_core.engine.jit import inlined, kernel, routine
from mmhc_core.engine.records import record, registers
from mmhc_core.stats.score import Scorer, family_score

MAX_CANDIDATES = 62
DRAWS = 5  # random numbers that one trial may use
SWAP_UP_TO = 2  # parents; swapping within larger families costs much and seldom helps
# A contact: another variable, its bit among our candidates, and ours among its.
OTHER, ITS_BIT, OUR_BIT = range(3)

new_tally = registers(trials=int, queued=int)


@record
class Ordering(NamedTuple):
    candidates: np.ndarray  # by variable and bit
    start: np.ndarray  # by variable: its first contact
    contacts: np.ndarray  # the variables that are its candidates or have it as one
    required: np.ndarray
    canonical: np.ndarray
    order: np.ndarray
    position: np.ndarray
    earlier: np.ndarray  # its candidates that stand before it
    chosen: np.ndarray  # its parents
    local: np.ndarray  # its family's score
    saved: np.ndarray  # order, earlier and chosen before this trial
    saved_local: np.ndarray
    parents: np.ndarray
    ahead: np.ndarray
    marked: np.ndarray
    queue: np.ndarray
    waiting: np.ndarray
    now: Any
    max_parents: int
    levels: np.ndarray  # by variable; a number counts as one, since it adds no cells to a table
    max_cells: np.ndarray  # by variable
    halt: np.ndarray


@inlined
def _unpack(state: Ordering, variable: int, mask: int) -> int:
    size = bit = 0
    while mask >> bit:
        if mask >> bit & 1:
            state.parents[size] = state.candidates[variable, bit]
            size += 1
        bit += 1
    return size


@inlined
def _room(state: Ordering, variable: int, size: int) -> float:
    """The most levels that one more parent may have, beside those just unpacked. A first may have any."""
    cells = 1.0
    for parent in state.parents[:size]:
        cells *= state.levels[parent]
    return state.max_cells[variable] / cells / state.levels[variable] if size else np.inf


@routine
def _best_parents(
    state: Ordering, scorer: Scorer, variable: int, earlier: int, mask: int, best: float, fresh: int
) -> tuple[int, float]:
    """Improve a set of parents, whose score is `best`, by adding, removing or swapping one at a time.

    Until something changes, only the candidates in `fresh` are tried: the others have failed before.
    """
    free, levels = earlier & ~state.required[variable], state.levels
    if mask & ~earlier:
        mask, fresh = mask & earlier, free
        best = family_score(scorer, variable, state.parents[: _unpack(state, variable, mask)], -1)
    while fresh & free and not state.halt[0]:
        found, base, untried, fresh = mask, mask, mask & free, fresh & free
        while True:
            size, bit = _unpack(state, variable, base), 0
            flips = fresh & (~mask if base != mask else -1) & (mask if size >= state.max_parents else -1)
            room = _room(state, variable, size)
            while flips >> bit:
                if flips >> bit & 1 and (base >> bit & 1 or levels[state.candidates[variable, bit]] <= room):
                    score = family_score(
                        scorer, variable, state.parents[:size], state.candidates[variable, bit]
                    )
                    if score > best + scorer.tolerance:
                        best, found = score, base ^ 1 << bit
                bit += 1
            if found != mask or not untried or size + (base != mask) > SWAP_UP_TO:
                break
            base = mask ^ (untried & -untried)
            untried &= untried - 1
        mask, fresh = found, free if found != mask else 0
    return mask, best


@inlined
def _enqueue(state: Ordering, variable: int) -> None:
    if not state.waiting[variable]:
        state.waiting[variable] = True
        state.queue[state.now.queued] = variable
        state.now.queued += 1


@inlined
def _adopt(state: Ordering, variable: int, earlier: int, mask: int, score: float) -> None:
    """Set a variable's parents, and queue those whom that affects."""
    if mask != state.chosen[variable]:
        _enqueue(state, variable)
        for parent in state.parents[: _unpack(state, variable, mask | state.chosen[variable])]:
            _enqueue(state, parent)
    state.earlier[variable], state.chosen[variable], state.local[variable] = earlier, mask, score


@routine
def _walk(state: Ordering, scorer: Scorer, variable: int, to: int, for_real: bool) -> tuple[float, int]:
    """Take a variable past its contacts, one at a time, towards a position.

    A rehearsal changes nothing, and returns the best gain on the way and where it was.
    """
    position, order, contacts, ahead = state.position, state.order, state.contacts, state.ahead
    origin, found = position[variable], 0
    for i in range(state.start[variable], state.start[variable + 1]):
        there = position[contacts[i, OTHER]]
        if min(origin, to) <= there <= max(origin, to):
            place = found
            while place and abs(position[contacts[ahead[place - 1], OTHER]] - origin) > abs(there - origin):
                ahead[place] = ahead[place - 1]
                place -= 1
            ahead[place] = i
            found += 1
    earlier, mask, score = state.earlier[variable], state.chosen[variable], state.local[variable]
    gain, best, best_position = 0.0, 0.0, origin
    for i in ahead[:found]:
        other, its_bit, our_bit = contacts[i, OTHER], contacts[i, ITS_BIT], contacts[i, OUR_BIT]
        if state.required[variable] & its_bit or state.required[other] & our_bit:
            break
        earlier, before = earlier ^ its_bit, score + state.local[other]
        if its_bit & (earlier | mask):
            mask, score = _best_parents(state, scorer, variable, earlier, mask, score, its_bit)
        its_earlier, its_mask, its_score = (
            state.earlier[other] ^ our_bit,
            state.chosen[other],
            state.local[other],
        )
        if our_bit & (its_earlier | its_mask):
            its_mask, its_score = _best_parents(
                state, scorer, other, its_earlier, its_mask, its_score, our_bit
            )
        gain += score + its_score - before
        if for_real:
            _adopt(state, other, its_earlier, its_mask, its_score)
        elif gain > best + 10 * scorer.tolerance:
            best, best_position = gain, position[other]
    if not for_real:
        return best, best_position
    _adopt(state, variable, earlier, mask, score)
    step = 1 if to > origin else -1
    for place in range(origin, to, step):
        order[place] = order[place + step]
        position[order[place]] = place
    order[to], position[variable] = variable, to
    return gain, to


@routine
def _tuck(state: Ordering, scorer: Scorer, early: int, late: int) -> float:
    """Bring `late` before `early`, with those of its ancestors that stand between them."""
    position, marked, gain = state.position, state.marked, 0.0
    low, high = position[early], position[late]
    for place in range(low, high + 1):
        marked[state.order[place]] = place == high
    for place in range(high, low, -1):
        variable = state.order[place]
        for contact in state.contacts[state.start[variable] : state.start[variable + 1]]:
            if marked[variable] and state.chosen[variable] & contact[ITS_BIT]:
                if contact[OTHER] == early and state.required[variable] & contact[ITS_BIT]:
                    return 0.0
                marked[contact[OTHER]] = True
    for place in range(low + 1, high + 1):
        if marked[state.order[place]]:
            gain += _walk(state, scorer, state.order[place], position[early], True)[0]
    return gain


@routine
def _disturb(state: Ordering, scorer: Scorer, centre: int, draws: np.ndarray) -> float:
    """Turn a few links around, along a random walk from the centre."""
    gain = 0.0
    for draw in draws[1 : 2 + int(draws[0] * (len(draws) - 1))]:
        linked = 0
        for contact in state.contacts[state.start[centre] : state.start[centre + 1]]:
            other = contact[OTHER]
            if state.chosen[centre] & contact[ITS_BIT] or state.chosen[other] & contact[OUR_BIT]:
                state.ahead[linked] = other
                linked += 1
        if not linked:
            break
        other = state.ahead[int(draw * linked)]
        early, late = (centre, other) if state.position[centre] < state.position[other] else (other, centre)
        gain += _tuck(state, scorer, early, late)
        if draw * linked % 1 < 0.5:
            centre = other
    return gain


@routine
def _settle(state: Ordering, scorer: Scorer) -> float:
    """Move queued variables to their best positions until none is left."""
    gain = 0.0
    while state.now.queued:
        state.now.queued -= 1
        variable = state.queue[state.now.queued]
        back, front = _walk(state, scorer, variable, 0, False)
        forth, rear = _walk(state, scorer, variable, len(state.order) - 1, False)
        if max(back, forth) > 0 and not state.halt[0]:
            best = rear if forth > back + scorer.tolerance else front
            gain += _walk(state, scorer, variable, best, True)[0]
        state.waiting[variable] = False
    return gain


@kernel
def improve(state: Ordering, scorer: Scorer, draws: np.ndarray) -> bool:
    """Run trials until one raises the score; False when all are spent.

    The first pass over the variables only chooses their parents, and the second disturbs nothing. Then
    there is one trial for each row of `draws`.
    """
    size, now, saved = len(state.order), state.now, state.saved
    while now.trials < 2 * size + len(draws) and not state.halt[0]:
        trial, centre = now.trials, state.canonical[now.trials % size]
        now.trials += 1
        if trial < size:
            before, earlier = state.local[centre], state.earlier[centre]
            mask, score = _best_parents(state, scorer, centre, earlier, state.chosen[centre], before, earlier)
            state.chosen[centre], state.local[centre] = mask, score
            gain = score - before
        else:
            for v in range(size):
                saved[0, v], saved[1, v], saved[2, v] = state.order[v], state.earlier[v], state.chosen[v]
                state.saved_local[v] = state.local[v]
            _enqueue(state, centre)
            gain = _disturb(state, scorer, centre, draws[trial - 2 * size]) if trial >= 2 * size else 0.0
            gain += _settle(state, scorer)
        if gain > 100 * scorer.tolerance:
            return True
        if trial >= size and gain < -scorer.tolerance:
            for v in range(size):
                state.order[v], state.earlier[v], state.chosen[v] = saved[0, v], saved[1, v], saved[2, v]
                state.position[saved[0, v]], state.local[v] = v, state.saved_local[v]
    return False
