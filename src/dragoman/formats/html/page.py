"""HTML pages and fragments. Text is replaced in place, so all the other bytes stay as they were."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from html import unescape
from html.entities import html5
from itertools import pairwise
from typing import Any

import regex

from dragoman.formats.document import Document, Original, Segment
from dragoman.formats.foreign import Labelled, foreign_holders
from dragoman.formats.html.elements import (
    ANNOTATIONS,
    CONTROLS,
    PICTURES,
    STYLES,
    in_context,
    is_icon,
    is_marker,
    language_of,
    set_language,
    texts_by_label,
    texts_in_attributes,
)
from dragoman.formats.html.tokens import Token, escape, tokenize
from dragoman.formats.pieces import LINE_ENDS, Layout, Place, document_of
from dragoman.formats.textfile import TextFile
from dragoman.text import marks
from dragoman.text.decoding import codec_name
from dragoman.text.marks import Atom, Break, Edge, Node, Point, Tag
from dragoman.text.placeholders import TEMPLATE_CODE

_CHARSET = regex.compile(rb"""(?i)<(?:meta\s[^>]*?charset|\?xml\s[^>]*?encoding)\s*=\s*["']?([\w.:-]+)""")
# To a browser these labels mean a larger encoding (the WHATWG Encoding Standard), and pages rely on that.
_SUPERSETS = {
    **dict.fromkeys(("ascii", "iso8859-1"), "cp1252"),
    **dict.fromkeys(("gb2312", "x-gbk"), "gbk"),
    **dict.fromkeys(("shift_jis", "x-sjis", "windows-31j"), "cp932"),
    **dict.fromkeys(("tis-620", "iso8859-11", "windows-874"), "cp874"),
    **dict.fromkeys(("euc_kr", "windows-949"), "cp949"),
    "iso8859-9": "cp1254",
    "big5": "cp950",
}
_SPACE = regex.compile(r"[ \t\r\n\f]+")
_HTML_SPACE = " \t\r\n\f"
# A block that holds text stays on one line with it. One that holds other blocks is a line by itself.
_LINE_STARTS = re.compile(
    rf"{LINE_ENDS.pattern}|(?=<(?:p|h[1-6]|li|t[dh]|d[dt]|title|option|caption|figcaption|summary|meta|link)[\s>]"
    r"|</?(?:html|head|body|div|[oud]l|table|tr|thead|tbody|tfoot|select|form|blockquote|section|article|aside"
    r"|header|footer|main|nav|figure|details|script|style|pre)[\s>])",
    re.IGNORECASE,
)
_GOES_ON = regex.compile(r"\s*+[\p{Ll}.,;?!]")
_TEMPLATE_CODE = regex.compile(f"({TEMPLATE_CODE})")
_ENTITY = regex.compile(r"&[A-Za-z_][\w.-]*+;")


def read_html(original: Original, is_xml: bool = False) -> Document:
    return document_of(original, partial(_layout, is_xml=is_xml))


def _layout(original: Original, is_xml: bool) -> Layout:
    declared = _CHARSET.search(original.data, endpos=4096)
    label = declared[1].decode().lower() if declared else ""
    file = TextFile(original, _SUPERSETS.get(codec_name(label) or label, label))
    page = Page(file.text, original, is_xml=is_xml or file.text.startswith("<?xml"))
    places = page.places()

    def write() -> list[str]:
        if original.target_language:
            set_language(page.tokens, original.source_language, original.target_language)
        parts = page.written_parts()
        return [parts[number].strip(_HTML_SPACE) for number in places]

    return Layout(file, list(places.values()), write, _LINE_STARTS, has_references=bool(declared))


