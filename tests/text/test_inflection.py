import pytest

from dragoman.text.inflection.phrases import forms_of, is_verb


@pytest.mark.parametrize(
    ("language", "term", "plural"),
    [
        ("en", "blemish", "blemishes"),
        ("en", "point of sale", "points of sale"),
        ("en", "red leaf", "red leaves"),
        ("en", "roof", "roofs"),
        ("en", "human", "humans"),
        ("en", "woman", "women"),
        ("fr", "gemmologue", "gemmologues"),
        ("fr", "feuille de calcul", "feuilles de calcul"),
        ("fr", "vin rouge", "vins rouges"),
        ("fr", "site web", "sites web"),
        ("fr", "fichier PDF", "fichiers PDF"),
        ("fr", "cheval", "chevaux"),
        ("fr", "festival", "festivals"),
        ("fr", "jeu", "jeux"),
        ("fr", "pneu", "pneus"),
        ("es", "conexión", "conexiones"),
        ("it", "banca dati", "banche dati"),
    ],
)
def test_plurals(language, term, plural):
    assert forms_of(term, language).sure == (plural,)


@pytest.mark.parametrize(
    ("language", "term"), [("fr", "prix"), ("en", "software"), ("ne", "घर"), ("fr", "ONG")]
)
def test_what_has_no_other_form(language, term):
    assert forms_of(term, language).sure == ()


@pytest.mark.parametrize(
    ("language", "verb", "some", "never"),
    [
        ("fr", "épingler", {"épingle", "épinglez", "épinglées"}, "épinglers"),
        ("fr", "acheter", {"achète", "achetez"}, "achette"),
        ("fr", "prendre en charge", {"prennent en charge", "pris en charge"}, "prendu en charge"),
        ("en", "pin", {"pins", "pinned", "pinning"}, "pined"),
        ("en", "build", {"built", "building"}, "builded"),
    ],
)
def test_verbs(language, verb, some, never):
    forms = forms_of(verb, language, True).sure
    assert some <= set(forms) and never not in forms


def test_a_noun_that_ends_like_a_verb():
    assert not any(is_verb(word, "fr") for word in ("fichier", "offre", "formulaire", "laser"))
    assert "plaisirs" in forms_of("plaisir", "fr", is_verb("plaisir", "fr")).sure


def test_german_cases_and_compounds():
    assert {"Wasserschläuche", "Wasserschlauchs"} <= set(forms_of("Wasserschlauch", "de").sure)
    assert "roten Wein" in forms_of("roter Wein", "de").sure
