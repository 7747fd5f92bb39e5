"""Local models: how one variable depends on its parents. Each kind has a file, and `base.Local` says what
they share."""
