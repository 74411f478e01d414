import re

import pytest

import dragoman
from tests.documents import office_files
from tests.documents.catalogue_files import CATALOGUES
from tests.documents.fakes import Reversing, Shouting
from tests.formats.test_po import TEMPLATE
from tests.formats.test_subtitles import srt

PAGE = '<p>The <b>red</b> car is <a href="/x">very fast</a>.</p>\n<p><i>Run <code>make</code> now.</i></p>\n'
TEXTS = CATALOGUES | {
    "a.html": PAGE,
    "a.md": "# A title\n\n- The **red** car is in\n  the [file](x) `cars.txt`.\n",
    "a.txt": "  One line.\tTwo.\n\nOne line.\n",
    "a.srt": srt("The <i>red</i>", "car is very fast."),
    "a.po": TEMPLATE,
}
FILES = {name: text.encode for name, text in TEXTS.items()} | {
    "a.pptx": office_files.deck,
    "a.xlsx": lambda: office_files.workbook(office_files.orders),
}


@pytest.fixture
def export(tmp_path):
    def run(name, data, translator=None):
        (tmp_path / name).write_bytes(data)
        dragoman.translate_file(translator or Shouting(), tmp_path / name, tmp_path / "review.xlf")
        return tmp_path / name, tmp_path / "review.xlf", tmp_path / f"out-{name}"

    return run


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("translator", [Shouting, Reversing])
def test_unedited_drafts_give_what_a_direct_translation_does(export, tmp_path, name, translator):
    source, review, output = export(name, FILES[name](), translator())
    dragoman.apply_review(source, review, output)
    dragoman.translate_file(translator(), source, direct := tmp_path / f"direct-{name}")
    read = office_files.parts if name.endswith("x") else bytes
    assert read(output.read_bytes()) == read(direct.read_bytes())


def test_the_command_writes_codes_and_takes_edits_back_with_no_model(cli, tmp_path, monkeypatch):
    (source := tmp_path / "a.html").write_text(PAGE)
    review = tmp_path / "a.xlf"
    assert cli("translate", "-i", source, "-o", review).status == 0
    text = review.read_text()
    assert '<source>The <g id="1">red</g> car is <g id="2">very fast</g>.</source>' in text
    assert '<source>Run <x id="1" equiv-text="make"/> now.</source>' in text
    # As a CAT tool may save them: in sentences, and with each end of a code apart.
    targets = [
        '<mrk mtype="seg" mid="1"><bpt id="2"/>Vite<ept id="2"/>, la &lt;<g id="1">rouge</g>&gt;.</mrk>',
        '<ph id="1">make</ph> !',
    ]
    review.write_text(re.sub("(<target[^>]*>).*(?=</target>)", lambda one: one[1] + targets.pop(0), text))
    monkeypatch.setattr(dragoman.Translator, "load", None)
    assert cli("translate", "-i", source, "--reviewed", review).out == (
        '<p><a href="/x">Vite</a>, la &lt;<b>rouge</b>&gt;.</p>\n<p><i><code>make</code> !</i></p>\n'
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('RUN <x id="1" equiv-text="make"/>', "RUN", r"Segment 2 \(line 2\): code 1 is missing"),
        ('RUN <x id="1"', 'RUN <x id="1"/><x id="1"', "Segment 2 .*code 1 stands twice"),
        ("NOW", '<x id="7"/>', "Segment 2 .*code 7 is not in the source"),
        ('<g id="2">VERY FAST</g>', '<bx id="2"/>VERY FAST', "Segment 1 .*code 2 has lost an end"),
        ('<g id="2">VERY FAST</g>', "VERY FAST", "Segment 1 .*code 2 is missing"),
        ("</body>", "", "cannot read this XML"),
    ],
)
def test_a_broken_code_is_named_by_its_segment(export, old, new, cause):
    source, review, output = export("a.html", PAGE.encode())
    edit(review, old, new)
    with pytest.raises(dragoman.DragomanError, match=cause):
        dragoman.apply_review(source, review, output)
    assert not output.exists()


def test_a_changed_source_is_named_and_a_moved_one_is_found(export):
    source, review, output = export("a.txt", b"One cat.\nTwo dogs.\n")
    source.write_text("Two dogs.\nOne cat.\n")
    assert dragoman.apply_review(source, review, output) == []
    assert output.read_text() == "TWO DOGS.\nONE CAT.\n"
    source.write_text("One cat.\nThree dogs.\n")
    with pytest.raises(
        dragoman.DragomanError, match=r"line 2, is new or has changed.*\n  Segment 2 is no longer"
    ):
        dragoman.apply_review(source, review, output)


def test_an_empty_target_is_reported_and_no_input_is_overwritten(export):
    source, review, output = export("a.txt", b"One cat.\n")
    edit(review, "ONE CAT.", "")
    assert "Segment 1 has no translation" in dragoman.apply_review(source, review, output)[0]
    for input in (source, review):
        with pytest.raises(dragoman.DragomanError, match="also an input"):
            dragoman.apply_review(source, review, input)


def test_only_what_a_person_edited_loses_fuzzy_or_replaces_a_translation(export):
    source, review, output = export("a.po", b'msgid "Cat"\nmsgstr ""\n\nmsgid "Dog"\nmsgstr ""\n')
    edit(review, "CAT", "Chat")
    dragoman.apply_review(source, review, output)
    assert output.read_text().endswith(
        '\n\nmsgid "Cat"\nmsgstr "Chat"\n\n#, fuzzy\nmsgid "Dog"\nmsgstr "DOG"\n'
    )
    review.unlink()
    source, review, output = export("a.properties", b"a=Cat\nb=Dog\n")
    edit(review, "CAT", "Chat")
    output.write_text("a=Minou\nb=Chien\n")
    dragoman.apply_review(source, review, output)
    assert output.read_text() == "a=Chat\nb=Chien\n"
