"""The Stability page: how far the network depends on the rows drawn and on the settings."""

from pages.panels.controls import switch
from pages.panels.shell import current_view
from pages.panels.stability import resampling, sweeps

PANELS = {"Resampling": resampling.panel, "Sweeps": sweeps.panel}

view = current_view()
PANELS[switch("Analysis", view.chosen, "analysis", list(PANELS))](view)
