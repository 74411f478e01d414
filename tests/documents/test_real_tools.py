"""Documents through a real model, and into LibreOffice."""

import subprocess
from pathlib import Path

import polib
import pytest
import regex
from lxml import etree

import dragoman
from tests.documents.fakes import Cipher, rot13, through
from tests.documents.word_files import outline
from tests.formats.test_po import TEMPLATE, check_with_msgfmt
from tests.formats.test_subtitles import srt
from tests.formats.test_xliff import unit, version_1

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def report(convert):
    return convert(Path(__file__).with_name("report.fodt"), "docx")


def rendered(convert, path):
    """For each page, its lines from top to bottom: (top, height, text)."""
    boxes = subprocess.check_output(["pdftotext", "-bbox", convert(path, "pdf"), "-"])
    pages = []
    for page in etree.fromstring(boxes).iter("{*}page"):
        lines = []
        for word in sorted(page, key=lambda word: float(word.get("yMin"))):
            top, bottom = float(word.get("yMin")), float(word.get("yMax"))
            if not lines or top > lines[-1][0] + 8:
                lines.append((top, bottom - top, []))
            lines[-1][2].append(word.text)
        pages.append([(top, height, " ".join(words)) for top, height, words in lines])
    return pages


def test_a_translated_docx_has_the_layout_of_its_source(convert, report, tmp_path):
    assert dragoman.translate_file(Cipher(), report, tmp_path / "cipher.docx") == []
    before, after = rendered(convert, report), rendered(convert, tmp_path / "cipher.docx")
    assert [len(page) for page in after] == [len(page) for page in before]
    for old, new in zip(
        *([line for page in pages for line in page] for pages in (before, after)), strict=True
    ):
        assert new[:2] == pytest.approx(old[:2], abs=0.5)
        assert sorted(new[2].split()) == sorted(rot13(old[2]).split())


def test_a_docx_in_french(t5, convert, report, tmp_path):
    dragoman.translate_file(t5, report, output := tmp_path / "french.docx")
    paragraphs = outline(output.read_bytes())
    assert regex.search(
        r"voiture \{b\w*:rouge\} est <hyperlink>\{\w+:très rapide\}</hyperlink>", paragraphs[1]
    )
    assert regex.search(r"\{i\w*:verte\}", paragraphs[2])
    before, after = rendered(convert, report), rendered(convert, output)
    assert len(after) == len(before) == 2
    for old, new in zip(before, after, strict=True):
        for line in (0, 1, -1):  # The header, the first line of the body, and the footer.
            assert new[line][:2] == pytest.approx(old[line][:2], abs=0.5)
            assert new[line][2] != old[line][2]


def test_html_tags_land_on_the_french_words(t5):
    out = through(t5, 'The <b>red</b> car is <a href="/x">very fast</a>.', "html")
    assert out == 'La voiture <b>rouge</b> est <a href="/x">très rapide</a>.'


def test_markdown_in_french(t5):
    out = through(t5, "- The **red** car is in\n  the file `cars.txt`.\n", "markdown")
    assert regex.fullmatch(r"- La voiture \*\*rouge\*\* [^\n]+\n  [^\n]*`cars.txt`\.\n", out)


def test_xliff_in_french(t5):
    out = through(
        t5, version_1(unit('<source>Put <x id="1"/> in the <g id="2">red</g> car.</source>')), "xliff"
    )
    assert regex.search(r'<target.*<x id="1"/>.* voiture <g id="2">rouge</g>', out)


def test_a_sentence_over_two_cues_in_french(t5):
    out = through(t5, srt("The red", "car is very fast."), "srt")
    assert out in (srt("La voiture", "rouge est très rapide."), srt("La voiture rouge", "est très rapide."))


def test_a_catalogue_in_french_passes_msgfmt(t5):
    out = through(t5, TEMPLATE, "po")
    assert polib.pofile(out).find("One file").msgstr_plural[1] == "%d fichiers"
    check_with_msgfmt(out.encode())
