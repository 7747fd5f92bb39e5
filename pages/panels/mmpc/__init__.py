"""The panels of the MMPC page."""
