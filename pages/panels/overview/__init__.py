"""The first screen's panels."""
