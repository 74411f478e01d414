import pytest

from dragoman.errors import DragomanError

THREE = "Good day,Guten Tag,Bonjour\nThank you,Danke,Merci\n"
PAIRS = [("Good day", "Bonjour"), ("Thank you", "Merci")]


@pytest.mark.parametrize(
    "header",
    [
        "en,de,fr",
        "eng_Latn,deu_Latn,fra_Latn",
        "English sentence,Notes,French words/sentences",
        "text_en,source,text_fr",
        "Source (en-GB),Comment,Target (fr-CA)",
        "sourceText,context,targetText",
        "English,Deutsch,Français (Canada)",
        "English,Notes,Translation",
        "en,fr-CA,fr",
    ],
)
def test_headers(read, header):
    assert read("c.csv", f"{header}\n{THREE}") == PAIRS


def test_a_header_counts_even_if_nothing_under_it_looks_like_a_sentence(read):
    pairs = [("room1", "salle1"), ("room2", "salle2")]
    assert read("c.tsv", "en\tfr\nroom1\tsalle1\nroom2\tsalle2\n", None, None) == pairs


@pytest.mark.parametrize("first", ["No\tNon", "Go.\tVa !", "French\tFrançais", "Source\tSource", "Hi\tSalut"])
@pytest.mark.parametrize("languages", [("en", "fr"), (None, None)])
def test_a_first_pair_is_not_taken_for_a_header(read, first, languages):
    assert read("c.tsv", f"{first}\nit\tce\nYes\tOui\n", *languages)[0] == tuple(first.split("\t"))


def test_id_is_indonesian_only_when_it_must_be(read):
    assert read("c.csv", "id,en,fr\nfirst,Yes,Oui\n", None, None) == [("Yes", "Oui")]
    assert read("c.csv", "id,en,fr\nYa,Yes,Oui\n", "id", "fr") == [("Ya", "Oui")]


def test_a_header_that_returns_in_joined_files(read):
    assert read("c.csv", "en,fr\nYes,Oui\nen,fr\nNo,Non\n") == [("Yes", "Oui"), ("No", "Non")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (THREE, "text in columns 1, 2, 3"),
        (f"en,de,es\n{THREE}", "holds en, de, es, but no fr"),
        (f"en,fr,French\n{THREE}", "several columns in fr"),
        (f"en,fr-FR,fr-CA\n{THREE}", "more than one of them is fr"),
        ("en,fr\nYes,Oui\nNo, sir,Non\n", "line 3: 3 cells where 2 are expected"),
    ],
)
def test_doubt_names_the_option(read, content, message):
    with pytest.raises(DragomanError, match=f"{message}.*columns="):
        read("c.csv", content)


@pytest.mark.parametrize(
    ("header", "columns"),
    [("", "1,3"), ("en,de,es\n", "1,3"), ("Title\nA,B,C\n", "a, c"), ("A,B,C\n", "1,C")],
)
def test_the_option_settles_it(read, header, columns):
    assert read("c.csv", header + THREE, columns=columns) == PAIRS


@pytest.mark.parametrize(
    ("columns", "message"),
    [("1", 'as in columns="2,3"'), ("0,1", "from 1 to 3"), ("2,2", "twice"), ("befor,after", "mean Before")],
)
def test_wrong_columns(read, columns, message):
    with pytest.raises(DragomanError, match=message):
        read("c.csv", f"Before,During,After\n{THREE}", columns=columns)


def test_bars_keep_every_line(read):
    assert read("c.txt", "a ||| b\n\nc |||\n||| d\n") == [("a", "b"), ("", ""), ("c", ""), ("", "d")]
