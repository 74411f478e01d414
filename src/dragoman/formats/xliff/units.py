"""What a unit of XLIFF 1.2 or 2 holds and says. Documents, pairs and reviews all read it through here.

A *part* has one source and one target: it is a whole unit in 1.2, and a segment in 2.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from lxml import etree

from dragoman.formats.document import Original
from dragoman.formats.textfile import TextFile
from dragoman.text.xml import XML_LANG, Element, declared_encoding, inherited, local_name, parse_xml

UNIT_NAMES = ("trans-unit", "unit")
UNITS = tuple(f"{{*}}{name}" for name in UNIT_NAMES)
NEEDS_REVIEW = "dragoman:needs-review"  # Version 2 has no such state, so this qualifies "translated".

Standing = Literal["unstarted", "draft", "confirmed", "unstated"]

_UNSTARTED = ("new", "needs-translation", "initial")
_LOCKED = ("final", "signed-off")
_CONFIRMED = ("translated", "reviewed", *_LOCKED)
_GUESSES = ("fuzzy-match", "mt-suggestion", "tm-suggestion", "leveraged-mt")
_DECLARATION = re.compile(r"\s*(<\?xml\s[^>]*\?>\s*)?")


class Parsed(NamedTuple):
    file: TextFile
    declaration: str
    tree: etree._ElementTree


def parse_xliff(original: Original) -> Parsed:
    """A whole file, to be written back. `xml_segments.elements` streams the units of one of any size."""
    file = TextFile(original, declared_encoding(original.data))
    declaration = match[0] if (match := _DECLARATION.match(file.text)) else ""
    body = "\n" * declaration.count("\n") + file.text[len(declaration) :]
    root = (tree := parse_xml(body.encode(), original.name)).getroot()
    if local_name(root) != "xliff":
        raise original.refuse(f"it is XML, but its root is <{local_name(root)}> and not <xliff>.")
    return Parsed(file, declaration, tree)


def parts_of(unit: Element, with_ignorables: bool = False) -> list[Element]:
    if local_name(unit) == "trans-unit":
        return [unit]
    return list(unit.iterchildren("{*}segment", *["{*}ignorable"] * with_ignorables))


def side_of(part: Element, name: str) -> Element | None:
    """A direct child only: those deeper down are suggestions, as in <alt-trans>."""
    return next(part.iterchildren(f"{{*}}{name}"), None)


def sentence_markers(side: Element | None) -> dict[str | None, Element]:
    """XLIFF 1.2 marks the sentences within a unit, and numbers them alike on both sides."""
    markers = () if side is None else side.iter("{*}mrk")
    return {marker.get("mid"): marker for marker in markers if marker.get("mtype") == "seg"}


def sentences_of(part: Element) -> Iterator[tuple[Element | None, Element | None]]:
    """Each source with its target. They are the whole part's unless both sides mark the same sentences."""
    target = side_of(part, "target")
    sources, targets = sentence_markers(side_of(part, "seg-source")), sentence_markers(target)
    if targets and targets.keys() <= sources.keys():
        yield from ((source, targets.get(number)) for number, source in sources.items())
    else:
        yield side_of(part, "source"), target


def standing_of(part: Element) -> Standing:
    """What the file says of its translation."""
    target = side_of(part, "target")
    holder = part if target is None or local_name(part) == "segment" else target
    state = holder.get("state", "")
    if state == "translated" and holder.get("subState") == NEEDS_REVIEW:
        return "draft"
    if state in _CONFIRMED or part.get("approved") == "yes":
        return "confirmed"
    if state in _UNSTARTED:
        return "unstarted"
    return "draft" if state.startswith("needs-") or holder.get("state-qualifier") in _GUESSES else "unstated"


def is_locked(element: Element) -> bool:
    """XLIFF has no lock of its own, so each CAT tool adds an attribute of that name."""
    locks = (value for name, value in element.attrib.items() if name.rpartition("}")[2] == "locked")
    is_done = element.get("approved") == "yes" or element.get("state") in _LOCKED
    return is_done or any(value.lower() in ("true", "yes", "locked", "1") for value in locks)


def is_to_translate(unit: Element) -> bool:
    return inherited(unit, "translate") != "no"


def context_of(unit: Element) -> str:
    """What tells a unit from others with the same source: its msgctxt, or else its name in the program."""
    for context in unit.iter("{*}context"):
        if context.get("context-type", "").endswith("msgctxt"):
            return context.text or ""
    return unit.get("resname") or unit.get("name") or ""


def languages_of(element: Element) -> tuple[str | None, str | None]:
    """Of a unit or a <file>, as they are written. In version 1.2 each <file> has its own."""

    def stated(name: str, old: str, new: str) -> str | None:
        side = side_of(element, name)
        return (
            inherited(element, old)
            or inherited(element, new)
            or (None if side is None else side.get(XML_LANG))
        )

    return stated("source", "source-language", "srcLang"), stated("target", "target-language", "trgLang")
