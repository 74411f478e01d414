"""Documents that are ZIP archives. Only the parts whose text changes are written anew."""

import io
import posixpath
import re
import shutil
import zipfile
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from hashlib import sha256
from urllib.parse import unquote

from lxml import etree

from dragoman.formats.document import Document, Original, Segment
from dragoman.formats.recognition import ZIP_DAMAGE
from dragoman.text.compression import check_expansion
from dragoman.text.marks import serialize, with_breaks
from dragoman.text.xml import Element, parse_xml

# A small archive can unpack to any size, and parsed XML takes many times its size in memory.
MAX_UNPACKED_BYTES = 500 * 2**20
MAX_XML_BYTES = 100 * 2**20
MAX_PARTS = 10_000

_ENCRYPTED = 0x1  # Among the flags of a member.
_DECLARATION = re.compile(rb"""<\?xml version=.1\.0. encoding=.utf-8.[^>]*>\s*""", re.IGNORECASE)
_SIGNATURE = re.compile(r"_xmlsignatures/|META-INF/(document)?signatures\.xml")


@dataclass(frozen=True)
class Slot:
    """A segment, and how its translation is put into its part."""

    segment: Segment
    write: Callable[[], None]


def fill(slots: Iterable[Slot]) -> None:
    for slot in slots:
        if slot.segment.changed:
            slot.write()


def plain_slot(element: Element, where: str, attribute: str | None = None) -> Slot:
    """For text with no formatting: an attribute's, or else the element's own."""
    text = (element.get(attribute) if attribute else element.text) or ""
    segment = Segment(with_breaks(text), where)

    def write() -> None:
        if attribute:
            element.set(attribute, serialize(segment.nodes))
        else:
            element.text = serialize(segment.nodes)

    return Slot(segment, write)


@dataclass
class _Spent:
    """What counts against the limits. An archive shares it with those inside it."""

    unpacked: int = 0
    text: int = 0


class Archive:
    """Everything that can be wrong with the container is found on opening it, before any translating."""

    def __init__(self, original: Original, kind: str, inside: tuple["Archive", str] | None = None) -> None:
        """`kind` is the format's name for messages. `inside` is an archive and the part of it to open."""
        self.original, self.kind = original, kind
        self._spent: _Spent = inside[0]._spent if inside else _Spent()
        self._trees: dict[str, tuple[etree._ElementTree, bytes, bytes]] = {}
        self.replaced: dict[str, bytes] = {}
        try:
            self._zip: zipfile.ZipFile = zipfile.ZipFile(
                io.BytesIO(inside[0]._zip.read(inside[1]) if inside else original.data)
            )
            self._check()
        except ZIP_DAMAGE as error:
            article = "an" if kind[0] in "EOX" else "a"
            raise original.refuse(
                f"it is not {article} {kind} file, or is damaged ({error}).", "Get it or save it again."
            ) from error
        self.names = list(dict.fromkeys(self._zip.namelist()))
        self._by_folded_name = {name.lower().replace("\\", "/"): name for name in self.names}

    def _check(self) -> None:
        members, original = self._zip.infolist(), self.original
        self._spent.unpacked += sum(member.file_size for member in members)
        if self._spent.unpacked > MAX_UNPACKED_BYTES or len(members) > MAX_PARTS:
            limits = f"{MAX_UNPACKED_BYTES // 2**20} MB or {MAX_PARTS:,} parts"
            raise original.refuse(f"it unpacks to more than {limits}.", "Split it.")
        check_expansion(original.name, len(original.data), self._spent.unpacked)
        if any(member.flag_bits & _ENCRYPTED for member in members):
            raise original.refuse("it is encrypted.", "Save it with no password.")
        if damaged := self._zip.testzip():
            raise zipfile.BadZipFile(f"{damaged} fails its checksum")

    def find(self, link: str, beside: str = "") -> str | None:
        """The part that a link in the part `beside` leads to. Tools differ in case and in escaping."""
        paths = (posixpath.join("/", posixpath.dirname(beside), one) for one in (link, unquote(link)))
        names = (self._by_folded_name.get(posixpath.normpath(path).lstrip("/").lower()) for path in paths)
        return next(filter(None, names), None)

    def size(self, name: str) -> int:
        """0 for a part that is not there."""
        return self._zip.getinfo(name).file_size if self.find(name) == name else 0

    def read(self, name: str) -> bytes:
        self._spent.text += self._zip.getinfo(name).file_size
        if self._spent.text > MAX_XML_BYTES:
            raise self.original.refuse(
                f"its text unpacks to more than {MAX_XML_BYTES // 2**20} MB.", "Split it."
            )
        return self._zip.read(name)

    def root(self, name: str) -> Element:
        """A part's XML. Whatever is changed in it is saved."""
        if name not in self._trees:
            tree = parse_xml(data := self.read(name), f"{self.original.name}, {name}", allows_entities=False)
            found = _DECLARATION.match(data)
            declaration = found[0] if found else b'<?xml version="1.0" encoding="UTF-8"?>\n'
            self._trees[name] = tree, declaration, sha256(_xml(tree)).digest()
        return self._trees[name][0].getroot()

    def document(self, slots: Sequence[Slot], write: Callable[[], None]) -> Document:
        """`write` puts the translations into the parts. If there are none, the file stays as it is."""

        def packed() -> bytes:
            if not any(slot.segment.changed for slot in slots):
                return self.original.data
            write()
            if any(map(_SIGNATURE.match, self.names)):
                self.original.warn("", "Its digital signature does not hold for the translation.")
            return self.pack()

        return Document(self.original, [slot.segment for slot in slots], packed)

    def pack(self) -> bytes:
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as packed:
            for name in sorted(self.names, key=lambda name: name != "mimetype"):
                member = copy(self._zip.getinfo(name))
                if name == "mimetype":  # EPUB and OpenDocument want it first, and at a fixed offset.
                    member.compress_type, member.extra = zipfile.ZIP_STORED, b""
                with packed.open(member, "w") as destination, self._zip.open(name) as unchanged:
                    new = self._new_content(name)
                    shutil.copyfileobj(unchanged if new is None else io.BytesIO(new), destination)
        return buffer.getvalue()

    def _new_content(self, name: str) -> bytes | None:
        if name not in self._trees:
            return self.replaced.get(name)
        tree, declaration, digest = self._trees[name]
        return None if sha256(xml := _xml(tree)).digest() == digest else declaration + xml


def _xml(tree: etree._ElementTree) -> bytes:
    return etree.tostring(tree, encoding="UTF-8", xml_declaration=False)
