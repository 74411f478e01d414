"""A document as plain paragraphs, for those who learn from it and do not translate it."""

from collections.abc import Sequence
from dataclasses import replace

from dragoman.documents.document import Original, Segment
from dragoman.documents.formats.registry import format_of, read_document
from dragoman.errors import DragomanError
from dragoman.text.marks import leaves
from dragoman.text.rewriting import OBJECT
from dragoman.text.stops import stop_kind
from dragoman.translation.projection.flat import Flat, peel

_WIDEST_WRAP = 132  # Characters. Nobody wraps text further out.
_FULL_LINE = 0.75  # Of the width.
_WRAPPED_SHARE = 0.3  # Of the lines, which are full and stop within a sentence.


def read_prose(original: Original) -> tuple[str, list[Segment]]:
    """The format and the segments. Text whose lines were wrapped is joined into its paragraphs."""
    try:
        format, segments = format_of(original), read_document(original).segments
        if not original.format and format == "lines" and is_wrapped([plain_text(one) for one in segments]):
            return "text", read_document(replace(original, format="text")).segments
    except DragomanError as error:
        raise as_unreadable(error) from None
    return format, segments


def as_unreadable(error: DragomanError) -> DragomanError:
    return DragomanError(error.cause.replace("Cannot translate", "Cannot read", 1), error.parts[1])


def plain_text(segment: Segment) -> str:
    """The text as a translator is given it."""
    return Flat(peel(segment.nodes)[0]).text.replace(OBJECT, " ")


def has_prose(segment: Segment) -> bool:
    """A script or a block of code has none."""
    return any(isinstance(leaf, str) and leaf.strip() for leaf in leaves(segment.nodes))


def is_wrapped(lines: Sequence[str]) -> bool:
    lines = sorted(filter(None, lines), key=len)
    width = len(lines[int(0.95 * len(lines))]) if lines else 0
    broken = sum(len(line) > _FULL_LINE * width and stop_kind(line) not in (1, 2) for line in lines)
    has_sentences = any(stop_kind(line) == 1 for line in lines)  # A list of labels has none.
    return has_sentences and 40 < width <= _WIDEST_WRAP and broken > max(_WRAPPED_SHARE * len(lines), 1)
