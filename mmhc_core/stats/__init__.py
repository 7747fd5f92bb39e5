"""The independence tests and the scores, one file each. `registry` lists them."""
