"""Tables with very many numbers."""

import numpy as np
import pandas as pd

import mmhc_core as mmhc
from mmhc_core.files.methods import methods


def test_chance_cannot_swamp_the_tests_and_the_run_says_which_level_it_used():
    cells = np.random.default_rng(0).normal(size=(200, 1000))
    cells[:, 1] += cells[:, 0]
    run = mmhc.learn(pd.DataFrame(cells).add_prefix("v"))
    assert {"v0", "v1"} in map(set, run.arcs) and run.problem.significance == 0.025
    assert "significance level of 0.025" in methods(mmhc.Project(run)).paragraph
    assert "0.025 at most" in run.problem.idle_settings()["significance"]
    between = next(
        name for name in run.data.names[2:] if 0.025 < run.problem.association("v0", name).p_value < 0.05
    )
    found = mmhc.explain(run, "v0", between)
    assert found.reason == "independent" and "0.025" in str(found)
