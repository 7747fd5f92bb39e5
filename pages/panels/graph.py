"""The player inside Streamlit."""

import json
import secrets
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from mmhc_core.analysis.summary import signs_of
from mmhc_core.views.scene import Frame, Scene, asset, encode, encode_frame, encode_weights, script
from mmhc_core.views.weights import Weights, weights_of
from pages.panels import figure
from pages.server import internals
from pages.state.tasks import STABILITY
from pages.state.view import View

Callback = Callable[[Any], object]


@cache
def _source(name: str) -> str:
    if name == "library":
        return script() + Path(__file__).with_name("preload.js").read_text(encoding="utf-8")
    return Path(__file__).with_name("graph.js").read_text(encoding="utf-8")


@st.cache_resource(show_spinner=False)
def _component(name: str, runtime: int) -> Any:
    """Registered once for each Streamlit runtime."""
    css = asset("player.css") if name == "library" else None
    return st.components.v2.component(f"mmhc_{name}", js=_source(name), css=css, isolate_styles=False)


def _mount(name: str, key: str, data: object, listeners: Mapping[str, Callback | None]) -> Any:
    def hear(event: str, callback: Callback | None) -> Callable[[], object]:
        return lambda: callback and (value := st.session_state[key].get(event)) and callback(value)

    callbacks = {f"on_{event}_change": hear(event, callback) for event, callback in listeners.items()}
    return _component(name, internals.runtime_id())(key=key, data=data, **callbacks)


def send_library(tell_of_focus: bool) -> None:
    """vis-network and the player travel once, in a component that stays on every page."""
    data = {"modules": internals.slow_modules(), "focus": tell_of_focus}
    _mount("library", "library", data, {"focus": None})


def encoded(view: View, key: Hashable, build: Callable[[], Scene]) -> str:
    """A scene of the run in the study's layout, remembered under `key`."""
    layout = view.layout
    return view.memo(("scene", key, *layout.values()), lambda: encode([build()], layout))


def weights(view: View) -> Weights:
    stability = view.status(STABILITY).current
    signs = view.memo("signs", lambda: signs_of(view.run))
    return view.memo(("weights", stability), lambda: weights_of(view.run, stability, signs))


def _player(key: str, data: Mapping[str, Any], view: View | None, **listeners: Callback | None) -> None:
    """A player of the view's run can hand over what it has on show, for a figure."""
    listeners = dict.fromkeys(["step", "moved", "pick", "chapter", "figure"]) | listeners
    data = {**data, "picks": listeners["pick"] is not None, "figures": view is not None}
    if seen := _mount("graph", f"graph-{key}", data, listeners).get("figure"):
        assert view
        st.session_state[figure.OPEN] = key, figure.figure_of(data["scene"], seen, weights(view), view)
    if (opened := st.session_state.get(figure.OPEN)) and opened[0] == key:
        figure.offer(opened[1], key)


def _story(view: View, key: str) -> str:
    return f"{view.inputs.source.id}:{key}"


def seek(view: View, key: str, title: str, step: int) -> None:
    """Send the player of this key, playing the story of this title, to a step."""
    playing = view.chosen.playing
    playing.seeks[key] = {"id": secrets.token_hex(4), "step": step}
    playing.steps[f"{_story(view, key)}/{title}"] = step


def step_of(view: View, key: str, title: str, frames: int) -> int:
    """Where the player of this key stands."""
    playing = view.chosen.playing
    if playing.linked_step is not None:
        seek(view, key, title, playing.linked_step)
        playing.linked_step = None
    return max(0, min(playing.steps.get(f"{_story(view, key)}/{title}", 0), frames - 1))


def show(
    view: View,
    scene: str,
    key: str,
    *,
    height: str | None = None,
    on_pick: Callback | None = None,
    on_chapter: Callback | None = None,
    chapters: Sequence[str] | None = None,
    overlay: tuple[int, Frame] | None = None,
) -> None:
    """Draw an encoded scene of the run's variables, and keep in the study where they are dragged to.

    `on_pick` gets {"node", "level"} or {"edge"}; `height` is CSS.
    """
    names, playing = view.run.data.names, view.chosen.playing
    number = {name: i for i, name in enumerate(names)}

    def stepped(at: Mapping[str, Any]) -> None:
        playing.steps[at["story"]], playing.asking = int(at["step"]), bool(at["ask"])
        playing.seeks.pop(key, None)

    def moved(places: Mapping[str, Mapping[str, float]]) -> None:
        view.drag({names[int(i)]: (place["x"], place["y"]) for i, place in places.items()})

    data = {
        "scene": scene,
        "story": _story(view, key),
        "height": height,
        "chapters": chapters,
        "seek": playing.seeks.get(key),
        "overlay": overlay and {"step": overlay[0], **encode_frame(overlay[1], number)},
        "weights": encode_weights(weights(view), number),
        "moved": {number[name]: {"x": x, "y": y} for name, (x, y) in view.dragged.items()},
    }
    _player(key, data, view, step=stepped, moved=moved, pick=on_pick, chapter=on_chapter)


def show_alone(
    scene: str, key: str, height: str, on_pick: Callback | None = None, view: View | None = None
) -> None:
    """Draw a still scene that has a layout of its own. With `view`, it has strengths, signs and a figure."""
    data: dict[str, object] = {"scene": scene, "story": key, "height": height}
    if view:
        number = {node["title"]: node["id"] for node in json.loads(scene)["nodes"]}
        data["weights"] = encode_weights(weights(view), number)
    _player(key, data, view, pick=on_pick)


def show_opening(scene: str, key: str, story: str, height: str) -> None:
    """Play a scene by itself, once for each `story`, with no tools."""
    _player(key, {"scene": scene, "story": story, "height": height, "opening": True}, None)
