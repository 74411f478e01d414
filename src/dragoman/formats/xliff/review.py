"""What a CAT tool shows beside a filled target: its state, the memory's matches, and a note on its doubts."""

from collections.abc import Sequence
from itertools import count
from typing import TYPE_CHECKING

from lxml import etree

from dragoman.formats.document import Segment
from dragoman.formats.provenance import doubt_note, is_exact, matches_of, percent, shown
from dragoman.formats.xliff.units import NEEDS_REVIEW
from dragoman.text.xml import Element, local_name, name_beside

if TYPE_CHECKING:
    from dragoman.translation.results import Match

AUTHOR = "dragoman"
_STALE, _STALE_SEGMENT = "x-source-changed", f"{AUTHOR}:source-changed"
_MATCHES = "urn:oasis:names:tc:xliff:matches:2.0"


def mark(part: Element, filled: Sequence[tuple[Element, Segment]]) -> None:
    """`part` is a trans-unit or a segment, and `filled` has its elements that were given a translation."""
    if local_name(part) == "segment":
        _mark_segment(part, filled[0][1])
    else:
        _mark_unit(part, filled)


def mark_stale(unit: Element, old_source: str) -> None:
    """Takes back the approval of a translation whose source has changed, and says what that was."""
    unit.attrib.pop("approved", None)
    for target in unit.iterchildren("{*}target"):
        target.attrib.update({"state": "needs-review-translation", "state-qualifier": _STALE})
    for segment in unit.iterchildren("{*}segment"):
        segment.attrib.update({"state": "initial", "subState": _STALE_SEGMENT})
    if old_source and local_name(unit) == "trans-unit":
        unit.append(_new(unit, "note", f"Translated from: {old_source}", {"from": f"{AUTHOR}-source"}))


def mark_confirmed(unit: Element) -> None:
    for holder in unit.iterchildren("{*}target", "{*}segment"):
        holder.set("state", "translated")
        etree.strip_attributes(holder, "state-qualifier", "subState")


def is_marked_stale(unit: Element) -> bool:
    """Whether nobody has confirmed it since `mark_stale`."""
    return any(
        (one.get("state-qualifier") == _STALE and one.get("state", "").startswith("needs-"))
        or (one.get("subState") == _STALE_SEGMENT and one.get("state") == "initial")
        for one in unit.iterchildren("{*}target", "{*}segment")
    )


def _mark_unit(unit: Element, filled: Sequence[tuple[Element, Segment]]) -> None:
    """XLIFF 1.2"""
    segments = [segment for _, segment in filled]
    if all(map(is_exact, segments)):
        state, qualifier = "translated", "exact-match"
    else:
        state = "needs-review-translation"
        qualifier = "fuzzy-match" if all(map(_is_all_matched, segments)) else "mt-suggestion"
    last = unit.find("{*}target")
    last.attrib.update({"state": state, "state-qualifier": qualifier})
    _remove([*unit.findall(f"{{*}}note[@from='{AUTHOR}']")])
    for element, segment in filled:
        added = [_new(unit, "note", note, {"from": AUTHOR}) for note in [doubt_note(segment)] if note]
        for match in matches_of(segment):
            about = {"mid": element.get("mid"), "match-quality": str(percent(match)), "origin": match.origin}
            added.append(_with_pair(_new(unit, "alt-trans", None, about), unit, match))
        for new in added:
            _add_after(last, last := new)


def _mark_segment(part: Element, segment: Segment) -> None:
    """XLIFF 2 has no state that asks for review. "translated" is the one before "reviewed"."""
    substate = "dragoman:exact-match" if is_exact(segment) else NEEDS_REVIEW
    part.attrib.update({"state": "translated", "subState": substate})
    unit = part.getparent()
    if note := doubt_note(segment):
        notes = unit.find("{*}notes")
        if notes is None:
            _add_before(
                next(unit.iterchildren("{*}originalData", "{*}segment", "{*}ignorable")),
                notes := _new(unit, "notes"),
            )
        is_shared = len(unit.findall("{*}segment")) > 1
        text = f"Segment {_id_of(part)}: {note}" if is_shared else note
        notes.append(_new(unit, "note", text, {"category": AUTHOR, "appliesTo": "target"}))
    for match in matches_of(segment):
        matches = unit.find(f"{{{_MATCHES}}}matches")
        if matches is None:
            _add_before(
                unit[0], matches := unit.makeelement(f"{{{_MATCHES}}}matches", nsmap={"mtc": _MATCHES})
            )
        about = {"ref": f"#{_id_of(part)}", "type": "tm", "similarity": str(percent(match))}
        about |= {"origin": shown(match.origin)} if match.origin else {}
        _with_pair(etree.SubElement(matches, f"{{{_MATCHES}}}match", about), unit, match)


def _is_all_matched(segment: Segment) -> bool:
    result = segment.result
    return result is not None and len(result.recalled) >= max(1, len(result.sentences))


def _id_of(part: Element) -> str:
    """A match must point to its segment, so one that has no id is given one."""
    if not part.get("id"):
        taken = {one.get("id") for one in part.getparent().iter("{*}*")}
        part.set("id", next(f"s{number}" for number in count(1) if f"s{number}" not in taken))
    return part.get("id")


def _new(
    unit: Element, name: str, text: str | None = None, attributes: dict[str, str | None] | None = None
) -> Element:
    """An element in the unit's namespace."""
    given = {key: shown(value) for key, value in (attributes or {}).items() if value}
    element = unit.makeelement(name_beside(unit, name), given)
    element.text = text
    return element


def _with_pair(holder: Element, unit: Element, match: "Match") -> Element:
    holder.extend([_new(unit, "source", shown(match.source)), _new(unit, "target", shown(match.target))])
    return holder


def _indentation(element: Element) -> str | None:
    previous = element.getprevious()
    return element.getparent().text if previous is None else previous.tail


def _add_after(element: Element, new: Element) -> None:
    new.tail, element.tail = element.tail, _indentation(element)
    element.addnext(new)


def _add_before(element: Element, new: Element) -> None:
    new.tail = _indentation(element)
    element.addprevious(new)


def _remove(elements: list[Element]) -> None:
    for element in elements:
        if (previous := element.getprevious()) is not None:
            previous.tail = element.tail
        element.getparent().remove(element)
