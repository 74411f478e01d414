"""A quantity comes out equal, or repaired, or with a warning. The sentences are model-written."""

import pytest

from dragoman.text.quantities.reading import read_quantity
from tests.translation.scripted import kinds, one, scripted


def outcome(languages, source, written):
    result = one(scripted(lambda text: written, languages=languages.split()), source)
    return result.translation.replace("\u00a0", " "), kinds(result)


@pytest.mark.parametrize(
    ("languages", "source", "written"),
    [
        ("en fr", "It costs $5 million now.", "Il vaut 5 millions de dollars ici."),
        ("en fr", "It costs $5m now.", "Il vaut 5 M$ maintenant."),
        ("en fr", "We owe 4 trillion dollars.", "Nous devons 4 000 milliards de dollars."),
        ("en fr", "We owe 5 to 10 million.", "Nous devons de 5 à 10 millions."),
        ("en fr", "It rose 5% here.", "Il monte de 5 p. 100 ici."),
        ("en fr", "Go at 60 miles an hour.", "Allez à 60 mi/h ici."),
        ("en fr", "It is 20°C here.", "Il fait 20 degrés ici."),
        ("en fr", "The 12 won the cup.", "Les 12 ont gagné la coupe."),
        ("en fr", "We wait on May 2 at 3 p.m.", "Nous attendons le 2 mai à 15 h."),
        ("en fr", "We wait at 9 p.m.", "Nous attendons à 9 h du soir."),
        ("en fr", "We wait from 9 to 5 p.m.", "Nous attendons de 9 h à 17 h."),
        ("en fr", "It rose 4.2 points.", "Il monte de 4,2 points."),
        ("en de", "We wait at 9 p.m.", "Wir warten um 21.00 Uhr."),
        ("en de", "After 12 kilometres we wait.", "Nach 12 Kilometern warten wir."),
        ("fr en", "Il a lu 3 livres ici.", "He has read 3 books here."),
        ("fr en", "Il vient à 21 h ici.", "He comes here at 9 p.m."),
        ("fr en", "Il a 20 ans maintenant.", "He is 20 now."),
        ("de en", "Er kommt um 15 Uhr am Montag.", "He comes on Monday at 3 pm."),
        ("en sw", "Go 12 miles now.", "Nenda maili 12 sasa."),
        ("en fi", "We owe 5 million here.", "Olemme 5 miljoonan velassa."),
        ("en xx", "Go 12 miles now.", "Va 12 lieues vite."),
    ],
)
def test_a_right_translation_is_left_alone(languages, source, written):
    assert outcome(languages, source, written) == (written, [])


@pytest.mark.parametrize(
    ("languages", "source", "written", "right"),
    [
        ("en fr", "It costs £250,000.", "Il vaut 250 000 $.", "Il vaut 250 000 £."),
        ("en fr", "It costs £5 million.", "Il vaut 5 millions de dollars.", "Il vaut 5 millions de livres."),
        ("en fr", "It costs 5 billion.", "Il vaut 5 millions.", "Il vaut 5 milliards."),
        ("en fr", "It costs 5 billion.", "Il vaut 5 billions.", "Il vaut 5 milliards."),
        ("en fr", "It costs 5 billion.", "Il vaut bien 5.", "Il vaut bien 5 milliards."),
        ("en fr", "Take 5 mg now.", "Prenez 5 heures vite.", "Prenez 5 mg vite."),
        ("en fr", "It weighs 7 pounds.", "Il pèse 7 heures.", "Il pèse 7 livres."),
        ("en fr", "We wait 5 days.", "Nous attendons 5 mois.", "Nous attendons 5 jours."),
        ("en de", "It is 12 miles away.", "Es ist 12 km entfernt.", "Es ist 12 Meilen entfernt."),
        ("en de", "It has 900 square feet.", "Es hat 900 Quadratmeter.", "Es hat 900 Quadratfuß."),
        ("fr en", "Il vaut 5 euros ici.", "It costs $5 here.", "It costs €5 here."),
        ("de en", "Es sind 5 Billionen Euro.", "It is 5 billion euros.", "It is 5 trillion euros."),
        ("en fr", "We wait at 8:30 p.m.", "Nous venons à 8h30.", "Nous venons à 20 h 30."),
        ("en de", "It rang at 12:15 a.m.", "Es war um 12:15 Uhr.", "Es war um 0:15 Uhr."),
        ("en fr", "Open from 1 to 3 p.m.", "Ouvert de 1 à 15 h.", "Ouvert de 13 h à 15 h."),
        ("fr en", "Il vient à 21 h.", "He comes at 9.", "He comes at 9 p.m."),
        ("en fr", "Use version 3.10 now.", "Prenez la version 3,10 vite.", "Prenez la version 3.10 vite."),
        ("en fr", "See section 4.2 now.", "Voir la section 4,2 vite.", "Voir la section 4.2 vite."),
        (
            "en fr",
            "We wait seventy days.",
            "Nous attendons soixante jours.",
            "Nous attendons soixante-dix jours.",
        ),
        ("fr en", "Il vaut 2.340,10 € ici.", "It costs 2.340.10 € here.", "It costs 2,340.10 € here."),
        ("en fr", "It costs $2,340.10 now.", "Il vaut 2,340.10 $ ici.", "Il vaut 2 340,10 $ ici."),
        ("en fr", "We wait on June 4, 2031.", "Nous venons le juin 4, 2031.", "Nous venons le 4 juin 2031."),
        ("en fr", "We wait on June 4 here.", "Nous venons le 4 juillet ici.", "Nous venons le 4 juin ici."),
        ("en fr", "We wait at 6:20 pm.", "Nous venons à 6:20 pm.", "Nous venons à 18 h 20."),
        ("en fr", "We wait at 9 p.m.", "Nous venons à 9 h du matin.", "Nous venons à 21 h."),
        ("en fr", "We owe 4 billion dollars.", "Il doit 4 dollars.", "Il doit 4 milliards dollars."),
        ("en fr", "wheel size", "4.3.1.2 Taille de la roue", "Taille de la roue"),
    ],
)
def test_a_changed_quantity_is_repaired(languages, source, written, right):
    assert outcome(languages, source, written) == (right, [])


