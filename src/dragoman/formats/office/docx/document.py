"""The parts of a Word document that hold text."""

from collections.abc import Collection, Hashable, Iterator
from functools import partial
from pathlib import PurePosixPath

from dragoman.formats.archive import Archive, Slot, fill, plain_slot
from dragoman.formats.document import Document, Original
from dragoman.formats.foreign import foreign_holders
from dragoman.formats.office.docx.language import (
    carry_emphasis,
    labelled_runs,
    set_direction,
    set_language,
    turn_tables,
)
from dragoman.formats.office.docx.paragraphs import Paragraph, is_drop_down, is_locked, run_text
from dragoman.formats.office.graphics import GRAPHICS, Graphics
from dragoman.formats.office.package import Package
from dragoman.formats.office.scripts import main_script
from dragoman.text.xml import Element
from dragoman.text.xml import name_beside as word

_PARTS = ("header", "footer", "footnotes", "endnotes", "comments", "styles")


def read_docx(original: Original) -> Document:
    package = Package(Archive(original, "DOCX"))
    parts = {name: package.root(name) for name in (package.main, *package.of_kind(*_PARTS))}
    places = [place for name, root in parts.items() for place in _paragraph_places(name, root)]
    foreign = _foreign_runs(places, original)
    paragraphs = [Paragraph(element, where, foreign) for element, where in places]
    slots = [Slot(one.segment, partial(_write, one, original)) for one in paragraphs]
    # What a drop-down shows is translated by itself, and so comes out like the same item of its list.
    shown = [Paragraph(control, where) for element, where in places for control in _drop_downs(element)]
    slots += [Slot(control.segment, control.write) for control in shown]
    slots += [slot for name, root in parts.items() for slot in _labels(name, root)]
    graphics = Graphics(package, {name: PurePosixPath(name).stem for name in package.of_kind(*GRAPHICS)})
    was_complex = main_script(slots) == "complex"

    def write() -> None:
        fill(reversed(slots))  # What lies within a paragraph comes after it, and is written before it.
        graphics.write()
        changes_script = (main_script(slots) == "complex") != was_complex
        for root in parts.values():
            set_language(root, original)
            turn_tables(root, original)
            if changes_script:
                carry_emphasis(root, from_complex=was_complex)

    return package.archive.document([*slots, *graphics.slots], write)


def _write(paragraph: Paragraph, original: Original) -> None:
    paragraph.write()
    set_direction(paragraph.element, original)


def _paragraph_places(name: str, root: Element) -> Iterator[tuple[Element, str]]:
    for number, element in enumerate(root.iter(word(root, "p")), start=1):
        if not _is_within_lock(element):
            yield element, f"{_place(name)}paragraph {number}"


def _is_within_lock(element: Element) -> bool:
    """A locked group of controls leaves open those within it, so only the nearest counts."""
    control = next(element.iterancestors("{*}sdt"), None)
    return control is not None and is_locked(control)


def _drop_downs(paragraph: Element) -> list[Element]:
    controls = (one for one in paragraph.iter("{*}sdt") if is_drop_down(one) and not is_locked(one))
    return [control for control in controls if next(control.iterancestors(paragraph.tag)) is paragraph]


def _foreign_runs(places: list[tuple[Element, str]], original: Original) -> Collection[Hashable]:
    labelled = [row for place in places for row in labelled_runs(*place)]
    text = "".join(run_text(run) for element, _ in places for run in element.iter("{*}r")) if labelled else ""
    return {run for row in foreign_holders(original, labelled, text) for run in row}


def _labels(name: str, root: Element) -> Iterator[Slot]:
    """Text in attributes: the items of drop-downs, and the descriptions of pictures."""
    for item in root.iter("{*}listItem"):
        text = item.get(word(item, "displayText")) or item.get(word(item, "value"))
        if text and not _is_within_lock(item):
            item.set(word(item, "displayText"), text)
            yield plain_slot(item, f"{_place(name)}list item “{text[:40]}”", word(item, "displayText"))
    for number, element in enumerate(root.iter("{*}docPr"), start=1):
        for attribute in filter(element.get, ("title", "descr")):
            yield plain_slot(element, f"{_place(name)}picture {number}", attribute)


def _place(name: str) -> str:
    stem = PurePosixPath(name).stem
    return "" if stem.startswith("document") else f"{stem}, "
