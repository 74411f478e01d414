"""A sentence and its translation, with the place that they came from."""

import re
from typing import NamedTuple
from unicodedata import normalize

from dragoman.text.rewriting import Span

# No-break and ideographic spaces are part of a language's spelling, so they are not here.
_GAPS = re.compile("[\x00-\x20\x7f-\x9f\u2028\u2029]+")


class Details(NamedTuple):
    """What a translation memory needs of a pair, and training does not."""

    context: str = ""
    date: str = ""
    """Digits from the year down to the second, or none."""
    written: tuple[str, str] | None = None
    """Both sides with their line breaks and a stand-in for each lone inline code, if they have any."""
    codes: tuple[tuple[Span, Span], ...] = ()
    """Where each code, or the words within a pair of them, stands on both sides of `written`."""

    def swapped(self) -> "Details":
        written = self.written and (self.written[1], self.written[0])
        return self._replace(written=written, codes=tuple((right, left) for left, right in self.codes))


class Pair(NamedTuple):
    source: str
    target: str
    origin: str
    line: int
    details: Details | None = None

    def swapped(self) -> "Pair":
        return Pair(self.target, self.source, self.origin, self.line, self.details and self.details.swapped())


class Skipped(NamedTuple):
    """An entry that its own file marks as unfit, such as a fuzzy one."""

    reason: str
    pair: Pair


UNTRANSLATED = "untranslated"
OTHER_LANGUAGES = "in other languages"
FUZZY = "fuzzy or awaiting review"


def one_line(text: str) -> str:
    """Trim, join accents to their letters (NFC), and make one space of each run of spaces and breaks."""
    text = normalize("NFC", text)
    if text.isprintable() and "  " not in text:  # Nearly always, and much quicker than the pattern.
        return text.strip()
    return _GAPS.sub(" ", text.replace("\ufeff", "")).strip()
