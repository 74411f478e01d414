"""Plain text, line for line or in hard-wrapped paragraphs."""

from collections.abc import Iterator
from itertools import groupby

import regex

from dragoman.documents.job import Job, Segment
from dragoman.documents.marks import Break, Node, Point, serialize, with_breaks
from dragoman.documents.textfile import TextFile, split_lines

_LIST_MARKER = regex.compile(r"\s*+(?:(?:[-*+•–]|\(?\d{1,3}[.)]|\(?[a-z]\))\s+(?=\S))?")
_QUOTATION = regex.compile(r"\s*+(?:>\s*+)*+")


def translate_lines(data: bytes, job: Job) -> bytes:
    file = TextFile(data, job)
    lines = enumerate(split_lines(file.text), start=1)
    return _translate([Segment(with_breaks(line, True), f"line {n}") for n, line in lines], file, job)


def translate_paragraphs(data: bytes, job: Job) -> bytes:
    """Translate each paragraph whole, and spread it over the lines that it had."""
    file = TextFile(data, job)
    segments = []
    numbered = enumerate(split_lines(file.text), start=1)
    for _, group in groupby(numbered, key=lambda item: any(map(str.isalnum, item[1]))):
        numbers, lines = zip(*group, strict=True)
        segments.append(Segment(list(_paragraph(lines)), f"line {numbers[0]}"))
    return _translate(segments, file, job)


def _translate(segments: list[Segment], file: TextFile, job: Job) -> bytes:
    job.translate(segments)
    return file.encode("".join(serialize(segment.nodes) for segment in segments))


def _paragraph(lines: tuple[str, ...]) -> Iterator[Node]:
    width = max(len(line.rstrip()) for line in lines)
    previous = ""
    for line in lines:
        quotation = _QUOTATION.match(line)[0]
        marker = _LIST_MARKER.match(line, len(quotation))[0]
        words = line[len(quotation + marker) :].rstrip()
        if previous:
            # A line that stops well short of the margin was ended on purpose.
            is_short = len(previous.rstrip()) + len(words.partition(" ")[0]) < 0.6 * width
            ends_sentence = True if marker else None if is_short else False
            line_end = previous[len(previous.rstrip()) :]
            yield Break(line_end + quotation + marker, ends_sentence)
        else:
            yield Point(quotation + marker)
        yield from with_breaks(words)
        previous = line if words else line[len(quotation + marker) :]
    yield Point(previous[len(previous.rstrip()) :])
