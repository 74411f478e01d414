"""Confidence, doubts and omissions. The sentences are model-written."""

import io
import json

import pytest

import dragoman
from dragoman.cli.translate_lines import write_lines
from dragoman.translation.options import Options
from tests.translation.scripted import kinds, one, scripted, vocabulary, word_for_word

LONG = "The cat sees the dog and we wait here today and the door is red and the wine is here."


def doubted(result):
    return [result.translation[slice(*doubt.target)] for doubt in result.doubts]


def doubting(word, **keywords):
    translator = scripted(**keywords)
    translator.scripted_engine.doubts = vocabulary().encode(word)
    return translator


@pytest.mark.parametrize("attention", [True, False])
def test_an_unlikely_word_is_a_doubt_and_lowers_the_confidence(attention):
    sure, unsure = (
        one(translator, "The cat sees the dog.")
        for translator in (scripted(attention=attention), doubting("chien", attention=attention))
    )
    assert (doubted(sure), doubted(unsure)) == ([], ["chien"])
    assert 0 < unsure.confidence < sure.confidence < 1


def test_doubts_point_into_the_whole_line_and_its_least_sure_sentence_counts():
    result = one(doubting("chien"), "The cat is here. <b>The dog</b> sees https://example.org today.")
    assert doubted(result) == ["chien"]
    assert result.confidence == result.sentences[1].weight < result.sentences[0].weight


def test_a_word_that_was_only_copied_is_a_doubt_however_sure_the_model_is():
    assert doubted(one(scripted(), "The sprocket is here and Paris is here.")) == ["sprocket"]


def test_what_the_user_gave_is_never_a_doubt():
    assert doubted(one(doubting("chien"), "The dog is here.", glossary={"dog": "chien"})) == []
    assert doubted(one(doubting("chien"), "The dog is here.", prefix="Le chien ")) == []


def test_few_words_are_marked_even_if_all_are_unlikely():
    translator = scripted()
    translator.scripted_engine.likes = "nothing that it writes"
    assert 1 <= len(one(translator, LONG).doubts) <= 5


def test_plain_translation_does_not_lead_the_model_through_its_output(monkeypatch):
    translator = scripted()
    monkeypatch.setattr(translator.scripted_engine, "force", lambda sources, _: [1 / 0 for _ in sources])
    assert translator.translate(LONG) == word_for_word(LONG)


def lacking(sentence):
    return " ".join(word_for_word(sentence).split()[:14]) + "."


def test_an_omission_is_mended_from_the_beam():
    result = one(scripted({LONG: [lacking(LONG), word_for_word(LONG)]}), LONG)
    assert (result.translation, kinds(result)) == (word_for_word(LONG), [])


def test_an_omission_that_stays_is_quoted():
    (result,) = scripted(lacking).translate_with([LONG], Options(repair=False))
    assert kinds(result) == ["omission"]
    assert "the wine is here" in result.warnings[0].message


def test_a_long_translation_that_breaks_off_is_tried_again():
    source = f"{LONG[:-1]} and {LONG.lower()}"
    whole = word_for_word(source)
    assert one(scripted({source: [whole.rsplit(" ", 1)[0], whole]}), source).translation == whole


class Terminal(io.BytesIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("out", "no_color", "expected"),
    [
        (Terminal, "", b"Le \x1b[4mchien\x1b[24m est"),
        (Terminal, "1", b"Le chien"),
        (io.BytesIO, "", b"Le chien"),
    ],
)
def test_only_a_terminal_gets_marks(out, no_color, expected, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_color)
    write_lines(doubting("chien"), [["The dog is here."]], written := out(), False, Options(confidence=True))
    assert written.getvalue().startswith(expected)


def test_a_catalogue_gets_a_note(tmp_path):
    (tmp_path / "a.po").write_text('msgid "The dog is here."\nmsgstr ""\n')
    dragoman.translate_file(doubting("chien"), tmp_path / "a.po", tmp_path / "b.po")
    assert 'Check "chien".' in (tmp_path / "b.po").read_text()


def test_a_documents_run_ends_with_its_least_certain_sentences(cli, tmp_path):
    (tmp_path / "a.txt").write_text("Thank you very much.\n\nThwart the grubby gudgeon, lest it chafe.\n")
    listed = cli("translate", "-i", tmp_path / "a.txt").err.partition("least certain sentences:")[2]
    assert "line 3" in listed
    assert "line 1" not in listed


def test_a_given_pair_is_reviewed(cli, tmp_path):
    source = "The red car is very fast and it belongs to my older brother."
    whole = "La voiture rouge est très rapide et elle appartient à mon frère aîné."
    rows = [(source, whole), (source, "La voiture rouge est très rapide."), (source, "")]
    (tmp_path / "pairs.txt").write_text("".join(f"{a} ||| {b}\n" for a, b in rows))
    printed = cli("align", tmp_path / "pairs.txt", "-m", "starter", "--json").out
    good, short, empty = map(json.loads, printed.splitlines())
    assert good["omitted"] == []
    assert "my older brother" in source[slice(*short["omitted"][0])]
    assert good["confidence"] > short["confidence"] > empty["confidence"] == 0
