"""Refused input. Its message stands beside the control, which keeps what was typed, until the next action."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

import streamlit as st

from mmhc_core.errors import InputError
from pages.panels.text import md


@dataclass
class _Refusals:
    place: str | None = None  # the key of the control
    message: str = ""
    situation: Hashable = None  # in which it was first shown
    drawn: bool = False
    forgotten: Counter[str] = field(default_factory=Counter)  # by place

    def replace(self, place: str | None, message: str = "") -> None:
        if self.place and self.place != place:
            self.forgotten[self.place] += 1
        self.place, self.message, self.situation = place, message, None


def _state() -> _Refusals:
    return st.session_state.setdefault("refusals", _Refusals())


def attempt(place: str, action: Callable[..., object], *arguments: object) -> None:
    """Do what a control asks for, or else keep the reason for `show`."""
    try:
        action(*arguments)
    except InputError as error:
        _state().replace(place, str(error))
    else:
        _state().replace(None)


def stands_at(place: str) -> bool:
    return _state().place == place


def show(*places: str) -> None:
    """The message, if it is about one of these controls."""
    state = _state()
    if state.place in places:
        state.drawn = True
        st.error(md(state.message))


def times_forgotten(place: str) -> int:
    """For the key of a widget that can be reset only by giving it another."""
    return _state().forgotten[place]


def begin(situation: Hashable) -> None:
    """A message ends when the page or the study changes."""
    state = _state()
    if state.situation not in (None, situation):
        state.replace(None)
    state.situation, state.drawn = situation, False


def show_the_rest() -> None:
    """For a message whose control is no longer on the page."""
    state = _state()
    if state.place and not state.drawn:
        show(state.place)
