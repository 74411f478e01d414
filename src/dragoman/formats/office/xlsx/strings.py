"""The texts of a workbook as marks: cells, comments, and the headers and footers of pages."""

import re
from collections.abc import Iterator

from lxml import etree

from dragoman.formats.archive import Slot
from dragoman.formats.document import Original, Segment
from dragoman.formats.office import runs
from dragoman.formats.office.runs import Style
from dragoman.text import marks
from dragoman.text.marks import Atom, Break, Node, Point, Tag
from dragoman.text.xml import XML_SPACE, Element, name_beside

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_NEEDS_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)|[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_PAGE_CODE = re.compile(r"""(&(?:"[^"]*"|K[0-9A-Fa-f+-]{6}|\d+ ?|P[+-]\d+|[A-Z]))""")
_LONGEST_HEADER = 255
# Past these lengths Excel calls the workbook damaged.
_MESSAGES = {"promptTitle": 32, "prompt": 255, "errorTitle": 32, "error": 255, "tooltip": 255}


def decoded(text: str | None) -> str:
    """Excel writes the characters that XML lacks as _x000D_."""
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text or "")


def encoded(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def string_slot(string: Element, where: str, author: str | None = None) -> Slot:
    """A plain text, or runs. A comment opens with its author's name, which is not to be translated."""
    is_cell = not string.tag.endswith("}text")  # A cell wraps by itself, so its lines were ended on purpose.
    items: list[Node] = [
        Tag(_style(text.getparent().find("{*}rPr")), marks.with_breaks(decoded(text.text), is_cell or None))
        for text in string.iter("{*}t")
        if not text.getparent().tag.endswith("rPh")
    ]
    if author and items and marks.own_text(items[:1]).strip() == f"{author}:":
        items[0] = Point(items[0])
    usual, nodes = runs.with_usual_style(items)
    segment = Segment(marks.with_citations(nodes, runs.is_raised), where)

    def write() -> None:
        is_plain = string.find("{*}r") is None
        for child in list(string.iterchildren("{*}t", "{*}r", "{*}rPh")):  # rPh says how the old words sound.
            string.remove(child)
        for style, text in runs.as_runs(segment.nodes, usual or Style()):
            holder = string if is_plain else runs.new_run(string, style)
            etree.SubElement(holder, name_beside(string, "t"), {XML_SPACE: "preserve"}).text = encoded(text)
        string.extend(string.findall("{*}phoneticPr"))  # The schema wants it last.

    return Slot(segment, write)


def _style(properties: Element | None) -> Style:
    is_raised = properties is not None and properties.find("{*}vertAlign[@val='superscript']") is not None
    return Style(runs.look_of(properties), properties, is_raised)


def comment_slots(part: Element, sheet: str) -> Iterator[Slot]:
    authors = {str(number): author.text for number, author in enumerate(part.iter("{*}author"))}
    for comment in part.iter("{*}comment", "{*}threadedComment"):
        where = f"{sheet}!{comment.get('ref')}, comment"
        for text in comment.iterchildren("{*}text"):
            if len(text):
                yield string_slot(text, where, authors.get(comment.get("authorId")))
            else:
                yield _threaded_slot(text, list(comment.iter("{*}mention")), where)


def _threaded_slot(element: Element, mentions: list[Element], where: str) -> Slot:
    """A mention of a person is known by its offset in the text, in UTF-16."""
    text, position = (element.text or "").encode("utf-16-le"), 0
    segment = Segment([], where)
    spans = [(one.get("startIndex", ""), one.get("length", ""), one) for one in mentions]
    offsets = [
        (2 * int(start), 2 * int(size), one)
        for start, size, one in spans
        if start.isdecimal() and size.isdecimal()
    ]
    atoms: dict[Node, Element] = {}
    for start, size, mention in sorted(offsets, key=lambda offset: offset[0]):
        before, name = (
            text[a:b].decode("utf-16-le", "ignore") for a, b in ((position, start), (start, start + size))
        )
        segment.nodes += [*marks.with_breaks(before), Atom(name, name)]
        atoms[segment.nodes[-1]], position = mention, start + size
    segment.nodes += marks.with_breaks(text[position:].decode("utf-16-le", "ignore"))

    def write() -> None:
        element.text = marks.serialize(segment.nodes)
        for index, node in enumerate(segment.nodes):
            if node in atoms:
                atoms[node].set(
                    "startIndex", str(len(marks.serialize(segment.nodes[:index]).encode("utf-16-le")) // 2)
                )

    return Slot(segment, write)


def message_slots(sheet: Element, name: str, original: Original) -> Iterator[Slot]:
    """The texts of a sheet that are in no cell."""
    for element in sheet.iter("{*}dataValidation", "{*}hyperlink"):
        where = f"{name}!{element.get('sqref') or element.get('ref') or ''}, message"
        for attribute, longest in _MESSAGES.items():
            if text := element.get(attribute):
                segment = Segment(marks.with_breaks(decoded(text)), where)
                yield _limited(segment, element, attribute, longest, original)
    for element in sheet.iterfind("{*}headerFooter/*"):
        segment = Segment(list(_page_nodes(decoded(element.text))), f"{name}, header or footer")
        yield _limited(segment, element, None, _LONGEST_HEADER, original)


def _page_nodes(text: str) -> Iterator[Node]:
    """In "&LPage &P", &L starts the left part and &P is the page's number. Other codes set the font."""
    for index, chunk in enumerate(_PAGE_CODE.split(text.replace("&&", "\0"))):
        if not index % 2:
            yield from marks.with_breaks(chunk.replace("\0", "&"))
        elif chunk in ("&L", "&C", "&R"):
            yield Break(chunk, ends_sentence=True, is_needed=True)
        elif chunk[1] in "PNDTFAZG":
            yield Atom(chunk, {"P": "1", "N": "9"}.get(chunk[1], ""))
        else:
            yield Point(f"{chunk} " if chunk[1:].isdecimal() else chunk)  # A digit after it would be its own.


def _limited(
    segment: Segment, element: Element, attribute: str | None, longest: int, original: Original
) -> Slot:
    def write() -> None:
        text = marks.serialize(segment.nodes, str if attribute else lambda text: text.replace("&", "&&"))
        if len(text) > longest:
            original.warn(
                segment.where, f"Excel allows {longest} characters here, so the text was left as it is."
            )
        elif attribute:
            element.set(attribute, encoded(text))
        else:
            element.text = encoded(text)

    return Slot(segment, write)
