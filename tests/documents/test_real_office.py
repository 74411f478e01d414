"""Office files and books that their real tools wrote, and whose translations those tools must accept."""

import csv
import shutil
import subprocess
from pathlib import Path

import pytest
import regex

import dragoman
from tests.documents.fakes import Careless, Identity, Scripted, Shouting
from tests.documents.office_files import deck, edited, orders, parts, workbook, xml

pytestmark = pytest.mark.slow

BOOK = """---
title: The red car
author: A. Writer
lang: en
---

# The first day

The **red** car is [very fast](#the-end).[^1] Run `make` & wait.

[^1]: It is also new.

# The end

> We go home.
"""
OFFICE = ["pptx", "xlsx", "odt", "odp", "ods", "again.pptx", "again.xlsx"]


def tool(*command):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed: run .ci/install-system-packages")
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def files(convert, tmp_path_factory):
    """By python-pptx and XlsxWriter, and the others by LibreOffice."""
    folder = tmp_path_factory.mktemp("made")
    (folder / "deck.pptx").write_bytes(deck())
    (folder / "orders.xlsx").write_bytes(workbook(orders))
    made = {"pptx": folder / "deck.pptx", "xlsx": folder / "orders.xlsx"}
    made |= {"odp": convert(made["pptx"], "odp"), "ods": convert(made["xlsx"], "ods")}
    made |= {"again.pptx": convert(made["odp"], "pptx"), "again.xlsx": convert(made["ods"], "xlsx")}
    return made | {"odt": convert(Path(__file__).with_name("report.fodt"), "odt")}


def translated(translator, path, folder):
    dragoman.translate_file(translator, path, output := folder / f"{type(translator).__name__}{path.suffix}")
    return output


@pytest.mark.parametrize("kind", OFFICE)
def test_libreoffice_shows_the_translation_of_every_word(files, convert, tmp_path, kind):
    source = files[kind]
    assert translated(Identity(), source, tmp_path).read_bytes() == source.read_bytes()
    before, after = (
        tool("pdftotext", convert(path, "pdf"), "-")
        for path in (source, translated(Shouting(), source, tmp_path))
    )
    assert sorted(after.upper().split()) == sorted(before.upper().split())
    needed_by_formulas = {"Price", "Open", "Done", "Red", "wine"} if kind.endswith(("xlsx", "ods")) else set()
    if kind in ("ods", "again.xlsx"):  # LibreOffice stores the name of a chart's series as a formula.
        needed_by_formulas |= {"The", "cost"}
    assert set(regex.findall(r"\w*\p{Ll}\w*", after)) <= needed_by_formulas


@pytest.mark.parametrize("kind", ["xlsx", "ods"])
def test_formulas_give_the_same_numbers_after_a_careless_translation(files, convert, tmp_path, kind):
    def numbers(path):
        with convert(path, "csv").open() as file:
            return [row[1] for row in csv.reader(file)][1:8]

    assert numbers(translated(Careless(), files[kind], tmp_path)) == numbers(files[kind])


@pytest.mark.parametrize("kind", ["odt", "odp", "ods"])
def test_an_opendocument_file_turns_for_hebrew_and_goes_through_review(files, tmp_path, kind):
    hebrew = parts(translated(Scripted("שלום", target_language="he"), files[kind], tmp_path).read_bytes())
    assert b'writing-mode="rl-tb"' in hebrew["styles.xml"]
    assert next(iter(hebrew)) == "mimetype"
    dragoman.translate_file(Shouting(), files[kind], tmp_path / "a.xlf")
    dragoman.apply_review(files[kind], tmp_path / "a.xlf", reviewed := tmp_path / f"a.{kind}")
    assert parts(reviewed.read_bytes()) == parts(translated(Shouting(), files[kind], tmp_path).read_bytes())


def test_an_encrypted_opendocument_file_is_refused(files, tmp_path):
    sealed = "<manifest:encryption-data/></manifest:manifest>"
    data = edited(files["odt"].read_bytes(), "META-INF/manifest.xml", "</manifest:manifest>", sealed)
    (path := tmp_path / "a.odt").write_bytes(data)
    with pytest.raises(dragoman.DragomanError, match="encrypted"):
        translated(Identity(), path, tmp_path)


@pytest.mark.parametrize("version", ["epub2", "epub3"])
def test_a_translated_book_passes_epubcheck(t5, tmp_path, version):
    (tmp_path / "book.md").write_text(BOOK)
    tool("pandoc", tmp_path / "book.md", "-t", version, "-o", book := tmp_path / "book.epub")
    assert translated(Identity(), book, tmp_path).read_bytes() == book.read_bytes()
    for translator in (t5, Careless(), Scripted("שלום", target_language="he")):
        tool("java", "-jar", shutil.which("epubcheck"), translated(translator, book, tmp_path))
    french = (tmp_path / "Translator.epub").read_bytes()
    about = [
        xml(french, "EPUB/content.opf").findtext(f".//{{*}}{name}")
        for name in ("title", "language", "creator")
    ]
    assert about == ["La voiture rouge", "fr", "A. Writer"]
    assert "Le premier jour" in parts(french)["EPUB/toc.ncx"].decode()
    assert "voiture <strong>rouge</strong>" in parts(french)["EPUB/text/ch001.xhtml"].decode()
