"""Compiling and counting: the machinery under the tests and the scores."""
