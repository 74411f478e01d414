"""A file is the same thing to a corpus as to a document."""

import pytest

from dragoman.errors import DragomanError
from dragoman.formats.as_document import detect_format
from dragoman.formats.as_pairs import format_of_pairs
from dragoman.formats.bilingual import ReadingOptions
from dragoman.formats.inputs import Input
from tests.documents.fakes import Identity, Shouting, translate_bytes
from tests.documents.updating.sources import SOURCES

LICENCE = "Free for any use.\n" * 500


def xliff(source, target=""):
    unit = f'<trans-unit id="1"><source>{source}</source>{target}</trans-unit>'
    return (
        f'<xliff version="1.2"><file source-language="en" target-language="fr">{unit}</file></xliff>'.encode()
    )


@pytest.mark.parametrize("name", ["upload", "a.xml", "a.json"])
@pytest.mark.parametrize(
    ("data", "format"),
    [
        (f"<?xml version='1.0'?><!-- <TS> {LICENCE} -->".encode() + xliff("Cat"), "xliff"),
        (b"<!DOCTYPE TS [<!ENTITY a '<xliff >'>]>" + SOURCES["a.ts"]({"k1": "Cat"}), "qt"),
        ((LICENCE.replace("Free", "# Free") + 'msgid ""').encode("utf-16"), "po"),
        (SOURCES["a.xlsx"]({"k1": "Cat"}), "xlsx"),
    ],
    ids=["xliff", "qt", "po", "xlsx"],
)
def test_syntax_outranks_a_suffix(write, name, data, format):
    assert detect_format(name, data) == format_of_pairs(Input(write(name, data)), ReadingOptions()) == format


@pytest.mark.parametrize(("name", "cause"), [("a.ods", "document in ODS"), ("a.docx", "document in DOCX")])
def test_a_document_is_no_corpus(read, name, cause):
    with pytest.raises(DragomanError, match=cause):
        read(name, SOURCES[name]({"k1": "Cat"}))


@pytest.mark.parametrize(
    "source",
    [
        'The <mrk mtype="x-sdl-deleted">old </mrk>red car',
        'The<ph id="1">&lt;br/&gt;</ph>red car',
        'The<x id="1" ctype="x-tab"/>red car',
    ],
)
def test_the_model_and_a_memory_read_the_same_words(read, source):
    translate_bytes(translator := Identity(), xliff(source), name="a.xlf")
    [(stored, _)] = read("a.xlf", xliff(source, "<target>La voiture rouge</target>"))
    assert translator.seen == [stored] == ["The red car"]


@pytest.mark.parametrize("name", ["one.xlf", "two.xlf"])
def test_the_machines_draft_is_no_pair_until_it_is_reviewed(read, name):
    draft = translate_bytes(Shouting(), SOURCES[name]({"k1": "Cat"}), name=name).content.decode()
    assert read(name, draft) == []
    reviewed = draft.replace('"needs-review-translation"', '"final"').replace('"translated"', '"reviewed"')
    assert read(name, reviewed) == [("Cat", "CAT")]