@pytest.mark.parametrize(
    ("source", "written"),
    [
        ("We owe 4 dollars.", "Nous devons 4 millions de dollars."),
        ("Take 5 mg now.", "Prenez 5 pilules vite."),
    ],
)
def test_what_cannot_be_repaired_is_flagged(source, written):
    assert outcome("en fr", source, written) == (written, ["quantity"])


def test_a_unit_is_not_read_out_of_the_start_of_a_word():
    assert read_quantity("4 मिलियन", (0, 1), "ne").unit is None
    assert read_quantity("4 l'heure", (0, 1), "fr").unit is None


@pytest.mark.parametrize("written", ["Nous attendons à X1 h.", "Nous attendons à X1."])
def test_a_masked_hour_that_loses_its_half_of_the_day_is_flagged(written):
    translator = scripted(lambda text: written if "X1" in text else "Nous attendons ce soir.")
    translator.scripted_engine.is_stubborn = True
    assert one(translator, "We wait at 9 p.m.").warnings


@pytest.mark.parametrize(
    ("source", "written", "right"),
    [
        ("ici à 19 h.", "here at 19 pm.", "here at 7 p.m."),
        ("ici à 19 h.", "here at 19:", "here at 7 p.m."),
        ("ici à 19:30.", "here at 19:30 p.m.", "here at 7:30 p.m."),
        ("ici à 11 h.", "here at 11 pm.", "here at 11 a.m."),
        ("ici à 19 h.", "here at 7 p.m.", "here at 7 p.m."),
        ("ici à 11 h du soir.", "here at 11 pm.", "here at 11 pm."),
    ],
)
def test_a_time_comes_out_on_a_real_clock(source, written, right):
    translation, warnings = outcome("fr en", source, written)
    assert (translation.rstrip("."), warnings) == (right.rstrip("."), [])


@pytest.mark.parametrize(
    "written", ["He has eighty-two", "He has ninety-two and twelve", "He has quatre-vingty", "He has 82"]
)
def test_a_number_in_words_that_is_changed_is_copied_as_digits_and_spelt_again(written):
    script = {"Il a quatre-vingt-douze": written, "Il a 92": "He has 92"}
    result = one(scripted(script, languages=("fr", "en")), "Il a quatre-vingt-douze")
    assert (result.translation, result.warnings) == ("He has ninety-two", ())


@pytest.mark.parametrize(
    ("source", "written"), [("we wait one hundred", "nous attendons cent"), ("twelve cats", "une douzaine")]
)
def test_a_small_or_round_number_may_be_put_in_other_words(source, written):
    result = one(scripted(lambda text: written), source)
    assert (result.translation, result.warnings) == (written, ())
