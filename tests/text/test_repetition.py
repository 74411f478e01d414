import pytest

from dragoman.text.repetition import is_runaway


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        ("We wash.", "Nous nous lavons.", False),
        ("No, no!", "Non, non, non !", False),
        ("It is 1,000,000,000,000.", "C'est 1 000 000 000 000.", False),
        ("It is 1000000000.", "C'est 1 000 000 000.", False),
        ("The shore.", "La rivivivivive.", True),
        ("The permit.", "Le permis de la loi de la loi de la loi.", True),
        ("The end.", "La fin de la grande rue de la grande rue.", True),
    ],
)
def test_runaway(source, translation, expected):
    assert is_runaway(translation, source) == expected