class Page:
    """The tokens in runs: each run of text and inline elements is a segment, as is each attribute's text."""

    def __init__(
        self, text: str, original: Original, first_line: int | None = None, is_xml: bool = False
    ) -> None:
        """`first_line` is given for a block of HTML within another format."""
        self._is_xml = is_xml
        self.tokens = list(tokenize(text))
        self._first_line = first_line or 1
        if any(token.kind == "start" and language_of(token) for token in self.tokens):
            self._mark_foreign(original, is_whole_file=first_line is None)
        self._attributes: list[tuple[Token, str, Segment]] = []
        self._parts: list[tuple[list[Token], Segment | None]] = []
        self._spells_out_spaces = "&nbsp;" in text and not is_xml  # There only a DTD gives it a meaning.
        self._read()
        self.segments = [segment for _, segment in self._parts if segment]
        self.segments += [segment for _, _, segment in self._attributes]

    def _mark_foreign(self, original: Original, is_whole_file: bool) -> None:
        texts = texts_by_label(self.tokens)
        labelled = [
            Labelled(one, language_of(one), text, self._where(one)) for one, text in texts.items() if one
        ]
        foreign = foreign_holders(original, labelled, "".join(texts.values()) if is_whole_file else "")
        for token in self.tokens:
            token.is_foreign = token in foreign

    def _read(self) -> None:
        run: list[tuple[Token, bool]] = []
        for token, translates, is_inline, _ in in_context(self.tokens):
            if token.kind == "start" and translates:
                self._attributes += [
                    (token, name, Segment([collapse_space(value)], self._where(token)))
                    for name, value in texts_in_attributes(token).items()
                ]
            if is_inline:
                run.append((token, translates))
            else:
                self._end_run(run)
                self._parts.append(([token], None))
        self._end_run(run)

    def _end_run(self, run: list[tuple[Token, bool]]) -> None:
        tokens = [token for token, _ in run]
        words = next((token for token in tokens if token.kind == "text" and token.raw.strip()), None)
        if words:
            nodes = marks.nest((item for pair in run for item in _items(*pair, self._is_xml)), pair_tags)
            nodes = _apart(_controls_apart(marks.with_citations(nodes, is_raised)))
            self._parts.append((tokens, Segment(nodes, self._where(words))))
        elif tokens:
            self._parts.append((tokens, None))
        run.clear()

    def _where(self, token: Token) -> str:
        leading = token.raw[: len(token.raw) - len(token.raw.lstrip())]
        return f"line {self._first_line + token.line - 1 + leading.count(chr(10))}"

    def places(self) -> dict[int, Place]:
        """By the numbers of the parts that can change: start tags, and runs without the space around them."""
        attributes = defaultdict[Token, list[Segment]](list)
        for token, _, segment in self._attributes:
            attributes[token].append(segment)
        places, start = {}, 0
        for number, (tokens, content) in enumerate(self._parts):
            text = _show(tokens)
            if content or any(token.kind == "start" for token in tokens):
                segments = [
                    *filter(None, [content]),
                    *(one for at in tokens for one in attributes.get(at, ())),
                ]
                first = start + len(text) - len(text.lstrip(_HTML_SPACE))
                places[number] = Place(first, start + len(text.rstrip(_HTML_SPACE)), segments)
            start += len(text)
        return places

    def write(self) -> str:
        return "".join(self.written_parts())

    def written_parts(self) -> list[str]:
        for token, name, segment in self._attributes:
            if segment.changed:
                token.set(name, marks.serialize(segment.nodes))
        for ((opening, *_), _), (tokens, content) in pairwise(self._parts):
            is_option = (opening.kind, opening.name) == ("start", "option")
            if is_option and content and content.changed and "value" not in opening.attributes():
                # With no value, an option submits its text, which the server expects as it was.
                shown = "".join(unescape(token.raw) for token in tokens if token.kind == "text")
                opening.set("value", collapse_space(shown).strip(" "))
        return [
            marks.serialize(segment.nodes, self._escape, _show)
            if segment and segment.changed
            else _show(tokens)
            for tokens, segment in self._parts
        ]

    def _escape(self, text: str) -> str:
        return escape(text).replace("\xa0", "&nbsp;") if self._spells_out_spaces else escape(text)


def collapse_space(text: str) -> str:
    return _SPACE.sub(" ", text)


def _items(token: Token, translates: bool, is_xml: bool) -> Iterator[Node | Edge]:
    if token.kind != "text":
        yield inline_item(token)
    elif not translates:
        yield Atom(token, unescape(token.raw))
    else:
        for index, chunk in enumerate(_TEMPLATE_CODE.split(token.raw)):
            if index % 2:
                yield Atom(chunk, chunk)
            else:
                yield from _with_entities(chunk) if is_xml else _wrapped_text(chunk)


