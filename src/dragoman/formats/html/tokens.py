"""Cutting HTML into tokens that add up to the original, so that text can be replaced in place.

A parser that builds a tree would repair, reorder and respell the markup as it wrote it back.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from html import unescape
from typing import Literal

import regex

from dragoman.text.marks import name_set

VOID = name_set("area base br col embed frame hr img input link meta param source track wbr")
_RAW_TEXT = name_set("script style textarea title xmp iframe noembed noframes")
_SELF_CLOSING = tuple(f"{last}/>" for last in "\"' \t\r\n")

# As in browsers, markup that is never closed runs to the end. So no character is read twice.
_MARKUP = regex.compile(
    r"""<!--(?:-?>|.*?(?:--!?>|\Z))
      | <!\[CDATA\[.*?(?:\]\]>|\Z)
      | <\?php.*?(?:\?>|\Z)
      | <[!?][^>]*+>?
      | <(?P<slash>/?)(?P<name>[a-zA-Z][^\s/>]*+)(?:=\s*+"[^"]*+"?|=\s*+'[^']*+'?|[^>])*+>?""",
    regex.VERBOSE | regex.DOTALL,
)
_ATTRIBUTE = regex.compile(r"""([^\s/>=]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]*+))?""")


@dataclass(eq=False)
class Token:
    kind: Literal["text", "start", "end", "other"]
    raw: str
    name: str = ""
    line: int = 1
    is_foreign: bool = False
    """Whether it opens an element that is left alone for being in another language."""

    def __str__(self) -> str:
        return self.raw

    @property
    def is_empty_element(self) -> bool:
        return self.name in VOID or self.raw.endswith((*_SELF_CLOSING, f"<{self.name}/>"))

    def attributes(self) -> Mapping[str, str]:
        return _attributes(self.raw, 1 + len(self.name))

    def set(self, name: str, value: str) -> None:
        matches = self._attribute_matches()
        old = next((match for match in matches if match[1].lower() == name), None)
        quote = "'" if old and (old[2] or "").startswith("'") else '"'
        value = quote + escape(value).replace(quote, "&quot;" if quote == '"' else "&#39;") + quote
        if old and old[2] is not None:
            start, end = old.span(2)
        elif old:
            start, end, value = old.end(), old.end(), f"={value}"
        else:
            start = end = matches[-1].end() if matches else 1 + len(self.name)
            value = f" {name}={value}"
        self.raw = self.raw[:start] + value + self.raw[end:]

    def _attribute_matches(self) -> list[regex.Match[str]]:
        return list(_ATTRIBUTE.finditer(self.raw, 1 + len(self.name)))


@lru_cache(maxsize=256)
def _attributes(tag: str, start: int) -> dict[str, str]:
    matches = reversed(list(_ATTRIBUTE.finditer(tag, start)))  # Of two with one name, the first counts.
    return {match[1].lower(): unescape(_unquoted(match[2] or "")) for match in matches}


def tokenize(text: str) -> Iterator[Token]:
    line = 1
    for token in _tokens(text):
        token.line = line
        line += token.raw.count("\n")
        yield token


def _tokens(text: str) -> Iterator[Token]:
    position = 0
    while match := _MARKUP.search(text, position):
        if match.start() > position:
            yield Token("text", text[position : match.start()])
        position, name = match.end(), (match["name"] or "").lower()
        is_tag = name and match[0].endswith(">")
        token = Token(("end" if match["slash"] else "start") if is_tag else "other", match[0], name)
        yield token
        if token.kind == "start" and name in _RAW_TEXT and not token.is_empty_element:
            closing = regex.compile(rf"(?i)</{name}[\s/>]|\Z").search(text, position)
            yield Token("text", text[position : closing.start()])
            position = closing.start()
    if position < len(text):
        yield Token("text", text[position:])


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _unquoted(value: str) -> str:
    return value[1:-1] if value[:1] in ("'", '"') else value
