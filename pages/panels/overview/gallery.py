"""The examples, each with what it teaches and where its rows come from."""

import streamlit as st

from mmhc_core import words
from mmhc_core.examples import EXAMPLES, Example
from pages.panels.shell import PAGES
from pages.panels.text import md
from pages.state.tabs import Tab

ACROSS = 3


def gallery(tab: Tab) -> None:
    shelves: dict[str, list[Example]] = {}
    for example in sorted(EXAMPLES.values(), key=lambda example: example.simulated):
        shelves.setdefault(example.shelf, []).append(example)
    for shelf, examples in shelves.items():
        st.subheader(shelf, anchor=False)
        for start in range(0, len(examples), ACROSS):
            for column, example in zip(st.columns(ACROSS), examples[start:], strict=False):
                with column.container(border=True, height="stretch", gap="xsmall"):
                    _card(tab, example)


def _card(tab: Tab, example: Example) -> None:
    label, key = f"**{md(example.title)}**", f"example-{example.key}"
    if st.button(label, key=key, type="tertiary", icon=":material/arrow_forward:", icon_position="right"):
        tab.open_example(example.key)
        st.switch_page(PAGES / "network.py")
    badge = ":gray-badge[Simulated rows]" if example.simulated else ":green-badge[Real rows]"
    st.markdown(f"{badge} :small[{words.count(example.rows, 'row')}]", help=md(f"{example.source}."))
    st.markdown(md(example.teaches))
