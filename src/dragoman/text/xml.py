"""The one way in which XML is parsed: nothing is fetched, and depth and entity growth are bounded."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from lxml import etree

from dragoman.errors import DragomanError

Element: TypeAlias = etree._Element

XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
MAX_DEPTH = 256  # libxml2's own limit while huge_tree is off, as is 10 MB for one run of text.
MAX_ELEMENT_LENGTH = 50_000_000  # Characters. It bounds the memory that a streamed file can take.

_SAFE: dict[str, Any] = {
    "resolve_entities": "internal",
    "load_dtd": False,
    "no_network": True,
    "huge_tree": False,
}
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")


def parse_xml(data: bytes, name: str, allows_entities: bool = True) -> etree._ElementTree:
    """Parse a whole document, keeping its comments and CDATA sections for writing it back."""
    options = _SAFE if allows_entities else _SAFE | {"resolve_entities": False}
    try:
        tree = etree.fromstring(data, etree.XMLParser(strip_cdata=False, **options)).getroottree()
    except etree.XMLSyntaxError as error:
        raise _malformed(name, error) from error
    if not allows_entities and (own := tree.docinfo.internalDTD) is not None and own.entities():
        raise DragomanError(
            f"{name} declares XML entities, which are never resolved.", "Save it again with its own program."
        )
    return tree


def stream_xml(chunks: Iterable[str], name: str, tags: Sequence[str]) -> Iterator[Element]:
    """Yield each finished element with one of these local names, and then forget it.

    Its ancestors and their attributes can still be read. The text comes decoded, since an editor that
    saves a file in another encoding leaves the declaration as it was.
    """
    wanted = [f"{{*}}{tag}" for tag in tags]
    parser = etree.XMLPullParser(tag=wanted, encoding="utf-8", remove_comments=True, remove_pis=True, **_SAFE)
    held = 0
    try:
        for chunk in chunks:
            parser.feed(chunk.encode())
            _raise_logged_error(parser)
            held += len(chunk)
            for _, element in parser.read_events():
                yield element
                _forget(element)
                held = 0
            if held > MAX_ELEMENT_LENGTH:
                raise DragomanError(
                    f"{name} runs past the limit of {MAX_ELEMENT_LENGTH:,} characters for one <{tags[0]}>."
                )
        parser.close()
        yield from (element for _, element in parser.read_events())
    except etree.XMLSyntaxError as error:
        raise _malformed(name, error) from error


def declared_encoding(head: bytes) -> str | None:
    found = _DECLARATION.match(head)
    return found[1].decode() if found else None


def local_name(element: Element) -> str:
    """The tag without its namespace; empty for a comment or the like."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def name_beside(neighbour: Element, name: str) -> str:
    """A name in the namespace of another element, for formats whose versions differ in their namespaces."""
    return f"{neighbour.tag.rpartition('}')[0]}}}{name}" if "}" in neighbour.tag else name


def inherited(element: Element, attribute: str) -> str | None:
    """An attribute of the element, or else of its nearest ancestor that has it."""
    values = (holder.get(attribute) for holder in (element, *element.iterancestors()))
    return next(filter(None, values), None)


def _raise_logged_error(parser: etree.XMLPullParser) -> None:
    """An entity that a DTD might define is only logged, and its text would go missing."""
    for entry in parser.feed_error_log:
        if "UNDECLARED_ENTITY" in entry.type_name:
            raise etree.XMLSyntaxError(entry.message, entry.type, entry.line, entry.column)


def _forget(element: Element) -> None:
    element.clear()
    while (parent := element.getparent()) is not None:
        while element.getprevious() is not None:
            del parent[0]
        element = parent


def _malformed(name: str, error: etree.XMLSyntaxError) -> DragomanError:
    cause = re.sub(r",? line \d+, column \d+$", "", error.msg or "no content").strip()
    if "depth" in cause.lower() and "entity" not in cause.lower():
        cause = f"elements are nested past the limit of {MAX_DEPTH}"
    elif re.search("amplification|entity (reference loop|nesting)", cause, re.IGNORECASE):
        cause = "its entities expand past the limit"
    elif "XML_PARSE_HUGE" in cause:
        cause = "one piece of text is past the limit of 10 MB"
    return DragomanError(
        f"{name}, line {error.lineno or 1}: cannot read this XML: {cause[:200]}.",
        "Mend it or export it again.",
    )
