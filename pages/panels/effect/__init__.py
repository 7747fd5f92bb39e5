"""The effect of one variable on another, on the Query page."""
