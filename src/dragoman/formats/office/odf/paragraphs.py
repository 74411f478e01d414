"""An OpenDocument paragraph as marked text.

Its spans nest, and are read as a flat row of runs so that those which look alike can be joined. As in HTML,
a row of spaces counts as one: the others are written as <text:s>.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from lxml import etree

from dragoman.formats.archive import Slot
from dragoman.formats.document import Segment
from dragoman.formats.office import runs
from dragoman.formats.office.odf.names import odf
from dragoman.formats.office.odf.styles import Spans, Styles
from dragoman.formats.office.runs import Style
from dragoman.text import marks
from dragoman.text.marks import Atom, Break, Edge, Node, Point, Tag, name_set
from dragoman.text.xml import Element, local_name

_SPACE = re.compile(r"[ \t\r\n]+")
_NEEDS_ELEMENT = re.compile(r"(\t|\r\n?|\n|(?<= ) +)")
_CONTAINERS = (odf("text:a"), odf("text:meta"))
_ASIDE = name_set("note annotation hidden-text hidden-paragraph script number event-listeners")
_RANGE_NAMES = (odf("text:name"), odf("text:id"), odf("text:change-id"), odf("office:name"))
_CODE_STYLE = "Source_20_Text"

Treatment = Literal["translate", "leave", "hide"]


@dataclass(frozen=True)
class _Preserved:
    """An element to put back, and the formatting around it."""

    element: Element
    style: Style


@dataclass(frozen=True)
class _Wrapper:
    """A link, which is an element around its content, or a bookmark, which has one before and one after."""

    usual: Style | None
    opening: _Preserved
    closing: _Preserved | None = None


def paragraph_slot(paragraph: Element, where: str, styles: Styles, foreign: Mapping[Element, bool]) -> Slot:
    """`foreign` has the spans and paragraphs that name a language, and whether it is to be left."""
    usual: Style | None = None
    nodes: list[Node]
    if len(paragraph) or paragraph in foreign:
        treatment: Treatment = "leave" if foreign.get(paragraph) else "translate"
        usual, nodes = _Reader(styles, foreign).read(paragraph, treatment)
        nodes = marks.with_citations(nodes, runs.is_raised)
    else:
        nodes = [_SPACE.sub(" ", paragraph.text or "").lstrip(" ")]
    segment = Segment(nodes, where)
    return Slot(segment, lambda: write_paragraph(paragraph, segment.nodes, usual))


def write_paragraph(paragraph: Element, nodes: Sequence[Node], usual: Style | None = None) -> None:
    _Writer().refill(paragraph, nodes, usual or Style())


class _Reader:
    def __init__(self, styles: Styles, foreign: Mapping[Element, bool]) -> None:
        self._styles, self._foreign = styles, foreign
        self._is_after_space = True
        self._left: set[Node | Edge] = set()

    def read(self, container: Element, treatment: Treatment) -> tuple[Style | None, list[Node]]:
        items = _with_atoms(list(self._content(container, (), treatment)), self._left)
        return runs.with_usual_style(marks.nest(items, _pair))

    def _content(self, element: Element, spans: Spans, treatment: Treatment) -> Iterator[Node | Edge]:
        yield from self._text(element.text, spans, treatment)
        for child in element:
            yield from self._element(child, spans, treatment)
            yield from self._text(child.tail, spans, treatment)

    def _text(self, raw: str | None, spans: Spans, treatment: Treatment) -> Iterator[Node]:
        text = _SPACE.sub(" ", raw or "")
        if text := text.removeprefix(" ") if self._is_after_space else text:
            self._is_after_space = text.endswith(" ")
            yield self._run(text, spans, treatment)

    def _run(self, text: str, spans: Spans, treatment: Treatment) -> Node:
        run = Tag(self._styles.run(spans), [text], divisible=True)
        if treatment == "leave":
            self._left.add(run)
        return Point(run) if treatment == "hide" else run

    def _element(self, element: Element, spans: Spans, treatment: Treatment) -> Iterator[Node | Edge]:
        preserved = _Preserved(element, self._styles.run(spans))
        if element.tag == odf("text:span"):
            inner = (*spans, tuple(element.items()))
            yield from self._content(element, inner, self._treatment(element, treatment))
        elif element.tag in _CONTAINERS:
            yield self._link(preserved, treatment)
        elif element.tag == odf("text:s") and element.get(odf("text:c"), "1") == "1":
            self._is_after_space = False
            yield self._run(" ", spans, treatment)
        elif element.tag != odf("text:soft-page-break"):  # It says where the old text met the page's end.
            mark = _mark(preserved)
            self._is_after_space &= isinstance(mark, Edge) or not local_name(element)
            yield mark

    def _treatment(self, span: Element, outer: Treatment) -> Treatment:
        name = span.get(odf("text:style-name"))
        if outer == "hide" or self._styles.text_property("text", name, odf("text:display")) == "none":
            return "hide"
        if self._foreign.get(span) or self._styles.inherits("text", name, _CODE_STYLE):
            return "leave"
        return "translate" if span in self._foreign else outer

    def _link(self, link: _Preserved, treatment: Treatment) -> Node:
        """The spans around it stay outside, since on a slide or in a cell a link can hold only text."""
        usual, nodes = self.read(link.element, treatment)
        if marks.has_letters(nodes):
            return Tag(_Wrapper(usual, link), nodes)
        is_citation = link.style.is_raised or (usual is not None and usual.is_raised)
        if is_citation or all(map(marks.is_blank, nodes)):
            return Point(link)
        return Atom(link, "".join(link.element.itertext()))


def _mark(preserved: _Preserved) -> Node | Edge:
    element, name = preserved.element, local_name(preserved.element)
    if name in ("tab", "s", "line-break"):
        return Break(preserved, True if name == "tab" else None)
    key = next(filter(None, map(element.get, _RANGE_NAMES)), None) if name else None
    if key and (name == "annotation" or name.endswith(("-start", "-end"))):
        kind = name.removesuffix("-start").removesuffix("-end")
        return Edge((kind, key), not name.endswith("-end"), preserved)
    if not name or name in _ASIDE:
        return Point(preserved)
    if element.tag.startswith(odf("draw:")):
        shape = element[0] if name == "a" and len(element) else element  # A picture may be a link.
        is_formula = shape.find(odf("draw:object")) is not None
        is_in_line = shape.get(odf("text:anchor-type")) == "as-char"
        return Atom(preserved, is_word=is_formula) if is_in_line else Point(preserved)
    shown = "".join(element.itertext())  # Of a field: a date, a page's number, a citation.
    return Atom(preserved, shown) if shown.strip() or name.startswith("page-") else Point(preserved)


def _with_atoms(items: list[Node | Edge], left: Collection[Node | Edge]) -> Iterator[Node | Edge]:
    for is_left, group in groupby(items, key=lambda item: isinstance(item, Tag) and item in left):
        row = list(group)
        yield from runs.left_alone([run for run in row if isinstance(run, Tag)]) if is_left else row


def _pair(opening: Edge, children: list[Node], closing: Edge) -> Node:
    usual, nodes = runs.with_usual_style(children)
    return Tag(_Wrapper(usual, opening.markup, closing.markup), nodes)


class _Writer:
    def __init__(self) -> None:
        self._is_after_space = True

    def refill(self, container: Element, nodes: Sequence[Node], style: Style) -> None:
        container.text = None
        del container[:]
        self._write(container, nodes, style)

    def _write(self, parent: Element, nodes: Sequence[Node], style: Style) -> None:
        for node in runs.joined_text(nodes):
            if isinstance(node, str):
                self._write_text(_within_spans(parent, style), node)
            else:
                self._write_mark(parent, node, style)

    def _write_mark(self, parent: Element, mark: marks.Mark, style: Style) -> None:
        markup, children = mark.markup, mark.children if isinstance(mark, Tag) else []
        if isinstance(markup, _Preserved):
            _put_back(parent, markup)
            self._is_after_space |= isinstance(mark, Break)
            self._is_after_space &= not isinstance(mark, Atom)
        elif isinstance(markup, Style):
            self._write(parent, children, markup)
        elif isinstance(markup, list | Tag):
            self._write(parent, markup if isinstance(markup, list) else [markup], style)
        elif markup.closing:
            _put_back(parent, markup.opening)
            self._write(parent, children, markup.usual or style)
            _put_back(parent, markup.closing)
        else:
            _put_back(parent, markup.opening)
            self.refill(markup.opening.element, children, markup.usual or Style())

    def _write_text(self, holder: Element, text: str) -> None:
        before = " " if self._is_after_space else ""
        self._is_after_space = text[-1] in " \t\r\n"
        first, *rest = _NEEDS_ELEMENT.split(before + text)
        if (last := next(holder.iterchildren(reversed=True), None)) is None:
            holder.text = (holder.text or "") + first.removeprefix(before)
        else:
            last.tail = (last.tail or "") + first.removeprefix(before)
        for space, words in zip(rest[::2], rest[1::2], strict=True):
            name = {" ": "text:s", "\t": "text:tab"}.get(space[0], "text:line-break")
            count = {odf("text:c"): str(len(space))} if space.startswith("  ") else {}
            etree.SubElement(holder, odf(name), count).tail = words


def _put_back(parent: Element, preserved: _Preserved) -> None:
    preserved.element.tail = None
    _within_spans(parent, preserved.style).append(preserved.element)


def _within_spans(parent: Element, style: Style) -> Element:
    if style.properties is None:
        return parent
    parent.append(spans := deepcopy(style.properties))
    return list(spans.iter())[-1]
