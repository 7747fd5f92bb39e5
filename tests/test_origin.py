import pytest

from pages.server.origin import SameOriginOnly


@pytest.mark.parametrize("kind", ["http", "websocket"])
@pytest.mark.parametrize(
    ("origin", "passes"),
    [(None, True), ("http://localhost:8501", True), ("http://localhost:9000", False), ("null", False)],
)
def test_only_the_apps_own_pages_reach_streamlit(kind, origin, passes):
    reached, sent = [], []

    async def streamlit(*_):
        reached.append(True)

    async def send(message):
        sent.append(message)

    headers = [(b"host", b"localhost:8501"), *([(b"origin", origin.encode())] if origin else [])]
    with pytest.raises(StopIteration):  # nothing here waits, so it needs no event loop
        SameOriginOnly(streamlit)({"type": kind, "headers": headers}, None, send).send(None)
    assert (bool(reached), bool(sent)) == (passes, not passes)
