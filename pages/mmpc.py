"""The MMPC page: one target's tests, step by step."""

import streamlit as st

from pages.panels.mmpc.player import player
from pages.panels.shell import current_view
from pages.state import session

view = current_view()
if view.run.settings.mmpc:
    player(view)
else:
    session.write_url(view.wanted)
    st.info('This run skipped MMPC. Turn on "Restrict by MMPC" under Advanced in the sidebar to see it work.')
