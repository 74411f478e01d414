"""The content of an XLIFF source as marked text, and marked text as the content of a target."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import groupby

import regex
from lxml import etree

from dragoman.formats.inline_codes import is_gap, pair_of, role_of
from dragoman.text import marks
from dragoman.text.marks import Atom, Break, Edge, Node, Point, Tag
from dragoman.text.xml import Element, local_name

_WORDS = regex.compile(r"(\S(?:.*\S)?)", regex.DOTALL)


class SourceReader:
    """Reads the sources of one unit in order, since a marker that says translate="no" may span several."""

    def __init__(self, translates: bool) -> None:
        self._markers: dict[object, bool] = {None: translates}  # Those that are open. The latest counts.

    def read(self, element: Element, line_ends_sentence: bool | None) -> list[Node]:
        items: list[Node | Edge] = [*self._text(element.text, line_ends_sentence)]
        for child in element:
            items += [] if role_of(child) == "deleted" else [self._item(child, line_ends_sentence)]
            items += self._text(child.tail, line_ends_sentence)
        return marks.nest(items, lambda first, inner, last: Tag((first.markup, last.markup), inner))

    def _text(self, text: str | None, line_ends_sentence: bool | None) -> Iterator[Node]:
        if next(reversed(self._markers.values())):
            yield from marks.with_breaks(text or "", line_ends_sentence)
            return
        for index, chunk in enumerate(_WORDS.split(text or "")):
            yield from [Atom(chunk, chunk)] if index % 2 else marks.with_breaks(chunk, False)

    def _item(self, element: Element, line_ends_sentence: bool | None) -> Node | Edge:
        role = role_of(element)
        if role in ("opening", "closing"):
            self._markers.pop(key := pair_of(element), None)
            self._open(key, element)
            return Edge(key, role == "opening", element)
        if role == "lone":
            return Break(element, is_needed=True) if is_gap(element) else Atom(element)
        if role != "wrapping":
            return Point(element)
        self._open(element, element)
        children = self.read(element, line_ends_sentence)
        is_marked = self._markers.pop(element, True) is False
        if is_marked and not marks.has_letters(children):
            return Atom(element, "".join(element.itertext()))
        return Tag(element, children)

    def _open(self, key: object, marker: Element) -> None:
        if says := "no" if marker.get("mtype") == "protected" else marker.get("translate"):
            self._markers[key] = says != "no"


def write_nodes(parent: Element, nodes: Sequence[Node]) -> None:
    for node in nodes:
        markup = node if isinstance(node, str) else node.markup
        children = node.children if isinstance(node, Tag) else []
        if isinstance(markup, str):
            _append_text(parent, markup)
        elif isinstance(markup, tuple):
            write_nodes(parent, [Point(markup[0]), *children, Point(markup[1])])
        elif isinstance(node, Tag):
            write_nodes(etree.SubElement(parent, markup.tag, markup.attrib), children)
        else:
            parent.append(code := deepcopy(markup))
            code.tail = None


def _append_text(parent: Element, text: str) -> None:
    if (last := next(parent.iterchildren(reversed=True), None)) is not None:
        last.tail = (last.tail or "") + text
    else:
        parent.text = (parent.text or "") + text


def fixed_codes(element: Element) -> list[Element]:
    """Those that XLIFF 2 forbids to change their order."""
    return [code for code in element.iterdescendants("{*}*") if code.get("canReorder") in ("firstNo", "no")]


def read_codes(element: Element) -> list[Node]:
    """Text and marks whose markup is their number, however a CAT tool has written them."""
    return _joined(_numbered(SourceReader(translates=True).read(element, False)))


def _numbered(nodes: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        if isinstance(node, str) or isinstance(node.markup, str):
            yield " " if isinstance(node, Break) else node if isinstance(node, str) else node.markup
            continue
        code = node.markup[0] if isinstance(node.markup, tuple) else node.markup
        if local_name(code) not in ("mrk", "sm", "em", ""):
            number = code.get("id", "")
            yield Tag(number, _joined(_numbered(node.children))) if isinstance(node, Tag) else Atom(number)
        elif isinstance(node, Tag):  # The tool's own marker of a sentence or a comment.
            yield from _numbered(node.children)
        elif isinstance(node, Atom):
            yield node.text


def _joined(nodes: Iterator[Node]) -> list[Node]:
    joined: list[Node] = []
    for is_text, group in groupby(nodes, key=lambda node: isinstance(node, str)):
        run = list(group)
        joined += ["".join(map(str, run))] if is_text else run
    return joined
