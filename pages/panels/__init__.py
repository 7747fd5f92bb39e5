"""Widgets: those that pages share, and a folder for each page."""
