"""Compile what the tests need before they start, so that no page under test waits for it."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from mmhc_core.stats.registry import SCORES
from pages.server.warm_up import kinds_of_table, use_kernels


def _with_numbers():
    use_kernels(kinds_of_table()[1])


def _the_rest():
    categories, _, numbers = kinds_of_table()
    for score in SCORES:
        use_kernels(categories, score)
    use_kernels(numbers)


def compile_kernels():
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        for part in [pool.submit(_with_numbers), pool.submit(_the_rest)]:
            part.result()
