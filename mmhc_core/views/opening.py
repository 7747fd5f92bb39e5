"""A run in a few frames and plain words, for someone who has never seen one."""

import math
from collections.abc import Mapping, Sequence

from mmhc_core import words
from mmhc_core.analysis.summary import alone
from mmhc_core.graph.dag import Arc, link
from mmhc_core.structure.run import Run
from mmhc_core.views.pictures import arc_roles, why_empty
from mmhc_core.views.scene import Frame, Scene
from mmhc_core.views.search_story import SearchStory

MOST_STEPS = 8


def opening(run: Run, full_names: Mapping[str, str]) -> Scene:
    """The candidates, the network's links in the order in which the search found them, and their directions.

    Variables go by their `full_names`. Those with no link are not drawn, and the last caption names them.

    >>> from mmhc_core import learn
    >>> from mmhc_core.examples import EXAMPLES
    >>> scene = opening(learn(EXAMPLES["asia"].table()), EXAMPLES["asia"].full_names)
    >>> "Lung cancer" in scene.names, scene.frames[-1].caption.split(". ")[-1]
    (True, 'No link was found for Visit to Asia.')
    """
    name = {each: full_names.get(each, each) for each in run.data.names}
    unlinked = alone(run) if run.arcs else []

    def frame(caption: str, edges: Mapping[Arc, str], flash: Sequence[Arc] = ()) -> Frame:
        return Frame(
            caption=caption,
            edges={(name[a], name[b]): role for (a, b), role in edges.items()},
            flash_edges={(name[a], name[b]): "newly kept" for a, b in flash},
        )

    found = _in_order_found(run)
    frames = [frame(f"{words.count(run.data.rows, 'row')}. Which variables depend directly on which?", {})]
    dropped = set()
    if run.arcs and run.result.restriction is not None:
        dropped = {pair for pair in run.skeleton if set(unlinked).isdisjoint(pair)} - {
            link(*a) for a in found
        }
        caption = "First, tests find the pairs that still go together when others are held fixed."
        frames.append(frame(caption, dict.fromkeys([*found, *sorted(dropped)], "candidate")))
    each = max(math.ceil(len(found) / MOST_STEPS), 1)
    for start in range(0, len(found), each):
        batch = found[start : start + each]
        caption = "Then a search keeps the links that explain the rows best: " + (
            f"{name[batch[0][0]]} and {name[batch[0][1]]}." if each == 1 else f"{start + len(batch)} so far."
        )
        frames.append(frame(caption, dict.fromkeys(batch, "kept"), batch))
    last = "Arrows go where the rows can tell the direction." if run.arcs else why_empty(run)
    if unlinked:
        last += f" No link was found for {words.listing([name[each] for each in unlinked], 3)}."
    frames.append(frame(last, dict.fromkeys(dropped, "") | arc_roles(run)))
    return Scene(names=[name[each] for each in name if each not in unlinked], frames=frames)


def _in_order_found(run: Run) -> list[Arc]:
    added = (link(*arc) for beat in SearchStory(run).beats for step in beat.steps for arc in step.added)
    order = {pair: i for i, pair in enumerate(dict.fromkeys(added))}
    return sorted(run.arcs, key=lambda arc: order.get(link(*arc), -1))
