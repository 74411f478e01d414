"""A narrow screen. Playwright gives Firefox no fingers, so there a mouse stands in."""

import pytest
from playwright.sync_api import expect

from tests.browser import open_page
from tests.server.page.steps import opened, shows, word, write
from tests.server.serving import Finishing, catalog_of, serving

pytestmark = pytest.mark.slow

IS_UNCOVERED = """(node) => [...node.getClientRects()].every(({ x, y, width, height }) =>
  node.contains(document.elementFromPoint(x + width / 2, y + height / 2)))"""


@pytest.fixture
def phone(browser):
    fingers = {"has_touch": True, "is_mobile": True} if browser.browser_type.name == "chromium" else {}
    with (
        serving(catalog_of(Finishing(), "en fr", "en he")) as client,
        open_page(browser, viewport={"width": 360, "height": 740}, **fingers) as tab,
    ):
        tab.touch = lambda locator: locator.tap() if fingers else locator.click()
        yield opened(tab, client)


def test_one_tap_opens_a_sentence_and_the_card_covers_nothing(phone):
    write(phone, "The bank was wet. We left at noon today.", "THE BANK WAS WET. WE LEFT AT NOON TODAY.")
    phone.touch(word(phone, "BANK"))
    expect(phone.locator(".chip")).to_have_count(2)
    expect(phone.locator("#original .lit")).to_have_text("bank")
    expect(phone.locator("#card")).to_be_in_viewport(ratio=0.99)
    for node in phone.locator("#copy, #card button, #target .sentence > .word").all():
        node.scroll_into_view_if_needed()
        assert node.evaluate(IS_UNCOVERED), node.text_content()
    phone.touch(phone.locator(".chip").first)
    shows(phone, "THE SHORE was wet. WE LEFT AT NOON TODAY.")
    phone.touch(word(phone, "TODAY"))
    expect(phone.locator("#target .chosen")).to_have_text("WE LEFT AT NOON TODAY.")
    phone.touch(phone.locator("#copy"))
    expect(phone.locator("#copy")).to_have_text("Copied")


def test_the_offer_is_taken_without_a_tab_key(phone):
    write(phone, "The bank was wet.", "THE BANK WAS WET.")
    phone.touch(word(phone, "BANK"))
    phone.keyboard.type("RIV")
    phone.touch(phone.locator("#rest"))
    shows(phone, "THE RIVERSIDE was wet.")


def test_right_to_left_text_in_the_dark(phone):
    phone.select_option("#target-language", "he")
    phone.click("#theme")
    write(phone, "אחת שתיים.\n" + "x" * 90, "אחת שתיים.\n" + "X" * 90)
    first, second = (phone.locator("#target .word").nth(n).bounding_box()["x"] for n in (0, 1))
    assert first > second > 180
    assert phone.evaluate("() => document.documentElement.scrollWidth") <= 360
    assert phone.evaluate("() => source.scrollHeight === source.clientHeight")
    assert phone.evaluate("() => getComputedStyle(document.body).backgroundColor") == "rgb(11, 15, 22)"
