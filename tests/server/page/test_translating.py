"""Pasting and copying. The fake translator reverses each sentence and writes it in capitals."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from dragoman.formats.registry import ALL_SUFFIXES
from dragoman.server.catalog import Catalog, load_catalog
from tests.browser import NETWORK_NAME
from tests.server.page import steps
from tests.server.page.steps import copied, downloaded, lit, lit_by, opened, shown, shows, write
from tests.server.serving import Fake, Finishing, Lowering, catalog_of, serving
from tests.tiny import tiny_folder

pytestmark = pytest.mark.slow

DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
MAIL = """Dear Anna,

the old bridge will be closed until the
end of the month. Please bring:
- a map
- boots

Best regards,
Ole Berg"""


class Reversing(Finishing):
    def order(self, count):
        return [*reversed(range(count - 1)), count - 1]


@pytest.fixture(scope="module")
def translator():
    return Reversing()


@pytest.fixture(scope="module")
def server(translator):
    with serving(catalog_of(translator, "en fr", "fr en", "en he")) as client:
        yield client


@pytest.fixture
def site(page, server):
    return opened(page, server)


def test_typing_translates_and_sends_only_the_changed_sentence(site, translator):
    site.keyboard.type("red car.\n\nred car. Old dog.")
    shows(site, "CAR RED .\n\nCAR RED . DOG OLD .")
    write(site, "red car. New dog.", "CAR RED . DOG NEW .")
    assert translator.calls[-1] == ["New dog."]
    write(site, "", "")


def test_a_late_answer_never_replaces_a_newer_one(site):
    steps.hold_answer(site, "translate")
    site.fill("#source", "early")
    steps.wait_until_held(site)
    write(site, "later", "LATER")
    steps.let_through(site)
    assert shown(site) == "LATER"


def test_pointing_lights_the_counterpart_also_after_an_emoji(site):
    write(site, "🎉 <b> red car.", "CAR RED > B < 🎉 .")
    assert lit_by(site, "red", "#mirror .sentence") == ["red", "RED"]
    assert lit_by(site, "CAR") == ["car", "CAR"]
    site.mouse.move(0, 0)
    assert lit(site) == []


def test_the_caret_lights_the_counterpart(site):
    write(site, "🎉 red car.", "CAR RED 🎉 .")
    for key in ("Home", "ArrowRight", "ArrowRight"):
        site.keyboard.press(key)
    assert lit(site) == ["red", "RED"]
    site.press("#target", "Enter")
    assert lit(site) == ["car", "CAR"]


def test_a_warning_stands_beside_its_sentence_and_is_not_copied(site):
    write(site, "Fine. No doubt. Good.", "FINE. DOUBT NO . GOOD.")
    expect(site.locator(".sentence.warned + .notes")).to_have_text("This may be wrong.")
    expect(site.locator(".sentence.warned")).to_have_text("DOUBT NO .")
    assert copied(site) == "FINE. DOUBT NO . GOOD."


def test_copy_waits_for_the_whole_of_a_long_text(page, fake):
    lines = [f"Line {number} of a long text." for number in range(150)] + ["Now wait."]
    with serving(catalog_of(fake)) as client:
        write(opened(page, client), "Old.", "OLD.")
        page.fill("#source", "\n".join(lines))
        assert page.is_disabled("#copy")
        expect(page.locator("#target")).to_contain_text("LINE 60 OF")
        assert page.is_disabled("#copy")
        expect(page.locator("#busy")).to_have_text(re.compile(r"\d\d%"))
        fake.release.set()
        assert copied(page) == "\n".join(lines).upper()


def test_copy_works_over_plain_http(page):
    with serving(catalog_of(Fake()), loopback_only=False) as client:
        page.goto(f"http://{NETWORK_NAME}:{client.base_url.port}")
        assert page.evaluate("() => navigator.clipboard") is None
        write(page, "Été 🎉.\n\nTwo.", "ÉTÉ 🎉.\n\nTWO.")
        assert copied(page) == "ÉTÉ 🎉.\n\nTWO."


def test_wrapped_lines_are_joined_but_not_a_list_or_a_signature(page, fake):
    with serving(catalog_of(fake)) as client:
        write(opened(page, client), MAIL, MAIL.replace("the\nend", "the end").upper())
        assert "the old bridge will be closed until the end of the month." in fake.seen
        assert {"a map", "boots", "Best regards,", "Ole Berg"} < set(fake.seen)
        assert lit_by(page, "month", "#mirror .sentence") == ["month", "MONTH"]


def test_a_reload_keeps_the_text_the_glossary_and_the_languages_until_they_are_cleared(site):
    site.select_option("#target-language", "he")
    site.click("#show-glossary")
    site.keyboard.type("car = van")
    write(site, "red car.", "van RED .")
    site.reload()
    shows(site, "van RED .")
    expect(site.locator("#target-language")).to_have_value("he")
    expect(site.locator("#glossary")).to_be_visible()
    site.click("#clear")
    shows(site, "")
    site.click("#unclear")
    shows(site, "van RED .")
    site.click("#clear")
    assert site.evaluate("() => localStorage.length") == 0
    site.reload()
    expect(site.locator("#target-language")).to_have_value("fr")
    assert (site.input_value("#source"), site.input_value("#glossary")) == ("", "")


def test_the_chosen_model_outlasts_a_change_of_language(page):
    offers = (
        catalog_of(Fake(), "en fr loud", "en de loud").offers + catalog_of(Lowering(), "en fr soft").offers
    )
    with serving(Catalog(offers)) as client:
        opened(page, client).select_option("#model", "soft")
        write(page, "Word", "word")
        page.select_option("#target-language", "de")
        shows(page, "WORD")
        page.select_option("#target-language", "fr")
        shows(page, "word")
        expect(page.locator("#model")).to_have_value("soft")


def test_swapping_and_detecting(site):
    write(site, "red car.", "CAR RED .")
    site.click("#swap")
    shows(site, "RED CAR .")
    expect(site.locator("#target-language")).to_have_value("en")
    site.select_option("#source-language", "auto")
    source = site.locator("#source-language option:checked")
    write(site, "Où est la gare ?", "GARE LA EST OÙ ?")
    expect(source).to_have_text("French (detected)")
    write(site, "Good morning", "GOOD MORNING")
    expect(source).to_have_text("English (detected)")
    expect(site.locator("#target-language")).to_have_value("fr")


def test_a_short_line_gets_a_language_that_has_a_model(page):
    with serving(catalog_of(Fake())) as client:
        opened(page, client).select_option("#source-language", "auto")
        for line in ("Pizza margherita", "Hi", "Call me", "12"):
            write(page, line, line.upper())
            expect(page.locator("#source-language option:checked")).to_have_text("English (detected)")


def test_a_dropped_file_comes_back_as_a_download(site):
    assert site.get_attribute("#file", "accept").split(",") == list(ALL_SUFFIXES)
    site.evaluate(DROP, ["<i>été.md", "# no doubt.\n"])
    assert downloaded(site, "text=Download in French") == ("_i_été.fr.md", "# DOUBT NO .\n")
    expect(site.locator("#files .note")).to_contain_text("This may be wrong.")
    site.evaluate(DROP, ["a.exe", "x"])
    expect(site.locator("#files .error")).to_contain_text("cannot be translated")


def test_a_failure_is_shown_and_passes(site):
    site.fill("#source", "crash")
    expect(site.locator("#error")).to_contain_text("The server failed")
    assert site.is_disabled("#copy")
    write(site, "again", "AGAIN")
    expect(site.locator("#error")).to_be_hidden()


def test_the_page_outlives_a_restart_of_the_server(page):
    text = "A line.\n" * 60
    with serving(catalog_of(Fake())) as client:
        write(opened(page, client), text, text.upper().strip())
        page.evaluate(DROP, ["a.txt", "word"])
        expect(page.locator("text=Download in French")).to_be_attached()
    page.press("#source", "Control+End")
    page.keyboard.type("More.")
    expect(page.locator("#error")).to_contain_text("cannot be reached")
    assert page.evaluate("() => scrollY") > 500
    expect(page.locator("#error")).to_be_in_viewport(ratio=0.9)
    with serving(catalog_of(Fake()), port=client.base_url.port):
        shows(page, text.upper() + "MORE.")
        expect(page.locator("#error")).to_be_hidden()
    with serving(catalog_of(Fake()), "secret", port=client.base_url.port):
        page.fill("#source", "word")
        expect(page.locator("#error")).to_contain_text("needs an API key")
        page.fill("#key", "secret")
        shows(page, "WORD")
        assert downloaded(page, "text=Download in French")[1] == "WORD"


def test_the_explorer_opens_in_a_sandbox(page, tmp_path):
    [offer] = load_catalog([str(tiny_folder(tmp_path / "tiny"))], threads=1).offers
    fake = Finishing()
    fake.explain = offer.translator().explain
    with serving(catalog_of(fake)) as client:
        write(opened(page, client), "Thank you.", "THANK YOU.")
        steps.word(page, "THANK").click()
        page.click("#explain")
        explorer = page.frame_locator("iframe")
        explorer.get_by_text("Thank", exact=True).first.click()  # Drawn by the explorer's own script.
        assert page.frames[1].evaluate("() => origin") == "null"
        page.keyboard.press("Escape")
        expect(page.locator("#explorer")).to_be_hidden()


def test_the_docs_work_offline(page, server):
    page.goto(f"{server.base_url}docs")
    route = page.locator("section").first
    route.get_by_role("button", name="Try it").click()
    expect(route.get_by_role("status")).to_contain_text("STATION THE IS WHERE ?")


class Polite(Fake):
    def translate_with(self, passages, options):
        for result in super().translate_with(passages, options):
            yield replace(result, translation=f"{result.translation} {options.formality}")


def test_formality_is_offered_where_it_is_obeyed_and_is_remembered(page):
    french, english = catalog_of(Polite(), "en fr", "fr en").offers
    with serving(Catalog([replace(french, formality="formal"), english])) as client:
        site = opened(page, client)
        write(site, "you", "YOU formal")
        site.select_option("#formality", "informal")
        shows(site, "YOU informal")
        site.reload()
        shows(site, "YOU informal")
        site.select_option("#source-language", "fr")
        shows(site, "YOU None")
        expect(site.locator("#formality")).to_be_hidden()
