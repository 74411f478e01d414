"""A Word paragraph as marked text."""

from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from lxml import etree

from dragoman.formats.document import Segment
from dragoman.formats.office.runs import (
    Style,
    left_alone,
    look_of,
    new_run,
    style_of,
    with_usual_style,
)
from dragoman.text import marks
from dragoman.text.marks import Atom, Break, Edge, Node, Point, Tag, name_set
from dragoman.text.xml import XML_SPACE, Element, local_name
from dragoman.text.xml import name_beside as word

_CONTAINERS = name_set("hyperlink ins moveTo smartTag customXml sdt fldSimple dir bdo")
_PROPERTIES = name_set("pPr smartTagPr customXmlPr")
_RANGES = {f"{kind}{end}": kind for kind in ("bookmark", "commentRange", "perm") for end in ("Start", "End")}
_STALE = name_set("proofErr lastRenderedPageBreak softHyphen")
_INVISIBLE_PROPERTIES = frozenset({"lang", "noProof"})
# Other fields show what Word computes: a page number, a date, a citation.
_FIELDS_WITH_TEXT = ("HYPERLINK", "TOC", "REF", "FORMTEXT")


@dataclass(frozen=True)
class _Preserved:
    """An element to put back, and the formatting of the run that it needs around it, if any."""

    element: Element
    style: Style | None = None


@dataclass(frozen=True)
class _Wrapper:
    """A link, field or bookmark: either an element around its content, or marks before and after it."""

    style: Style | None
    element: Element | None = None
    before: Sequence[Node] = ()
    after: Sequence[Node] = ()


class Paragraph:
    def __init__(self, element: Element, where: str, foreign_runs: Collection[Hashable] = ()) -> None:
        self.element = element
        self._style, nodes = with_usual_style(_read(element, foreign_runs))
        self.segment = Segment(marks.with_citations(nodes, _is_raised), where)

    def write(self) -> None:
        _refill(self.element, self.segment.nodes, self._style or Style())


def run_text(run: Element) -> str:
    return "".join(chunk.text or "" for chunk in run.iterchildren(word(run, "t")))


def is_locked(control: Element) -> bool:
    """Whether a content control (<w:sdt>) forbids editing what it holds."""
    lock = control.find("{*}sdtPr/{*}lock")
    return lock is not None and lock.get(word(lock, "val"), "").lower().endswith("contentlocked")


def is_drop_down(control: Element) -> bool:
    return control.find("{*}sdtPr/*/{*}listItem") is not None


def _read(container: Element, foreign_runs: Collection[Hashable]) -> list[Node]:
    items: list[Node | Edge] = []
    for is_foreign, group in groupby(_content(container), key=lambda child: child in foreign_runs):
        if is_foreign:
            items += left_alone(
                [item for run in group for item in _items(run, ()) if not isinstance(item, Edge)]
            )
        else:
            items += [item for child in group for item in _items(child, foreign_runs)]
    return marks.nest(items, _pair)


def _holder(container: Element) -> Element:
    inner = container.find(word(container, "sdtContent")) if local_name(container) == "sdt" else None
    return container if inner is None else inner


def _content(container: Element) -> list[Element]:
    return [child for child in _holder(container) if local_name(child) not in _PROPERTIES]


def _items(element: Element, foreign_runs: Collection[Hashable]) -> Iterator[Node | Edge]:
    name = local_name(element)
    if name == "r" and "wordprocessingml" in element.tag:
        style = _style(element)
        for child in element:
            if local_name(child) not in {"rPr", *_STALE}:
                yield _run_item(child, style)
    elif name in _CONTAINERS:
        yield _container(element, foreign_runs)
    elif name in _RANGES:
        yield Edge(
            (_RANGES[name], element.get(word(element, "id"))), name.endswith("Start"), _Preserved(element)
        )
    elif name in ("oMath", "oMathPara"):
        yield Atom(_Preserved(element))
    elif name not in _STALE:
        yield Point(_Preserved(element))


def _style(run: Element) -> Style:
    properties = run.find(word(run, "rPr"))
    is_raised = properties is not None and "superscript" in properties.xpath("*[local-name()='vertAlign']/@*")
    return Style(look_of(properties, _INVISIBLE_PROPERTIES), properties, is_raised)


