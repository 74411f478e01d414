"""DrawingML: the text of slides, and of shapes, charts and SmartArt in any Office file."""

from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from lxml import etree

from dragoman.formats.archive import Slot, plain_slot
from dragoman.formats.document import Original, Segment
from dragoman.formats.foreign import Labelled, foreign_holders
from dragoman.formats.office import runs
from dragoman.formats.office.runs import Style
from dragoman.formats.office.scripts import new_direction, with_region
from dragoman.text import marks
from dragoman.text.marks import Atom, Break, Node, Point, Tag, name_set
from dragoman.text.xml import Element, local_name, name_beside

_NAMESPACES = (
    "http://schemas.openxmlformats.org/drawingml/2006/main",
    "http://purl.oclc.org/ooxml/drawingml/main",
)
_PARAGRAPHS = [f"{{{namespace}}}p" for namespace in _NAMESPACES]
_PARAGRAPH_PROPERTIES = ["{*}pPr", "{*}defPPr", *(f"{{*}}lvl{level}pPr" for level in range(1, 10))]
_INVISIBLE = name_set("lang altLang dirty err noProof smtClean smtId")
_MIRRORED = {"l": "r", "r": "l"}

Place = tuple[Element, str]
"""An element that holds paragraphs, and its name for warnings."""


def drawing_slots(places: Sequence[Place], original: Original) -> list[Slot]:
    """The paragraphs of each place, and the descriptions of its pictures and links."""
    foreign = _foreign_runs(places, original)
    slots = []
    for holder, where in places:
        paragraphs = (one for one in holder.iter(*_PARAGRAPHS) if one.find("{*}r") is not None)
        slots += [_paragraph_slot(paragraph, where, foreign, original) for paragraph in paragraphs]
        for element in holder.iter("{*}cNvPr"):
            slots += [plain_slot(element, where, name) for name in ("title", "descr") if element.get(name)]
    # A run's link is copied when its paragraph is written, so its tip must be written before.
    tips = [(link, where) for holder, where in places for link in holder.iter("{*}hlinkClick")]
    return [plain_slot(link, where, "tooltip") for link, where in tips if link.get("tooltip")] + slots


def _foreign_runs(places: Sequence[Place], original: Original) -> set[Element]:
    rows = [
        Labelled(row := tuple(group), language, "".join(map(_text, row)), where)
        for holder, where in places
        for paragraph in holder.iter(*_PARAGRAPHS)
        for language, group in groupby(paragraph.iterchildren("{*}r"), key=_language)
    ]
    foreign = foreign_holders(
        original, [row for row in rows if row.language], "".join(row.text for row in rows)
    )
    return {run for row in foreign for run in row}


def _language(run: Element) -> str:
    return "" if (properties := run.find("{*}rPr")) is None else properties.get("lang", "")


def _text(run: Element) -> str:
    return run.findtext("{*}t") or ""


def _paragraph_slot(
    paragraph: Element, where: str, foreign: Collection[Hashable], original: Original
) -> Slot:
    content = [child for child in paragraph if local_name(child) not in ("pPr", "endParaRPr")]
    items: list[Node] = []
    for is_foreign, group in groupby(content, key=lambda child: child in foreign):
        row = list(map(_item, group))
        items += runs.left_alone(row) if is_foreign else row
    usual, nodes = runs.with_usual_style(items)
    segment = Segment(marks.with_citations(nodes, runs.is_raised), where)

    def write() -> None:
        for child in content:
            paragraph.remove(child)
        foreign_properties = {run.find("{*}rPr") for run in content if run in foreign}
        for style, piece in runs.as_runs(segment.nodes, usual or Style()):
            if isinstance(piece, str):
                is_foreign = style.properties in foreign_properties
                _write_run(paragraph, style, piece, None if is_foreign else original.target_language)
            else:
                paragraph.append(piece)
        paragraph.extend(paragraph.findall("{*}endParaRPr"))  # The schema wants it last.
        if direction := new_direction(original):
            _properties(paragraph, "pPr").set("rtl", str(int(direction == "rtl")))

    return Slot(segment, write)


def _item(element: Element) -> Node:
    name = local_name(element)
    if name == "r":
        return Tag(_style(element), marks.with_breaks(_text(element)))
    if name == "br":
        return Break(element)
    if name == "fld":  # The slide's number, or the date.
        return Atom(element, _text(element))
    return Atom(element) if name in ("m", "AlternateContent") else Point(element)


def _style(run: Element) -> Style:
    if (properties := run.find("{*}rPr")) is None:
        return Style()
    is_raised = properties.get("baseline", "0")[:1] not in "0-"
    style = Style(runs.look_of(properties, _INVISIBLE), properties, is_raised)
    return replace(style, is_link=properties.find("{*}hlinkClick") is not None)


def _write_run(paragraph: Element, style: Style, text: str, language: str | None) -> None:
    run = runs.new_run(paragraph, style)
    if language:
        properties = _properties(run, "rPr")
        properties.set("lang", with_region(language))
        properties.attrib.pop("err", None)  # The spelling checker's verdict on the old word.
    etree.SubElement(run, name_beside(run, "t")).text = text


def _properties(element: Element, name: str) -> Element:
    if (properties := element.find(f"{{*}}{name}")) is None:
        element.insert(0, properties := element.makeelement(name_beside(element, name)))
    return properties


def mirror(root: Element, original: Original) -> None:
    """Turn a part's tables, and align its text with the other side: here left is left in either direction."""
    if not (direction := new_direction(original)):
        return
    for properties in root.iter(*_PARAGRAPH_PROPERTIES):
        if side := _MIRRORED.get(properties.get("algn", "")):
            properties.set("algn", side)
    for paragraph in root.iter(*_PARAGRAPHS):
        if _has_default_alignment(paragraph):
            _properties(paragraph, "pPr").set("algn", "r" if direction == "rtl" else "l")
    for table in root.iter(*(f"{{{namespace}}}tbl" for namespace in _NAMESPACES)):
        _properties(table, "tblPr").set("rtl", str(int(direction == "rtl")))


def _has_default_alignment(paragraph: Element) -> bool:
    """A placeholder has its layout's, and the text of a chart is centred."""
    body, own = paragraph.getparent(), paragraph.find("{*}pPr")
    if local_name(body) != "txBody" or body.getparent().find("*/{*}nvPr/{*}ph") is not None:
        return False
    level = "0" if own is None else own.get("lvl", "0")
    listed = body.find(f"{{*}}lstStyle/{{*}}lvl{int(level) + 1}pPr") if level.isdecimal() else None
    return not any(one is not None and one.get("algn") for one in (own, listed))


def chart_labels(chart: Element) -> Iterator[Element]:
    """The names of series and categories. Most are copies of a workbook's cells."""
    for cache in chart.iter("{*}strCache", "{*}strLit", "{*}multiLvlStrCache", "{*}dlblRangeCache"):
        yield from cache.iter("{*}v")
    for path in (".//{*}tx/{*}v", ".//{*}trendline/{*}name", ".//{*}txData/{*}v", ".//{*}strDim//{*}pt"):
        yield from chart.iterfind(path)
