import errno
import os
import random
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from dragoman import DragomanError
from dragoman.corpus.reader import open_corpus
from dragoman.models.config import Direction
from dragoman.translation.memory import corrections_index, open_memory
from dragoman.translation.memory.corrections import Corrections
from tests.translation.scripted import scripted


def pairs(path, source="en", target="fr"):
    return [(pair.source, pair.target) for pair in open_corpus(path, source, target)]


def served(corrections, source="en", target="fr"):
    memory = open_memory(corrections, Direction(source=source, target=target))
    return [index[number][:2] for index in memory.indexes for number in range(len(index))]


def append(path, text):
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


def test_a_correction_counts_in_the_next_call(tmp_path):
    translator, corrections = scripted(), Corrections(tmp_path / "corrections.tsv", "en", "fr")
    assert translator.translate("The cat is here.", memory=[corrections]) == "Le chat est ici."
    assert not corrections.path.exists()
    for target in ("Voici le chat.", "Voici Minou."):
        corrections.add("The cat is here.", target)
        assert translator.translate("The cat is here.", memory=[corrections]) == target


@pytest.mark.parametrize("name", ["corrections.tsv", "corrections.csv"])
@pytest.mark.parametrize(
    "text", ['"Wait," we said', '"Wait"', "a\tb", "=1+1", "- one, two; three", "No", '5"']
)
def test_any_text_is_read_back_and_none_is_a_formula(tmp_path, name, text):
    corrections = Corrections(tmp_path / name, "en", "fr")
    corrections.add(text, text + "!")
    corrections.add("One line.\r\nAnother.", text)
    assert pairs(corrections.path) == [(text, text + "!"), ("One line. Another.", text)]
    assert not any(mark + "=" in corrections.path.read_text() for mark in '\t,"')


def test_one_file_holds_several_pairs_of_languages_from_several_threads(tmp_path):
    corrections = Corrections(tmp_path / "corrections.tsv")
    rows = [(f"Line {n}.", f"{code} {n}.", "en", code) for n in range(10) for code in ("fr", "de")]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda row: corrections.add(*row), rows))
    for code in ("fr", "de"):
        assert sorted(pairs(corrections.path, "en", code)) == [row[:2] for row in rows if row[3] == code]


@pytest.mark.parametrize("content", ["We wait.\tPatience.", "fr;en;note\r\nPatience.;We wait.;\r\n"])
def test_a_table_that_the_user_began_keeps_its_columns(tmp_path, content):
    (path := tmp_path / "corrections.csv").write_text(content)
    corrections = Corrections(path, "en", "fr")
    corrections.add("Come here.", "Viens.")
    corrections.add("Pars.", "Go away.", "fr", "en")
    with pytest.raises(DragomanError, match=r"holds en and fr|but no de"):
        corrections.add("Go away.", "Geh weg.", "en", "de")
    assert pairs(path) == [("We wait.", "Patience."), ("Come here.", "Viens."), ("Go away.", "Pars.")]


def test_what_cannot_be_stored_is_refused(tmp_path):
    with pytest.raises(DragomanError, match="not a TSV or CSV"):
        Corrections(tmp_path / "memory.tmx")
    for source in (" ", "a\n" * 200):
        with pytest.raises(DragomanError, match="A correction"):
            Corrections(tmp_path / "new.tsv", "en", "fr").add(source, "Oui")


@pytest.mark.parametrize("end", ["\n", "\r\n", "", "\t\t\n"])
@pytest.mark.parametrize("count", [1, 30])
def test_a_row_of_two_columns_is_used_in_a_file_that_names_languages(tmp_path, end, count):
    corrections = Corrections(tmp_path / "corrections.tsv", "en", "fr")
    corrections.add("We wait.", "Patience.")
    typed = [(f"Go to room {n}.", f"Va en salle {n}.") for n in range(count)] + [("No", "Non")]
    append(corrections.path, "\n".join(map("\t".join, typed)) + end)
    expected = [("We wait.", "Patience."), *typed]
    assert served(corrections) == pairs(corrections.path) == expected
    corrections.add("a\tb", "c")
    assert served(corrections, "fr", "en") == [pair[::-1] for pair in [*expected, ("a\tb", "c")]]
    assert served(corrections, "en", "de") == []


def test_such_a_row_goes_to_the_likeliest_of_several_languages(tmp_path):
    corrections = Corrections(tmp_path / "corrections.tsv")
    for code in ("de", "fr"):
        corrections.add("Git", "Git", "en", code)
    french, german = ("It is cold today.", "Il fait froid aujourd'hui."), ("It is cold.", "Es ist sehr kalt.")
    append(corrections.path, "".join(f"{source}\t{target}\n" for source, target in (french, german)))
    assert (served(corrections)[1:], served(corrections, "en", "de")[1:]) == ([french], [german])


