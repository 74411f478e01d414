import json

import pytest

from dragoman.corpus.reader import open_corpus
from dragoman.errors import DragomanError

GOOD = '{"en": "Yes", "fr": "Oui"}\n'


def test_missing_values_are_empty_sides(read):
    assert read("c.jsonl", GOOD + '{"en": "No", "fr": null}\n\n{"fr": 5}\n') == [
        ("Yes", "Oui"),
        ("No", ""),
        ("", "5"),
    ]


def test_lists_and_other_keys(read):
    assert read("c.jsonl", '["Yes", "Oui"]\n') == [("Yes", "Oui")]
    assert read("c.jsonl", '{"q": "Yes", "a": "Oui"}\n', columns="a,q") == [("Oui", "Yes")]
    with pytest.raises(DragomanError, match=r"keys q, a.*columns="):
        read("c.jsonl", '{"q": "Yes", "a": "Oui"}\n')


@pytest.mark.parametrize(
    "bad", ['{"en": "No"', "7", '{"en": ["No"]}', '{"en": "\\ud800"}', "[" * 100_000, "9" * 5000], ids=len
)
def test_a_bad_line_is_named(read, bad):
    with pytest.raises(DragomanError, match="line 2"):
        read("c.jsonl", GOOD + bad)


def test_an_array_longer_than_its_buffer(write):
    records = [{"en": f"{number} {'x' * 500}", "fr": "y"} for number in range(4000)]
    pairs = list(open_corpus(write("c.json", json.dumps(records, indent=1))))
    assert [pair.source for pair in pairs] == [record["en"] for record in records]
    assert pairs[-1].line == 4 * 4000 - 2


@pytest.mark.parametrize("end", [GOOD.strip(), '{"en": }]'])
def test_a_broken_array(read, end):
    with pytest.raises(DragomanError, match="line 2"):
        read("c.json", f"[{GOOD.strip()},\n{end}")
