"""A program's message as marked text, and back as a format string that still works."""

from collections.abc import Iterator, Set
from dataclasses import dataclass

import regex

from dragoman.documents import html_tokens, marks
from dragoman.documents.job import Job, Segment
from dragoman.documents.marks import Atom, Break, Edge, Node, Point, Tag, name_set

_PRINTF = (
    r"%(?:\d+\$|\([^()]*+\))?[-+#0'{space}]*(?:\d+|\*(?:\d+\$)?)?(?:\.(?:\d+|\*(?:\d+\$)?)?)?"
    r"(?:<PRI\w+>|(?:hh|ll|[hlLqjzt])?[a-zA-Z@])"
)
_OTHERS = r"%[<{]\w+[>}](?:[-\d.]*[sdf]\b)?|%L?\d+|\$\{\w+\}|\$[A-Za-z_]\w*|\{\{ ?[\w.]+ ?\}\}|&#?\w+;"
_NAMED = r"%[a-zA-Z][\w-]*\w|(?<!\w)[@!][a-z][\w-]*\w"  # Drupal's, among others.
_BLOCKS = name_set("blockquote dd div dl dt h1 h2 h3 h4 h5 h6 hr li ol p table td th tr ul")
_BRACES = r"\{[\w.\[\]]*+(?:![rsa])?(?:[:,](?:[^{}]|\{[^{}]*+\})*+)?\}"
_NUMBERED_PRINTF = frozenset(
    f"{name}-format" for name in ["c", "objc", "php", "awk", "perl", "java-printf", "javascript", "tcl"]
)
_COUNTER = regex.compile(r"%(?:\d+\$|\(\w+\))?'?[hlzj]*[diu]|%\((?:count|num|n)\)s|%?\{(?:count|num|n)\}")
_ACCESS_KEY = regex.compile(r"([^&_\n]{0,40})([&_])(\p{L})([^&_\n]{0,40})")


@dataclass(frozen=True)
class _Placeholder:
    text: str
    position: int | None
    """Its place among the arguments, if nothing but its order says which one it shows."""


def placeholders(text: str) -> list[str]:
    return sorted(
        regex.findall("|".join((_PRINTF.format(space=""), _OTHERS, _BRACES)), text.replace("%%", ""))
    )


