"""Debian's Chromium and Firefox, driven by Playwright. A test module imports the fixtures that it needs:

from tests.browser import browser, page  # noqa: F401
"""

import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

# The browsers take this name for 127.0.0.1, yet treat its pages as those of another computer.
NETWORK_NAME = "dragoman.test"
_OWN_HOSTS = ("127.0.0.1", "localhost", NETWORK_NAME)
_CHROMIUM_ARGUMENTS = [
    f"--host-resolver-rules=MAP {NETWORK_NAME} 127.0.0.1",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
_FIREFOX_PREFERENCES = {
    "network.dns.localDomains": NETWORK_NAME,
    "network.dns.disabled": True,  # So it cannot look for updates, or for any other host.
    "network.proxy.type": 0,
    "ui.allPointerCapabilities": 6,  # A mouse, which it has none of without a screen.
    "ui.primaryPointerCapabilities": 6,
}
_PROGRAMS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}


def browser_path(name):
    return next(filter(None, map(shutil.which, _PROGRAMS[name])), None)


@contextmanager
def open_browser(name="chromium"):
    """One for a module: Playwright keeps an event loop running, which other modules must not inherit."""
    from playwright.sync_api import sync_playwright

    if (path := browser_path(name)) is None:
        pytest.skip(f"{name} is not installed; .ci/install-system-packages installs it")
    with sync_playwright() as playwright:
        if name == "firefox":  # This channel drives an unpatched Firefox, by WebDriver BiDi.
            launched = playwright.firefox.launch(
                channel="moz-firefox", executable_path=path, firefox_user_prefs=_FIREFOX_PREFERENCES
            )
        else:
            launched = playwright.chromium.launch(executable_path=path, args=_CHROMIUM_ARGUMENTS)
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
    return parts.scheme in ("http", "https") and parts.hostname not in _OWN_HOSTS


@pytest.fixture(scope="module")
def browser():
    with open_browser() as launched:
        yield launched


@pytest.fixture
def page(browser):
    with open_page(browser) as opened:
        yield opened