def _run_item(element: Element, style: Style) -> Node | Edge:
    name, preserved = local_name(element), _Preserved(element, style)
    if name == "t" and (("vanish",),) not in style.look:
        return Tag(style, [(element.text or "").translate(marks.BREAKS_AS_SPACES)], divisible=True)
    if name == "noBreakHyphen":
        return Tag(style, ["\u2011"], divisible=True)
    if name in ("tab", "ptab", "br", "cr"):
        return Break(preserved, True if "tab" in name else None)
    if name == "fldChar" and (kind := element.get(word(element, "fldCharType"))) != "separate":
        return Edge("field", kind == "begin", preserved)
    floats = next(element.iter("{*}anchor"), None) is not None
    if name in ("drawing", "pict", "object", "AlternateContent", "sym", "ruby") and not floats:
        return Atom(preserved, is_word=name in ("object", "ruby"))
    return Point(preserved)


def _container(element: Element, foreign_runs: Collection[Hashable]) -> Node:
    style, nodes = with_usual_style(_read(element, foreign_runs))
    instruction = element.get(word(element, "instr"), _FIELDS_WITH_TEXT[0])
    if not marks.own_text(nodes).strip() and not any(isinstance(n, Atom) for n in marks.leaves(nodes)):
        return Point(_Preserved(element))
    if style and style.is_raised and not marks.has_letters(nodes):
        return Point(_Preserved(element))  # A citation.
    if not _has_own_text(instruction, nodes) or is_locked(element) or is_drop_down(element):
        return Atom(_Preserved(element), marks.own_text(nodes), is_word=bool(marks.own_text(nodes).strip()))
    return Tag(_Wrapper(style, element), nodes)


def _pair(opening: Edge, children: list[Node], closing: Edge) -> Node:
    before: list[Node] = [Point(opening.markup)]
    after: list[Node] = [Point(closing.markup)]
    if opening.key == "field":
        code, children = _split_field(children)
        before += code
        if not _has_own_text("".join(element.text or "" for element in _elements(code)), children):
            whole, shown = [*before, *children, *after], marks.own_text(children)
            is_citation = all(_is_raised(child) for child in children if isinstance(child, Tag))
            return Atom(whole, shown) if shown.strip() and not is_citation else Point(whole)
    style, nodes = with_usual_style(children)
    return Tag(_Wrapper(style, None, before, after), nodes)


def _split_field(nodes: list[Node]) -> tuple[list[Node], list[Node]]:
    """A field's instruction, up to and with its separator, and what the field shows."""
    for index, node in enumerate(nodes, start=1):
        if any(local_name(element) == "fldChar" for element in _elements([node])):
            return nodes[:index], nodes[index:]
    return nodes, []


def _elements(nodes: Sequence[Node]) -> list[Element]:
    return [n.markup.element for n in nodes if isinstance(n, Point) and isinstance(n.markup, _Preserved)]


def _has_own_text(instruction: str, shown: list[Node]) -> bool:
    return instruction.strip().upper().startswith(_FIELDS_WITH_TEXT) and marks.has_letters(shown)


def _is_raised(tag: Tag) -> bool:
    style = style_of(tag) or tag.markup.style
    return style is not None and style.is_raised


def _refill(container: Element, nodes: Sequence[Node], style: Style) -> None:
    holder = _holder(container)
    for child in _content(container):
        holder.remove(child)
    _write(holder, nodes, style)


def _write(parent: Element, nodes: Sequence[Node], style: Style) -> None:
    for is_text, group in groupby(nodes, key=lambda node: isinstance(node, str)):
        if is_text:
            _write_text(new_run(parent, style), marks.own_text(group))
            continue
        for mark in group:
            if not isinstance(mark, str):
                _write_mark(parent, mark, style)


def _write_text(run: Element, text: str) -> None:
    for index, part in enumerate(text.split("\u2011")):
        if index:
            etree.SubElement(run, word(run, "noBreakHyphen"))
        element = etree.SubElement(run, word(run, "t"), {XML_SPACE: "preserve"})
        element.text = part


def _write_mark(parent: Element, mark: marks.Mark, style: Style) -> None:
    markup, children = mark.markup, mark.children if isinstance(mark, Tag) else []
    if isinstance(markup, _Preserved):
        (new_run(parent, markup.style) if markup.style else parent).append(markup.element)
    elif isinstance(markup, Style):
        _write(parent, children, markup)
    elif isinstance(markup, list | Tag):
        _write(parent, markup if isinstance(markup, list) else [markup], style)
    elif markup.element is not None:
        parent.append(markup.element)
        _refill(markup.element, children, markup.style or style)
    else:
        _write(parent, [*markup.before, *children, *markup.after], markup.style or style)
