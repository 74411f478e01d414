import pytest

from dragoman.errors import DragomanError
from dragoman.text.xml import parse_xml, stream_xml


def whole(text):
    return [element.text for element in parse_xml(text.encode(), "f").iter("u")]


def streamed(text):
    pieces = [text[start : start + 50] for start in range(0, len(text), 50)]
    return [element.text for element in stream_xml(pieces, "f", ["u"])]


both = pytest.mark.parametrize("read", [whole, streamed])


@both
def test_a_documents_own_entities_are_expanded(read):
    assert read('<!DOCTYPE r [<!ENTITY e "é">]><r><u>&e;&amp;</u><u>b</u></r>') == ["é&", "b"]


@both
def test_malformed_xml_gives_its_line(read):
    with pytest.raises(DragomanError, match="f, line 3"):
        read("<r>\n<u>a</u>\n<u>b</r>")


@both
@pytest.mark.parametrize(
    "doctype",
    [
        '<!DOCTYPE r [<!ENTITY e SYSTEM "{}/text">]>',
        '<!DOCTYPE r SYSTEM "{}/dtd">',
        '<!DOCTYPE r [<!ENTITY % d SYSTEM "{}/dtd"> %d;]>',
    ],
)
def test_other_files_are_never_read(read, doctype, tmp_path):
    (tmp_path / "text").write_text("private")
    (tmp_path / "dtd").write_text('<!ENTITY e "private">')
    with pytest.raises(DragomanError, match="line 1"):
        read(doctype.format(tmp_path.as_uri()) + "<r><u>&e;</u></r>")


@both
def test_entities_cannot_multiply(read):
    levels = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    with pytest.raises(DragomanError, match="entities expand past the limit"):
        read(f'<!DOCTYPE r [<!ENTITY e0 "laugh">{levels}]><r><u>&e9;</u></r>')


@both
def test_depth_is_bounded(read):
    assert read("<r>" * 200 + "<u>a</u>" + "</r>" * 200) == ["a"]
    with pytest.raises(DragomanError, match="nested past the limit"):
        read("<r>" * 300 + "</r>" * 300)


def test_streaming_forgets_what_it_has_yielded():
    pieces = ["<r>", *["<g><note/><u>a</u></g>"] * 1000, "</r>"]
    sizes = [len(list(unit.getroottree().iter())) for unit in stream_xml(pieces, "f", ["u"])]
    assert len(sizes) == 1000
    assert max(sizes) < 10
