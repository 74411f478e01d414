import pytest

from dragoman.text.spelling import Alphabet
from dragoman.text.subwords import Vocabulary, learn_vocabulary

FREQUENT = " ".join(f"{letter}é{letter}" for letter in "abcdefghijklmnopqrst")


@pytest.fixture(scope="module")
def vocabulary() -> Vocabulary:
    """It has a piece for each character, but saw é in many words, ğ in one, and each sign alone."""
    texts = [FREQUENT, "ağ Ala Céc km 10 ⁶ ½ ≤ ² − + = 5"] * 20
    return learn_vocabulary(texts, 400, byte_fallback=False)


@pytest.mark.parametrize(
    ("text", "language", "masked"),
    [
        ("a ⁶ b", "en", ["⁶"]),
        ("a ½ b ≤ c", "fr", ["½", "≤"]),
        ("5 km² + −5 = 10", "en", []),
        ("Ağla and Céc", "en", ["Ağla"]),
        ("Ağla and Céc", "tr", []),
    ],
)
def test_what_a_vocabulary_can_spell_but_hardly_saw_is_left_to_the_guards(vocabulary, text, language, masked):
    assert vocabulary.can_spell(text)
    assert [text[start:end] for start, end in Alphabet(vocabulary, language).unspellable(text)] == masked
