"""Cutting a long text between sentences, so that it can take turns with others, and joining the results."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from dragoman.alignment.links import Link, Span
from dragoman.text.clauses import fitting_parts
from dragoman.text.protected import find_protected
from dragoman.text.rewriting import blanked
from dragoman.text.sentences import sentence_spans
from dragoman.translation.results import Alternative, Passage, Translation

PIECE_CHARACTERS = 1_000
_RUN_ON = 4 * PIECE_CHARACTERS  # Too long for any model as one sentence, so it would be cut anyway.
_HIDDEN = "Ƿ"  # A capital, so that it reads as a word, and one that no text has in a row.


@dataclass(frozen=True)
class Piece:
    span: Span
    passage: Passage


def cut(passage: Passage, language: str) -> list[Piece]:
    """Runs of whole sentences. The spacing between two runs belongs to neither."""
    if len(passage.text) <= PIECE_CHARACTERS:
        return [Piece((0, len(passage.text)), passage)]
    keep = sorted(passage.keep)
    return [
        Piece((start, end), Passage(passage.text[start:end], _kept_within(keep, start, end)))
        for start, end in _runs(passage.text, keep, language)
    ]


def join(passage: Passage, pieces: list[Piece], results: Mapping[Passage, Translation]) -> Translation:
    """The result that the whole passage would have had."""
    if len(passage.text) <= PIECE_CHARACTERS:
        return results[passage]
    parts = [results[piece.passage] for piece in pieces]
    text, places = _spliced(passage.text, pieces, [part.translation for part in parts])
    placed = list(zip(parts, places, strict=True))
    kept = {
        _moved(span, place.source): landed and _moved(landed, place.target)
        for piece, (part, place) in zip(pieces, placed, strict=True)
        for span, landed in zip(piece.passage.keep, part.kept, strict=True)
    }
    links = tuple(link.within(place) for part, place in placed for link in part.alignment or ())
    return Translation(
        passage.text,
        text,
        _mean([part.score for part in parts]),
        tuple(
            replace(one, source=_moved(one.source, at.source)) for part, at in placed for one in part.warnings
        ),
        tuple(_alternatives(passage.text, pieces, parts)),
        None if any(part.alignment is None for part in parts) else links,
        tuple(link.within(place) for part, place in placed for link in part.sentences),
        tuple(kept.get(span) for span in passage.keep),
    )


def _runs(text: str, keep: list[Span], language: str) -> list[Span]:
    """Kept and protected spans are hidden from the splitter, so that no cut falls within one."""
    protected = [piece.span for piece in find_protected(blanked(text, keep, "\n")) if piece.kind != "number"]
    text = blanked(text, sorted(keep + protected), _HIDDEN)
    runs: list[Span] = []
    for start, end in _stretches(text, language):
        splits_hidden = start > 0 and text[start - 1 : start + 1] == 2 * _HIDDEN
        if runs and (splits_hidden or end - runs[-1][0] <= PIECE_CHARACTERS):
            runs[-1] = runs[-1][0], end
        else:
            runs.append((start, end))
    return runs


def _stretches(text: str, language: str) -> Iterator[Span]:
    """Whole lines, or else their sentences, or else their clauses."""
    for line in re.finditer(r"\S(?:[^\r\n]*\S)?", text):
        spans = sentence_spans(line[0], language) if len(line[0]) > PIECE_CHARACTERS else [(0, len(line[0]))]
        for span in spans:
            yield from fitting_parts(text, *_moved(span, line.span()), lambda part: len(part) <= _RUN_ON)


def _kept_within(keep: list[Span], start: int, end: int) -> tuple[Span, ...]:
    inside = keep[bisect_left(keep, (start, 0)) : bisect_left(keep, (end, 0))]
    return tuple((first - start, last - start) for first, last in inside)


def _spliced(source: str, pieces: list[Piece], translations: list[str]) -> tuple[str, list[Link]]:
    """The source with each piece replaced, and where each piece then stands."""
    chunks, places, read, written = [], [], 0, 0
    for piece, translation in zip(pieces, translations, strict=True):
        gap = source[read : piece.span[0]]
        chunks += [gap, translation]
        read, written = piece.span[1], written + len(gap) + len(translation)
        places.append(Link(piece.span, (written - len(translation), written)))
    return "".join(chunks) + source[read:], places


def _alternatives(source: str, pieces: list[Piece], parts: list[Translation]) -> Iterator[Alternative]:
    for rank in range(max((len(part.alternatives) for part in parts), default=0)):
        chosen = [part.alternatives[rank] if rank < len(part.alternatives) else part for part in parts]
        text, _ = _spliced(source, pieces, [one.translation for one in chosen])
        yield Alternative(text, _mean([one.score for one in chosen]))


def _moved(span: Span, outer: Span) -> Span:
    return span[0] + outer[0], span[1] + outer[0]


def _mean(scores: list[float]) -> float:
    return sum(scores) / max(1, len(scores))
