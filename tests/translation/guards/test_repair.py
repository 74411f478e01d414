"""Each fault of a model is repaired, or else reported."""

import re
from dataclasses import replace

import pytest

from dragoman import TranslationWarning
from dragoman.translation.options import Options
from dragoman.translation.results import Passage
from tests.translation.scripted import UNKNOWN, kinds, linked, one, scripted, seen, word_for_word

PRICE = "The cat costs 919.95 today."


def test_a_sound_translation_is_made_once_and_keeps_its_separators():
    translator = scripted({PRICE: "Le chat coûte 919,95 maintenant."})
    assert translator.translate(PRICE) == "Le chat coûte 919,95 maintenant."
    assert seen(translator) == [PRICE]


def test_another_hypothesis_is_the_first_repair():
    translator = scripted({PRICE: ["Le chat coûte 995,95 ici.", "Le chat vaut 919,95 ici."]})
    assert translator.translate(PRICE) == "Le chat vaut 919,95 ici."
    assert seen(translator) == [PRICE]


@pytest.mark.parametrize("wrong", ["995,95", "91995", "1919,95"])
def test_a_changed_number_is_required_in_its_place(wrong):
    translator = scripted({PRICE: f"Le chat vaut {wrong} maintenant."})
    result = one(translator, PRICE)
    assert (result.translation, result.warnings) == ("Le chat vaut 919,95 maintenant.", ())
    assert seen(translator)[:2] == [PRICE] * 2


@pytest.mark.parametrize("wrong", ["919,95 919,95", "919,95 et 4711", "cher"])
def test_a_number_that_is_doubled_or_gone_is_masked(wrong):
    assert (
        scripted({PRICE: f"Le chat vaut {wrong} maintenant."}).translate(PRICE)
        == "Le chat coûte 919.95 maintenant."
    )


def test_a_masked_amount_comes_back_with_the_targets_separators():
    source = "The cat costs 1,919.95 today."
    assert (
        scripted({source: "Le chat vaut cher ici."}).translate(source) == "Le chat coûte 1 919,95 maintenant."
    )


def test_a_short_number_may_not_be_doubled_either():
    translator = scripted({"The cat sees 16.": ["Le chat voit 16 et 16.", "Le chat en voit 16."]})
    assert translator.translate("The cat sees 16.") == "Le chat en voit 16."


def test_a_model_that_drops_labels_is_given_a_name():
    translator = scripted(lambda text: word_for_word(text).replace("X1 ", ""))
    assert translator.translate("The cat sees {a} today.") == "Le chat voit {a} maintenant."


def test_a_garbled_stand_in_still_marks_its_place():
    result = one(scripted(lambda text: "Le chat voit X11 maintenant."), "The cat sees {a} today.")
    assert (result.translation, result.warnings) == ("Le chat voit {a} maintenant.", ())


def test_one_stand_in_written_for_another_is_a_doubt():
    result = one(scripted(lambda text: "Le X1 voit X1 ici."), "The {a} sees {b} here.")
    assert (result.translation, kinds(result)) == ("Le {a} voit {b} ici.", ["placement"])


def test_words_dropped_after_a_stand_in_are_recovered_or_reported():
    beam = ["Le chat voit X1.", "Le chat voit X1 ici vite."]
    source = "The cat sees {a} here now."
    assert scripted(lambda text: beam).translate(source) == "Le chat voit {a} ici vite."
    stops = one(scripted(lambda text: word_for_word(text).replace(" ici", "").replace(" vite", "")), source)
    assert (stops.translation, kinds(stops)) == ("Le chat voit {a}.", ["length"])


def test_one_word_dropped_after_a_number_counts_too():
    beam = ["Le chat voit 16.", "Le chat voit 16 fichiers."]
    assert scripted({"The cat sees 16 files.": beam}).translate("The cat sees 16 files.") == beam[1]


def test_a_placeable_that_is_tacked_on_is_repaired_or_reported():
    source = "The 16 sees the cat here now."
    tacked_on, sound = "Le chat voit le chien ici 16.", "Le 16 voit le chat ici vite."
    assert scripted({source: [tacked_on, sound]}).translate(source) == sound
    result = one(scripted(lambda text: tacked_on), source)
    assert (result.translation, kinds(result)) == (tacked_on, ["placement"])


