"""The way to an effect from the other panels."""

import streamlit as st

from mmhc_core.analysis.effect.question import Asked
from pages.panels.shell import PAGES
from pages.state.view import View

TITLE = "Effect of one variable"


def effect_button(view: View, label: str, pair: tuple[str, str] | None = None) -> None:
    """Opens the effect of the first of the `pair` on the second, or else the one that was asked last."""
    meaning = (
        "Estimate an effect from the rows, with its 95% interval, whether or not the network links the two."
    )
    if st.button(label, key="to-effect", icon=":material/straighten:", help=meaning):
        view.chosen.question = TITLE
        view.chosen.effect = Asked(*pair) if pair else view.chosen.effect
        st.switch_page(PAGES / "query.py")
