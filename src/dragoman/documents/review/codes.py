"""A segment's marks as numbered inline codes, and a reviewer's codes as those marks again."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from zlib import crc32

from lxml import etree

from dragoman.errors import DragomanError
from dragoman.formats.document import Segment
from dragoman.formats.provenance import shown
from dragoman.formats.xliff.codes import read_codes, write_nodes
from dragoman.text.marks import Atom, Break, Mark, Node, Tag, leaves
from dragoman.text.xml import NOT_IN_XML, Element
from dragoman.translation.projection.flat import peel

NAMESPACE = "urn:oasis:names:tc:xliff:document:1.2"
_HOLE = Atom(None)


class BrokenCode(DragomanError):
    pass


class Coded:
    """A segment as it was read. What merely surrounds its words is of no concern to a reviewer."""

    def __init__(self, segment: Segment) -> None:
        self.segment = segment
        self.source, self._wrap = peel(segment.nodes)
        found = list(_with_parents(self.source))
        self._marks = {str(number): mark for number, (mark, _) in enumerate(found, 1)}
        numbers = {mark: number for number, mark in self._marks.items()}
        self._parents = {numbers[mark]: numbers[parent] if parent else None for mark, parent in found}

    def translation(self) -> list[Node]:
        """The segment's nodes as they are now, without what surrounded the source."""
        if not self.segment.changed:
            return self.source
        nodes, frame = self.segment.nodes, self._wrap([_HOLE])
        while (inner := next(one for one in frame if _holds_hole(one))) is not _HOLE:
            tag = nodes[frame.index(inner)]
            assert isinstance(tag, Tag) and isinstance(inner, Tag)
            nodes, frame = tag.children, inner.children
        start = frame.index(_HOLE)
        return nodes[start : len(nodes) - (len(frame) - start - 1)]

    def element(self, name: str, nodes: Sequence[Node]) -> Element:
        """`nodes` are the source's, or a translation's with copies of the same marks."""
        waiting: dict[Hashable, list[str]] = {}
        for number, mark in self._marks.items():
            waiting.setdefault(_identity(mark), []).append(number)
        write_nodes(element := etree.Element(f"{{{NAMESPACE}}}{name}"), list(self._coded(nodes, waiting)))
        return element

    def _coded(self, nodes: Sequence[Node], waiting: dict[Hashable, list[str]]) -> Iterator[Node]:
        for node in nodes:
            if isinstance(node, str):
                yield NOT_IN_XML.sub(" ", node)
            elif numbers := waiting.get(_identity(node)):
                number = numbers.pop(0) if len(numbers) > 1 else numbers[0]  # Bold may come in two parts.
                if isinstance(node, Tag):
                    yield Tag(_code("g", number), list(self._coded(node.children, waiting)))
                else:
                    yield Atom(_code("x", number, node))
            elif isinstance(node, Break):
                yield " "

    def fill(self, target: Element) -> None:
        """Gives the segment a reviewed translation."""
        used: list[str] = []
        nodes = list(self._restored(read_codes(target), None, used))
        counts = Counter(used)
        for number, mark in self._marks.items():
            is_free = isinstance(mark, Tag) and mark.divisible
            if counts[number] > 1 and not is_free:
                raise BrokenCode(f"code {number} stands twice")
            if not (counts[number] or is_free or (isinstance(mark, Break) and not mark.is_needed)):
                raise BrokenCode(f"code {number} is missing")
        fixed = [
            number for number in used if isinstance(mark := self._marks[number], Break) and mark.is_needed
        ]
        if fixed != sorted(fixed, key=int):
            raise BrokenCode(f"codes {', '.join(sorted(fixed, key=int))} must keep their order")
        if signature(target) != signature(self.element("source", self.source)):
            self.segment.nodes, self.segment.changed = self._wrap(nodes), True

    def _restored(self, nodes: Sequence[Node], parent: str | None, used: list[str]) -> Iterator[Node]:
        for node in nodes:
            if isinstance(node, str):
                yield node
                continue
            if (mark := self._marks.get(number := node.markup)) is None:
                raise BrokenCode(f"code {number} is not in the source")
            used.append(number)
            if isinstance(mark, Tag) != isinstance(node, Tag):
                raise BrokenCode(f"code {number} has {'lost' if isinstance(mark, Tag) else 'gained'} an end")
            if not (isinstance(mark, Tag) and isinstance(node, Tag)):
                yield mark
            elif self._parents[number] != parent:
                raise BrokenCode(f"code {number} has moved into or out of another")
            else:
                yield replace(mark, children=list(self._restored(node.children, number, used)))


def signature(element: Element) -> str:
    """The text and the places of its codes."""

    def spelt(nodes: Sequence[Node]) -> str:
        return "".join(
            node if isinstance(node, str) else f"\0{node.markup}\1{spelt(getattr(node, 'children', ()))}\2"
            for node in nodes
        )

    return spelt(read_codes(element))


def checksum(target: Element) -> str:
    """It is stored with a draft, and later tells whether the reviewer changed it."""
    return f"draft-{crc32(signature(target).encode()):08x}"


def _holds_hole(node: Node) -> bool:
    return any(leaf is _HOLE for leaf in leaves([node]))


def _with_parents(nodes: Sequence[Node], parent: Tag | None = None) -> Iterator[tuple[Mark, Tag | None]]:
    for node in nodes:
        if not isinstance(node, str):
            yield node, parent
        if isinstance(node, Tag):
            yield from _with_parents(node.children, node)


def _identity(mark: Mark) -> Hashable:
    """A translation has the source's own marks, except that a tag is a copy with other children."""
    return id(mark.markup) if isinstance(mark, Tag) else mark


def _code(name: str, number: str, mark: Mark | None = None) -> Element:
    code = etree.Element(f"{{{NAMESPACE}}}{name}", id=number)
    if isinstance(mark, Break):
        code.attrib.update({"ctype": "lb", "equiv-text": " "})
    elif isinstance(mark, Atom) and mark.text:
        code.set("equiv-text", shown(mark.stand_in))
    return code