def _with_entities(raw: str) -> Iterator[Node]:
    """One that the page declares for itself is not resolved, and stays as it is spelled."""
    position = 0
    for entity in _ENTITY.finditer(raw):
        if entity[0][1:] not in html5:
            yield from (*_wrapped_text(raw[position : entity.start()]), Atom(entity[0], entity[0][1:-1]))
            position = entity.end()
    yield from _wrapped_text(raw[position:])


def _wrapped_text(raw: str) -> Iterator[Node]:
    """A line break in the source is only a space, but keeping it keeps the source readable."""
    for node in marks.with_breaks(raw):
        if isinstance(node, Break):
            yield Break(node.markup, ends_sentence=False)
        else:
            yield unescape(str(node)).translate(marks.BREAKS_AS_SPACES)


def inline_item(token: Token) -> Node | Edge:
    if token.name == "br":
        return Break(token)
    if token.kind == "start" and token.name in PICTURES and token.is_empty_element:
        return Atom(token, is_word=False)
    if token.kind == "other" or token.is_empty_element:
        return Point(token)
    return Edge(token.name, token.kind == "start", token)


def pair_tags(opening: Edge, children: list[Node], closing: Edge) -> Node:
    """An element with no text to translate travels as one atom."""
    token = opening.markup
    tag = Tag((token, closing.markup), children, token.name in STYLES and "id" not in token.attributes())
    if token.name in PICTURES or is_icon(token):
        return Atom(tag, is_word=token.name.endswith("math"))
    if token.name in ANNOTATIONS or is_marker(token, marks.own_text(children)):
        return Point(tag)
    atoms = [leaf for leaf in marks.leaves(children) if isinstance(leaf, Atom)]
    if token.name == "sup" and regex.fullmatch(r"\[\w{1,4}\]|[*†‡]+", marks.own_text(children).strip()):
        return Point(tag)  # A footnote's mark.
    if atoms and not marks.own_text(children).strip():
        return Atom(tag, "".join(atom.text for atom in atoms), any(atom.is_word for atom in atoms))
    return tag


def is_raised(tag: Tag) -> bool:
    return isinstance(opening := tag.markup[0], Token) and opening.name == "sup"


def _show(markup: Any) -> str:
    if isinstance(markup, Tag):
        return marks.serialize([markup], escape, _show)
    return "".join(map(str, markup)) if isinstance(markup, list) else str(markup)


def _controls_apart(nodes: list[Node]) -> list[Node]:
    """A button or a custom element is a word of a sentence only where a lower-case letter says so."""
    separated: list[Node] = []
    for index, node in enumerate(nodes, start=1):
        if not isinstance(node, Tag):
            separated.append(node)
            continue
        node.children = _controls_apart(node.children)
        following = "".join(one for one in nodes[index : index + 2] if isinstance(one, str))  # Past a wrap.
        name, goes_on = node.markup[0].name, _GOES_ON.match(following)
        is_control = name in CONTROLS or "-" in name
        if is_control and not goes_on and marks.own_text([node]).lstrip()[:1].isupper() and len(nodes) > 1:
            separated += [Break("", ends_sentence=True), node, Break("", ends_sentence=True)]
        else:
            separated.append(node)
    return separated


def _apart(nodes: list[Node]) -> list[Node]:
    """The links of a menu, and labels that only a style sheet separates, are not one sentence."""
    tags = [node for node in nodes if isinstance(node, Tag) and marks.has_letters([node])]
    if marks.has_letters(node for node in nodes if not isinstance(node, Tag)):
        return nodes
    if len(tags) == 1:
        tags[0].children = _apart(tags[0].children)
    starts = {second for first, second in pairwise(tags) if _are_separate(first, second)}
    ends = {first for first, second in pairwise(tags) if second in starts}
    separated: list[Node] = []
    for node in nodes:
        if node in starts:
            separated.append(Break("", ends_sentence=True))
        separated.append(node)
        if node in ends:
            separated.append(Break("", ends_sentence=True))
    return separated


def _are_separate(first: Tag, second: Tag) -> bool:
    if {first.markup[0].name, second.markup[0].name} <= {"a", "label", "button"}:
        return True
    is_span = "span" in (first.markup[0].name, second.markup[0].name)
    return is_span and marks.own_text([first])[-1].islower() and marks.own_text([second])[0].isupper()
