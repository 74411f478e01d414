"""Glossaries that could be misread. All are model-written."""

from itertools import pairwise

import pytest

from dragoman.errors import DragomanError
from dragoman.models.config import Direction
from dragoman.translation.glossary.reading import read_terms

TERMS = [("station", "gare"), ("coffee", "café")]


@pytest.fixture
def terms(tmp_path):
    def read(content, encoding="utf-8", target="fr"):
        (tmp_path / "terms.txt").write_bytes(content.encode(encoding))
        return list(read_terms(tmp_path / "terms.txt", Direction(source="en", target=target)).wanted)

    return read


@pytest.mark.parametrize(
    "content",
    [
        "station,gare,EN,FR\ncoffee,café,EN,FR\n",
        "station,gare,EN,FR\ntea,Tee,EN,DE\ncafé,coffee,FR,EN\n",
        "English,French,station,gare\nEnglish,French,coffee,café\n",
        "Term,Translation,Language\nstation,gare,fr\ntea,Tee,de\ncoffee,café,fr\n",
        *(
            f"station{mark}gare\ncoffee{mark}café\n"
            for mark in (" = ", "=", " -> ", "=>", " → ", ": ", " - ")
        ),
        "French = English\ngare = station\ncafé = coffee\n",
        "- station → gare\n- coffee → café\n",
        "```csv\nstation,gare\ncoffee,café\n```\n",
        "Here is the list, as asked:\n\n~~~\nen\tfr\nstation\tgare\ncoffee\tcafé\n~~~\nAnything else?\n",
        "| English | French |\n|:--|---|\n| station | gare |\n| coffee | café |\n",
    ],
)
def test_the_ways_of_writing_two_terms(terms, content, caplog):
    assert terms(content) == TERMS
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("station,gare\nreference,source\ncoffee,café\n", [TERMS[0], ("reference", "source"), TERMS[1]]),
        ("en,fr\nstation,#N/A\n", [("station", "")]),
        ("Acme, Inc.\nGitHub\n", [("Acme, Inc.", ""), ("GitHub", "")]),
        ("Acme, Inc.,Acme\nstation,gare\n", [("Acme, Inc.", "Acme"), TERMS[0]]),
        ("coffee, café\nGit\nSlack\n", [TERMS[1], ("Git", ""), ("Slack", "")]),
        (
            "Mission: Impossible\nptr->next\nGit\n",
            [("Mission: Impossible", ""), ("ptr->next", ""), ("Git", "")],
        ),
        ("station = gare, quai\nGit\n", [("station", "gare, quai"), ("Git", "")]),
        ("x = 1,x égal à 1\n", [("x = 1", "x égal à 1")]),
        ('en\tfr\nstation\t"gare, quai"\ntea, hot\tthé\n', [("station", "gare, quai"), ("tea, hot", "thé")]),
    ],
)
def test_what_could_pass_for_something_else(terms, content, expected):
    assert terms(content) == expected


def test_a_doubtful_reading_is_told(terms, caplog):
    assert terms("Paris, Texas\nGit\nSlack\n")[0] == ("Paris, Texas", "")
    assert "line 1 as one name" in caplog.text
    assert terms("tea,thé\nen,fr\nstation,gare\n") == TERMS[:1]
    assert "line 1: above the header" in caplog.text
    assert terms("en,fr,note\nstation,gare,rare, mostly\n") == TERMS[:1]
    assert "line 2: 4 cells where the header has 3" in caplog.text


@pytest.mark.parametrize("row", ["red wine, dry,vin rouge sec", "red wine,vin rouge, sec"])
def test_a_term_that_was_cut_at_its_comma_is_refused(terms, row):
    with pytest.raises(DragomanError, match="line 3: 3 cells where the header has 2"):
        terms(f"en,fr\nstation,gare\n{row}\n")


@pytest.mark.parametrize(
    ("target", "page", "words"),
    [
        (
            "fr",
            "cp1252",
            ["mètre", "bête", "crème", "fièvre", "pièce", "sœur", "lèvres", "règle", "très", "rêve"],
        ),
        ("de", "cp1252", ["Straße", "Füße", "größer", "Tür"]),
        ("pl", "cp1250", ["żółty", "książka", "dziękuję"]),
        ("ru", "cp1251", ["вокзал", "город"]),
    ],
)
def test_the_languages_settle_the_code_page_of_a_few_words(terms, target, page, words):
    for first, second in pairwise(words):
        assert terms(f"one,{first}\r\ntwo,{second}\r\n", page, target) == [("one", first), ("two", second)]
