"""Learning from a teacher's translations of unpaired text. The sentences here are model-written."""

import os
from itertools import product

import pytest

from dragoman.models.loading import load_model
from dragoman.training.data import teacher as teaching
from dragoman.training.data.unpaired import read_unpaired
from dragoman.training.folder import RunFolder
from tests.tiny import tiny_folder
from tests.translation.scripted import scripted

ENGLISH = [
    f"{who} {does} the {what} today."
    for who, does, what in product(
        ["The dog", "The cat", "My brother"], ["sees", "wants", "has"], ["door", "wine", "house", "garden"]
    )
]
FRENCH = ["Nous attendons le train depuis une heure.", "Elle ouvre la porte de la maison avec sa clé."]


@pytest.fixture
def teacher(tmp_path, monkeypatch):
    """A folder whose model translates word for word, but loses the number 15. Notes what it is asked."""
    monkeypatch.setenv("DRAGOMAN_CACHE", str(tmp_path / "cache"))
    asked = []

    def script(sentence):
        asked.append(sentence)
        return "Le chien a faim." if "15" in sentence else None

    monkeypatch.setattr(teaching, "Translator", lambda *_: scripted(script))
    return tiny_folder(tmp_path / "teacher"), asked


def lines(path, sentences):
    path.write_text("\n".join(sentences) + "\n")
    return path


def test_the_pairs_teach_both_ways_and_distrusted_ones_are_dropped(cli, command, teacher, tmp_path):
    mono = lines(tmp_path / "news.txt", [*ENGLISH, "The dog has 15 bones."])
    trained = cli(
        *command(tmp_path / "m", "--both-ways", "--teacher", teacher[0], "--mono", mono, "--steps", 2)
    )
    assert "translated 37 of the 37 sentences" in trained.err
    assert "Dropped 1 that" in trained.err
    taught = [one for one in RunFolder(tmp_path / "m").read().plan.sections if one.name == str(mono)]
    assert [(one.direction, one.back_translated) for one in taught] == [(0, False), (1, True)]
    assert ">>back<<" in load_model(tmp_path / "m").source
    [kept] = (tmp_path / "cache" / "teachers").iterdir()
    assert kept.stat().st_mode & 0o777 == 0o600 or os.name == "nt"


def test_text_in_the_target_language_is_back_translated(cli, command, teacher, tmp_path):
    mono = lines(tmp_path / "news.en", ENGLISH)
    more = ["--from", "fr", "--to", "en", "--teacher", teacher[0], "--mono", mono, "--steps", 2]
    assert cli(*command(tmp_path / "m", *more)).status == 0
    assert [one.back_translated for one in RunFolder(tmp_path / "m").read().plan.sections] == [False, True]


def test_what_the_teacher_cannot_translate_is_back_translated_by_the_initial_model(
    cli, toy, teacher, tmp_path
):
    backward, mono = tiny_folder(tmp_path / "t", source="fr", target="en"), lines(tmp_path / "a.en", ENGLISH)
    more = ["--both-ways", "--init", teacher[0], "--teacher", backward, "--mono", mono, "--steps", 2]
    cli("train", toy, "-o", tmp_path / "m", "--threads", 1, *more)
    taught = [one for one in RunFolder(tmp_path / "m").read().plan.sections if one.name == str(mono)]
    assert [(one.direction, one.back_translated) for one in taught] == [(1, True)]


def test_a_stopped_run_does_not_translate_again(cli, command, teacher, tmp_path, monkeypatch):
    (folder, asked), translate = teacher, teaching._translate
    arguments = command(
        tmp_path / "m", "--teacher", folder, "--mono", lines(tmp_path / "a.en", ENGLISH), "--steps", 1
    )

    def interrupted(translator, sentences, *rest):
        translate(translator, sentences[:10], *rest)
        raise KeyboardInterrupt

    with monkeypatch.context() as stopping:
        stopping.setattr(teaching, "_translate", interrupted)
        assert cli(*arguments).status == 130
    assert "(10 of them earlier)" in cli(*arguments).err
    assert sorted(asked) == sorted(ENGLISH)


def test_the_teacher_stops_when_its_share_of_the_time_is_spent(cli, command, teacher, tmp_path, monkeypatch):
    folder, asked = teacher
    monkeypatch.setattr(teaching, "_FIRST_ROUND", 10)
    monkeypatch.setattr("dragoman.training.request.TrainingRequest.is_before", lambda *_: len(asked) < 15)
    mono = lines(tmp_path / "a.en", ENGLISH)
    assert (
        "translated 20 of the 36"
        in cli(*command(tmp_path / "m", "--teacher", folder, "--mono", mono, "--steps", 1)).err
    )


@pytest.mark.parametrize(
    ("name", "sentences", "message"),
    [
        ("a.txt", FRENCH, "the teacher must translate fr to en"),
        ("a.en", FRENCH, "reads like French, and should be in English"),
        ("a.txt", ["Der Hund läuft durch den großen Garten und bellt."], "reads like German"),
        ("a.txt", ["", "123"], "no text"),
    ],
)
def test_unpaired_text_that_cannot_be_used_is_refused_at_once(
    cli, command, teacher, tmp_path, name, sentences, message
):
    refused = cli(
        *command(tmp_path / "m", "--teacher", teacher[0], "--mono", lines(tmp_path / name, sentences))
    )
    assert (refused.status, message in refused.err, teacher[1]) == (2, True, []), refused.err
    assert not (tmp_path / "m").exists()


def test_a_teacher_needs_text_and_the_right_languages(cli, command, tmp_path):
    german, mono = tiny_folder(tmp_path / "t", target="de"), lines(tmp_path / "a.en", ENGLISH)
    assert "translates en to de" in cli(*command(tmp_path / "m", "--teacher", german, "--mono", mono)).err
    assert "together" in cli(*command(tmp_path / "m", "--teacher", german)).err
    assert "Cannot read" in cli(*command(tmp_path / "m", "--teacher", german, "--mono", tmp_path / "no")).err


def test_paragraphs_are_cut_and_an_unknown_language_is_taken_from_the_name(tmp_path):
    assert sorted(
        read_unpaired(lines(tmp_path / "a", [" ".join(ENGLISH)]), ["en", "fr"], None).sentences
    ) == sorted(ENGLISH)
    assert read_unpaired(lines(tmp_path / "a.tpi", ENGLISH), ["en", "tpi"], None).language == "tpi"
