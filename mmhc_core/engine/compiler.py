"""Whether the compiler is at work. It says so itself, so the answer holds wherever its cache is."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from numba.core import event

COMPILING = "Compiling the engine for this computer. This happens once, and can take a few minutes."


class _Watch(event.Listener):
    """Compilations nest, and a lock in numba keeps them to one thread at a time."""

    def __init__(self) -> None:
        self.depth, self.started, self.seconds = 0, 0.0, 0.0
        self.waiting: list[Callable[[], object]] = []

    def on_start(self, _: event.Event) -> None:
        if not self.depth:
            self.started = time.monotonic()
        self.depth += 1
        while self.waiting:
            self.waiting.pop()()

    def on_end(self, _: event.Event) -> None:
        self.depth -= 1
        if not self.depth:
            self.seconds += time.monotonic() - self.started


_watch = _Watch()
event.register("numba:compile", _watch)


def is_compiling() -> bool:
    """Loading a kernel from the cache does not count."""
    return _watch.depth > 0


def seconds_compiling() -> float:
    """In this process so far."""
    return _watch.seconds + (time.monotonic() - _watch.started if _watch.depth else 0.0)


@contextmanager
def on_compiling(announce: Callable[[], object]) -> Iterator[None]:
    """Call `announce` once, if the compiler starts within this block."""
    _watch.waiting.append(announce)
    try:
        yield
    finally:
        _watch.waiting = [other for other in _watch.waiting if other is not announce]
