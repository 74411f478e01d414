"""XLIFF 1.2 and 2: fill the empty targets, with their inline codes and a state that asks for review."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from itertools import groupby

from lxml import etree

from dragoman.formats.document import Document, Original, Segment
from dragoman.formats.foreign import Labelled, foreign_holders
from dragoman.formats.xliff.codes import SourceReader, fixed_codes, write_nodes
from dragoman.formats.xliff.merging import Merging, is_gone
from dragoman.formats.xliff.review import mark
from dragoman.formats.xliff.units import (
    UNITS,
    Parsed,
    context_of,
    is_locked,
    is_to_translate,
    languages_of,
    parse_xliff,
    parts_of,
    sentence_markers,
    side_of,
    standing_of,
)
from dragoman.text import languages, marks
from dragoman.text.xml import XML_LANG, XML_SPACE, Element, inherited, local_name


@dataclass
class _Blank:
    """An empty target, or an empty segment within one, and the text to fill it with."""

    unit: Element
    source: Element
    element: Element
    segment: Segment


def read_xliff(original: Original) -> Document:
    root = (parsed := parse_xliff(original)).tree.getroot()
    merging = Merging(root, existing_root(original), original, has_ids=True)
    files = _files_to_fill(root, original)
    units = [unit for one in files for unit in one.iter(*UNITS) if not (is_locked(unit) or is_gone(unit))]
    foreign = _foreign_sources(units, original)
    blanks = [(unit, blank) for unit in units for blank in _blanks(unit, foreign)]
    merging.claim_others(root, {unit for unit, _ in blanks})
    if not blanks and not original.update.data:
        original.warn("", "No target is empty and open to translation, so nothing was translated.")
        merging.finish()
        return Document(original, [], lambda: original.data)
    _settle_languages(root, files, original)
    return _document(original, [blank for _, blank in blanks], merging, parsed)


def existing_root(original: Original) -> Element | None:
    if not original.update.data:
        return None
    with original.reading_output() as output:
        return parse_xliff(output).tree.getroot()


def _document(original: Original, blanks: list[_Blank], merging: Merging, parsed: Parsed) -> Document:
    file, declaration, tree = parsed
    root = tree.getroot()

    def write() -> bytes:
        for blank in blanks:
            _fill(blank)
            _keep_order(blank, original)
            _check_length(blank, original)
        _fill_ignorables(root, {blank.unit for blank in blanks})
        for unit, own in groupby(blanks, key=lambda blank: blank.unit):
            mark(unit, [(blank.element, blank.segment) for blank in own])
        merging.finish()
        text = etree.tostring(tree, encoding="unicode").replace("\n", file.line_end)
        return file.encode_with_references(declaration + text + file.text[len(file.text.rstrip()) :])

    return Document(original, [blank.segment for blank in blanks], write)


def _files_to_fill(root: Element, original: Original) -> list[Element]:
    """In version 1.2 each <file> has its own target language, and they may differ."""
    files, target = list(root.iter("{*}file")) or [root], original.target_language or ""
    others = [one for one in files if not languages.matches(languages_of(one)[1] or target, target)]
    if not target or len(others) == len(files):
        return files
    for other in others:
        language = languages_of(other)[1]
        original.warn(f"line {other.sourceline}", f"This <file> is for {language}, so it was left as it is.")
    return [one for one in files if one not in others]


def _foreign_sources(units: list[Element], original: Original) -> set[Element]:
    sources = [source for unit in units for source in unit.iterfind("{*}source")]
    labelled = [
        Labelled(source.getparent(), source.get(XML_LANG, ""), _text(source), f"line {source.sourceline}")
        for source in sources
    ]
    return foreign_holders(original, labelled, "".join(one.text for one in labelled))


def _blanks(unit: Element, foreign: set[Element]) -> Iterator[_Blank]:
    translates = is_to_translate(unit)
    reader, context = SourceReader(translates), context_of(unit)
    for part in parts_of(unit, with_ignorables=True):
        source = side_of(part, "seg-source")
        source = side_of(part, "source") if source is None else source
        if source is None or _is_empty(source):
            continue
        line_ends_sentence = None if inherited(source, XML_SPACE) == "preserve" else False
        segments = {
            one: Segment(
                reader.read(one, line_ends_sentence),
                f"line {part.sourceline}, unit {unit.get('id')}",
                context=context,
            )
            for one in sentence_markers(source).values() or [source]
        }
        has_text = translates or any(marks.has_letters(segment.nodes) for segment in segments.values())
        is_open = local_name(part) != "ignorable" and part not in foreign and not is_locked(part)
        if has_text and is_open:
            yield from (_Blank(part, one, place, segments[one]) for one, place in _empty_places(part, source))


def _empty_places(part: Element, source: Element) -> Iterator[tuple[Element, Element]]:
    """Each source, or sentence of one, that has no translation yet, and the element that is to hold it."""
    target = side_of(part, "target")
    target = _new_target(source) if target is None else target
    if is_locked(target):
        return
    # Some tools fill a target with its source, and say by its state that it is no translation.
    is_new = standing_of(part) == "unstarted"

    def is_blank(place: Element, own_source: Element) -> bool:
        return _is_empty(place) or (is_new and _text(place) == _text(own_source))

    markers = sentence_markers(source)
    if not sentence_markers(target) and is_blank(target, source):
        if not markers:
            yield source, target
            return
        _copy_content(source, target)
        for marker in sentence_markers(target).values():
            _clear(marker)
    locked = {one.get("id", "").replace(" ", "_x0020_") for one in part.iter("{*}seg") if is_locked(one)}
    for number, place in sentence_markers(target).items():
        if number in markers and number not in locked and is_blank(place, markers[number]):
            yield markers[number], place


def _text(element: Element) -> str:
    return element.xpath("string()").strip()


def _is_empty(element: Element) -> bool:
    """Whether it has no text and no code. Comments and the markers of segments are neither."""
    has_code = any(inner.get("mtype") != "seg" for inner in element.iterdescendants("{*}*"))
    return not has_code and not _text(element)


def _new_target(source: Element) -> Element:
    target = source.makeelement(source.tag.removesuffix(local_name(source)) + "target")
    if source.get(XML_SPACE):
        target.set(XML_SPACE, source.get(XML_SPACE))
    previous = source.getprevious()
    indentation = source.getparent().text if previous is None else previous.tail
    target.tail, source.tail = source.tail, indentation
    source.addnext(target)
    return target


def _clear(element: Element) -> None:
    element.text, element[:] = None, []


def _copy_content(source: Element, target: Element) -> None:
    target.text, target[:] = source.text, [deepcopy(child) for child in source]


def _fill(blank: _Blank) -> None:
    _clear(blank.element)
    write_nodes(blank.element, blank.segment.nodes)


def _fill_ignorables(root: Element, filled: set[Element]) -> None:
    """Some tools join only the targets, and would lose the space between two segments."""
    for source in root.iterfind(".//{*}ignorable/{*}source"):
        ignorable = source.getparent()
        was_filled = ignorable.getprevious() in filled or ignorable.getnext() in filled
        if was_filled and ignorable.find("{*}target") is None:
            _copy_content(source, _new_target(source))


def _keep_order(blank: _Blank, original: Original) -> None:
    """Codes that may not be reordered swap back, and so may stand around each other's words."""
    wanted, written = fixed_codes(blank.source), fixed_codes(blank.element)
    if [dict(code.attrib) for code in wanted] == [dict(code.attrib) for code in written]:
        return
    if [code.tag for code in wanted] == [code.tag for code in written]:
        for code, model in zip(written, wanted, strict=True):
            code.attrib.clear()
            code.attrib.update(model.attrib)
        remedy = "They were put back in their first order: check them."
    else:
        _copy_content(blank.source, blank.element)
        remedy = "The text was left as it is."
    original.warn(blank.segment.where, f"The translation reorders codes that must keep their order. {remedy}")


