"""Let the server answer first, and load the engine while the browser loads the page."""

import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

IMPORTING = threading.Lock()  # two threads that import the same packages at once can see them half made


@asynccontextmanager
async def lifespan(import_pages: Callable[[], object], _: object) -> AsyncIterator[None]:
    def load() -> None:
        import_pages()
        with IMPORTING:
            from pages.server import warm_up

        warm_up.use_everything_once()

    threading.Thread(target=load, daemon=True).start()
    yield
