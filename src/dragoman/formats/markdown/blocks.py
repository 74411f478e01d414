"""The blocks of Markdown. The parser finds each stretch of inline text, which is replaced in place."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from markdown_it.token import Token

from dragoman.formats.document import Document, Original
from dragoman.formats.html.page import Page
from dragoman.formats.markdown.anchors import linked_anchors
from dragoman.formats.markdown.inline import Inline, Setting
from dragoman.formats.markdown.parser import block_parser
from dragoman.formats.pieces import Layout, Place, document_of
from dragoman.formats.textfile import TextFile, split_lines
from dragoman.text.marks import MAX_DEPTH, TooDeep

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?![ \t]*\n)(?:.*\n)*?(?:\1|\.\.\.)[ \t]*(?:\n|\Z)")
_FOOTNOTE = re.compile(r"(?m)^( {0,3})\[\^[^\]\s]+\]:[ \t]*")
_DEFINITION = re.compile(r"(?m)^( {0,3}):(?=[ \t]+\S)")
_ADMONITION = re.compile(  # MkDocs' !!! note "Title", with its folding ??? and its tabs, === "Title".
    r'(?m)^([ \t>]*+)(?:(?:!!!|\?\?\?\+?) ?[a-z][a-z -]*+|===[+!]{0,2} (?="))(?:"(.*)")?[ \t]*$'
)


@dataclass(eq=False)
class _Place:
    start: int
    end: int
    content: Inline | Page
    prefix: str = ""
    """What each line of an HTML block after the first begins with, within a list or a quotation."""
    is_heading: bool = False


def read_markdown(original: Original) -> Document:
    return document_of(original, _layout)


def _layout(original: Original) -> Layout:
    file = TextFile(original)
    blocks = list(_Locator(file.text, original).places())
    headings = {one: one.content.segments[0] for one in blocks if one.is_heading}
    anchors = dict(zip(headings, linked_anchors(list(headings.values()), file.text, original), strict=True))
    places = [Place(one.start, one.end, one.content.segments, anchors.get(one, "")) for one in blocks]
    return Layout(
        file, places, lambda: [_written(one, anchors.get(one, ""), file) for one in blocks], wraps=True
    )


def _written(block: _Place, anchor: str, file: TextFile) -> str:
    if not any(segment.changed for segment in block.content.segments):
        return file.text[block.start : block.end]
    text = block.content.write()
    return (
        text.replace("\n", file.line_end + block.prefix) if isinstance(block.content, Page) else anchor + text
    )


class _Locator:
    """The parser gives a block's lines and its text, but not where in those lines the text is."""

    def __init__(self, text: str, original: Original) -> None:
        self._original, self._text = original, text
        self._starts = [0]
        for line in split_lines(text):
            self._starts.append(self._starts[-1] + len(line))
        self._cursor = 0
        self._environment: dict[str, object] = {}

    def places(self) -> Iterator[_Place]:
        is_mdx = self._original.name.lower().endswith(".mdx")
        tokens = block_parser(indents_code=not is_mdx).parse(self._parseable(), self._environment)
        if any(token.level >= MAX_DEPTH - 1 for token in tokens):
            raise TooDeep
        for previous, token in zip([None, *tokens], tokens, strict=False):
            if token.type in ("inline", "html_block") and token.content.strip() and token.map:
                if spans := self._find(token, is_cell=bool(previous and previous.tag in ("td", "th"))):
                    yield self._place(token, previous.tag if previous else "", spans)
                else:
                    self._original.warn(
                        f"line {token.map[0] + 1}", "This text could not be located, and was left."
                    )

    def _parseable(self) -> str:
        """The same lines with front matter blanked, and whatever nests like a list item written as one."""
        text = re.sub(r"\r\n?", "\n", self._text)
        front = match[0] if (match := _FRONT_MATTER.match(text)) else ""
        text = _DEFINITION.sub(r"\1-", _FOOTNOTE.sub(r"\1-   ", text[len(front) :]))
        return "\n" * front.count("\n") + _ADMONITION.sub(r"\1-   # \2", text)

    def _find(self, token: Token, is_cell: bool) -> list[tuple[int, int]]:
        assert token.map
        spans = []
        for number, line in enumerate(token.content.rstrip("\n").split("\n"), start=token.map[0]):
            wanted = line.lstrip(" \t").replace("|", "\\|") if is_cell else line.lstrip(" \t")
            start, end = max(self._starts[number], self._cursor), self._starts[number + 1]
            if not is_cell:  # Markers come before the text, so its last occurrence is the right one.
                found = self._text.rfind(wanted, start, start + len(self._text[start:end].rstrip("\r\n")))
            else:
                found = self._text.find(wanted, start, end)
            if found < 0:
                return []
            spans.append((found, found + len(wanted)))
            self._cursor = found + len(wanted)
        return spans

    def _place(self, token: Token, container: str, spans: Sequence[tuple[int, int]]) -> _Place:
        assert token.map
        start, end = spans[0][0], spans[-1][1]
        if token.type == "html_block":
            lines = token.content.rstrip("\n").lstrip(" \t")
            return _Place(
                start,
                end,
                Page(lines, self._original, token.map[0] + 1),
                self._continuation(token.map[0], start, token),
            )
        gaps = [self._text[first[1] : second[0]] for first, second in pairwise(spans)]
        where = f"line {token.map[0] + 1}"
        return _Place(
            start,
            end,
            Inline(token.content, gaps, container, Setting(self._original, self._environment, where)),
            is_heading=container in ("h1", "h2", "h3", "h4", "h5", "h6"),
        )

    def _continuation(self, line: int, start: int, token: Token) -> str:
        own_indentation = len(token.content) - len(token.content.lstrip(" \t"))
        before = self._text[self._starts[line] : max(start - own_indentation, self._starts[line])]
        return re.sub(r"[^>\t]", " ", before)
