"""Each test of the page runs in Chromium and in Firefox."""

import pytest
from playwright.sync_api import expect

from tests.browser import open_browser, page  # noqa: F401

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request):
    with open_browser(request.param) as launched:
        yield launched