def test_a_stand_in_may_come_last_if_the_words_after_it_were_translated():
    result = one(scripted(lambda text: "Nous attendons vite X1."), "{a} we wait.")
    assert (result.translation, result.warnings) == ("Nous attendons vite {a}.", ())


def test_a_kept_number_is_shown_as_itself_and_only_once():
    translator = scripted()
    result = one(translator, Passage("2 files and 2 files", ((0, 1), (12, 13))))
    assert (seen(translator), result.translation) == (["2 files and X1 files"], "2 fichiers et 2 fichiers")


@pytest.mark.parametrize(("language", "shown"), [("en", "We wait X1."), ("fr", "We wait Voilà.")])
def test_an_english_name_with_a_letter_that_the_model_hardly_knows_is_masked(language, shown):
    translator = scripted(languages=(language, "de"))
    assert translator.translate("We wait Voilà.") == "Nous attendons Voilà."
    assert seen(translator) == [shown]


def test_no_stand_in_reaches_the_user():
    translator = scripted(lambda text: "Le chat X2 voit X1 maintenant X1.")
    assert translator.translate("The cat sees {a} today.") == "Le chat voit {a} maintenant."


@pytest.mark.parametrize("attention", [True, False])
def test_a_placeable_that_is_always_lost_is_put_in_its_place_with_a_warning(attention):
    translator = scripted(lambda text: "Le chat voit maintenant ici.", attention=attention)
    result = one(translator, "We wait.\nThe cat sees {a} today here.", align=True)
    assert result.translation.split("\n")[1] == "Le chat voit {a} maintenant ici."
    assert [(one.kind, one.source) for one in result.warnings] == [("placement", (9, 37))]
    assert ("{a}", "{a}") in linked(result)


def test_a_number_that_is_always_changed_takes_the_place_of_the_wrong_one():
    translator = scripted(lambda text: "Le chat coûte 95,5 maintenant.")
    translator.scripted_engine.is_stubborn = True
    with pytest.warns(TranslationWarning, match="919.95"):
        text = translator.translate(PRICE)
    assert text == "Le chat coûte 919.95 maintenant."


def test_unnumbered_placeholders_keep_their_order_and_numbered_ones_need_not():
    beam = ["X2 est vu de X1.", "X1 voit X2."]
    translator = scripted({"X1 sees X2.": beam})
    assert translator.translate(["%s sees %s.", "%1$s sees %2$s."]) == ["%s voit %s.", "%2$s est vu de %1$s."]
    translator = scripted(lambda text: " ".join(reversed(text.split())))
    assert kinds(one(translator, "%s sees %r")) == ["order"]


def test_tags_keep_words_between_them():
    translator = scripted({"The X1 cat X2 is here.": ["Le chat X1 X2 est ici.", "Le X1 chat X2 est ici."]})
    assert translator.translate("The <b>cat</b> is here.") == "Le <b>chat</b> est ici."


def test_without_repair_one_search_is_checked_and_restored():
    clauses = "The cat is here today, and the dog sees the red door now."
    translator = scripted({PRICE: "Le chat coûte 995,95 maintenant.", clauses: "Le chat."})
    results = list(translator.translate_with([PRICE, clauses, "The cat sees {a}."], Options(repair=False)))
    assert seen(translator) == [PRICE, clauses, "The cat sees X1."]
    assert [kinds(result) for result in results] == [["number", "placement"], ["length"], []]
    assert results[2].translation == "Le chat voit {a}."
    with pytest.raises(TypeError, match="repair"):
        translator.translate(PRICE, repair=False)


@pytest.mark.slow
@pytest.mark.parametrize("memory", [False, True])
def test_t5_keeps_a_verb_that_it_would_skip(memory, tmp_path):
    from dragoman import Translator

    (path := tmp_path / "memory.tsv").write_text(
        "en\tfr\nOpen tap C, then close tap D.\tOuvrez le robinet C, puis fermez le robinet D.\n"
    )
    translator = Translator.load("google-t5/t5-small", "en", "fr")
    for source in ("Close valve A, then open valve B.", "Close tap C, then open tap D."):
        assert "ouv" in translator.translate(source, memory=path if memory else None)


