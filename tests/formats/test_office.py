import io

import openpyxl
import pptx
import pytest

import dragoman
from tests.documents.fakes import Identity, Reversing, Scripted, Shouting, translate_bytes
from tests.documents.office_files import changed_parts, deck, edited, orders, parts, workbook, xml, zipped

FILES = {"a.pptx": deck, "a.xlsx": lambda: workbook(orders)}


def translated(translator, name, data=None):
    return translate_bytes(translator, data or FILES[name](), name).content


def sheet(data, **options):
    return openpyxl.load_workbook(io.BytesIO(data), **options).active


@pytest.mark.parametrize("name", FILES)
def test_an_identity_gives_the_same_bytes_with_or_without_the_suffix(name):
    data = FILES[name]()
    assert translated(Identity(), name, data) == translated(Identity(), "nameless", data) == data


def test_every_text_of_a_deck_is_translated_and_its_formatting_follows():
    first, second = pptx.Presentation(io.BytesIO(translated(Shouting(), "a.pptx"))).slides
    assert first.notes_slide.notes_text_frame.text == "THANK THE TEAM."
    assert first.shapes[2].shapes[0].shapes[0].text_frame.text == "THIS TEXT IS IN A GROUP."
    assert second.shapes[1].table.cell(1, 0).text == "FRESH BREAD"
    assert second.shapes[2].chart.chart_title.text_frame.text == "THE COST OF WATER"
    slide = pptx.Presentation(io.BytesIO(translated(Reversing(), "a.pptx"))).slides[0]
    runs = slide.placeholders[1].text_frame.paragraphs[0].runs
    assert [run.text for run in runs if run.font.bold] == ["red"]
    assert [run.text for run in runs if run.hyperlink.address] == ["fast very"]


def test_a_workbook_keeps_what_its_formulas_need():
    before = FILES["a.xlsx"]()
    after = translated(Shouting(), "a.xlsx", before)
    old, new = sheet(before), sheet(after)
    assert [cell.value for cell in new["B"][5:10]] == [cell.value for cell in old["B"][5:10]]
    assert [new[cell].value for cell in ("A6", "B1", "B2", "C3")] == ["THE TOTAL", "Price", 2, "Done"]
    assert new["A8"].value == new["A3"].value
    assert new["A2"].comment.text == "BUY IT IN THE MORNING."
    assert [column.name for column in new.tables["Sales"].tableColumns] == [cell.value for cell in new[1]]
    assert b"THE COST OF FOOD" in parts(after)["xl/charts/chart1.xml"]
    assert not any("theme" in name for name in changed_parts(before, after))


def test_the_lines_of_a_cell_keep_their_own_words():
    data = workbook(lambda book, sheet: sheet.write("A1", "Red apples\ngreen pears"))
    assert sheet(translated(Reversing(), "a.xlsx", data))["A1"].value == "apples Red\npears green"


def test_a_translated_cell_never_becomes_a_formula():
    data = workbook(lambda book, sheet: sheet.write("A1", "Some words"))
    cell = sheet(translated(Scripted("=1+1"), "a.xlsx", data))["A1"]
    assert (cell.value, cell.data_type) == ("1+1", "s")


def test_a_right_to_left_target_gets_its_direction():
    hebrew = Scripted("שלום", target_language="he")
    assert sheet(translated(hebrew, "a.xlsx")).sheet_view.rightToLeft
    slide = xml(translated(hebrew, "a.pptx"), "ppt/slides/slide1.xml")
    assert {one.find("{*}pPr").get("rtl") for one in slide.iter("{*}p") if one.find("{*}r") is not None} == {
        "1"
    }


@pytest.mark.parametrize("suffix", ["pptx", "xlsx", "odt", "odp", "ods", "epub"])
@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0 and so on", "password"),
        (zipped({"other.txt": "Text"}), "ZIP archive but not"),
        (zipped({"content.xml": bytes(60 * 2**20)}), "times"),
        (b"%PDF-1.7", "document that it was made from"),
    ],
    ids=["cut", "encrypted", "other", "bomb", "pdf"],
)
def test_a_bad_archive_is_refused_and_leaves_no_output(tmp_path, suffix, data, cause):
    (path := tmp_path / f"a.{suffix}").write_bytes(data)
    with pytest.raises(dragoman.DragomanError, match=cause):
        dragoman.translate_file(Identity(), path, tmp_path / f"b.{suffix}")
    assert list(tmp_path.iterdir()) == [path]


def test_an_entity_is_never_resolved(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    data = edited(deck(), "ppt/slides/slide1.xml", "A good year", "A &s; year")
    entity = f'<!DOCTYPE x [<!ENTITY s SYSTEM "file://{tmp_path}/secret">]><p:sld '
    with pytest.raises(dragoman.DragomanError, match="slide1"):
        translated(Shouting(), "a.pptx", edited(data, "ppt/slides/slide1.xml", "<p:sld ", entity))
