import json

import pytest

from dragoman import DragomanError
from dragoman.models.config import Direction
from dragoman.translation.memory import open_memory
from dragoman.translation.results import Passage
from tests.translation.scripted import linked, one, scripted, seen


@pytest.fixture
def memory(tmp_path):
    rows = ["fr\ten", "Ancien.\tThe cat is here.", "Minou\u00a0est bien là.\tThe cat is here."]
    rows += ["Patience.\tWe wait. We wait.", "Lancez make.\tOpen make.", "Allez.\tOpen ls."]
    (path := tmp_path / "memory.tsv").write_text("\n".join(rows))
    return path


def test_a_stored_sentence_is_answered_without_the_model(memory):
    translator = scripted()
    result = one(translator, " The cat\u00a0is he\u00adre.", memory=memory, glossary={"cat": "félin"})
    assert (result.translation, result.to_json()["memory"]) == (" Minou\u00a0est bien là.", True)
    assert translator.translate("We wait. We wait.", memory=[memory]) == "Patience."
    assert seen(translator) == []


def test_a_line_that_is_partly_stored_says_which_part(memory):
    result = one(scripted(), "We wait. The cat is here.", memory=memory, align=True)
    assert result.translation == "Nous attendons. Minou\u00a0est bien là."
    assert not result.from_memory
    assert result.to_json()["memory_sentences"] == [{"source": [9, 25], "target": [16, 34]}]
    assert ("here", "là") in linked(result)


def test_a_stored_translation_is_used_only_if_it_has_the_kept_spans(memory):
    translator = scripted()
    result = one(translator, Passage("Open make.", ((5, 9),)), memory=memory)
    assert (result.translation, result.kept) == ("Lancez make.", ((7, 11),))
    result = one(translator, Passage("Open ls.", ((5, 7),)), memory=memory)
    assert (result.translation[slice(*result.kept[0])], result.from_memory) == ("ls", False)


def test_a_memory_is_read_once_and_an_empty_one_is_refused(memory):
    direction = Direction(source="en", target="fr")
    assert open_memory(memory, direction) is open_memory([memory], direction)
    memory.write_text("en\tfr\nThe cat is here.\t\n")
    with pytest.raises(DragomanError, match="no translated pairs"):
        open_memory(memory, direction)


def test_the_command_marks_a_stored_answer_and_does_not_overwrite_the_memory(cli, tmp_path):
    (tmp_path / "old.en").write_text("Good morning.\n")
    (tmp_path / "old.fr").write_text("Bien le bonjour.\n")
    record = json.loads(cli("translate", "--memory", tmp_path / "old", "--json", "Good morning.").out)
    assert (record["translation"], record["memory"]) == ("Bien le bonjour.", True)
    assert (
        "also an input"
        in cli("translate", "--memory", tmp_path / "old", "-o", tmp_path / "old.fr", "Hi.").err
    )
