"""The backslash escapes that Java, Android and Apple share."""

import re

_ESCAPE = re.compile(r"\\(?:[uU]([0-9a-fA-F]{4})|(.))", re.DOTALL)
_NAMED = {"n": "\n", "r": "\r", "t": "\t", "f": "\f"}


def unescaped(text: str) -> str:
    """An emoji is written as the two halves of its UTF-16."""
    read = _ESCAPE.sub(lambda one: chr(int(one[1], 16)) if one[1] else _NAMED.get(one[2], one[2]), text)
    return read.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def as_unicode_escapes(text: str, letters: str = "[^\0-~]") -> str:
    def escaped(letter: re.Match[str]) -> str:
        return "\\u" + letter[0].encode("utf-16-be").hex(" ", 2).replace(" ", "\\u")

    return re.sub(letters, escaped, text)
