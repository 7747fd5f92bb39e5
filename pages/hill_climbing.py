"""The hill-climbing page: the search move by move, and moves of one's own."""

from pages.panels.hill_climbing.player import player
from pages.panels.shell import current_view

player(current_view())
