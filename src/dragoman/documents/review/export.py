"""Writing a document's segments and the machine's drafts as XLIFF 1.2, which every CAT tool reads."""

from pathlib import PurePath

from lxml import etree

from dragoman.documents.document import Document
from dragoman.documents.formats.xliff.codes import Element
from dragoman.documents.formats.xliff.review import mark
from dragoman.documents.provenance import shown
from dragoman.documents.review.codes import NAMESPACE, Coded, checksum
from dragoman.text.marks import has_letters

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def for_review(document: Document, format: str) -> Document:
    """The same segments, in a document that writes itself as XLIFF."""
    original = document.original
    units = [Coded(segment) for segment in document.segments if has_letters(segment.nodes)]
    for unit in units:
        unit.segment.message = ""  # A stored string would come back as text, without its codes.

    def write() -> bytes:
        root = etree.Element(f"{{{NAMESPACE}}}xliff", version="1.2", nsmap={None: NAMESPACE})
        about = {"original": shown(PurePath(original.name).name), "datatype": f"x-{format}"}
        about["source-language"] = original.source_language or "und"
        about["target-language"] = original.target_language or "und"
        body = _child(_child(root, "file", about), "body")
        root.text = root[0].text = body.text = "\n"
        for number, unit in enumerate(units, 1):
            _add_unit(body, number, unit)
        return etree.tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n"

    return Document(original, document.segments, write)


def _add_unit(body: Element, number: int, unit: Coded) -> None:
    segment = unit.segment
    target = unit.element("target", unit.translation())
    about = {"id": str(number), "resname": shown(segment.where), "extradata": checksum(target)}
    element = _child(body, "trans-unit", about | {_SPACE: "preserve"})
    element.extend([unit.element("source", unit.source), target])
    for problem in segment.result.warnings if segment.result else ():
        _child(element, "note", {"from": "dragoman-checks"}).text = shown(problem.message)
    mark(element, [(target, segment)])


def _child(parent: Element, name: str, attributes: dict[str, str] | None = None) -> Element:
    child = etree.SubElement(parent, f"{{{NAMESPACE}}}{name}", attributes or {})
    child.tail = "\n"
    return child
