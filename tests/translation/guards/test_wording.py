"""Negations, case, labels, other languages and typography. The sentences are model-written."""

import subprocess
import sys

import numpy as np
import pytest

from dragoman.translation.results import Passage
from tests.translation.scripted import kinds, one, scripted, seen


def test_a_hypothesis_that_loses_a_negation_gives_way_to_one_that_keeps_it():
    beam = ["Ouvrez la porte.", "N'ouvrez pas la porte."]
    assert scripted(lambda text: beam).translate("Do not open the door.") == beam[1]


@pytest.mark.parametrize(
    ("languages", "source", "written", "flagged"),
    [
        ("en fr", "Never open the door.", "Ouvrez la porte.", True),
        ("en fr", "Open the red door.", "N'ouvrez pas la porte.", True),
        ("de en", "Wir warten nicht.", "We are waiting.", True),
        ("en fr", "It is not important.", "C'est important.", True),
        ("en fr", "It is not possible.", "C'est impossible.", False),
        ("en fr", "We have only cats.", "Nous n'avons que des chats.", False),
        ("en fr", "The cat is unhappy.", "Le chat n'est pas heureux.", False),
        ("en fr", "It is red, isn't it?", "Il est rouge, hein ?", False),
        ("en fr", "The door is None here.", "La porte est None ici.", False),
        ("en xx", "Never open the door.", "Ouvrez la porte.", False),
    ],
)
def test_a_negation_that_vanishes_or_appears_is_flagged(languages, source, written, flagged):
    result = one(scripted(lambda text: written, languages=languages.split()), source)
    assert kinds(result) == (["negation"] if flagged else [])


@pytest.mark.parametrize("attention", [True, False])
def test_a_shouted_negation_is_read_as_one(attention):
    translator = scripted(attention=attention)
    translator.translate("We wait NOT here, NASA.")
    assert seen(translator) == ["We wait not here, NASA."]


@pytest.mark.parametrize("line", ["PDF", "$19.99 USD", "ISBN", "50 GBP", "USB 3.0", "OK", "Señor Muñoz"])
def test_acronyms_and_names_stay_as_they_are(line):
    translator = scripted()
    result = one(translator, line)
    assert (result.translation, result.warnings, seen(translator)) == (line, (), [])


@pytest.mark.parametrize(
    "line", ["We wait and the REST API is here.", "We open SELECT * FROM files and a POST."]
)
def test_a_name_in_capitals_is_not_taken_for_a_stressed_word(line):
    one(translator := scripted(), line)
    assert seen(translator)[0] == line


@pytest.mark.parametrize("line", ["Rémi Charpentier", "Mme Aurore Lenoir", "Jean-Luc Berger"])
def test_a_name_by_itself_is_not_translated(line):
    translator = scripted(lambda text: "Carpenter", languages=("fr", "en"))
    assert (translator.translate(line), seen(translator)) == (line, [])


def test_a_word_in_capitals_is_no_acronym():
    translator = scripted()
    translator.translate(["EXIT", "OPEN THE PDF"])
    assert seen(translator) == ["Exit", "Open the PDF"]


def test_title_case_is_read_in_its_usual_case_but_for_names():
    translator = scripted()
    translator.translate(["Open The Red Door In Paris", "Red Door Wine", "Open The Red Door."])
    assert seen(translator) == ["Open the red door In Paris", "Red Door Wine", "Open The Red Door."]


@pytest.mark.parametrize(("log_chance", "chosen"), [(-0.01, 0), (-2.0, 1)])
def test_an_acronym_changes_only_if_the_model_is_sure(log_chance, chosen):
    beam = ["Le OMC est ici.", "Le WTO est ici."]
    translator = scripted(lambda text: beam)
    translator.scripted_engine._scores = lambda ids: np.full(len(ids) + 1, log_chance)
    assert translator.translate("The WTO is here.") == beam[chosen]


def test_a_value_of_a_program_is_not_changed():
    translator = scripted({"We wait True and False.": "Nous attendons False et False."})
    assert translator.translate("We wait True and False.") == "Nous attendons True et False."


@pytest.mark.parametrize(
    ("source", "beam", "right"),
    [
        ("Home", ["Accueil !"], "Accueil"),
        ("Cheese", ["fromage fromage"], "Fromage"),
        ("apple", ["pomme de pomme.", "pomme."], "pomme"),
        ("Slowly", ["Peu à peu"], "Peu à peu"),
        ("Wait.", ["Attendez."], "Attendez."),
        ('We wait."', ["Nous attendons."], "Nous attendons.\u00a0»"),
    ],
)
def test_a_label_is_not_made_a_sentence(source, beam, right):
    assert scripted(lambda text: beam).translate(source) == right


def test_a_language_that_doubles_words_may_do_so():
    assert scripted(lambda text: "anak anak", languages=("en", "id")).translate("children") == "anak anak"


@pytest.mark.parametrize(
    ("languages", "date", "right"),
    [
        ("en fr", "Tue, Sep 8", "mar. 8 sept."),
        ("en fr", "March", "Mars"),
        ("en de", "May 3rd, 2021", "3. Mai 2021"),
        ("fr en", "lundi 1er mars 2021", "Monday, March 1, 2021"),
        ("fr en", "sept", "sept"),
        ("en fr", "Sun 5", "Sun 5"),
    ],
)
def test_a_date_is_written_by_rule(languages, date, right):
    assert scripted(languages=languages.split()).translate(date) == right


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Nous avons vendu la maison hier soir?", "make fr the source"),
        ("Der Vertrag endet im März und wird nicht verlängert.", "make de the source"),
    ],
)
def test_another_language_stays_as_it_is_and_is_named(text, named):
    result = one(scripted(), f"The cat is here. {text}", glossary={"maison": "logis"})
    assert (result.translation, kinds(result)) == (f"Le chat est ici. {text}", ["language"])
    assert named in result.warnings[0].message


@pytest.mark.slow
def test_ordinary_text_loads_neither_the_identifier_nor_a_word_list():
    program = """import sys; from tests.translation.scripted import scripted
scripted().translate("The cat sees Jean de la Fontaine and 5 dogs. We do NOT wait.")
assert not {"py3langid", "spellchecker"} & sys.modules.keys()"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(
    ("target", "written", "right"),
    [
        ("fr", 'Il dit: "l’eau?" à 10:05!', "Il dit~: «~l'eau~?~» à 10:05~!"),
        ("fr", "Il dit : « oui » et «non» ?", "Il dit~: «~oui~» et «~non~»~?"),
        ("fr-CA", "Il dit : vous venez ?", "Il dit~: vous venez?"),
        ("de", 'Er sagt: "ja" und «gut»!', "Er sagt: „ja“ und „gut“!"),
        ("xx", 'Il dit: "l’eau" ici!', 'Il dit: "l’eau" ici!'),
    ],
)
def test_typography_follows_the_target_language(target, written, right):
    translator = scripted(lambda text: written, languages=("en", target))
    source = "The cat is here at 10:05." if "10" in written else "The cat is here today."
    assert translator.translate(source) == right.replace("~", "\u00a0")
    assert translator.translate(source, raw=True) == written


def test_typography_leaves_kept_text_alone():
    result = one(scripted(), Passage('Open "a?" now: `"b"; c`!', ((5, 9),)))
    assert result.translation == 'Ouvrez "a?" vite\u00a0: `"b"; c`\u00a0!'
    assert result.kept == ((7, 11),)
