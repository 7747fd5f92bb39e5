"""The panels of the Hill climbing page."""
