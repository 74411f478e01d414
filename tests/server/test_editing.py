"""The fields and routes for working through a translation."""

import pytest

from dragoman.corpus.reader import open_corpus
from tests.server.serving import EN_FR, Fake, Finishing, ask, catalog_of, error_of, serving, texts_of
from tests.translation.scripted import scripted

WRAPPED = "🎉 The old bridge will be closed until the\n  end of the month. No doubt.\n\n- a map\nOle Berg"


@pytest.fixture(scope="module")
def real():
    """The whole pipeline, around a model that goes word for word."""
    script = {"The cat is here.": ["Le chat est ici.", "Le chien est ici."]}
    with serving(catalog_of(scripted(script))) as client:
        yield client


def test_doubts_point_into_the_translation_of_a_text_that_takes_turns():
    text = "🎉 A bank. " + "Nothing to see here. " * 100 + "Another bank."
    with serving(catalog_of(Finishing())) as client:
        answer = ask(client, [text, "Fine."], confidence=True).json()
        assert list(ask(client, text).json()) == ["translatedText"]
    assert [answer["translatedText"][0][slice(*one["target"])] for one in answer["doubts"][0]] == ["BANK"] * 2
    assert (answer["confidence"], answer["doubts"][1]) == ([0.5, 1], [])


def test_the_confidence_is_the_librarys(real):
    [expected] = scripted().translate_detailed(["The dog is here. We wait."])
    answer = ask(real, expected.source, confidence=True).json()
    assert answer["confidence"] == expected.to_json()["confidence"] < 1
    assert min(one["weight"] for one in answer["sentences"]) == pytest.approx(answer["confidence"], abs=0.001)


@pytest.mark.parametrize("prefix", ["Le chi", "Le chien", "Le chien "])
def test_a_prefix_is_finished(real, prefix):
    assert ask(real, "The cat is here.", prefix=prefix).json() == {"translatedText": "Le chien est ici."}


def test_next_words_come_with_the_rest(real):
    words = real.post("/next_words", json=EN_FR | {"q": "The cat is here.", "prefix": "Le "}).json()["words"]
    assert words[0] == {"word": "chat", "translation": "Le chat est ici."}


def test_a_given_translation_is_aligned(real):
    source, target = "The dog sees", "Le chien voit"
    links = real.post("/align", json=EN_FR | {"q": source, "translation": target}).json()["alignment"]
    assert ("dog", "chien") in texts_of(links, source, target)


def test_wrapped_lines_are_joined_and_spans_point_into_the_text_that_was_sent(client):
    answer = ask(client, WRAPPED, alignment=True, warnings=True).json()
    assert answer["translatedText"] == WRAPPED.replace("\n  ", " ").upper()
    assert ("month", "MONTH") in texts_of(answer["alignment"], WRAPPED, answer["translatedText"])
    assert [WRAPPED[slice(*one["source"])] for one in answer["warnings"]] == ["No doubt."]
    assert ask(client, WRAPPED, join_lines=False).json() == {"translatedText": WRAPPED.upper()}


def test_a_text_is_cut_into_sentences(client):
    found = client.post("/sentences", json=EN_FR | {"q": WRAPPED}).json()["sentences"]
    assert [(one["before"], one["text"]) for one in found] == [
        ("", "🎉 The old bridge will be closed until the end of the month."),
        (" ", "No doubt."),
        ("\n\n- ", "a map"),
        ("\n", "Ole Berg"),
    ]
    assert WRAPPED[slice(*found[0]["source"])] == WRAPPED.partition(" No")[0]


@pytest.mark.parametrize("line", ["Pizza margherita", "Hi", "Ok, super", "Taxi"])
def test_a_short_line_is_taken_for_a_language_that_has_a_model(line):
    with serving(catalog_of(Fake())) as client:
        answer = ask(client, line, source="auto").json()
    assert (answer["translatedText"], answer["detectedLanguage"]["language"]) == (line.upper(), "en")


def test_pairs_become_a_memory(client, tmp_path):
    pairs = [["Fish & <chips>", "Poisson « frit »"], ["Yes.", "Oui."]]
    (path := tmp_path / "a.tmx").write_text(client.post("/tmx", json=EN_FR | {"pairs": pairs}).json()["tmx"])
    assert [[one.source, one.target] for one in open_corpus([path], "en", "fr")] == pairs
    assert "array of pairs" in error_of(client.post("/tmx", json=EN_FR | {"pairs": ["Yes."]}))
