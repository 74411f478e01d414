"""A translated catalogue follows its source."""

import json
from pathlib import Path

import pytest
import yaml

import dragoman
from tests.documents.fakes import Scripted, Shouting
from tests.documents.updating.sources import SOURCES, edit

EN, FR = Path("en.json"), Path("fr.json")
PO = """# Our own header
msgid ""
msgstr ""
"Language: fr\\n"
"Content-Type: text/plain; charset=UTF-8\\n"

# Agreed with the shop.
msgid "Cat"
msgstr "Minou"

msgid "Return it in 30 days."
msgstr "Sous 30 jours."

msgid "Bread"
msgstr "Baguette"
"""


def pot(*sources):
    return SOURCES["a.pot"]({f"k{n}": text for n, text in enumerate(sources)}).decode()


def french():
    return json.loads(FR.read_text())


def test_a_template_is_merged_with_a_persons_po(run):
    (output := Path("fr.po")).write_text(PO)
    warnings = run(Path("app.pot"), output, pot("Cat", "Dog", "Return it in 7 days."))
    assert run.seen == ["Dog"]
    assert output.read_text() == PO[: PO.index('msgid "Return')] + (
        '#, fuzzy\nmsgid "Dog"\nmsgstr "DOG"\n\n'
        '#, fuzzy\n#| msgid "Return it in 30 days."\n'
        'msgid "Return it in 7 days."\nmsgstr "Sous 30 jours."\n\n'
        '#~ msgid "Bread"\n#~ msgstr "Baguette"\n'
    )
    assert ["obsolete" in warnings[0], "Stale" in warnings[1]] == [True, True]
    edit(output, '#, fuzzy\n#| msgid "Return it in 30 days."\n', "")
    assert run(Path("app.pot"), output, pot("Cat", "Dog", "Return it in 7 days.", "Bread")) == []
    assert output.read_text().endswith('\n\nmsgid "Bread"\nmsgstr "Baguette"\n')


def test_what_msgmerge_marked_is_stale_with_no_record(run):
    Path("fr.po").write_text(PO.replace('msgid "Bread"', '#, fuzzy\n#| msgid "Bead"\nmsgid "Bread"'))
    findings = run(Path("app.pot"), Path("fr.po"), pot("Cat", "Return it in 30 days.", "Bread"), check=True)
    assert [line.partition(". ")[0] for line in findings] == ["fr.po, “Bread”: Stale"]


def test_the_machines_text_is_redone_and_a_persons_is_kept_as_stale(run):
    run(EN, FR, '{"a": "We accept it.", "b": "In 30 days.", "c": "Same."}')
    edit(FR, "IN 30 DAYS.", "Sous 30 jours.")
    EN.write_text('{"a": "We reject it.", "b": "In 7 days.", "c": "Same.", "d": "New."}')
    findings = [line.partition(".json, ")[2].partition(". ")[0] for line in run(EN, FR, check=True)]
    assert findings == ["a: Out of date.", "d: Missing.", "b: Stale"]
    (stale,) = run(EN, FR)
    assert (stale.startswith("fr.json, b: Stale."), run.seen) == (True, ["We reject it.", "New."])
    assert french() == {"a": "WE REJECT IT.", "b": "Sous 30 jours.", "c": "SAME.", "d": "NEW."}
    assert run(EN, FR) == run(EN, FR, check=True) == [stale]


@pytest.mark.parametrize("answer", ["edit", "confirm", "undo", "delete"])
def test_the_ways_out_of_being_stale(run, answer):
    run(EN, FR, '{"a": "In 30 days.", "b": "Same."}')
    edit(FR, "IN 30 DAYS.", "Sous 30 jours.")
    assert run(EN, FR, '{"a": "In 7 days.", "b": "Same."}')
    if answer == "undo":
        edit(EN, "7", "30")
    elif answer != "confirm":
        edit(FR, *(("30", "7") if answer == "edit" else ('"a": "Sous 30 jours.", ', "")))
    assert run(EN, FR, confirm=answer == "confirm") == run(EN, FR, check=True) == []
    assert french()["a"] == {"edit": "Sous 7 jours.", "delete": "IN 7 DAYS."}.get(answer, "Sous 30 jours.")