def test_a_row_that_cannot_be_used_is_named(tmp_path, caplog):
    corrections = Corrections(tmp_path / "corrections.tsv", "en", "fr")
    corrections.add("We wait.", "Patience.")
    append(corrections.path, "Come here.    Viens.\n")
    assert len(served(corrections)) == 1 and "line 3 is not used" in caplog.text


def test_languages_that_first_come_late_in_the_file_are_served(tmp_path):
    corrections = Corrections(tmp_path / "corrections.tsv", "en", "fr")
    corrections.add("We wait.", "Patience.")
    append(corrections.path, "en\tfr\tYes.\tOui.\n" * 600)
    corrections.add("Yes.", "Ja.", "en", "de")
    assert served(corrections, "en", "de") == [("Yes.", "Ja.")]


def test_a_table_that_names_no_languages_serves_only_those_given(tmp_path):
    (path := tmp_path / "corrections.tsv").write_text("We wait.\tPatience.\n")
    corrections = Corrections(path, "en", "fr")
    assert served(corrections, "fr", "en") == [("Patience.", "We wait.")]
    assert served(corrections, "en", "de") == []


@pytest.mark.parametrize("before", ["", "We wait.\tPatience.\n", "We wait.\tPatience."])
@pytest.mark.parametrize("room", [0, 1, 18])
def test_a_disk_that_fills_leaves_the_file_as_it_was(tmp_path, before, room):
    resource = pytest.importorskip("resource")
    (path := tmp_path / "corrections.tsv").write_text(before)
    corrections, limits = Corrections(path, "en", "fr"), resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(DragomanError, match="Cannot write"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + room, limits[1]))
        try:
            corrections.add("Come here.", "Viens ici, s'il te plaît.")
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_text() == before
    corrections.add("Yes.", "Oui.")
    assert served(corrections) == [("We wait.", "Patience."), ("Yes.", "Oui.")][not before :]


def test_a_row_that_does_not_reach_the_disk_is_taken_back(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    corrections = Corrections(tmp_path / "corrections.tsv", "en", "fr")
    corrections.add("We wait.", "Patience.")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(DragomanError, match="no space left"):
        corrections.add("Yes.", "Oui.")
    assert served(corrections) == [("We wait.", "Patience.")]


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such modes")
def test_a_new_file_is_private_and_a_shared_one_stays_shared(tmp_path):
    corrections = Corrections(tmp_path / "corrections.tsv", "en", "fr")
    corrections.add("Yes.", "Oui.")
    assert corrections.path.stat().st_mode & 0o777 == 0o600
    corrections.path.chmod(0o660)
    corrections.add("No.", "Non.")
    assert corrections.path.stat().st_mode & 0o777 == 0o660


def test_only_the_last_rows_of_a_long_file_are_indexed_again(tmp_path, monkeypatch):
    corrections = Corrections(tmp_path / "corrections.tsv", "en", "fr")
    corrections.add("We wait.", "Patience.")
    append(corrections.path, "".join(f"en\tfr\tRoom {n}.\tSalle {n}.\n" for n in range(1000)))
    served(corrections)
    indexed, entries_of = [], corrections_index.entries_of
    monkeypatch.setattr(
        corrections_index, "entries_of", lambda pair, way: indexed.append(pair.line) or entries_of(pair, way)
    )
    corrections.add("We wait.", "Attendons.")
    assert scripted().translate("We wait.", memory=[corrections]) == "Attendons."
    assert indexed == [1003]


@pytest.mark.parametrize("name", ["corrections.tsv", "corrections.csv"])
def test_what_is_served_is_what_the_file_holds_through_any_edits(tmp_path, monkeypatch, name):
    monkeypatch.setattr(corrections_index, "_MOST_AFTER", (900, 300, 80))
    corrections, chance = Corrections(tmp_path / name, "en", "fr"), random.Random(1)
    path = corrections.path
    for step in range(120):
        if step < 3 or chance.random() < 0.7:
            corrections.add(f"word {step}", chance.choice(["mot", '"mot', "un\nmot", "=a, b\tc"]))
        elif chance.random() < 0.5:
            path.write_text(path.read_text().replace(f"word {chance.randrange(step)}", "term", 1))
        else:
            append(path, f"last {step}" + ("," if name.endswith("csv") else "\t") + "der")
            served(corrections)
            append(path, "nier\n")
        assert served(corrections) == pairs(path)
