"""Correcting a translation. The fake translator writes in capitals, and in small letters after a prefix."""

import pytest
from playwright.sync_api import expect

from dragoman.corpus.reader import open_corpus
from tests.server.page import steps
from tests.server.page.steps import (
    copied,
    downloaded,
    lit_by,
    opened,
    retype,
    shown,
    shows,
    until,
    word,
    write,
)
from tests.server.serving import Finishing, catalog_of, serving, serving_files
from tests.translation.scripted import scripted

pytestmark = pytest.mark.slow

TEXT = "We met. The bank was wet. We left."


@pytest.fixture(scope="module")
def server():
    with serving(catalog_of(Finishing(), "en fr", "en de")) as client:
        yield client


@pytest.fixture
def site(page, server):
    write(opened(page, server), TEXT, TEXT.upper())
    return page


def pairs_in(path):
    return [(pair.source, pair.target) for pair in open_corpus([path], "en", "fr")]


def test_a_doubtful_word_is_corrected_by_three_letters_and_tab_and_outlasts_a_reload(site):
    expect(site.locator(".doubt")).to_have_text(["BANK"])
    site.get_by_role("button", name="1 to check").click()
    site.keyboard.type("SHO")
    expect(site.locator("#rest")).to_contain_text("SHORE was wet.")
    assert shown(site) == "WE MET. THE SHO WAS WET. WE LEFT."
    site.keyboard.press("Tab")
    shows(site, "WE MET. THE SHORE was wet. WE LEFT.")
    expect(site.locator("#check")).to_be_hidden()
    site.reload()
    assert copied(site) == "WE MET. THE SHORE was wet. WE LEFT."


def test_a_tab_that_comes_before_the_offer_waits_for_it(site):
    site.keyboard.press("F8")
    site.keyboard.type("RIV")
    site.keyboard.press("Tab")
    shows(site, "WE MET. THE RIVERSIDE was wet. WE LEFT.")


def test_a_late_completion_never_overwrites_what_was_typed_since(site):
    site.keyboard.press("F8")
    expect(site.locator("#alternatives button")).to_have_count(3)
    steps.hold_answer(site, "translate")
    site.click(".chip >> text=SHORE")
    steps.wait_until_held(site)
    site.keyboard.type("SAND")
    steps.let_through(site)
    assert shown(site) == "WE MET. THE SAND WAS WET. WE LEFT."


def test_f8_goes_round_the_doubtful_words_and_the_warnings(site):
    write(site, "A bank. No doubt. Fine. B bank.", "A BANK. NO DOUBT. FINE. B BANK.")
    visited = []
    for key in ("F8", "F8", "F8", "F8", "Shift+F8"):
        site.keyboard.press(key)
        visited.append(site.text_content("#target .chosen"))
    assert visited == ["A BANK.", "NO DOUBT.", "B BANK.", "A BANK.", "B BANK."]


def test_a_click_offers_other_words_and_the_rest_follows_the_choice(site):
    word(site, "BANK").click()
    expect(site.locator(".chip")).to_have_text(["SHORE", "RIVERSIDE"])
    expect(site.locator("#confidence")).to_have_text("Confidence 50%")
    site.click(".chip >> text=RIVERSIDE")
    shows(site, "WE MET. THE RIVERSIDE was wet. WE LEFT.")
    site.keyboard.press("Control+z")
    shows(site, TEXT.upper())
    site.keyboard.press("Control+Shift+z")
    shows(site, "WE MET. THE RIVERSIDE was wet. WE LEFT.")


def test_an_alternative_and_its_links_stay_when_the_source_changes_elsewhere(site):
    word(site, "WET").click()
    site.click("#alternatives >> text=WET. 2")
    site.press("#source", "Control+Home")
    site.keyboard.type("At noon. ")
    shows(site, "AT NOON. WE MET. THE BANK WAS WET. 2 WE LEFT.")
    assert lit_by(site, "wet", "#mirror .sentence") == ["wet", "WET"]


def test_a_late_answer_never_replaces_newer_alternatives(site):
    steps.hold_answer(site, "translate")
    word(site, "MET").click()
    steps.wait_until_held(site)
    word(site, "LEFT").click()
    expect(site.locator("#alternatives button")).to_have_count(3)
    steps.let_through(site)
    assert "MET" not in site.text_content("#alternatives")


def test_the_keyboard_alone_edits_and_chooses(site):
    site.press("#target", "Enter")
    site.keyboard.type("SO ")
    site.keyboard.press("Enter")
    expect(site.locator("#alternatives button")).to_have_count(3)
    expect(site.locator(".chip")).to_have_count(3)
    for key in ("Tab", "Tab", "Tab", "Tab", "Enter", "Escape"):
        site.keyboard.press(key)
    shows(site, "SO WE MET. THE BANK WAS WET. 1 WE LEFT.")
    expect(site.locator("#target")).to_be_focused()
    expect(site.locator("#card")).to_be_hidden()


