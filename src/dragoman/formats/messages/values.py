"""A catalogue's value as the messages that it holds, by the conventions of the programs that read it."""

import re

from dragoman.formats.document import Original
from dragoman.formats.format_strings import Message
from dragoman.formats.messages.entries import Entry
from dragoman.formats.messages.plurals import count_for, ordinal_ending, sample_numbers
from dragoman.formats.messages.syntaxes import Catalogue
from dragoman.text.placeholders import IN_MESSAGE, is_positional

# The bar between plural forms in vue-i18n, Laravel and Symfony, with the numbers that the next form is for.
_RANGE = r"(?:\{[\d, ]++\}|[\[\]] ?-?(?:\d++|Inf|\*) ?, ?\+?(?:\d++|Inf|\*) ?[\[\]]) *+"
_BAR = re.compile(rf"(^{_RANGE}| *+(?<!\|)\|(?!\|) *+(?:{_RANGE})?)")
_ENCLOSED_BAR = re.compile(
    r"\{[^{}]*\|[^{}]*\}|<[^<>]*\|[^<>]*>|\([^()]*\|[^()]*\)|`[^`]*\|[^`]*`|, *(?:plural|select)"
)
_OPTIONAL_ENDING = re.compile(r"(?<=[a-z]{2})(y?)\((e?s|ies)\)")  # file(s), box(es), entry(ies)
_QUOTES_SYNTAX = re.compile(r"(?<=\w)'(?=[{<#])")  # In ICU, such an apostrophe begins a quotation.
_NESTED = ("json", "yaml")


class Value:
    def __init__(self, text: str, key: str, entry: Entry, source: Catalogue) -> None:
        self._text, self._is_icu = text, source.syntax in _NESTED
        count, flags = count_for(entry, source.language), _formats(text, source.syntax)
        if count is not None:
            text = _OPTIONAL_ENDING.sub(lambda found: _ending(found, count), text)
        has_bars = self._is_icu and "|" in text and not _ENCLOSED_BAR.search(text)
        self._parts = _BAR.split(text) if has_bars else [text]
        forms = [place for place, part in enumerate(self._parts) if not place % 2 and part]
        counts = dict(zip(reversed(forms), (37, 1), strict=False)) if len(forms) > 1 else {}
        ending = ordinal_ending(entry, source.language)
        self._messages = {
            place: Message(self._parts[place], key[:80], flags, key, counts.get(place, count), ending)
            for place in forms
        }
        self.segments = [message.segment for message in self._messages.values()]
        for segment in self.segments:
            segment.key = key
            if count is not None and len(sample_numbers(source.language)) > 2 and count != 1:
                segment.message = ""  # A memory's plural is not the right one for each of several.

    def write(self, original: Original) -> str:
        parts = (
            self._messages[n].write(original) if n in self._messages else one
            for n, one in enumerate(self._parts)
        )
        text = "".join(parts)
        return (
            _QUOTES_SYNTAX.sub("’", text) if self._is_icu and not _QUOTES_SYNTAX.search(self._text) else text
        )


def _ending(found: re.Match[str], count: int) -> str:
    return found[1] if count == 1 else found[2] if found[2] == "ies" else found[1] + found[2]


def _formats(text: str, syntax: str) -> list[str]:
    """As gettext would flag it. A string with no placeholder is shown as it is, so it has no escapes."""
    formats = ["catalogue-format"]
    found = re.findall(IN_MESSAGE, text.replace("%%", ""))
    if syntax == "properties" and any(re.match(r"\{\d", one) for one in found):
        formats.append("java-format")
    elif syntax in ("android", "strings", "properties") and any(one[0] == "%" for one in found):
        formats.append("c-format")
    elif syntax != "qt" and any(one[0] == "%" and is_positional(one) for one in found):
        formats.append("sprintf-format")
    return formats
