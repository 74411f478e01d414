"""What the shipped model must get right at its default options. The lines are model-written."""

import pytest

from dragoman import Translator


@pytest.mark.parametrize(
    ("languages", "source", "parts"),
    [
        ("en fr", "Thank you very much, Mrs. Okafor.", ["Merci beaucoup, M", "me Okafor."]),
        ("en fr", "Sun", ["Soleil"]),
        ("en fr", "Please find the invoice attached.", ["Veuillez trouver", "la facture"]),
        ("en fr", "Visitors must wear a helmet", ["Les visiteurs doivent porter un casque"]),
        ("en fr", "Spoons", ["Cuillères"]),
        ("fr en", "Où est la gare ?", ["Where", "the station?"]),
        ("fr en", "Chambres disponibles", ["ooms", "vailable"]),
        ("fr en", "Elle apprend le violoncelle.", ["the cello."]),
        ("fr en", "La livraison arrivera entre 9 h et 11 h.", ["between 9 a.m. and 11 a.m."]),
    ],
)
def test_everyday_lines(languages, source, parts):
    translation = Translator.load("starter", *languages.split()).translate(source)
    assert all(part in translation for part in parts), translation
