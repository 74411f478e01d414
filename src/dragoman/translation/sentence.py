"""The unit that the guards work on, and what they make of it. Spans count from the unit's own start."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from dragoman.alignment.links import Doubt, Link, Span
from dragoman.errors import Advice
from dragoman.text.protected import Placeable
from dragoman.text.rewriting import Edit, Rewrite, blanked, moved

if TYPE_CHECKING:
    from dragoman.translation.results import Match

T = TypeVar("T")

# Kinds of placeable besides those of text/protected.py.
KEPT = "kept"  # A span of Passage.keep.
TERM = "term"  # From the glossary.
FOREIGN = "foreign"  # The vocabulary cannot spell it.

_WIDE_MARKS = tuple("。！？，、；：")  # Each has its own space built in.


class Begun(NamedTuple):
    """What the user has typed of a sentence's translation."""

    text: str
    is_finished: bool = False
    choice: int | None = None
    """As in `Passage`."""


@dataclass(frozen=True)
class Sentence:
    """Text, and all that is known about how to translate it."""

    text: str
    placeables: tuple[Placeable, ...] = ()
    """In order. None overlaps another."""
    begun: Begun | None = None
    forbidden: tuple[str, ...] = ()
    """The words that its translation must do without."""
    matches: tuple["Match", ...] = ()
    """The memory's near matches, the best first."""
    before: tuple[str, str] | None = None
    """The sentence before and its translation, if this one may point back to it."""

    def part(self, start: int, end: int) -> "Sentence":
        placeables = tuple(one.moved(-start) for one in self.placeables_in(start, end))
        return Sentence(self.text[start:end], placeables, forbidden=self.forbidden, matches=self.matches)

    def with_placeables(self, more: Iterable[Placeable]) -> "Sentence":
        return Sentence(self.text, tuple(sorted((*self.placeables, *more))))

    def placeables_in(self, start: int, end: int) -> list[Placeable]:
        return [self.placeables[number] for number in self.within(start, end)]

    def within(self, start: int, end: int) -> range:
        """The numbers of the placeables that start in a span."""
        first, last = (bisect_left(self.placeables, edge, key=lambda one: one.start) for edge in (start, end))
        return range(first, last)

    def may_cut(self, place: int) -> bool:
        before = self.within(0, place)
        return not before or self.placeables[before[-1]].end <= place

    def prose(self, filler: str = " ") -> str:
        """The text with its placeables blanked out."""
        if not self.placeables:
            return self.text
        return blanked(self.text, (placeable.span for placeable in self.placeables), filler)

    @property
    def revealed(self) -> str:
        """The text with its kept spans, which are otherwise blanked so that no rule is misled by them."""
        kept = [Edit(*one.span, one.text) for one in self.placeables if one.kind == KEPT]
        return Rewrite(self.text, kept).text if kept else self.text

    @property
    def has_words(self) -> bool:
        return any(map(str.isalpha, self.prose()))


class Fix(NamedTuple):
    """What another search is to do differently."""

    wrong: Span
    """In the draft. It is empty where something is missing."""
    right: tuple[str, ...] = ()
    """One of these is to stand there. With none, anything else may."""
    shown: Edit | None = None
    """Of the sentence, for the model to read. It builds its translation around a word that it can copy."""
    barred: tuple[int, ...] = ()
    """Tokens that are not to come anywhere after."""


class Fault(NamedTuple):
    kind: str
    message: str
    advice: Advice | None = None
    fix: Fix | Callable[[], Fix] | None = None
    """A function, where it needs the word links: those take time, and most failed drafts are never fixed."""


