import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman import Translator
from dragoman.translation.completion.retyping import retyped
from dragoman.translation.options import Options
from tests.translation.scripted import one, scripted, seen

CHOICES = {"The cat is here.": ["Le chat est ici.", "Le chien est ici.", "Le vin est ici."]}


@pytest.fixture(scope="module", params=["native", "torch"])
def starter(request):
    return Translator.load("starter", "en", "fr", engine=request.param, threads=1)


@pytest.mark.parametrize(
    ("prefix", "expected"),
    [
        ("Le ", "Le chat est ici."),
        ("Le ch", "Le chat est ici."),
        ("Le chi", "Le chien est ici."),
        ("Le v", "Le vin est ici."),
        ("Le  chi", "Le  chien est ici."),
        ("Le chat est ici.", "Le chat est ici."),
    ],
)
def test_a_translation_goes_on_from_any_letter(prefix, expected):
    assert scripted(CHOICES).translate("The cat is here.", prefix=prefix) == expected


def test_sentences_that_the_user_finished_do_not_reach_the_model():
    translator = scripted()
    result = one(translator, "The cat is here. The dog is here.", prefix="Voilà le minou. Le chi")
    assert result.translation == "Voilà le minou. Le chien est ici."
    assert set(seen(translator)) == {"The dog is here."}


def test_a_prefix_may_stop_within_what_must_be_kept():
    result = one(scripted(), "Open https://example.com/a now.", prefix="Ouvrez https://exa")
    assert (result.translation, result.warnings) == ("Ouvrez https://example.com/a vite.", ())


def test_a_prefix_is_set_apart_from_text_that_needs_no_model():
    assert scripted().translate("42", prefix="Le") == "Le 42"
    assert scripted().translate("42", prefix="4") == "42"


def test_other_words_come_with_the_rest_of_their_sentence():
    offers = scripted(CHOICES).next_words("The cat is here.", "Le ", Options(), count=3)
    assert [(offer.word, offer.result.translation) for offer in offers] == [
        ("chat", "Le chat est ici."),
        ("chien", "Le chien est ici."),
        ("vin", "Le vin est ici."),
    ]


def test_the_word_after_a_finished_sentence_starts_the_next():
    translator = scripted({"The dog is here.": ["Le chien est ici.", "Nous attendons le chien."]})
    offers = translator.next_words("The cat is here. The dog is here.", "Le chat est ici. ", Options())
    assert offers[0].result.translation == "Le chat est ici. Le chien est ici."
    assert set(seen(translator)) == {"The dog is here."}


@given(st.text("ab é’'.«\u00a0", max_size=12), st.text("abA é’'.\"", min_size=1, max_size=8))
def test_the_users_own_characters_always_come_first(text, typed):
    assert retyped(text, typed).text.startswith(typed)


def test_a_real_model_finishes_a_word_that_it_would_not_have_chosen(starter):
    translation = starter.translate("The commission has adopted the report.", prefix="Le Parlem")
    assert translation.startswith("Le Parlement ")


def test_a_word_after_an_apostrophe_touches_it(starter):
    offers = starter.next_words("I like the water.", "J'aime l'", Options(), count=3)
    assert len({offer.word for offer in offers}) > 1
    assert all(offer.result.translation.startswith(f"J'aime l'{offer.word}") for offer in offers)


def test_the_command_takes_a_prefix(cli):
    assert cli("translate", "--prefix", "Je vous remer", "Thank you.").out.startswith("Je vous remerci")
