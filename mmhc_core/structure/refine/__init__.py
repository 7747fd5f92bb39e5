"""Refinement: the optional stage that looks for a better graph. Start reading at `algorithm`."""
