"""Load, or on the very first start compile, what the pages need while the browser is still starting."""

import gc
import time

import pandas as pd

from mmhc_core.examples import EXAMPLES
from mmhc_core.pipeline import learn
from mmhc_core.structure.climb.position import Position
from mmhc_core.structure.mmpc.stage import Mmpc
from mmhc_core.structure.settings import DEFAULTS
from mmhc_core.views.layout import layered
from mmhc_core.views.player_charts import score_chart
from mmhc_core.views.scene import encode
from mmhc_core.views.search_story import SearchStory


def use_everything_once() -> None:
    """In the order in which a visitor needs it."""
    run = learn(EXAMPLES["asia"].table())
    story = SearchStory(run)
    encode([story.scene()], layered(run.data.names, run.arcs))
    time.sleep(2)  # leave the processor to the first page
    Position(run, 0).ranking()
    score_chart(story, 0).to_json()
    for table in kinds_of_table():
        use_kernels(table)
    gc.collect()
    gc.freeze()  # or every full collection would pause the app to walk numba's objects


def kinds_of_table() -> list[pd.DataFrame]:
    """Categories, a mix, and numbers alone: each has kernels of its own."""
    mixed = EXAMPLES["bakery"].table(500)
    return [EXAMPLES["asia"].table(500), mixed, mixed.select_dtypes("number")]


def use_kernels(table: pd.DataFrame, score: str = DEFAULTS.score) -> None:
    run = learn(table, score=score, refine=True)
    a, b, *_ = run.data.names
    run.stage(Mmpc).replay(a).findings(b)
    Position(run, 0).toggle(a, b)
