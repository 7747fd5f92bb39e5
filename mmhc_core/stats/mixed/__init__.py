"""The test and the score for tables that hold numbers or ordered answers. See docs/numbers.md."""