def test_a_word_that_drew_no_attention_and_is_not_needed_is_an_omission():
    translator = scripted(lambda text: "Le chat voit le chien")
    engine = translator.scripted_engine
    source = "The cat sees the dog now today"
    assert not one(translator, source).warnings
    force = engine.force
    engine.force = lambda sources, targets, states: [
        replace(found, log_probabilities=found.log_probabilities * 2 * len(ids))
        for ids, found in zip(sources, force(sources, targets), strict=True)
    ]
    assert [problem.message for problem in one(translator, source).warnings] == [
        "The translation seems to lack “today”."
    ]


def test_a_dropped_clause_is_translated_apart():
    source = "The cat is here today, and the dog sees the red door now."
    result = one(scripted({source: "Le chat."}), source)
    assert (result.translation, result.warnings) == (word_for_word(source), ())


@pytest.mark.parametrize(
    ("output", "kind", "final"),
    [
        ("Oui.", "length", "Oui."),
        ("", "length", "The big cat is not here."),
        ("Le chat est pas pas pas pas ici.", "repetition", "Le chat est pas ici."),
        (f"Le chat n'est pas i{UNKNOWN}ci.", "unknown", "Le chat n'est pas ici."),
        ("The big cat is not here.", "untranslated", "The big cat is not here."),
        (
            "Le chat ne se trouve pas ici, et voilà une longue histoire que personne n'a demandée.",
            "length",
            None,
        ),
    ],
)
def test_what_cannot_be_repaired_is_a_warning(output, kind, final):
    result = one(scripted(lambda text: output), "The big cat is not here.")
    assert (result.translation, kinds(result)) == (final or output, [kind])
    assert result.to_json()["warnings"] == [result.warnings[0].message]


def test_a_letter_that_the_vocabulary_lacks_is_written():
    translator = scripted(lambda text: f"{UNKNOWN} No{UNKNOWN}l, le chat est na{UNKNOWN}f.")
    assert translator.translate("Today the cat is here.") == "À Noël, le chat est naïf."


def test_alternatives_are_checked_and_restored():
    beam = ["Le chat voit X1.", "Le chat voit.", "Un chat voit X1."]
    result = one(scripted(lambda text: beam), "THE CAT SEES {a}.", n_best=3)
    assert [(other.translation, len(other.warnings)) for other in result.alternatives] == [
        ("UN CHAT VOIT {a}.", 0),
        ("LE CHAT VOIT {a}.", 1),
    ]


@pytest.mark.parametrize(
    ("arch", "engine"), [("transformer", "native"), ("bahdanau", "torch"), ("seq2seq", "torch")]
)
def test_even_a_random_network_loses_no_placeable(arch, engine, tmp_path):
    from dragoman import Translator
    from tests.tiny import tiny_folder

    translator = Translator.load(tiny_folder(tmp_path / "model", arch), engine=engine, threads=1)
    result = one(translator, "The car {name} is 42.", beam=1, align=True, glossary={"car": "auto"})
    assert [len(re.findall(placeable, result.translation)) for placeable in ("{name}", "42", "[Aa]uto")] == [
        1,
        1,
        1,
    ]
    assert "placement" in kinds(result)


def test_the_command_refuses_to_align_without_attention(cli, tmp_path):
    from tests.tiny import tiny_folder

    outcome = cli("translate", "-m", tiny_folder(tmp_path / "model", "seq2seq"), "--align", "Thank you.")
    assert (outcome.status, outcome.out) == (2, "")
    assert "no attention" in outcome.err


@pytest.mark.slow
def test_the_faults_of_t5_are_gone():
    from dragoman import Translator

    lines = ["The ferry is late. We wait inside. Bring a coat.", "Order ZX4000077712 costs 919.95 euros."]
    lines += ["KEEP THIS DOOR CLOSED", "Dvořák has {count} songs in Israel 🎉"]
    ferry, order, door, songs = Translator.load("google-t5/t5-small", "en", "fr", threads=1).translate(lines)
    assert "manteau" in ferry
    assert re.search("ZX4000077712 .* 919[.,]95", order)
    assert "PORTE FERMÉE" in door
    assert re.fullmatch("Dvořák .*{count} chansons .*Israël 🎉", songs)
