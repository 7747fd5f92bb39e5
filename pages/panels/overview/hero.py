"""The open dataset's network, learned before the visitor's eyes."""

from dataclasses import replace
from functools import partial

from mmhc_core.views.layout import WHOLE_UP_TO, layered
from mmhc_core.views.opening import opening
from mmhc_core.views.pictures import arc_roles, picture
from mmhc_core.views.scene import encode
from mmhc_core.views.weights import Weights
from pages.panels import graph
from pages.state.view import View

HEIGHT = "clamp(400px, 100vh - 190px, 600px)"


def hero(view: View) -> None:
    run = view.run
    if len(run.data.names) > WHOLE_UP_TO:
        scene = graph.encoded(view, "plain", lambda: picture(run.data.names, arc_roles(run)))
        graph.show(view, scene, "overview", height=HEIGHT)
    else:
        weights = graph.weights(view)
        scene = view.memo(("opening", weights.legend), partial(_encoded, view, weights))
        graph.show_opening(scene, "overview", f"{view.inputs.source.id}:opening", HEIGHT)


def _encoded(view: View, weights: Weights) -> str:
    run, example = view.run, view.inputs.source.example
    full = (
        example.full_names if example and set(example.full_names.values()).isdisjoint(run.data.names) else {}
    )

    def named(group: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(full.get(name, name) for name in group)

    scene = opening(run, full)
    arcs = {
        (a, b): replace(weight, trend="") for arc, weight in weights.arcs.items() for a, b in [named(arc)]
    }
    flow = [(a, b) for a, b in map(named, view.truth)] if view.truth and full else list(arcs)
    layout = layered(scene.names, flow, tiers=list(map(named, run.knowledge.tiers)))
    return encode([scene], layout, replace(weights, arcs=arcs))
