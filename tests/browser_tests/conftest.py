"""The app and a browser. Both end with this folder's tests, as Playwright holds the thread's event loop."""

import os

import pytest
from playwright.sync_api import expect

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
    with driver.serving() as (address, _):
        yield address


@pytest.fixture
def page(chromium):
    """A new visitor. Any fault in any of their tabs fails the test, also one that was soon drawn over."""
    context = chromium.new_context(viewport=driver.SCREEN)
    faults = driver.watch_for_faults(context)
    yield context.new_page()
    context.close()
    assert faults == []
