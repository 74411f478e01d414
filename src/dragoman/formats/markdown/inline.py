"""The inline text of a Markdown block as marked text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import regex
from markdown_it.token import Token

from dragoman.formats.document import Original, Segment
from dragoman.formats.foreign import Labelled, foreign_holders
from dragoman.formats.html import elements as html_elements
from dragoman.formats.html import page as html
from dragoman.formats.html import tokens as html_tokens
from dragoman.formats.markdown.parser import inline_parser
from dragoman.formats.markdown.writer import ADDRESS, write_inline
from dragoman.text import marks
from dragoman.text.marks import Atom, Break, Edge, Node, Point, Tag


@dataclass
class _Link:
    """The end of a link, or a whole image. Its title and alternative text are translated apart."""

    opening: str
    target: str
    title: Segment | None = None
    alt: "Inline | None" = None

    def __str__(self) -> str:
        target = self.target
        if self.title and self.title.changed and (old := _title(target)):
            title = regex.sub(r'["\\]|&(?=#?\w+;)', r"\\\g<0>", marks.serialize(self.title.nodes))
            target = f'{target[: old.start(1)]}"{title}"{target[old.end(1) :]}'
        return self.opening + (self.alt.write() if self.alt else "") + target


def _title(target: str) -> regex.Match[str] | None:
    return regex.search(r"""\s("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')\s*+\)$""", target)


@dataclass(frozen=True)
class Setting:
    """What a block needs to know of the file around it."""

    original: Original
    environment: Any
    """The parser's, with the targets of the links that go by reference."""
    where: str


class Inline:
    """Translate `segments`, then call `write`. `gaps` holds what stood between each two lines."""

    def __init__(self, text: str, gaps: Sequence[str], container: str, setting: Setting) -> None:
        self._container, self._setting, self._where = container, setting, setting.where
        self._gaps = iter(gaps)
        self._attributes: list[tuple[html_tokens.Token, str, Segment]] = []
        self.segments = [Segment([], self._where)]
        nodes = marks.nest(self._items(self._parse(text)), self._pair)
        self.segments[0].nodes = marks.with_citations(nodes, html.is_raised)

    def _pair(self, opening: Edge, children: list[Node], closing: Edge) -> Node:
        if isinstance(tag := opening.markup, html_tokens.Token) and (label := html_elements.language_of(tag)):
            labelled = Labelled(tag, label, marks.own_text(children), self._where)
            tag.is_foreign = bool(foreign_holders(self._setting.original, [labelled]))
        return _pair(opening, children, closing)

    def _parse(self, text: str) -> list[Token]:
        return inline_parser().inline.parse(text, inline_parser(), self._setting.environment, [])

    def _items(self, tokens: Sequence[Token]) -> Iterator[Node | Edge]:
        links: list[Token] = []
        for token in tokens:
            source = token.meta.get("source", "")
            if token.type == "link_open":
                links.append(token)
            is_autolink = bool(links) and links[-1].info == "auto"  # <https://...>, which is one atom.
            if token.type in ("text", "text_special"):
                yield from () if is_autolink else _text_items(token.content)
            elif token.type in ("softbreak", "hardbreak"):
                yield self._break(token)
            elif token.type == "link_open":
                yield from () if is_autolink else [Edge("[", True, "[")]
            elif token.type == "link_close":
                opening = links.pop()
                yield (
                    Atom(source, source[1:-1])
                    if is_autolink
                    else Edge("[", False, self._link(token, opening))
                )
            elif token.nesting:
                yield Edge(token.markup, token.nesting > 0, token.markup)
            else:
                yield self._opaque(token)

    def _break(self, token: Token) -> Break:
        gap = next(self._gaps, "\n")
        if token.type == "softbreak":
            return Break(gap, ends_sentence=False)
        return Break(("\\" if token.meta.get("source", "").startswith("\\") else "  ") + gap)

    def _opaque(self, token: Token) -> Node | Edge:
        if token.type == "image":
            return Atom(self._link(token, token), is_word=False)
        source = self._with_gaps(token.meta["source"])
        if token.type != "html_inline":
            return Point(source) if token.type == "point" else Atom(source, token.content)
        tag = next(html_tokens.tokenize(source))
        if tag.raw != source:
            return Point(source)
        texts = {} if html_elements.opts_out(tag) else html_elements.texts_in_attributes(tag)
        for name, value in texts.items():
            self.segments.append(Segment([html.collapse_space(value)], self._where))
            self._attributes.append((tag, name, self.segments[-1]))
        return html.inline_item(tag)

    def _with_gaps(self, source: str) -> str:
        return regex.sub(r"\n[ \t]*", lambda _: next(self._gaps, "\n"), source)

    def _link(self, token: Token, opening: Token) -> _Link:
        source, label_end = token.meta["source"], token.meta["label_end"]
        label, target = source[source.index("[") + 1 : label_end], source[label_end:]
        link = _Link("![" if token.type == "image" else "", "")
        if token.type == "image":
            gaps = [next(self._gaps, "\n") for _ in range(label.count("\n"))]
            link.alt = Inline(label, gaps, "alt", self._setting)
            self.segments += link.alt.segments
        # A reference that is named by its own text must still name it once that text is translated.
        link.target = f"][{' '.join(label.split())}]" if target in ("]", "][]") else self._with_gaps(target)
        if (title := opening.attrs.get("title")) and _title(link.target):
            link.title = Segment([html.collapse_space(str(title))], self._where)
            self.segments.append(link.title)
        return link

    def write(self) -> str:
        for tag, name, segment in self._attributes:
            if segment.changed:
                tag.set(name, marks.serialize(segment.nodes))
        return write_inline(self.segments[0].nodes, self._container, self._read_again)

    def _read_again(self, text: str) -> list[Node]:
        quiet = replace(self._setting, original=replace(self._setting.original))  # With warnings of its own.
        return Inline(text, [], "", quiet).segments[0].nodes


def _text_items(text: str) -> Iterator[Node]:
    for index, chunk in enumerate(ADDRESS.split(html.collapse_space(text))):
        if chunk:
            yield Atom(chunk, chunk) if index % 2 else chunk


def _pair(opening: Edge, children: list[Node], closing: Edge) -> Node:
    ends = (opening.markup, closing.markup)
    if isinstance(tag := opening.markup, html_tokens.Token):
        if tag.name in html_elements.CODE or html_elements.opts_out(tag):
            return Atom(Tag(ends, children), marks.own_text(children), not html_elements.is_icon(tag))
        return html.pair_tags(opening, children, closing)
    atoms = [leaf for leaf in marks.leaves(children) if isinstance(leaf, Atom)]
    if atoms and not marks.own_text(children).strip():
        return Atom(Tag(ends, children), " ".join(a.text for a in atoms), any(a.is_word for a in atoms))
    return Tag(ends, children, divisible=opening.key != "[")
