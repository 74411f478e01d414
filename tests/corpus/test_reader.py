import gzip
import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dragoman.corpus import parallel
from dragoman.corpus.reader import open_corpus
from dragoman.errors import DragomanError
from dragoman.formats.pairs import Pair
from tests.corpus.forms import FORMS, workbook, zipped


@pytest.fixture
def stem(write, tmp_path):
    write("train.en", "Yes\n\nNo\n")
    write("train.fr.gz", gzip.compress(b"Oui\nSi\nNon\n"))
    write("train.align", "0-0\n")
    write("train.small.en", "Other\n")
    return tmp_path / "train"


def test_a_stem_keeps_every_line_and_can_be_read_twice(stem):
    corpus = open_corpus(str(stem), "EN_us")
    assert (corpus.source_language, corpus.target_language) == ("en-US", "fr")
    assert [path.name for path in corpus.files] == ["train.en", "train.fr.gz"]
    expected = [("Yes", "Oui"), ("", "Si"), ("No", "Non")]
    assert (
        list(corpus) == list(corpus) == [Pair(*pair, f"{stem}.en", n) for n, pair in enumerate(expected, 1)]
    )


def test_a_stem_does_not_settle_the_direction_but_another_corpus_may(stem, write):
    with pytest.raises(DragomanError, match=r"holds en, fr.*source_language= and target_language="):
        open_corpus(stem)
    corpus = open_corpus([stem, write("more.csv", "fr,en\nMerci,Thanks\n")])
    assert [pair.source for pair in corpus] == ["Oui", "Si", "Non", "Merci"]


def test_a_glob_over_stems_and_languages(write):
    paths = [write(f"{stem}.{code}", f"{stem} {code}\n") for code in ("de", "en", "fr") for stem in "ab"]
    assert [pair[:2] for pair in open_corpus(paths, "en", "fr")] == [("a en", "a fr"), ("b en", "b fr")]


def test_only_the_chosen_files_of_a_stem_are_listed(stem, write):
    write("train.de", "Ja\nDoch\nNein\n")
    assert [path.name for path in open_corpus(stem, "de", "en").files] == ["train.de", "train.en"]


def test_a_file_of_pairs_named_for_both_languages(write):
    paths = [write("a.en-fr", "No ||| Non\n"), write("b.en", "Yes\n"), write("b.fr", "Oui\n")]
    assert [pair[:2] for pair in open_corpus(paths)] == [("No", "Non"), ("Yes", "Oui")]


def test_a_failed_formula_is_an_empty_cell(read):
    assert read("c.xlsx", workbook(Sheet=[("Yes", "Oui"), ("No", "#N/A")])) == [("Yes", "Oui"), ("No", "")]


def test_a_row_of_formulas_that_were_never_computed_is_reported(write):
    rows = [("en", "fr"), ("Yes", "Oui"), (None, None), ("=A2", "=B2"), ("No", "Non")]
    corpus = open_corpus(write("c.xlsx", workbook(Sheet=rows)))
    assert [pair[:2] for pair in corpus] == [("Yes", "Oui"), ("No", "Non")]
    assert dict(corpus.skipped) == {"with formulas that have no stored result": 1}


def test_sides_with_different_stems(write):
    paths = [write("news.en", "Yes\n"), write("nouvelles.fr", "Oui\n")]
    assert [pair[:2] for pair in open_corpus(paths, "fr")] == [("Oui", "Yes")]


@pytest.mark.parametrize("counted_at_once", [0, 1000])
def test_sides_of_different_length(stem, write, monkeypatch, counted_at_once):
    monkeypatch.setattr(parallel, "_COUNTED_AT_ONCE", counted_at_once)
    write("train.en", "a\n" * 5)
    with pytest.raises(DragomanError, match=r"train\.en has 5 lines but .*train\.fr\.gz has 3"):
        list(open_corpus(stem, "en", "fr"))


@pytest.mark.parametrize(
    ("name", "languages", "message"),
    [
        ("trian", ("en", "fr"), "Cannot find.*Did you mean train"),
        ("no/train", ("en", "fr"), "there is no folder"),
        ("train", ("en", "de"), "holds en, fr, but no de"),
        ("train", ("en", "en"), "both mean en"),
        ("train.small", ("en", "fr"), r"but not .*train\.small\.fr"),
        ("train.en", ("en", "fr"), "one side of a corpus"),
        (".", ("en", "fr"), "is a folder"),
        ("x" * 300, ("en", "fr"), "too long"),
    ],
)
def test_wrong_names(stem, name, languages, message):
    with pytest.raises(DragomanError, match=message):
        open_corpus(stem.parent / name, *languages)


def test_a_pipe_can_be_read_twice():
    reading, writing = os.pipe()
    os.write(writing, b"Yes\tOui\n")
    os.close(writing)
    corpus = open_corpus(f"/dev/fd/{reading}")
    os.close(reading)
    assert [pair[:2] for pair in corpus] == [pair[:2] for pair in corpus] == [("Yes", "Oui")]


def test_an_encoding_does_not_garble_the_utf8_file_beside_it(write):
    paths = [write("a.tsv", "Tea\tČaj\n".encode("cp1250")), write("b.tsv", "Yellow\tŽluťoučký\n")]
    assert [pair.target for pair in open_corpus(paths, encoding="cp1250")] == ["Čaj", "Žluťoučký"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("c.tsv", bytes(range(256)), "binary"),
        ("c.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "Save it as DOCX, PPTX or XLSX"),
        ("c.xml", '<?xml version="1.0"?><html/>', "neither TMX nor XLIFF"),
        ("c.zip", zipped({"README": "Hello"}), "neither two parallel files"),
        ("c.zip", zipped({"c.en": "a\n", "c.fr": "b\n"})[:-30], "damaged"),
        ("c.zip", zipped({"c.en": "\n" * 9_000_000, "c.fr": "b\n"}), "expands to over"),
        ("c.xlsx", zipped({"xl/workbook.xml": "<"}), "as a workbook"),
        ("c.xlsx", zipped({"xl/workbook.xml": " " * 9_000_000}), "expands to over"),
        ("c.txt", "Well, hello.\nYes, indeed.\n", "may be one side"),
        ("c.csv", "Hello.\nGoodbye.\nYes, indeed.\n", "has one column"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_files_that_are_refused(read, name, content, message):
    with pytest.raises(DragomanError, match=message):
        read(name, content)


@pytest.mark.parametrize(
    "form", ["csv, title", "tsv, Excel", "json array", "jsonl", "po", "tmx", "xliff 2", "opus"]
)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(start=st.integers(0, 600), length=st.integers(0, 20), junk=st.binary(max_size=4))
def test_damage_gives_pairs_or_a_short_message(read, form, start, length, junk):
    [(name, content)] = FORMS[form].items()
    content = content.encode() if isinstance(content, str) else content
    try:
        assert len(read(name, content[:start] + junk + content[start + length :])) > 190
    except DragomanError as error:
        assert name in str(error)
        assert "\n" not in str(error)