class Message:
    def __init__(self, text: str, flags: Set[str], where: str, count: int | None = None) -> None:
        """The model sees `count` in place of the placeholder that plainly shows it, if there is one."""
        self.text = text
        counters = [piece for piece in placeholders(text) if _COUNTER.fullmatch(piece)]
        is_plain = count is not None and len(counters) == 1 and not regex.search(rf"(?<!\S){count}\b", text)
        self._stand_ins = {counters[0]: str(count)} if is_plain else {}
        formats = {flag for flag in flags if flag.endswith("-format") and not flag.startswith("no-")}
        self._uses_braces = any("brace" in flag or flag == "csharp-format" for flag in formats)
        self._uses_percent = any(
            not regex.match(r".*brace|csharp|qt|kde|sh-|java-f", flag) for flag in formats
        )
        self._can_number = not formats.isdisjoint(_NUMBERED_PRINTF)
        self._ordered: list[_Placeholder] = []
        self._access_key, text = _without_access_key(text)
        self.segment = Segment(marks.nest(self._items(text), _pair), where)

    def _items(self, text: str) -> Iterator[Node | Edge]:
        # In "%<PRIu64>" and Ruby's "%<name>s" the angle brackets are part of a placeholder.
        has_markup = not regex.search(r"%[\d$.]*<\w+>", text)
        tokens = list(html_tokens.tokenize(text)) if has_markup else [html_tokens.Token("text", text)]
        closed = {token.name for token in tokens if token.kind == "end"}
        for token in tokens:
            if token.kind in ("text", "other"):
                yield from self._with_placeholders(token.raw)
                continue
            markup = list(self._pieces(list(self._with_placeholders(token.raw))))
            if token.name in _BLOCKS or token.name == "br":
                yield Break(markup, True if token.name in _BLOCKS else None)
            elif token.name in closed and not token.is_empty_element:
                yield Edge(token.name, token.kind == "start", markup)
            else:  # As in a usage message, "<file>" is a word and not formatting.
                yield Atom(markup, token.raw if "=" not in token.raw else "")

    def _with_placeholders(self, text: str) -> Iterator[Node]:
        doubled = ["%%"] * self._uses_percent + [r"\{\{", r"\}\}"] * self._uses_braces
        printf = _PRINTF.format(space=" ") if self._uses_percent else f"{_NAMED}|{_PRINTF.format(space='')}"
        for index, piece in enumerate(
            regex.split(f"({'|'.join((*doubled, printf, _OTHERS, _BRACES))})", text)
        ):
            if index % 2 == 0:
                yield from marks.with_breaks(piece)
            elif piece in ("%%", "{{", "}}"):
                yield piece[0]
            else:
                is_named = not self._uses_percent and len(piece) > 3 and regex.fullmatch(_NAMED, piece)
                is_ordered = (
                    regex.match(r"%(?!\d+\$|[({]|<(?!PRI)|L?\d+$|m$)|\{[}:!]", piece) and not is_named
                )
                placeholder = _Placeholder(piece, len(self._ordered) if is_ordered else None)
                self._ordered += [placeholder] if is_ordered else []
                yield Atom(placeholder, self._stand_ins.get(piece, piece))

    def write(self, job: Job) -> str:
        if not self.segment.changed:
            return self.text
        pieces = list(self._pieces(self.segment.nodes))
        shown = [piece for piece in pieces if isinstance(piece, _Placeholder) and piece.position is not None]
        respelt = dict(zip(shown, self._in_working_order(shown, job), strict=True))
        text = "".join(
            piece if isinstance(piece, str) else respelt.get(piece, piece.text) for piece in pieces
        )
        return _with_access_key(text, self._access_key)

    def _in_working_order(self, shown: list[_Placeholder], job: Job) -> list[str]:
        """Arguments are taken in order, so placeholders that have moved must say which they mean."""
        if shown != self._ordered:
            if all(numbered := [self._numbered(placeholder) for placeholder in shown]):
                return numbered
            job.warn(
                self.segment.where,
                "The translation reorders placeholders that cannot be numbered. "
                "They were put back in their first order: check them.",
            )
        return [placeholder.text for placeholder in self._ordered]

    def _pieces(self, nodes: list[Node]) -> Iterator[str | _Placeholder]:
        for node in nodes:
            if isinstance(node, str):
                yield self._escape(node)
            elif isinstance(node, Tag):
                yield from self._pieces([Point(node.markup[0]), *node.children, Point(node.markup[1])])
            else:
                yield from node.markup if isinstance(node.markup, list) else [node.markup]

    def _escape(self, text: str) -> str:
        text = text.replace("%", "%%") if self._uses_percent else text
        return text.replace("{", "{{").replace("}", "}}") if self._uses_braces else text

    def _numbered(self, placeholder: _Placeholder) -> str:
        text, position = placeholder.text, placeholder.position or 0
        if text.startswith("{"):
            return f"{{{position}{text[1:]}" if self._uses_braces and text.count("{") == 1 else ""
        return f"%{position + 1}${text[1:]}" if self._can_number and "*" not in text else ""


def _pair(opening: Edge, children: list[Node], closing: Edge) -> Node:
    return Tag((opening.markup, closing.markup), children)


def _without_access_key(text: str) -> tuple[str, str]:
    """Menus mark their keyboard letter as "&File" or "_Open", which the model would not know as words."""
    match = _ACCESS_KEY.fullmatch(text)
    if not match or regex.match(r"\w*;", match[4]) or regex.search(r"[<%{$/@]\S*$", match[1]):
        return "", text
    is_in_word = match[1][-1:].isalnum()
    # Inside a word it could as well be "user_name" or "AT&T".
    if is_in_word and not (regex.search(r"\b\p{Lu}\p{Ll}*$", match[1]) and match[3].islower()):
        return "", text
    return match[2] + match[3], match[1] + match[3] + match[4]


def _with_access_key(text: str, key: str) -> str:
    if not key:
        return text
    free = regex.sub(r"[%{$<]\S*", lambda match: " " * len(match[0]), text)
    letter = regex.search(f"(?i){key[1]}", free) or regex.search(r"[\p{Latin}\p{Cyrillic}\p{Greek}]", free)
    return text[: letter.start()] + key[0] + text[letter.start() :] if letter else f"{text}({key.upper()})"
