"""Writing a document's segments and the machine's drafts as XLIFF 1.2, which every CAT tool reads."""

from dataclasses import replace
from pathlib import PurePath

from lxml import etree

from dragoman.documents.review.codes import NAMESPACE, Coded, checksum
from dragoman.formats.as_document import format_of, read_document
from dragoman.formats.document import Document, Original
from dragoman.formats.provenance import shown
from dragoman.formats.update import Update
from dragoman.formats.xliff.document import existing_root
from dragoman.formats.xliff.merging import Merging
from dragoman.formats.xliff.review import mark
from dragoman.text.marks import has_letters
from dragoman.text.xml import XML_SPACE, Element


def for_review(original: Original) -> Document:
    """The original's segments, in a document that writes itself as XLIFF. A reviewer's work there is kept."""
    document = read_document(replace(original, update=Update()))
    root = etree.Element(f"{{{NAMESPACE}}}xliff", version="1.2", nsmap={None: NAMESPACE})
    about = {"original": shown(PurePath(original.name).name), "datatype": f"x-{format_of(original)}"}
    about["source-language"] = original.source_language or "und"
    about["target-language"] = original.target_language or "und"
    body = _child(_child(root, "file", about), "body")
    root.text = root[0].text = body.text = "\n"
    coded = [Coded(segment) for segment in document.segments if has_letters(segment.nodes)]
    units = {_new_unit(body, number, one): one for number, one in enumerate(coded, 1)}
    merging = Merging(root, existing_root(original), original, has_ids=False)
    units = {element: one for element, one in units.items() if element not in merging.kept}
    merging.claim_others(root, units)
    document.original.warnings.extend(original.warnings)

    def write() -> bytes:
        for element, one in units.items():
            _add_draft(element, one)
        merging.finish()
        return etree.tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n"

    return Document(document.original, [one.segment for one in units.values()], write)


def _new_unit(body: Element, number: int, unit: Coded) -> Element:
    segment = unit.segment
    segment.message = ""  # A stored string would come back as text, without its codes.
    about = {"id": str(number), "resname": shown(segment.key or segment.where), XML_SPACE: "preserve"}
    element = _child(body, "trans-unit", about)
    element.append(unit.element("source", unit.source))
    return element


def _add_draft(element: Element, unit: Coded) -> None:
    element.append(target := unit.element("target", unit.translation()))
    element.set("extradata", checksum(target))
    for problem in unit.segment.result.warnings if unit.segment.result else ():
        _child(element, "note", {"from": "dragoman-checks"}).text = shown(problem.message)
    mark(element, [(target, unit.segment)])


def _child(parent: Element, name: str, attributes: dict[str, str] | None = None) -> Element:
    child = etree.SubElement(parent, f"{{{NAMESPACE}}}{name}", attributes or {})
    child.tail = "\n"
    return child