def _check_length(blank: _Blank, original: Original) -> None:
    """A width in pixels, which is the default, depends on a font that the file does not name."""
    text = _text(blank.unit.find("{*}target"))
    sizes = {"maxbytes": len(text.encode())}
    if inherited(blank.unit, "size-unit") in ("char", "glyph"):
        sizes["maxwidth"] = len(text)
    for attribute, size in sizes.items():
        if (limit := inherited(blank.unit, attribute) or "").isdecimal() and size > int(limit[:9]):
            notice = f"The translation takes {size}, and its {attribute} is {limit}. Shorten it."
            original.warn(blank.segment.where, notice)


def _settle_languages(root: Element, files: list[Element], original: Original) -> None:
    is_version_2 = root.get("version", "").startswith("2") or "srcLang" in root.attrib
    attributes = ("srcLang", "trgLang") if is_version_2 else ("source-language", "target-language")
    ours = (original.source_language, original.target_language)
    for holder in [root] if is_version_2 else files:
        for attribute, language in zip(attributes, ours, strict=True):
            if language and not holder.get(attribute):
                holder.set(attribute, language)
            elif language and not languages.matches(stated := holder.get(attribute), language):
                original.warn(
                    f"line {holder.sourceline}",
                    f"Its {attribute} is {stated}, but the model's is {language}.",
                )
