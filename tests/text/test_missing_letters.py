import re

import pytest

from dragoman.text.missing_letters import HOLE, filled


@pytest.mark.parametrize(
    "text",
    [
        "À Noël, en Israël",
        "« À l'œil »",
        "Ça",
        "Être naïf",
        "l'Île",
        "sœur, cœur, œuvre, vœu, nœud, manœuvre",
        "aiguë, ambiguïté, canoë, Citroën",
        "Haïti, maïs, héroïne, Dubaï, cocaïne, Ukraïna, coïncide, inouï",
    ],
)
def test_french_spelling_settles_the_letter(text):
    assert filled(re.sub("[ÀÇÊÎëïœ]", HOLE, text), "fr", lambda letter: True) == text


def test_nothing_else_is_guessed():
    assert HOLE in filled(f"Dvo{HOLE}ák", "fr", lambda letter: True)
    assert HOLE in filled(f"No{HOLE}l", "de", lambda letter: True)
    assert HOLE in filled(f"No{HOLE}l", "fr", lambda letter: False)