def test_a_sentence_can_be_emptied_and_written_anew(site):
    word(site, "LEFT").click()
    site.keyboard.press("Control+a")
    site.keyboard.press("Backspace")
    shows(site, "WE MET. THE BANK WAS WET. ")
    site.keyboard.type("<b>On  y va</b> 🎉")
    assert copied(site) == "WE MET. THE BANK WAS WET. <b>On  y va</b> 🎉"


def test_an_edit_outlasts_a_new_glossary_and_a_change_of_language(site):
    retype(site, "LEFT", "RAN")
    site.click("#show-glossary")
    site.keyboard.type("we = nous")
    shows(site, "nous MET. THE BANK WAS nousT. WE RAN.")
    site.select_option("#target-language", "de")
    shows(site, "nous MET. THE BANK WAS nousT. nous LEFT.")
    site.select_option("#target-language", "fr")
    shows(site, "nous MET. THE BANK WAS nousT. WE RAN.")


@pytest.mark.parametrize(
    ("answer", "sentence"),
    [("Keep mine", "THE BANK WAS DAMP."), ("Translate again", "THE BANK WAS WET TOO.")],
)
def test_the_user_decides_when_the_original_of_an_edit_changes(site, answer, sentence):
    retype(site, "WET", "DAMP")
    site.press("#source", "Control+End")
    for _ in ". We left.":
        site.keyboard.press("ArrowLeft")
    site.keyboard.type(" too")
    expect(site.locator("#target .note")).to_contain_text("The original changed")
    assert shown(site) == "WE MET. THE BANK WAS DAMP. WE LEFT."
    site.get_by_role("button", name=answer).click()
    shows(site, f"WE MET. {sentence} WE LEFT.")
    expect(site.locator("#target .note")).to_have_count(0)


def test_only_one_of_two_equal_sentences_is_edited(site):
    write(site, "Yes. Yes.", "YES. YES.")
    retype(site, "YES", "AYE")
    site.reload()
    shows(site, "AYE. YES.")


def test_the_pairs_are_saved_as_tmx(site, tmp_path):
    retype(site, "BANK", "<&>")
    name, text = downloaded(site, "#save")
    (tmp_path / name).write_text(text)
    assert name == "translation.en-fr.tmx"
    assert pairs_in(tmp_path / name) == [
        ("We met.", "WE MET."),
        ("The bank was wet.", "THE <&> WAS WET."),
        ("We left.", "WE LEFT."),
    ]


def test_a_match_is_shown_with_its_differences(page, tmp_path):
    memory = tmp_path / "memory.tsv"
    memory.write_text("The cat sees 3 files today.\tLe matou voit 3 fiches maintenant.\n")
    with serving_files(scripted(), memories=[memory]) as client:
        write(opened(page, client), "The cat sees 4 files today.", "Le matou voit 4 fiches maintenant.")
        page.click(".badge")
        expect(page.locator("#match-source del")).to_have_text(["3"])
        expect(page.locator("#match-source ins")).to_have_text(["4"])
        page.click("#match-target button")
        shows(page, "Le matou voit 3 fiches maintenant.")


def test_a_finished_edit_goes_to_the_corrections_once_and_mends_a_repetition(page, tmp_path):
    corrections = tmp_path / "corrections.tsv"
    with serving_files(scripted(), corrections=corrections) as client:
        write(
            opened(page, client), "The cat is here.\nThe cat is here.", "Le chat est ici.\nLe chat est ici."
        )
        retype(page, "chat", "matou")
        assert not corrections.exists()
        page.keyboard.press("Escape")
        shows(page, "Le matou est ici.\nLe matou est ici.")
        page.reload()
        shows(page, "Le matou est ici.\nLe matou est ici.")
    assert pairs_in(corrections) == [("The cat is here.", "Le matou est ici.")]


def test_an_edit_made_while_the_server_is_down_reaches_it_later(page, tmp_path):
    corrections = tmp_path / "corrections.tsv"
    with serving_files(scripted(), corrections=corrections) as client:
        write(opened(page, client), "The cat is here.", "Le chat est ici.")
    retype(page, "chat", "matou")
    page.keyboard.press("Escape")
    expect(page.locator("#error")).to_be_visible()
    assert copied(page) == "Le matou est ici."
    with serving_files(scripted(), corrections=corrections, port=client.base_url.port):
        until(page, corrections.exists)
        expect(page.locator("#error")).to_be_hidden()
    assert pairs_in(corrections) == [("The cat is here.", "Le matou est ici.")]
