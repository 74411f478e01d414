from concurrent.futures import ThreadPoolExecutor

import pytest

from dragoman import DragomanError
from dragoman.corpus.reader import open_corpus
from dragoman.translation.memory.corrections import Corrections
from tests.translation.scripted import scripted


def pairs(path, source="en", target="fr"):
    return [(pair.source, pair.target) for pair in open_corpus(path, source, target)]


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
