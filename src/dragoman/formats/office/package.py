"""The container of DOCX, PPTX and XLSX: parts that have content types, and relationships between them."""

import posixpath
import re
from typing import NamedTuple

from dragoman.formats.archive import Archive
from dragoman.text.xml import Element


class _Main(NamedTuple):
    content_type: str
    usual_name: str
    description: str


_MAIN = {
    "DOCX": _Main(r"(wordprocessingml|ms-word)\..*\.main\+xml", "word/document.xml", "a Word document"),
    "PPTX": _Main(
        r"(presentationml|ms-powerpoint)\..*\.main\+xml", "ppt/presentation.xml", "a PowerPoint deck"
    ),
    "XLSX": _Main(r"(spreadsheetml|ms-excel)\..*\.main\+xml", "xl/workbook.xml", "an Excel workbook"),
}


class Package:
    def __init__(self, archive: Archive) -> None:
        self.archive, self.original, self.root = archive, archive.original, archive.root
        main = _MAIN[archive.kind]
        self.kinds = _content_types(archive, main)
        names = [name for name, kind in self.kinds.items() if re.search(main.content_type, kind)]
        if not names:
            raise self.original.refuse(
                f"it is a ZIP archive but not {main.description}.",
                f"Give it the suffix of its own format, or save it as {archive.kind}.",
            )
        self.main = names[0]

    def of_kind(self, *kinds: str) -> list[str]:
        """The parts whose content types end so, such as "chart" for "…drawingml.chart+xml"."""
        return [name for name in self.kinds if self.is_kind(name, *kinds)]

    def is_kind(self, name: str, *kinds: str) -> bool:
        return self.kinds.get(name, "").removesuffix("+xml").rpartition(".")[2] in kinds

    def related(self, name: str) -> dict[str, str]:
        """The parts that a part refers to, by the ids of the relationships."""
        if not (index := self.archive.find(f"_rels/{posixpath.basename(name)}.rels", name)):
            return {}
        inner = (
            one for one in self.root(index).iter("{*}Relationship") if one.get("TargetMode") != "External"
        )
        targets = {one.get("Id", ""): self.archive.find(one.get("Target", ""), name) for one in inner}
        return {key: target for key, target in targets.items() if target}

    def related_of_kind(self, name: str, *kinds: str) -> list[str]:
        return [target for target in self.related(name).values() if self.is_kind(target, *kinds)]


def relationship_id(element: Element) -> str:
    """Its `r:id`, whose namespace differs between ordinary and strict files."""
    return next((value for key, value in element.attrib.items() if key.endswith("}id")), "")


def _content_types(archive: Archive, main: _Main) -> dict[str, str]:
    if not (index := archive.find("[Content_Types].xml")):
        return {}
    root = archive.root(index)
    kinds = {
        archive.find(one.get("PartName", "")): one.get("ContentType", "") for one in root.iter("{*}Override")
    }
    for entry in root.iter("{*}Default"):  # Some tools make the main part the default for .xml.
        if re.search(main.content_type, entry.get("ContentType", "")):
            kinds.setdefault(archive.find(main.usual_name), entry.get("ContentType"))
    return {name: kind for name, kind in kinds.items() if name}