def test_items_follow_their_source(run):
    run(EN, FR, '{"tips": ["Drink.", "Sleep."]}')
    edit(FR, "SLEEP.", "Dormez.")
    assert run(EN, FR, '{"tips": ["Eat.", "Drink.", "Sleep."]}') == []
    assert (french(), run.seen) == ({"tips": ["EAT.", "DRINK.", "Dormez."]}, ["Eat."])


def test_with_no_record_a_list_is_matched_by_meaning_and_a_lost_placeholder_is_stale():
    class Knowing(Shouting):
        def word(self, word):
            return {"Drink": "Bois", "water": "de l'eau", "Sleep": "Dors", "well": "bien"}.get(word, word)

    EN.write_text('{"books": "{count} books", "tips": ["Eat an apple.", "Drink water.", "Sleep well."]}')
    FR.write_text('{"books": "{n} livres", "tips": ["Buvez de l\'eau.", "Dormez bien."]}')
    warnings = dragoman.translate_file(Knowing(), EN, FR)
    assert french() == {"books": "{n} livres", "tips": ["Eat an apple.", "Buvez de l'eau.", "Dormez bien."]}
    assert ["Check the order" in warnings[0], warnings[1].startswith("fr.json, books: Stale")] == [True, True]


def test_a_persons_text_goes_with_its_source_to_a_new_key(run):
    run(EN, FR, '{"old": "The cat", "gone": "The dog"}')
    edit(FR, "THE CAT", "Le minou")
    run(EN, FR, '{"new": "The cat"}')
    assert french() == {"old": "Le minou", "new": "Le minou"}


def test_reviewed_messages_with_the_same_source_are_matched_by_key(run):
    run(EN, review := Path("review.xlf"), '{"verb": "Open", "state": "Open"}')
    review.write_text(review.read_text().replace("OPEN", "Ouvrir", 1).replace("OPEN", "Ouvert"))
    EN.write_text('{"state": "Open", "verb": "Open"}')
    dragoman.apply_review(EN, review, FR)
    assert french() == {"state": "Ouvert", "verb": "Ouvrir"}
    assert "Stale" in run(EN, FR, '{"state": "Open", "verb": "Open it"}')[0]
    assert french() == {"state": "Ouvert", "verb": "Ouvrir"}


def test_a_review_that_replaces_a_persons_text_keeps_a_copy_and_a_later_edit_stays(run):
    run(EN, review := Path("review.xlf"), '{"a": "The cat"}')
    edit(review, "THE CAT", "Le chat")
    FR.write_text('{"a": "Le minou"}')
    assert dragoman.apply_review(EN, review, FR) == ["fr.json, a: The review replaced a person's text."]
    assert (french(), "minou" in Path("fr.json.~1~").read_text()) == ({"a": "Le chat"}, True)
    edit(FR, "chat", "matou")
    assert (dragoman.apply_review(EN, review, FR), french()) == ([], {"a": "Le matou"})


def test_an_edit_that_is_saved_during_a_run_is_kept(run):
    def save(done, total):
        if "THE CAT" in FR.read_text():
            edit(FR, "THE CAT", "Le minou")

    run(EN, FR, '{"a": "The cat"}')
    run(EN, FR, '{"a": "The cat", "b": "The dog"}', progress=save)
    assert french() == {"a": "Le minou", "b": "THE DOG"}


def test_a_translation_that_yaml_inherits_is_not_hidden(run):
    existing = "fr:\n  base: &base\n    save: Enregistrer\n  form:\n    <<: *base\n"
    (output := Path("fr.yml")).write_text(existing)
    run(Path("en.yml"), output, "en:\n  base:\n    save: Save\n  form:\n    save: Save\n    quit: Quit\n")
    assert yaml.safe_load(output.read_text())["fr"]["form"] == {"save": "Enregistrer", "quit": "QUIT"}


