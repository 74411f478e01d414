"""Tables that could pass for something else. All are model-written."""

import json

import pytest

from dragoman.corpus.reader import open_corpus
from dragoman.errors import DragomanError
from tests.corpus.forms import table, workbook

MIXED = [
    ("en", "fr", "Good morning.", "Bonjour."),
    ("EN", "fr-CA", "Thank you.", "Merci."),
    ("fr", "en", "Bonne nuit.", "Good night."),
    ("en", "de", "Hello.", "Hallo."),
]
PAIRS = [("Good morning.", "Bonjour."), ("Thank you.", "Merci."), ("Good night.", "Bonne nuit.")]
KEYS = ("src_lang", "tgt_lang", "src", "tgt")
NAMES = {"en": "English", "fr": "French", "de": "German"}


@pytest.mark.parametrize("row", ["English\tFrançais", "reference\tsource", "Original\tTraduction"])
@pytest.mark.parametrize("columns", [None, "1,2"])
def test_a_pair_among_pairs_is_no_header(read, row, columns):
    pairs = read("c.tsv", f"Open\tOuvrir\nSave\tEnregistrer\n{row}\nClose\tFermer\n", columns=columns)
    assert pairs == [("Open", "Ouvrir"), ("Save", "Enregistrer"), tuple(row.split("\t")), ("Close", "Fermer")]


@pytest.mark.parametrize(
    "header",
    ["fr,en", "French,English", "target,source", "Français,Anglais", "Cible,Source", "\nFrançais,English"],
)
def test_what_stands_above_a_header_is_counted_and_shown(cli, write, header):
    path = write("c.csv", f"Phrases\nAuthor,Me\n{header}\nOui,Yes\n{header.strip()}\nNon,No\n")
    outcome = cli("corpus", path, "--from", "en", "--to", "fr")
    assert outcome.out == "Yes\tOui\nNo\tNon\n"
    assert "Skipped 2 above the header" in outcome.err and 'line 2: "Author" -> "Me"' in outcome.err
    assert "Skipped 1 repeating the header" in outcome.err


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.csv", table([("source_lang", "target_lang", "source", "target"), *MIXED])),
        ("c.csv", table([("From", "To", "Source text", "Translation"), *MIXED])),
        (
            "c.csv",
            table(row[::-1] for row in [("sourceLanguage", "targetLanguage", "source", "target"), *MIXED]),
        ),
        ("c.csv", table((NAMES[a.lower()], NAMES[b[:2]], c, d) for a, b, c, d in MIXED)),
        ("c.tsv", table(((c, d, a, b) for a, b, c, d in MIXED), "\t")),
        ("c.tsv", table(((a, c, b, d) for a, b, c, d in MIXED), "\t")),
        ("c.xlsx", workbook(Sheet=MIXED)),
        ("c.jsonl", "".join(json.dumps(dict(zip(KEYS, row, strict=True))) + "\n" for row in MIXED)),
    ],
    ids=range(8),
)
def test_rows_that_name_their_own_languages(write, name, content):
    corpus = open_corpus(write(name, content), "en", "fr")
    assert [pair[:2] for pair in corpus] == PAIRS
    assert corpus.skipped == {"in other languages": 1}
    assert [pair[:2] for pair in open_corpus(write(name, content), "de", "en")] == [("Hallo.", "Hello.")]


def test_the_commonest_rows_give_the_direction(write):
    corpus = open_corpus(write("c.csv", table([MIXED[0], *MIXED])))
    assert (corpus.source_language, corpus.target_language, len(list(corpus))) == ("en", "fr", 4)
    with pytest.raises(DragomanError, match="holds en and fr, not en and es"):
        open_corpus(write("c.csv", table([MIXED[0], *MIXED])), "en", "es")


def test_named_columns_keep_their_languages(read):
    assert read("c.csv", table(MIXED), columns="4,3") == PAIRS


def test_one_column_of_languages(read):
    assert read("c.csv", "source,target,lang\nYes,Oui,fr\nYes,Ja,de\n") == [("Yes", "Oui")]


def test_languages_beside_a_single_text_are_not_the_pairs(read):
    with pytest.raises(DragomanError, match="has text in column 3"):
        read("c.csv", table([("source_lang", "target_lang", "target"), *(row[:3] for row in MIXED)]))


def test_words_that_happen_to_be_codes_name_no_language(read):
    content = "source,target,checked,kind\nred,rouge,no,adj\nfast,vite,no,adv\n"
    assert read("c.csv", content) == [("red", "rouge"), ("fast", "vite")]


@pytest.mark.parametrize("blank", ["#N/A", "#NAME?", "#VALEUR!", "#NV", "#¡DIV/0!", "Err:502", "nan", "NULL"])
def test_a_mark_for_no_value_is_an_empty_cell(read, blank):
    content = f"en,fr\nGood morning.,{blank}\n{blank},Je vous remercie.\n"
    assert read("c.csv", content) == [("Good morning.", ""), ("", "Je vous remercie.")]


def test_text_that_looks_like_such_a_mark_stays(read):
    pairs = [("NULL", "NULL"), ("None", "Aucun"), ("N/A", "S.O."), ("#win!", "#gagné!"), ("nan", "mamie")]
    assert read("c.csv", table([("en", "fr"), *pairs])) == pairs


def test_nan_in_json(read):
    assert read("c.jsonl", '{"en":"Hi.","fr":NaN}\n{"en":"Yes","fr":"Oui"}\n') == [
        ("Hi.", ""),
        ("Yes", "Oui"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        "id,text\n1,Good morning.\n2,Thank you.\n",
        "Good morning.,s1\nThank you.,s2\n",
        "key,value\nmenu.open,Open\nmenu.save,Save\n",
        "text,label\nFine.,positive\nVery good.,positive\nI like it.,positive\n",
    ],
)
def test_a_table_in_one_language_is_refused(read, content):
    with pytest.raises(DragomanError, match="one language only"):
        read("c.csv", content)
    assert read("c.csv", content, columns="1,2")
