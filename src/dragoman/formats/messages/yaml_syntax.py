"""YAML, read as events: no tag is ever resolved, and no alias expanded."""

import json
import re
import textwrap
from collections.abc import Iterator
from functools import partial

import yaml

from dragoman.formats.messages.entries import MAX_DEPTH, Entry, Malformed, Value, too_deep
from dragoman.formats.messages.layout import line_end

_RESOLVER = yaml.resolver.Resolver()
_STRING_TAGS = (None, "!", "tag:yaml.org,2002:str")
_PROPERTIES = re.compile(r"(?:[&!]\S*+\s*+)*+")  # An anchor and a tag.
_NEEDS_QUOTES = re.compile(r"""^[-?:,\[\]{}#&*!|>'"%@`\s]|:(?:\s|$)|\s#|\s$|^[yYnN]$""")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff]")
_SYMBOL = re.compile(r":\w+")  # Ruby's, as in a date's order.
_NARROWEST_FOLD = 72


def parse(text: str) -> Entry:
    try:
        events, documents = yaml.parse(text, yaml.CBaseLoader), list[Entry]()
        for event in events:
            if isinstance(event, yaml.NodeEvent):
                documents.append(_Reader(text, events).entry(str(len(documents)), event, False, 0))
    except yaml.MarkedYAMLError as error:
        raise Malformed(
            text, error.problem_mark.index if error.problem_mark else 0, str(error.problem)
        ) from None
    except yaml.YAMLError:
        raise Malformed(text, 0, "it has a control character") from None
    return documents[0] if len(documents) == 1 else Entry("", (0, len(text)), children=documents)


class _Reader:
    def __init__(self, text: str, events: Iterator[yaml.Event]) -> None:
        self._text, self._events = text, events
        self._anchors: dict[str, Entry] = {}
        self._aliases: dict[Entry, Entry] = {}

    def entry(self, key: str, event: yaml.Event, in_flow: bool, depth: int) -> Entry:
        entry, anchor = self._entry(key, event, in_flow, depth), getattr(event, "anchor", None)
        if anchor and not isinstance(event, yaml.AliasEvent):
            self._anchors[anchor] = entry
        elif anchor in self._anchors:
            self._aliases[entry] = self._anchors[anchor]
        for child in entry.children if not entry.is_list else ():
            self._inherit(entry, child)
        return entry

    def _inherit(self, parent: Entry, child: Entry) -> None:
        """Only notes where the text is, so that no number of aliases makes the document grow."""
        if child.key == "<<":
            for alias in child.children if child.is_list else [child]:
                if merged := self._aliases.get(alias):
                    parent.inherited = merged.inherited | merged.named_children() | parent.inherited
        elif child in self._aliases:
            parent.inherited[child.key] = self._aliases[child]

    def _entry(self, key: str, event: yaml.Event, in_flow: bool, depth: int) -> Entry:
        start, end = _span(event)
        if isinstance(event, yaml.ScalarEvent):
            end = start + len(self._text[start:end].rstrip()) if event.style in ("|", ">") else end
            return Entry(key, (start, end), self._value(event, (start, end), in_flow))
        if not isinstance(event, yaml.CollectionStartEvent):  # An alias, whose anchor may not come with it.
            return Entry(key, (start, end), is_locked=True)
        if depth == MAX_DEPTH:
            raise too_deep(self._text, start)
        is_flow, children = bool(event.flow_style), list[Entry]()
        read = self._member if isinstance(event, yaml.MappingStartEvent) else self._item
        while not isinstance(inner := next(self._events), yaml.CollectionEndEvent):
            children.append(read(str(len(children)), inner, is_flow, depth + 1))
        end = _span(inner)[1] if is_flow else children[-1].span[1]
        is_list = isinstance(event, yaml.SequenceStartEvent)
        is_object = event.tag is not None and not event.tag.endswith((":map", ":seq", ":omap"))
        return Entry(
            key, (start, end), children=children, has_commas=is_flow, is_locked=is_object, is_list=is_list
        )

    def _member(self, number: str, key: yaml.Event, in_flow: bool, depth: int) -> Entry:
        start, end = self.entry("", key, in_flow, depth).span
        name = key.value if isinstance(key, yaml.ScalarEvent) else number
        entry = self.entry(name, next(self._events), in_flow, depth)
        is_quoted = self._text[end - 1 : end] in ("'", '"')
        entry.span, entry.name = (start, entry.span[1]), (start + is_quoted, end - is_quoted)
        return entry

    def _item(self, number: str, event: yaml.Event, in_flow: bool, depth: int) -> Entry:
        entry = self.entry(number, event, in_flow, depth)
        if not in_flow:
            entry.span = (self._text.rindex("-", 0, entry.span[0]), entry.span[1])
        return entry

    def _value(self, event: yaml.ScalarEvent, span: tuple[int, int], in_flow: bool) -> Value | None:
        properties = _PROPERTIES.match(self._text, *span)
        span = (properties.end() if properties else span[0], span[1])
        if event.tag not in _STRING_TAGS:
            return None
        if event.style in ("|", ">"):
            return Value(span, event.value.rstrip("\n"), partial(_as_block, self._text[slice(*span)]))
        if event.style:
            return Value(span, event.value, _in_single_quotes if event.style == "'" else _in_double_quotes)
        if event.value in ("", "~", "null"):
            return Value(span, "", lambda text: ("" if event.value else " ") + _plain(in_flow, text))
        is_text = (event.tag or _is_string(event.value)) and not _SYMBOL.fullmatch(event.value)
        return Value(span, event.value, partial(_plain, in_flow)) if is_text else None


def _span(event: yaml.Event) -> tuple[int, int]:
    assert event.start_mark and event.end_mark
    return event.start_mark.index, event.end_mark.index


def _is_string(plain: str) -> bool:
    """Without quotes, YAML takes 12, no and 2020-01-01 for other things."""
    return _RESOLVER.resolve(yaml.ScalarNode, plain, (True, False)) == _STRING_TAGS[-1]


def _plain(in_flow: bool, text: str) -> str:
    is_unsafe = _NEEDS_QUOTES.search(text) or (in_flow and re.search(r"[,\[\]{}?:]", text))
    return _in_double_quotes(text) if is_unsafe or _UNPRINTABLE.search(text) or not _is_string(text) else text


def _in_single_quotes(text: str) -> str:
    return _in_double_quotes(text) if _UNPRINTABLE.search(text) else "'" + text.replace("'", "''") + "'"


def _in_double_quotes(text: str) -> str:
    return _UNPRINTABLE.sub(lambda one: f"\\u{ord(one[0]):04x}", json.dumps(text, ensure_ascii=False))


def _as_block(before: str, text: str) -> str:
    """Under the same header, at the same indentation, and if it was folded, at about the same width."""
    header, *lines = re.split(r"\r\n?|\n", before)
    margins = [len(line) - len(line.lstrip(" ")) for line in lines if line.strip()]
    is_folded, new = header.startswith(">"), text.split("\n")
    is_indented = any(line[:1].isspace() for line in (new if is_folded else new[:1]))
    if not margins or is_indented or _UNPRINTABLE.search(text.replace("\n", "").replace("\t", "")):
        return _in_double_quotes(text)
    if is_folded:  # A line break there stands for a space, and an empty line for a line break.
        width = max(_NARROWEST_FOLD, *(len(line) - min(margins) for line in lines))
        fold = partial(textwrap.wrap, width=width, break_long_words=False, break_on_hyphens=False)
        new = [part for line in new for part in (*fold(line), "")][:-1]
    return line_end(before).join([header, *(line and " " * min(margins) + line for line in new)])
