"""PowerPoint decks."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from dragoman.formats.archive import Archive, fill, plain_slot
from dragoman.formats.document import Document, Original
from dragoman.formats.office.drawing import Place, drawing_slots, mirror
from dragoman.formats.office.graphics import GRAPHICS, Graphics
from dragoman.formats.office.package import Package, relationship_id
from dragoman.text.xml import Element

_TEMPLATES = ("slideMaster", "slideLayout", "notesMaster", "handoutMaster")
_BESIDE_SLIDES = {"notesSlide": "notes", "comments": "comment", **dict.fromkeys(GRAPHICS, "graphic")}


def read_pptx(original: Original) -> Document:
    package = Package(Archive(original, "PPTX"))
    presentation, parts = package.root(package.main), _parts(package)
    graphics = Graphics(
        package, {name: where for name, where in parts.items() if package.is_kind(name, *GRAPHICS)}
    )
    places = [
        (package.root(name), where) for name, where in parts.items() if not package.is_kind(name, *GRAPHICS)
    ]
    templates = package.of_kind(*_TEMPLATES)
    shown = [
        place for name in templates for place in _shown_shapes(package.root(name), PurePosixPath(name).stem)
    ]
    slots = drawing_slots([*places, *shown], original)
    slots += [plain_slot(text, where) for root, where in places for text in root.iterfind("{*}cm/{*}text")]
    slots += [plain_slot(section, "sections", "name") for section in presentation.iter("{*}section")]

    def write() -> None:
        fill(slots)
        graphics.write()
        for root in (presentation, *(root for root, _ in places), *map(package.root, templates)):
            mirror(root, original)

    return package.archive.document([*slots, *graphics.slots], write)


def _parts(package: Package) -> dict[str, str]:
    """The slides in the order of the show, each followed by what belongs to it, with names for warnings."""
    related, parts = package.related(package.main), {}
    listed = package.root(package.main).iterfind("{*}sldIdLst/{*}sldId")
    for number, entry in enumerate(listed, start=1):
        if not (slide := related.get(relationship_id(entry))):
            raise package.original.refuse(
                f"it is damaged: slide {number} is missing.", "Save it again as PPTX."
            )
        parts[slide] = f"slide {number}"
        for kind, what in _BESIDE_SLIDES.items():
            parts |= dict.fromkeys(package.related_of_kind(slide, kind), f"slide {number}, {what}")
    others = (name for name in package.of_kind(*_BESIDE_SLIDES) if name not in parts)
    return parts | {name: PurePosixPath(name).stem for name in others}


def _shown_shapes(template: Element, where: str) -> Iterator[Place]:
    """What a layout puts on its slides. "Click to add a title" is PowerPoint's own, and never shown."""
    for shape in template.iter("{*}sp", "{*}pic", "{*}graphicFrame"):
        placeholder = shape.find("*/{*}nvPr/{*}ph")
        if (
            placeholder is None
            or placeholder.get("type") in ("ftr", "hdr")
            or placeholder.get("hasCustomPrompt")
        ):
            yield shape, where
