"""Hill climbing: the stage that chooses the arcs. Start reading at `algorithm`."""