@dataclass(frozen=True)
class Rendering:
    """One finished translation of a sentence."""

    text: str
    places: tuple[Span | None, ...] = ()
    """Where each of the sentence's placeables stands."""
    score: float | None = None
    """None where the model was not asked."""
    links: tuple[Link, ...] = ()
    faults: tuple[Fault, ...] = ()
    matches: tuple["Match", ...] = ()
    """The stored pairs that it drew on, the best first."""
    confidence: float = 1.0
    """1 also where the model was not asked, or no confidence was."""
    doubts: tuple[Doubt, ...] = ()

    def edited(self, edits: Iterable[Edit]) -> "Rendering":
        """With its places, links and doubts where their words now stand."""
        written = Rewrite(self.text, (one for one in edits if self.text[one.start : one.end] != one.text))
        if not written.spans:
            return self
        links = (replace(link, target=written.forward(link.target)) for link in self.links)
        return replace(
            self,
            text=written.text,
            places=tuple(place and written.forward(place) for place in self.places),
            links=tuple(link for link in links if range(*link.target)),
            doubts=carried_doubts(self.doubts, written.forward),
        )


def carried_doubts(doubts: Iterable[Doubt], move: Callable[[Span], Span]) -> tuple[Doubt, ...]:
    """The doubts at their new places. One whose word is gone is dropped."""
    carried = (replace(doubt, target=move(doubt.target)) for doubt in doubts)
    return tuple(doubt for doubt in carried if range(*doubt.target))


def joined_doubts(parts: Iterable[tuple[Iterable[Doubt], Span]]) -> tuple[Doubt, ...]:
    """The doubts of texts that now stand at these places of a longer one."""
    return tuple(replace(one, target=moved(one.target, at[0])) for doubts, at in parts for one in doubts)


def as_it_is(sentence: Sentence) -> Rendering:
    """For a sentence with no words but its placeables."""
    written = Rewrite(sentence.text, [Edit(*one.span, one.text) for one in sentence.placeables])
    links = (Link(one.span, place) for one, place in zip(sentence.placeables, written.spans, strict=True))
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
    doubts = tuple(doubt for doubt in rendering.doubts if doubt.target[1] <= len(text))
    return replace(rendering, text=text, links=links, doubts=doubts)


def spliced(text: str, spans: Sequence[Span], translations: Sequence[str]) -> tuple[str, list[Link]]:
    """`text` with each span replaced by its translation, and where each of those now stands."""
    edits = [Edit(*span, translation) for span, translation in zip(spans, translations, strict=True)]
    written = Rewrite(text, [*edits, *_spacing(text, edits)])
    return written.text, [Link(span, place) for span, place in zip(spans, written.spans, strict=False)]


def from_clauses(sentence: Sentence, spans: Sequence[Span], clauses: Sequence[Rendering]) -> Rendering:
    text, frames = spliced(sentence.text, spans, [clause.text for clause in clauses])
    placed = list(zip(clauses, frames, strict=True))
    return Rendering(
        text,
        tuple(place and moved(place, at.target[0]) for clause, at in placed for place in clause.places),
        mean_score(clause.score for clause in clauses if clause.score is not None),
        tuple(link.within(at) for clause, at in placed for link in clause.links),
        tuple(fault for clause in clauses for fault in clause.faults),
        next((clause.matches for clause in clauses if clause.matches), ()),
        confidence=min(clause.confidence for clause in clauses),
        doubts=joined_doubts((clause.doubts, at.target) for clause, at in placed),
    )


def mean_score(scores: Iterable[float]) -> float | None:
    scores = list(scores)
    return sum(scores) / len(scores) if scores else None


def ranked(choices: Sequence[Sequence[T]]) -> Iterable[list[T]]:
    """The best of each part, then the second best of each, and so on."""
    for rank in range(max(map(len, choices))):
        yield [best[min(rank, len(best) - 1)] for best in choices]


def _spacing(text: str, edits: list[Edit]) -> Iterable[Edit]:
    """Chinese and Japanese sentences touch each other, and those of other languages must not."""
    for before, after in pairwise(edits):
        gap, was_wide = text[before.end : after.start], not text[before.end - 1].isascii()
        if not gap and was_wide and before.text and after.text and before.text[-1].isascii():
            yield Edit(before.end, before.end, " ")
        is_wide = (
            before.text.rstrip("”」』）").endswith(_WIDE_MARKS)
            and before.text != text[before.start : before.end]
        )
        if is_wide and set(gap) == {" "}:
            yield Edit(before.end, after.start, "")
