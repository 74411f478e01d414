import io
import zipfile

import pytest

from dragoman.errors import DragomanError
from dragoman.formats import archive as docx_archive
from tests.documents.fakes import Identity, Reversing, Scripted, Shouting, translate_bytes
from tests.documents.word_files import W, docx, field, outline, paragraph, part, run


def translated(translator, data):
    return translate_bytes(translator, data, name="a.docx").content


def test_a_sentence_split_over_runs_is_translated_whole():
    link = f'<w:hyperlink w:anchor="x">{run("very ", "u")}{run("fast", "u")}</w:hyperlink>'
    body = paragraph(
        run("Th"), "<w:proofErr/>", run("e "), run("r", "b"), run("ed", "b"), run(" car is "), link, run(".")
    )
    translator = Scripted("La voiture rouge est très rapide.", "0-0 1-2 2-1 3-3 4-4 5-5 6-6")
    out = translated(translator, docx(body))
    assert translator.seen == ["The red car is very fast."]
    assert outline(out) == ["La voiture {b:rouge} est <hyperlink>{u:très rapide}</hyperlink>."]


FIELD = "<fldChar><instrText><fldChar>{}<fldChar>".format


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (run("page ") + field("PAGE", run("12")) + run(" here"), f"here {FIELD('12')} page"),
        (run("see ") + field('HYPERLINK "u"', run("my site")), f"{FIELD('site my')} see"),
        (run("a b") + run("<w:tab/>") + run("c d", "i"), "b a<tab>{i:d c}"),
        (run("a b") + run('<w:br w:type="page"/>') + run("C d"), "b a<br>d C"),
        (run("<w:drawing/>") + run("a ") + run("<w:drawing/>") + run(" b"), "<drawing>b <drawing> a"),
        (run("a b") + run('<w:footnoteReference w:id="1"/>'), "b a<footnoteReference>"),
        (
            f'<w:bookmarkStart w:id="1"/>{run("a")}<w:bookmarkEnd w:id="1"/>{run(" b")}',
            "b <bookmarkStart>a<bookmarkEnd>",
        ),
        (
            f"<w:del>{run('<w:delText>x</w:delText>')}</w:del><w:ins>{run('a')}</w:ins>{run(' b')}",
            "<del>b <ins>a</ins>",
        ),
        (
            f"{run('a ')}<w:sdt><w:sdtPr/><w:sdtContent>{run('b c')}</w:sdtContent></w:sdt>",
            "<sdt><sdtContent>c b</sdtContent></sdt> a",
        ),
        (run("hidden", "vanish") + run("a b"), "{vanish:hidden}b a"),
    ],
    ids=[
        "field",
        "link field",
        "tab",
        "page",
        "pictures",
        "note",
        "bookmark",
        "changes",
        "control",
        "hidden",
    ],
)
def test_everything_else_in_a_paragraph_is_kept(content, expected):
    assert outline(translated(Reversing(), docx(paragraph(content)))) == [expected]


def test_every_part_with_text_is_translated_and_the_rest_is_copied():
    text = paragraph(run("words"))
    box = paragraph(run("outer"), run(f"<w:pict><w:txbxContent>{text}</w:txbxContent></w:pict>"))
    others = dict.fromkeys(["header", "footer", "footnotes", "endnotes", "comments"], text)
    source = docx(f"<w:tbl><w:tr><w:tc>{text}</w:tc></w:tr></w:tbl>{box}", **others)
    out = translated(Shouting(), source)
    assert outline(out) == ["WORDS", "OUTER<pict>", "WORDS"]
    assert [outline(out, name) for name in others] == [["WORDS"]] * 5
    before, after = (zipfile.ZipFile(io.BytesIO(data)) for data in (source, out))
    assert after.namelist() == before.namelist()
    assert after.read("word/media/image1.png") == before.read("word/media/image1.png")


