"""The Query page: questions to the network and to the rows."""

from pages.panels.controls import switch
from pages.panels.effect import entry
from pages.panels.effect.panel import panel as effect_of_one
from pages.panels.query.panel import panel as ask_the_network
from pages.panels.shell import current_view

PANELS = {
    "Ask the network": ask_the_network,
    entry.TITLE: effect_of_one,
}

view = current_view()
PANELS[switch("Question", view.chosen, "question", list(PANELS))](view)