@pytest.mark.parametrize(
    ("name", "mark"),
    [
        ("one.xlf", 'state="needs-review-translation" state-qualifier="x-source-changed">Mine'),
        ("two.xlf", 'state="initial" subState="dragoman:source-changed"'),
        ("a.ts", '<translation type="unfinished">Mine'),
    ],
)
def test_a_stale_text_loses_its_approval(run, name, mark):
    source, output = Path(name), Path("fr", name)
    run(source, output, SOURCES[name]({"k1": "In 30 days."}).decode())
    edit(output, "IN 30 DAYS.", "Mine")
    approved = (
        output.read_text().replace(' type="unfinished"', "").replace("needs-review-translation", "final")
    )
    output.write_text(approved)
    assert "Stale" in run(source, output, SOURCES[name]({"k1": "In 7 days."}).decode())[-1]
    assert mark in output.read_text()


def test_other_settings_redo_only_the_machines_text(run):
    run(EN, FR, '{"a": "The cat", "b": "The dog"}')
    edit(FR, "THE CAT", "Le minou")
    dragoman.translate_file(Scripted("Le chien"), EN, FR, formality="formal")
    assert french() == {"a": "Le minou", "b": "Le chien"}


def test_a_persons_translation_into_another_language_is_not_added_to(run):
    run(EN, FR, '{"a": "The cat"}')
    edit(FR, "THE CAT", "Le minou")
    with pytest.raises(dragoman.DragomanError, match="translation into fr, and this is into de"):
        run(EN, FR, '{"a": "The cat", "b": "The dog"}', language="de")


@pytest.mark.parametrize(
    ("name", "mark"), [("a.pot", "#|"), ("one.xlf", "source-changed"), ("two.xlf", "source-changed")]
)
def test_a_marked_text_is_stale_until_the_mark_is_taken_off(run, name, mark):
    source, output = Path(name), Path("fr", name)
    run(source, output, SOURCES[name]({"k1": "In 30 days."}).decode())
    edit(output, "IN 30 DAYS.", "Mine")
    run(source, output, SOURCES[name]({"k1": "In 7 days."}).decode())
    edit(output, "Mine", "Still mine")
    assert "Stale" in run(source, output, check=True)[0]
    assert run(source, output, confirm=True) == run(source, output, check=True) == []
    assert [word in output.read_text() for word in (mark, "fuzzy", "Still mine")] == [False, False, True]


def test_msgmerges_guesses_are_redone_or_stale(run):
    run(template := Path("app.pot"), output := Path("fr.po"), pot("We accept it.", "In 30 days."))
    edit(output, "IN 30 DAYS.", "Sous 30 jours.")
    for path in (template, output):
        edit(path, "accept", "reject")
        edit(path, "30 days", "7 days")
    (stale,) = run(template, output)
    assert ("Stale" in stale, run.seen) == (True, ["We reject it."])
    assert "Sous 30 jours." in output.read_text()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('"The sea"', '{"title": "The sea"}'),
        ('"The sea"', '["The sky"]'),
        ('{"title": "The sea"}', '"The sky"'),
        ('"The sea"', '""'),
    ],
)
def test_a_persons_text_under_a_key_that_now_holds_something_else_fails_the_check(run, before, after):
    run(EN, FR, f'{{"a": "Same.", "b": {before}}}')
    edit(FR, "THE SEA", "La mer")
    run(EN, FR, f'{{"a": "Same.", "b": {after}}}')
    (stale,) = run(EN, FR, check=True)
    assert (stale.startswith("fr.json, b"), "La mer" in FR.read_text()) == (True, True)
    FR.write_text('{"a": "SAME."}')
    assert run(EN, FR) == run(EN, FR, check=True) == []


def test_a_check_says_when_it_has_no_record_to_go_by(run, cli):
    run(EN, FR, '{"a": "In 30 days."}')
    assert "no record" not in cli("translate", "-i", EN, "-o", FR, "--check").err
    Path(".fr.json.dragoman").unlink()
    assert "fr.json has no record" in cli("translate", "-i", EN, "-o", FR, "--check").err