def test_language_and_direction_follow_the_target():
    styles = (
        '<w:docDefaults><w:rPrDefault><w:rPr><w:lang w:val="en-US"/></w:rPr></w:rPrDefault></w:docDefaults>'
    )
    source = docx(
        paragraph('<w:pPr><w:pStyle/><w:jc w:val="center"/></w:pPr>', run("peace", "b")), styles=styles
    )
    assert part(translated(Scripted("paix"), source), "styles").find(".//{*}lang").get(f"{{{W}}}val") == "fr"
    for language, attribute in (("ja", "eastAsia"), ("hi", "bidi")):
        styles = part(translated(Scripted("x", target_language=language), source), "styles")
        assert styles.find(".//{*}lang").get(f"{{{W}}}{attribute}") == language
    hebrew = translated(Scripted("שלום", target_language="he"), source)
    assert [child.tag.split("}")[1] for child in part(hebrew).find(".//{*}pPr")] == ["pStyle", "bidi", "jc"]
    assert outline(hebrew) == ["{bbCsrtl:שלום}"]


def test_warnings_name_the_part_and_the_paragraph():
    source = docx("", footer=paragraph() + paragraph(run("a "), run("b", "b")))
    [warning] = translate_bytes(Scripted("x y"), source, name="a.docx").warnings
    assert warning.startswith("a.docx, footer, paragraph 2: The formatting of “b”")


def archive_of(name, content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"words", "not a DOCX file, or is damaged"),
        (docx("")[:-30], "not a DOCX file, or is damaged"),
        (docx("")[:60] + b"\xff" * 8 + docx("")[68:], "not a DOCX file, or is damaged"),
        (archive_of("content.xml", "<a/>"), "not a Word document"),
        (docx("<w:p>"), "word/document.xml, line 1: cannot read this XML"),
        (archive_of("zeros", bytes(10 * 2**20)), "times its size"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "old or password-protected"),
    ],
    ids=["text", "cut short", "damaged", "another archive", "malformed", "expanding", "old"],
)
def test_bad_files_are_refused(data, cause):
    with pytest.raises(DragomanError, match=cause):
        translated(Identity(), data)


def test_the_size_limit(monkeypatch):
    monkeypatch.setattr(docx_archive, "MAX_XML_BYTES", 1000)
    with pytest.raises(DragomanError, match="its text unpacks to more than"):
        translated(Identity(), docx(paragraph(run("word " * 300))))


def test_a_raised_citation_does_not_join_two_sentences():
    raised = run("12", 'vertAlign w:val="superscript"')
    for citation in (raised, field("ADDIN CITATION", raised)):
        out = translated(
            translator := Shouting(), docx(paragraph(run("It works."), citation, run(" It is old.")))
        )
        assert translator.seen == ["It works. It is old."]
        assert "{vertAlign:12}" in outline(out)[0].removeprefix("IT WORKS.").removesuffix(" IT IS OLD.")


def control(properties, content):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def test_a_drop_down_has_its_items_translated_and_keeps_their_values():
    items = '<w:listItem w:displayText="red" w:value="0"/><w:listItem w:value="green"/>'
    items = f"<w:dropDownList>{items}</w:dropDownList>"
    out = translated(Shouting(), docx(paragraph(run("choose "), control(items, run("red")))))
    assert outline(out) == ["CHOOSE <sdt><sdtContent>RED</sdtContent></sdt>"]
    shown = [
        (item.get(f"{{{W}}}displayText"), item.get(f"{{{W}}}value")) for item in part(out).iter("{*}listItem")
    ]
    assert shown == [("RED", "0"), ("GREEN", "green")]


def test_locked_content_stays():
    lock = '<w:lock w:val="sdtContentLocked"/>'
    body = control(lock, paragraph(run("one"))) + paragraph(run("two "), control(lock, run("three")))
    assert outline(translated(Shouting(), docx(body))) == [
        "one",
        "TWO <sdt><sdtContent>three</sdtContent></sdt>",
    ]


def test_emphasis_and_size_carry_over_to_a_complex_script_and_back():
    out = translated(Scripted("שלום"), docx(paragraph(run("Hello", "b", "i", 'sz w:val="72"'))))
    assert outline(out) == ["{bbCsiiCsszszCs:שלום}"]
    assert part(out).find(".//{*}szCs").get(f"{{{W}}}val") == "72"
    assert outline(translated(Scripted("Hello"), docx(paragraph(run("שלום", "bCs"))))) == ["{bbCs:Hello}"]
