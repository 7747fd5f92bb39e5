"""The app and a browser. Both end with this folder's tests, as Playwright holds the thread's event loop."""

import os

import pytest
from playwright.sync_api import expect

import mmhc_core as mmhc
from mmhc_core.examples import EXAMPLES
from tests import browser as driver

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def chromium():
    if not driver.find_chromium():
        reason = "no Chromium on PATH; install it, or name it in the CHROMIUM variable"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def url(chromium):
    for score in ("bdeu", "bdmix"):  # compile here, so that no page waits for it
        mmhc.learn(EXAMPLES["asia"].table(), score=score, refine=True)
    with driver.serving() as (address, _):
        yield address


@pytest.fixture
def page(chromium):
    """A new visitor. Any script error, dialog, traceback or request to another host fails the test."""
    context, faults = chromium.new_context(viewport=driver.SCREEN), []
    tab = context.new_page()
    local = ("http://127.0.0.1:", "ws://127.0.0.1:", "data:", "blob:", "file:", "about:")
    tab.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
    tab.on("websocket", lambda socket: socket.url.startswith(local) or faults.append(socket.url))
    tab.on("pageerror", lambda error: faults.append(error.stack))
    tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    yield tab
    faults += tab.get_by_test_id("stException").all_inner_texts()
    context.close()
    assert faults == []
