"""Takes the screenshots in docs/images, with t5-small, Playwright and Debian's Chromium.

python scripts/screenshots.py
"""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, expect, sync_playwright

IMAGES = Path(__file__).parents[1] / "docs" / "images"
DRAGOMAN = [sys.executable, "-m", "dragoman"]
MODEL = ["-m", "google-t5/t5-small", "--from", "en", "--to", "fr"]

# Model-written.
LETTER = """Dear Mrs Olsen,

The night train to Prague leaves at 21:45. Please show your ticket to the driver. \
Your booking includes 2 beds and breakfast.

We wish you a pleasant journey!"""
MEMORY = (
    "Your booking includes 4 beds and breakfast.\tVotre réservation comprend 4 couchettes et le déjeuner.\n"
)
EXPLAINED = "The new European fishing rules protect small coastal villages."


@contextmanager
def server(memory: Path) -> Iterator[str]:
    command = [*DRAGOMAN, "serve", *MODEL, "--port", "0", "--memory", str(memory)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = ""
            for line in process.stderr or ():
                if address := re.search(r"http://127.0.0.1:\d+", said := said + line):
                    yield address[0]
                    return
            sys.exit(said)
        finally:
            process.terminate()


def new_page(browser: Browser, width: int, height: int) -> Page:
    page = browser.new_page(viewport={"width": width, "height": height})
    page.set_default_timeout(120_000)
    return page


def shoot_page(browser: Browser, url: str) -> None:
    page = new_page(browser, 1100, 640)
    page.goto(url)
    page.fill("#source", LETTER)
    page.locator("#target .word", has_text=re.compile("chauffeur|conducteur")).click()
    page.wait_for_selector(".chip")
    page.wait_for_selector("#alternatives button")
    page.screenshot(path=IMAGES / "server.png", full_page=True)

    page.locator("#target .badge").click()
    page.keyboard.press("Control+a")
    page.keyboard.type("Votre réservation inc")
    expect(page.locator("#rest")).to_contain_text("inc", timeout=120_000)
    page.locator(".panes").screenshot(path=IMAGES / "page-typing.png")


def shoot_explorer(browser: Browser, file: Path) -> None:
    subprocess.run([*DRAGOMAN, "explain", *MODEL, EXPLAINED, "-o", str(file)], check=True)
    page = new_page(browser, 1180, 1190)
    page.goto(file.as_uri())
    page.get_by_text("européennes", exact=True).first.hover()
    page.screenshot(path=IMAGES / "explorer.png", full_page=True, animations="disabled")


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        (memory := Path(folder, "memory.tsv")).write_text(MEMORY, "utf-8")
        with server(memory) as url:
            shoot_page(browser, url)
        shoot_explorer(browser, Path(folder, "explorer.html"))


if __name__ == "__main__":
    main()
