"""Structure learning: the stages of a run, each in a folder with its algorithm, log and verdict."""
