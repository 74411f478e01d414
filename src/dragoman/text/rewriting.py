"""Changing a text while remembering where each part of it came from."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple

Span = tuple[int, int]
OBJECT = "\ufffc"  # Unicode's stand-in for something that is not text.


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Rewrite:
    """`text` is `original` after edits that do not overlap. `spans` says where each edit's text stands."""

    def __init__(self, original: str, edits: Iterable[Edit] = ()) -> None:
        self.original = original
        self.edits = edits = list(edits)
        self.spans: list[Span] = [(0, 0)] * len(edits)
        self._old: list[Span] = []
        self._new: list[Span] = []
        parts, position, length = [], 0, 0
        for index in sorted(range(len(edits)), key=lambda index: edits[index][:2]):
            start, end, text = edits[index]
            parts += [original[position:start], text]
            length += start - position + len(text)
            self.spans[index] = (length - len(text), length)
            self._old.append((start, end))
            self._new.append(self.spans[index])
            position = end
        self.text = "".join(parts) + original[position:]

    def overruled(self, edits: list[Edit]) -> list[Edit]:
        """These edits of the original, and those of its own that they leave room for."""
        return [*(own for own in self.edits if not any(overlap(own[:2], one[:2]) for one in edits)), *edits]

    def forward(self, span: Span) -> Span:
        """Where a span of the original stands now. It grows to cover an edit that it ends in."""
        return _carry(span, self._old, self._new)

    def backward(self, span: Span) -> Span:
        return _carry(span, self._new, self._old)


def _carry(span: Span, here: list[Span], there: list[Span]) -> Span:
    start, end = span
    if (index := bisect_right(here, start, key=lambda edit: edit[0]) - 1) >= 0:
        start = there[index][0] if start < here[index][1] else start - here[index][1] + there[index][1]
    if (index := bisect_left(here, end, key=lambda edit: edit[0]) - 1) >= 0:
        end = max(0, end - here[index][1]) + there[index][1]
    return start, max(start, end)


def overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def moved(span: Span, distance: int) -> Span:
    return span[0] + distance, span[1] + distance


def trimmed(text: str, start: int, end: int) -> Span:
    """A span without the space at its ends."""
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    return start, end


def blanked(text: str, spans: Iterable[Span], filler: str) -> str:
    """The text with each character of the spans replaced, so that offsets stay as they are."""
    return Rewrite(text, (Edit(start, end, filler * (end - start)) for start, end in spans)).text
