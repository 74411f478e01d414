"""Apple's .strings."""

import re

from dragoman.formats.messages.entries import Entry, Malformed, Value
from dragoman.formats.messages.escapes import unescaped

_GAP = r"(?:\s++|//[^\r\n]*+|/\*.*?\*/)*+"
_STRING = r'(?:"(?:[^"\\]++|\\.)*+"|[\w.$:/-]++)'
_ENTRY = re.compile(
    rf"{_GAP} (?: (?P<key>{_STRING}) {_GAP} (?: = {_GAP} (?P<value>{_STRING}) {_GAP} )? ; | (?P<end>\Z) )?",
    re.VERBOSE | re.DOTALL,
)
_OCTAL = re.compile(r"\\(?:([0-7]{1,3})|.)", re.DOTALL)
_SPELLINGS = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r", "\t": r"\t"})


def parse(text: str) -> Entry:
    entries, place = [], 0
    while (found := _ENTRY.match(text, place)) and found["end"] is None:
        if not found["key"]:
            raise Malformed(text, found.end(), 'this is not of the form "key" = "value";')
        key, place = _read(found["key"]), found.end()
        if found["value"]:
            value = Value(found.span("value"), _read(found["value"]), _spell)
        else:  # A key alone is its own value.
            value = Value((found.end("key"), found.end("key")), key, lambda new: f" = {_spell(new)}")
        entries.append(Entry(key, (found.start("key"), place), value))
    return Entry("", (0, len(text)), children=entries)


def _read(written: str) -> str:
    return unescaped(_OCTAL.sub(_character, written[1:-1])) if written.startswith('"') else written


def _character(escape: re.Match[str]) -> str:
    return f"\\u{int(escape[1], 8):04x}" if escape[1] else escape[0]


def _spell(text: str) -> str:
    return f'"{text.translate(_SPELLINGS)}"'
