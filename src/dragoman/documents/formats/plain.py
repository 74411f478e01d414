"""Plain text, line for line or in hard-wrapped paragraphs."""

from collections.abc import Iterator
from itertools import groupby

import regex

from dragoman.documents.document import Document, Original, Segment
from dragoman.documents.formats.textfile import TextFile, split_lines
from dragoman.text.marks import Break, Node, Point, serialize, with_breaks
from dragoman.text.wrapping import full_lines

_LIST_MARKER = regex.compile(r"\s*+(?:(?:[-*+•–]|\(?\d{1,3}[.)]|\(?[a-z]\))\s+(?=\S))?")
_QUOTATION = regex.compile(r"\s*+(?:>\s*+)*+")


def read_lines(original: Original) -> Document:
    file = TextFile(original)
    segments = []
    numbered = enumerate(split_lines(file.text), start=1)
    for is_blank, lines in groupby(numbered, key=lambda item: item[1].isspace()):
        if is_blank:  # One segment for them all, since each costs hundreds of bytes.
            segments.append(Segment([Point("".join(line for _, line in lines))], ""))
        else:
            segments += [Segment(with_breaks(line, True), f"line {number}") for number, line in lines]
    return _document(original, segments, file)


def read_paragraphs(original: Original) -> Document:
    """A paragraph is one segment, so its translation is spread over the lines that it had."""
    file = TextFile(original)
    segments = []
    numbered = enumerate(split_lines(file.text), start=1)
    for _, group in groupby(numbered, key=lambda item: any(map(str.isalnum, item[1]))):
        numbers, lines = zip(*group, strict=True)
        segments.append(Segment(list(_paragraph(lines)), f"line {numbers[0]}"))
    return _document(original, segments, file)


def _document(original: Original, segments: list[Segment], file: TextFile) -> Document:
    return Document(
        original, segments, lambda: file.encode("".join(serialize(one.nodes) for one in segments))
    )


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
