"""What a visitor has chosen, and what was computed from it. Nothing here draws."""
