"""The panels of the Stability page."""
