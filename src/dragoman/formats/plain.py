"""Plain text, line for line or in hard-wrapped paragraphs."""

from collections.abc import Iterator
from itertools import groupby

import regex

from dragoman.formats.document import Document, Original, Segment
from dragoman.formats.pieces import Layout, Place, document_of
from dragoman.formats.textfile import TextFile, split_lines
from dragoman.text.marks import Break, Node, Point, serialize, with_breaks
from dragoman.text.wrapping import full_lines

_LIST_MARKER = regex.compile(r"\s*+(?:(?:[-*+•–]|\(?\d{1,3}[.)]|\(?[a-z]\))\s+(?=\S))?")
_QUOTATION = regex.compile(r"\s*+(?:>\s*+)*+")


def read_lines(original: Original) -> Document:
    return document_of(original, _lines)


def read_paragraphs(original: Original) -> Document:
    """A paragraph is one segment, so its translation is spread over the lines that it had."""
    return document_of(original, _paragraphs)


def _lines(original: Original) -> Layout:
    file, places, start = TextFile(original), [], 0
    for number, line in enumerate(split_lines(file.text), start=1):
        if not line.isspace():
            places.append(
                Place(start, start + len(line), [Segment(with_breaks(line, True), f"line {number}")])
            )
        start += len(line)
    return _layout(file, places, wraps=False)


def _paragraphs(original: Original) -> Layout:
    file, places, start = TextFile(original), [], 0
    numbered = enumerate(split_lines(file.text), start=1)
    for has_words, group in groupby(numbered, key=lambda item: any(map(str.isalnum, item[1]))):
        numbers, lines = zip(*group, strict=True)
        end = start + sum(map(len, lines))
        if has_words:
            places.append(Place(start, end, [Segment(list(_paragraph(lines)), f"line {numbers[0]}")]))
        start = end
    return _layout(file, places, wraps=True)


def _layout(file: TextFile, places: list[Place], wraps: bool) -> Layout:
    return Layout(file, places, lambda: [serialize(place.segments[0].nodes) for place in places], wraps=wraps)


def _paragraph(lines: tuple[str, ...]) -> Iterator[Node]:
    previous = ""
    for line, is_wrap in zip(lines, [False, *full_lines(lines)], strict=True):
        quotation = _QUOTATION.match(line)[0]
        marker = _LIST_MARKER.match(line, len(quotation))[0]
        words = line[len(quotation + marker) :].rstrip()
        if previous:
            gap = previous[len(previous.rstrip()) :] + quotation + marker
            yield Break(gap, True) if marker else Break(gap, False if is_wrap else None)
        else:
            yield Point(quotation + marker)
        yield from with_breaks(words)
        previous = line if words else line[len(quotation + marker) :]
    yield Point(previous[len(previous.rstrip()) :])
