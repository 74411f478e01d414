"""Java's .properties."""

import re
from functools import partial

from dragoman.formats.messages.entries import Entry, Value
from dragoman.formats.messages.escapes import as_unicode_escapes, unescaped

_ESCAPE = r"\\(?:\r\n|[\s\S])"
_LINE = re.compile(
    rf"""[\#!][^\r\n]*+
      | (?=\S) (?P<key> (?:[^\\\s=:]|{_ESCAPE})*+ ) (?P<gap> [ \t\f]*+ [=:]? [ \t\f]*+ )
        (?P<value> (?:[^\\\r\n]|{_ESCAPE})*+ )""",
    re.VERBOSE,
)
_CONTINUATION = re.compile(r"(\\\\)|\\(?:\r\n?|\n)[ \t\f]*+")
_SPELLINGS = str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t", "\f": r"\f"})


def parse(text: str) -> Entry:
    # Java before version 9 reads Latin-1, and later ones UTF-8. Escapes are right in both.
    is_ascii, entries = text.isascii(), []
    for line in _LINE.finditer(text):
        if line["key"] is not None:
            spell = partial(_spell, line["gap"], line["value"], is_ascii)
            value = Value(line.span("value"), _read(line["value"]), spell)
            entries.append(Entry(_read(line["key"]), line.span(), value))
    return Entry("", (0, len(text)), children=entries)


def _read(written: str) -> str:
    return unescaped(_CONTINUATION.sub(lambda one: one[1] or "", written)) if "\\" in written else written


def _spell(gap: str, before: str, is_ascii: bool, text: str) -> str:
    spelt = text.translate(_SPELLINGS)
    for sign in set(re.findall(r"(?<!\\)\\([=:!#])", before)):  # As Properties.store writes them.
        spelt = spelt.replace(sign, f"\\{sign}")
    spelt = re.sub("^(?=[ =:])", r"\\", spelt)
    return ("" if gap else "=") + (as_unicode_escapes(spelt) if is_ascii or "\\u" in before else spelt)
