"""Compile what the tests need before they start, on two processes, so that no page under test waits for it."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import mmhc_core as mmhc
from mmhc_core.examples import EXAMPLES
from mmhc_core.stats.registry import SCORES


def _with_numbers():
    mixed = EXAMPLES["bakery"].table(500)
    mmhc.learn(mixed, refine=True)
    mmhc.learn(mixed.select_dtypes("number"), refine=True)


def _categories():
    for score in SCORES:
        mmhc.learn(EXAMPLES["asia"].table(500), score=score, refine=True)


def compile_kernels():
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        for part in [pool.submit(_with_numbers), pool.submit(_categories)]:
            part.result()
