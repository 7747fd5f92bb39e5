"""The panels of the Query page."""
