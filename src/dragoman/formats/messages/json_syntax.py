"""JSON, with the comments that browsers allow in an extension's messages."""

import json
import re
from functools import partial

from dragoman.formats.messages.entries import MAX_DEPTH, Entry, Malformed, Value, too_deep

_GAP = re.compile(r"(?:\s++|//[^\r\n]*+|/\*.*?\*/)*+", re.DOTALL)
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')
_LITERAL = re.compile(r"true|false|null|-?\d++(?:\.\d++)?(?:[eE][-+]?\d++)?")
_ESCAPED_LETTER = re.compile(r"(?<!\\)\\u(?!00[0-7]|202[89])")


def parse(text: str) -> Entry:
    reader = _Reader(text)
    root = reader.entry("", reader.skip(0), reader.skip(0), 0)
    if (rest := reader.skip(root.span[1])) < len(text):
        raise Malformed(text, rest, "there is more after the end of the JSON")
    return root


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._is_ascii = text.isascii() and _ESCAPED_LETTER.search(text) is not None

    def skip(self, place: int) -> int:
        gap = _GAP.match(self._text, place)
        return gap.end() if gap else place

    def entry(self, key: str, start: int, place: int, depth: int) -> Entry:
        """The entry that begins at `start`, and whose value is at `place`."""
        opener = self._text[place : place + 1]
        if opener in ("{", "["):
            children, end = self._children(place, "}" if opener == "{" else "]", depth + 1)
            return Entry(key, (start, end), children=children, has_commas=True, is_list=opener == "[")
        if literal := _LITERAL.match(self._text, place):
            is_null = literal[0] == "null"  # Some tools mark a missing translation so.
            value = Value(literal.span(), "", partial(_spell, "", self._is_ascii)) if is_null else None
            return Entry(key, (start, literal.end()), value)
        string, end = self._string(place, "a value")
        spell = partial(_spell, self._text[place:end], self._is_ascii)
        return Entry(key, (start, end), Value((place, end), string, spell))

    def _children(self, opening: int, closer: str, depth: int) -> tuple[list[Entry], int]:
        if depth > MAX_DEPTH:
            raise too_deep(self._text, opening)
        children, place = list[Entry](), self.skip(opening + 1)
        while not self._text.startswith(closer, place):
            is_list = closer == "]"
            child = (
                self.entry(str(len(children)), place, place, depth) if is_list else self._member(place, depth)
            )
            children.append(child)
            place = self.skip(child.span[1])
            if not self._text.startswith(closer, place):
                place = self._after(",", place, f"a comma or {closer}")
        return children, place + 1

    def _member(self, start: int, depth: int) -> Entry:
        key, end = self._string(start, "a key in double quotes")
        entry = self.entry(key, start, self._after(":", self.skip(end), "a colon"), depth)
        entry.name = (start + 1, end - 1)
        return entry

    def _after(self, sign: str, place: int, wanted: str) -> int:
        if not self._text.startswith(sign, place):
            raise Malformed(self._text, place, f"{wanted} is missing")
        return self.skip(place + 1)

    def _string(self, place: int, wanted: str) -> tuple[str, int]:
        if not (found := _STRING.match(self._text, place)):
            raise Malformed(self._text, place, f"{wanted} is missing")
        try:
            return json.loads(found[0]), found.end()
        except ValueError:
            raise Malformed(self._text, place, "a string has a line break or a wrong escape") from None


def _spell(before: str, is_ascii: bool, text: str) -> str:
    """With the needless escapes that the string had. Some programs write them for the sake of web pages."""
    spelt = json.dumps(text, ensure_ascii=is_ascii or _ESCAPED_LETTER.search(before) is not None)
    for escape in set(re.findall(r"(?<!\\)\\(?:/|u00(?:3[cCeE]|2[67]))", before)):
        spelt = spelt.replace(json.loads(f'"{escape}"'), escape)
    return spelt
