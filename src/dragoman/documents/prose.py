"""A document as plain paragraphs, for those who learn from it and do not translate it."""

from dataclasses import replace

from dragoman.errors import DragomanError
from dragoman.formats.as_document import format_of, read_document
from dragoman.formats.document import Original, Segment
from dragoman.text.marks import leaves
from dragoman.text.rewriting import OBJECT
from dragoman.text.wrapping import is_wrapped
from dragoman.translation.projection.flat import Flat, peel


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
