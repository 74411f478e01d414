import subprocess
import sys

import pytest
from lxml import etree

import dragoman
from dragoman.documents.merging import extract, merge
from dragoman.errors import DragomanError
from dragoman.formats import as_document
from dragoman.formats.as_document import detect_format, read_document
from dragoman.formats.document import Original
from dragoman.formats.registry import DOCUMENTS
from dragoman.translation.results import Passage, Translation
from tests.documents.fakes import Identity, Shouting, translate_bytes
from tests.documents.word_files import docx


@pytest.mark.parametrize(
    ("name", "data", "format"),
    [
        ("A.HTM", b"", "html"),
        ("notes.txt", b"WEBVTT", "lines"),
        ("train.en", b"Hello", "lines"),
        pytest.param("upload", docx(""), "docx", id="docx"),
        ("upload", b"\xef\xbb\xbfWEBVTT\n", "vtt"),
        ("upload", "1\r\n00:00:01,000 --> 00:00:02,000".encode("utf-16"), "srt"),
        ("a.xml", b'<?xml version="1.0"?>\n<xliff version="1.2">', "xliff"),
        ("upload", b"\n<!DOCTYPE html>", "html"),
        ("upload", b'# A comment\n\nmsgid ""', "po"),
    ],
)
def test_detect_format(name, data, format):
    assert detect_format(name, data) == format


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (b"%PDF-1.7", {"name": "a.pdf"}, "it is a PDF"),
        (b'{"a": "b"}', {"name": "a.jsonl"}, "it holds data or code"),
        (b"a", {"name": "a", "format": "markdwn"}, "Did you mean markdown"),
        (b"text\n" * 5000 + b"\0\1", {"name": "a.txt"}, "binary"),
        *(
            (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", {"name": "a", "format": f}, "binary|or is damaged")
            for f in DOCUMENTS
        ),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_is_refused_before_any_translating(data, options, cause):
    with pytest.raises(DragomanError, match=cause):
        translate_bytes(translator := Identity(), data, **options)
    assert not translator.seen


def test_options_reach_the_translator_and_progress_reaches_its_total(tmp_path):
    steps, translator = [], Shouting()
    (page := tmp_path / "a").write_text("<p>a <b>b</b><p>c<p>42")
    dragoman.translate_file(
        translator, page, tmp_path / "b", format="HTML", beam=2, progress=lambda *s: steps.append(s)
    )
    assert (translator.options.beam, steps) == (2, [(0, 2), (1, 2), (2, 2)])
    with pytest.raises(TypeError, match="repair"):
        dragoman.translate_file(translator, page, tmp_path / "b", repair=False)


def test_a_document_is_read_and_written_with_no_translator():
    document = read_document(Original(b"# Title\n\nSome `code` here.\n\nTitle\n", "a.md"))
    title, sentence = extracts = extract(document)
    assert (sentence.passage, len(title.segments)) == (Passage("Some code here.", ((5, 9),)), 2)
    results = [Translation("Title", "Titre"), Translation("Some code here.", "Du code ici.", kept=((3, 7),))]
    assert merge(document, extracts, results).content == b"# Titre\n\nDu `code` ici.\n\nTitre\n"


def test_translate_file(tmp_path):
    (source := tmp_path / "a.md").write_text("# one\n")
    assert dragoman.translate_file(Shouting(), source, tmp_path / "fr" / "a.md") == []
    assert (tmp_path / "fr" / "a.md").read_text() == "# ONE\n"


@pytest.mark.parametrize(
    ("source", "output", "cause"),
    [
        ("a.txt", "a.txt", "also an input"),
        ("a.txt", ".", "is a folder"),
        ("missing.txt", "b.txt", "Cannot read"),
        ("a.po", "b.txt", "not a PO keyword"),
        ("long.txt", "b.txt", "larger than"),
    ],
)
def test_a_failure_changes_no_file(tmp_path, monkeypatch, source, output, cause):
    monkeypatch.setattr(as_document, "MAX_BYTES", 100)
    files = {"a.txt": "one", "a.po": "two", "b.txt": "old", "long.txt": "a" * 101}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(DragomanError, match=cause):
        dragoman.translate_file(translator := Shouting(), tmp_path / source, tmp_path / output)
    assert not translator.seen
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_real_subtitles_come_back_byte_for_byte(data):
    for name in ("astisub-example-in-styled.srt", "astisub-example-in.vtt"):
        content = (data / "formats" / name).read_bytes()
        assert translate_bytes(Identity(), content, name=name).content == content
        shouted = translate_bytes(Shouting(), content, name=name).content
        assert shouted != content
        assert shouted.lower() == content.lower()


@pytest.mark.parametrize(
    "name", ["okapi-AllCasesTest.po", "okapi-DrupalRussianCP1251.po", "okapi-msgctxt_notes.po"]
)
def test_real_catalogues_lose_no_line_but_their_empty_translations(data, name):
    content = (data / "formats" / name).read_bytes()
    lines = iter(translate_bytes(Identity(), content, name=name).content.splitlines(keepends=True))
    kept = [line for line in content.splitlines(keepends=True) if not line.startswith((b"#,", b"msgstr"))]
    assert all(line in lines for line in kept)


@pytest.mark.parametrize("name", ["okapi-RB-12-Test02.xlf", "okapi-segmented.xlf", "okapi-xliff2-test02.xlf"])
def test_real_xliff_gains_only_targets_that_equal_their_sources(data, name):
    content = (data / "formats" / name).read_bytes()
    root = etree.fromstring(translate_bytes(Identity(), content, name=name).content)
    for target in root.xpath("//*[@state-qualifier] | //*[@subState='dragoman:needs-review']/*[2]"):
        source = target.getprevious()
        assert [(e.text, dict(e.attrib), e.tail) for e in target] == [
            (e.text, dict(e.attrib), e.tail) for e in source
        ]
        assert target.text == source.text
        source.tail, parent = target.tail, target.getparent()
        parent.remove(target)
        etree.strip_attributes(parent, "state", "subState")
    assert etree.tostring(root, method="c14n2") == etree.tostring(etree.fromstring(content), method="c14n2")


def test_the_module_is_cheap_to_import():
    code = (
        "import sys, dragoman.documents.translate; print({'lxml', 'markdown_it', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.ini", "title=Welcome"),
        ("a.lang", "# Shop\ntitle=Welcome to our shop\nhelp = Do you need help?"),
        ("a.cnf", "en:\n  title: Welcome\n  help: Do you need help?"),
        ("a.webmanifest", '{"name": "Our shop"}'),
        ("a.ui", '<?xml version="1.0"?>\n<ui>Welcome</ui>'),
        ("a.rb", 'def greet\n  name = "Welcome"\n  puts(name);\n  x = {\n  }\nend'),
        ("a.sub", "{1}{25}Welcome home."),
    ],
)
def test_data_and_code_are_never_taken_for_prose(name, text):
    with pytest.raises(DragomanError, match="data or code") as refusal:
        detect_format(name, text.encode())
    assert "lines" not in refusal.value.remedy


def test_prose_with_signs_in_it_is_prose():
    text = b"Note: the door is open;\nTOM: Come in.\nimport duties rose.\n[Applause]\nE = mc2, he said.\n"
    assert detect_format("train.pl", text) == "lines"
    assert detect_format("page.mdoc", b"---\ntitle: A\n---\n\n# One\n") == "markdown"


def test_data_that_is_forced_through_as_lines_gets_a_warning():
    (warning,) = translate_bytes(Identity(), b'{"a": "b"}', "a.json", "lines").warnings
    assert "keys and keywords" in warning
