import pytest

from tests.documents.fakes import Identity, Scripted, Shouting, through, translate_bytes


def test_lines_keep_their_indentation_and_ends():
    assert through(Shouting(), "  one\r\n\n\ttwo\tsix  \rten", "lines") == "  ONE\r\n\n\tTWO\tSIX  \rTEN"


def test_text_joins_wrapped_lines_but_not_headings_or_list_items():
    text = (
        "Notes\n=====\nThe ferry to the islands and to\nOslo today.\nThanks\n\n- one thing\n  more\n- two\n"
    )
    assert through(translator := Shouting(), text, "text") == text.upper()
    assert translator.seen == [
        "Notes",
        "The ferry to the islands and to Oslo today.\nThanks",
        "one thing more\ntwo",
    ]


def test_a_paragraph_is_spread_over_the_lines_that_it_had():
    out = through(Scripted("Le bac est en retard ce soir."), "> The ferry is\n> late tonight.\n", "text")
    assert out == "> Le bac est en\n> retard ce soir.\n"
    assert through(Scripted("Non."), "It is certainly\nnot the case.\n", "text") == "Non.\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_unicode_encodings_are_kept(encoding):
    document = translate_bytes(Scripted("Été"), "Summer\n".encode(encoding), name="a.txt")
    assert (document.content, document.warnings) == ("Été\n".encode(encoding), [])


def test_a_code_page_that_cannot_hold_the_translation_gives_way_to_utf8():
    data = "Наступило тёплое лето\n".encode("cp1251")
    assert translate_bytes(Identity("ru"), data, name="a.txt").content == data
    document = translate_bytes(Scripted("Été", source_language="ru"), data, name="a.txt")
    assert document.content == "Été\n".encode()
    assert document.warnings == ["a.txt: The original is in cp1251, but the translation is written in UTF-8."]


def test_a_named_code_page_is_kept_when_it_can_be():
    assert (
        translate_bytes(Scripted("Été"), b"Summer", name="a.txt", encoding="cp1252").content == b"\xc9t\xe9"
    )
