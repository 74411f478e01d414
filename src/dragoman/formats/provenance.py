"""What a reviewer is told of a segment's translation: where it came from, and which words to check."""

from collections.abc import Iterable, Iterator
from heapq import nsmallest
from typing import TYPE_CHECKING, NamedTuple

from dragoman.formats.document import Segment
from dragoman.text.rewriting import OBJECT

if TYPE_CHECKING:
    from dragoman.alignment.links import Link
    from dragoman.translation.results import Match, Translation

_UNSURE = 0.5  # Below this a segment gets a note, even if no single word of it is in doubt.
_MOST_WORDS, _MOST_LISTED, _LONGEST_QUOTED = 8, 5, 100


class Unsure(NamedTuple):
    """A translated sentence that deserves a look."""

    confidence: float
    where: str
    text: str

    def __str__(self) -> str:
        text = shown(self.text)
        start = text[:_LONGEST_QUOTED] + "…" * (len(text) > _LONGEST_QUOTED)
        return f"{self.confidence:.2f}  {self.where}: {start}"


def unsure_sentences(segments: Iterable[Segment], name: str) -> list[Unsure]:
    return least_certain(
        Unsure(sentence.weight, f"{name}, {segment.where}", result.translation[slice(*sentence.target)])
        for segment in segments
        if (result := segment.result)
        for sentence in _unsure(result)
    )


def _unsure(result: "Translation") -> Iterator["Link"]:
    """The sentences that are unsure as a whole, or in one word."""
    unsure_starts = {doubt.target[0] for doubt in result.doubts if doubt.confidence < _UNSURE}
    for sentence in result.sentences:
        if sentence.weight < _UNSURE or not unsure_starts.isdisjoint(range(*sentence.target)):
            yield sentence


def least_certain(sentences: Iterable[Unsure]) -> list[Unsure]:
    """A sentence that recurs is listed at its first place."""
    firsts = {one.text: one for one in reversed(list(sentences))}
    return nsmallest(_MOST_LISTED, firsts.values())


def is_exact(segment: Segment) -> bool:
    """Whether all of it is a stored translation, so that it is no machine's output."""
    return segment.result is not None and segment.result.from_memory and not segment.is_doubtful


def is_approved(segment: Segment) -> bool:
    """Whether a person stands behind its translation."""
    return (segment.is_reviewed and not segment.is_stale) or is_exact(segment)


def matches_of(segment: Segment) -> list["Match"]:
    """The best match of each sentence that has one."""
    return list(dict.fromkeys(found[0] for found in segment.result.recalled)) if segment.result else []


def percent(match: "Match") -> int:
    """Rounded down, so that only an exact match has 100."""
    return int(round(100 * match.similarity, 6))


def shown(text: str) -> str:
    """A stored text on one line, with a sign for each inline code."""
    return " ".join("".join(one if one.isprintable() else " " for one in text.replace(OBJECT, "{}")).split())


def doubt_note(segment: Segment) -> str:
    """Empty if there is nothing to look at."""
    result = segment.result
    if result is None or result.confidence is None or not (result.doubts or result.confidence < _UNSURE):
        return ""
    least_sure = sorted(result.doubts, key=lambda doubt: doubt.confidence)[:_MOST_WORDS]
    spans = sorted(doubt.target for doubt in least_sure)
    words = dict.fromkeys(f"“{shown(result.translation[start:end])}”" for start, end in spans)
    return f"Confidence {result.confidence:.2f}." + (f" Check {', '.join(words)}." if words else "")
