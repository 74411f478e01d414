"""Extracting a document's text as plain passages, and merging their translations back into it.

Between the two steps the caller is free: the command calls a translator, and the server waits in a queue.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from dragoman.formats.document import Document, Segment
from dragoman.formats.provenance import Unsure, unsure_sentences
from dragoman.text.marks import has_letters
from dragoman.translation.projection.flat import Flat, peel
from dragoman.translation.projection.project import Projection, needs_alignment
from dragoman.translation.results import Passage, Translation

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Extract:
    """A passage to translate, and all the segments that have it as their text."""

    passage: Passage
    align: bool
    """Whether their marks need word links, which cost time."""
    segments: list[Segment]


@dataclass(frozen=True)
class TranslatedDocument:
    content: bytes
    warnings: list[str]
    least_certain: list[Unsure]


def extract(document: Document) -> list[Extract]:
    """Those that need no word links come first, so that each sort can share batches."""
    found: dict[tuple[Passage, bool], list[Segment]] = {}
    with document.original.refusing_deep_markup():
        for segment in document.segments:
            if has_letters(segment.nodes):
                flat = Flat(peel(segment.nodes)[0])
                keep = tuple(flat.spans[atom] for atom in flat.atoms)
                passage = Passage(flat.text, keep, segment.context, segment.message)
                found.setdefault((passage, needs_alignment(flat)), []).append(segment)
    return sorted((Extract(*key, segments) for key, segments in found.items()), key=lambda one: one.align)


def merge(
    document: Document,
    extracts: Sequence[Extract],
    results: Iterable[Translation],
    progress: Progress | None = None,
) -> TranslatedDocument:
    """`results` has one for each extract. `progress` is told how many segments are done, of how many."""
    original, total = document.original, sum(len(one.segments) for one in extracts)
    report = progress or (lambda done, total: None)
    notes: dict[Segment, list[str]] = {}
    report(0, total)
    with original.refusing_deep_markup():
        for one, result in zip(extracts, results, strict=True):
            for segment in one.segments:
                notes[segment] = _fill(segment, result)
                segment.result = result
                segment.is_doubtful |= bool(notes[segment])
                report(len(notes), total)
        for segment in document.segments:
            for note in notes.get(segment, ()):
                original.warn(segment.where, note)
        unsure = unsure_sentences(document.segments, original.name)
        return TranslatedDocument(document.write(), original.warnings, unsure)


def _fill(segment: Segment, result: Translation) -> list[str]:
    """Gives the segment its translation, with its marks in place, and returns what a person should check."""
    notes = [problem.message for problem in result.warnings]
    if not result.translation.strip():
        return [*notes, "The model gave no translation, so the text was left as it is."]
    if result.translation == result.source or result.is_message:
        return notes
    core, wrap = peel(segment.nodes)
    segment.changed = True
    if len(core) == 1 and isinstance(core[0], str) and result.translation.isprintable():
        segment.nodes = wrap([result.translation])
        return notes
    projection = Projection(Flat(core), result)
    segment.nodes = wrap(projection.nodes)
    return [*notes, *projection.doubts]
