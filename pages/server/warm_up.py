"""Load, or on the very first start compile, what the pages need while the browser is still starting."""

import gc
import time

from mmhc_core.examples import EXAMPLES
from mmhc_core.pipeline import learn
from mmhc_core.structure.climb.position import Position
from mmhc_core.structure.mmpc.stage import Mmpc
from mmhc_core.views.layout import layered
from mmhc_core.views.player_charts import score_chart
from mmhc_core.views.scene import encode
from mmhc_core.views.search_story import SearchStory


def use_everything_once() -> None:
    """In the order in which a visitor needs it."""
    table = EXAMPLES["asia"].table()
    run = learn(table)
    story, (a, b, *_) = SearchStory(run), run.data.names
    encode([story.scene()], layered(run.data.names, run.arcs))
    time.sleep(2)  # leave the processor to the first page
    run.stage(Mmpc).replay(a).findings(b)
    Position(run, 0).toggle(a, b)
    score_chart(story, 0).to_json()
    learn(table, refine=True)
    mixed = EXAMPLES["bakery"].table(500)
    for upload in (mixed, mixed.select_dtypes("number")):
        learn(upload, refine=True)
    gc.collect()
    gc.freeze()  # or every full collection would pause the app to walk numba's objects
