"""Debian's Chromium, driven by Playwright. A test module imports the fixtures that it needs:

from tests.browser import browser, page  # noqa: F401
"""

import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


def chromium_path():
    return shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def open_browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium_path(), args=_QUIET)
        try:
            yield launched
        finally:
            launched.close()


@contextmanager
def open_page(browser, **options):
    """A page that reaches only files and loopback. A script error or any other request fails the test.

    The options are those of Playwright's `new_context`, such as `viewport` and `color_scheme`.
    """
    faults = []

    def refuse(route):
        faults.append(f"the page asked for {route.request.url}")
        route.abort()

    with browser.new_context(**{"viewport": {"width": 1280, "height": 900}, **options}) as context:
        context.set_default_timeout(20_000)
        context.route(_is_elsewhere, refuse)
        context.on("weberror", lambda event: faults.append(str(event.error)))
        yield context.new_page()
    assert not faults


def _is_elsewhere(url):
    parts = urlsplit(url)
    return parts.scheme in ("http", "https") and parts.hostname not in ("127.0.0.1", "localhost")


@pytest.fixture(scope="module")
def browser():
    """One for a module: Playwright keeps an event loop running, which other modules must not inherit."""
    if chromium_path() is None:
        pytest.skip("chromium is not installed; .ci/install-system-packages installs it")
    with open_browser() as launched:
        yield launched


@pytest.fixture
def page(browser):
    with open_page(browser) as opened:
        yield opened
