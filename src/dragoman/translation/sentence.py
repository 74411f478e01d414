"""The unit that the guards work on, and what they make of it. Spans count from the unit's own start."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from dragoman.alignment.links import Link, Span
from dragoman.text.protected import Piece
from dragoman.text.rewriting import Edit, Rewrite, blanked

# Kinds of piece besides those of text/protected.py.
KEPT = "kept"  # A span of Passage.keep.
TERM = "term"  # From the glossary.
FOREIGN = "foreign"  # The vocabulary cannot spell it.


@dataclass(frozen=True)
class Sentence:
    text: str
    pieces: tuple[Piece, ...] = ()

    def part(self, start: int, end: int) -> "Sentence":
        return Sentence(
            self.text[start:end], tuple(self.pieces[i].moved(-start) for i in self.within(start, end))
        )

    def within(self, start: int, end: int) -> range:
        """The numbers of the pieces that start in a span."""
        return range(
            *(bisect_left(self.pieces, edge, key=lambda piece: piece.start) for edge in (start, end))
        )

    def may_cut(self, place: int) -> bool:
        before = self.within(0, place)
        return not before or self.pieces[before[-1]].end <= place

    def prose(self, filler: str = " ") -> str:
        """The text with its pieces blanked out."""
        return blanked(self.text, (piece.span for piece in self.pieces), filler) if self.pieces else self.text

    @property
    def revealed(self) -> str:
        """The text with its kept spans, which are otherwise blanked so that no rule is misled by them."""
        kept = [Edit(*piece.span, piece.text) for piece in self.pieces if piece.kind == KEPT]
        return Rewrite(self.text, kept).text if kept else self.text

    @property
    def has_words(self) -> bool:
        return any(map(str.isalpha, self.prose()))


class Fault(NamedTuple):
    kind: str
    message: str


@dataclass(frozen=True)
class Rendering:
    """One finished translation of a sentence."""

    text: str
    places: tuple[Span | None, ...] = ()
    """Where each of the sentence's pieces stands."""
    score: float | None = None
    """None where the model was not asked."""
    links: tuple[Link, ...] = ()
    faults: tuple[Fault, ...] = ()


def as_it_is(sentence: Sentence) -> Rendering:
    """For a sentence with no words but its pieces."""
    written = Rewrite(sentence.text, [Edit(*piece.span, piece.text) for piece in sentence.pieces])
    links = (Link(piece.span, place) for piece, place in zip(sentence.pieces, written.spans, strict=True))
    return Rendering(written.text, tuple(written.spans), links=tuple(links))


def as_clause(clause: Sentence, rendering: Rendering) -> Rendering:
    """A model makes a sentence of a clause: this takes off the capital and the full stop that it added."""
    source, text = clause.text, rendering.text
    first = text.partition(" ")[0]
    edges = {edge for place in rendering.places if place for edge in place}
    if source[0].islower() and first[:1].isupper() and first[1:] == first[1:].lower() and 0 not in edges:
        text = text if first in source else text[0].lower()[0] + text[1:]
    goes_on = source[-1].isalnum() or source[-1] in ",;:"
    if goes_on and text.endswith(".") and len(text) not in edges:
        text = text[:-1]
    if source[-1] in ",;:" and text[-1:].isalnum():
        text += source[-1]
    links = tuple(link for link in rendering.links if link.target[1] <= len(text))
    return replace(rendering, text=text, links=links)


def joined(text: str, spans: Sequence[Span], parts: Sequence[Rendering]) -> tuple[Rendering, list[Link]]:
    """`text` with each span replaced by its rendering, and where each of those now stands."""
    edits = [Edit(*span, part.text) for span, part in zip(spans, parts, strict=True)]
    written = Rewrite(text, [*edits, *_missing_spaces(text, edits)])
    frames = [Link(span, place) for span, place in zip(spans, written.spans, strict=False)]
    places = (
        place and (place[0] + frame.target[0], place[1] + frame.target[0])
        for frame, part in zip(frames, parts, strict=True)
        for place in part.places
    )
    links = (link.within(frame) for frame, part in zip(frames, parts, strict=True) for link in part.links)
    scores = [part.score for part in parts if part.score is not None]
    score = sum(scores) / len(scores) if scores else None
    faults = tuple(fault for part in parts for fault in part.faults)
    return Rendering(written.text, tuple(places), score, tuple(links), faults), frames


def ranked(choices: Sequence[Sequence[Rendering]]) -> Iterable[list[Rendering]]:
    """The best of each part, then the second best of each, and so on."""
    for rank in range(max(map(len, choices), default=1)):
        yield [best[min(rank, len(best) - 1)] for best in choices]


def _missing_spaces(text: str, edits: list[Edit]) -> Iterable[Edit]:
    """Chinese sentences touch each other, and their English translations must not."""
    for before, after in pairwise(edits):
        was_wide = before.end == after.start and not text[before.end - 1].isascii()
        if was_wide and before.text and after.text and before.text[-1].isascii():
            yield Edit(before.end, before.end, " ")
