"""What goes into a translator and what comes out. Every span is in characters: [start, end)."""

from bisect import bisect_left
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from dragoman.alignment.links import Doubt, Link, Span
from dragoman.errors import Advice
from dragoman.text.rewriting import moved


class TranslationWarning(UserWarning):
    """Something in a translation could not be kept or repaired."""


@dataclass(frozen=True)
class Passage:
    """Text with spans that must come through unchanged, such as a document's inline code."""

    text: str
    keep: tuple[Span, ...] = ()
    context: str = ""
    """A msgctxt or a key. It chooses among the memory's translations of one source."""
    message: str = ""
    """The whole string as its catalogue has it, if a stored translation of that can be written as it is."""
    prefix: str = ""
    """What its translation must start with."""
    choice: int | None = None
    """If given, a new word follows the prefix: 0 takes the model's likeliest token, 1 the next, and so on."""
    matches: tuple["Match", ...] = ()
    """Near matches for it, where they are not found by its text (pivot.py)."""

    @property
    def is_begun(self) -> bool:
        return bool(self.prefix) or self.choice is not None

    @cached_property
    def kept_in_order(self) -> list[Span]:
        return sorted((start, end) for start, end in self.keep if start < end)

    def part(self, start: int, end: int) -> "Passage":
        first, last = (bisect_left(self.kept_in_order, (edge, 0)) for edge in (start, end))
        keep = tuple(moved(span, -start) for span in self.kept_in_order[first:last])
        return Passage(self.text[start:end], keep, self.context)


@dataclass(frozen=True)
class Problem:
    """Something that could not be kept or repaired, and the sentence of the source that it is in."""

    kind: str
    message: str
    source: Span
    advice: Advice | None = field(default=None, compare=False)
    """The option that would mend it, for an interface that has one."""


@dataclass(frozen=True)
class Match:
    """A stored pair that a translation drew on."""

    similarity: float
    """Of its source to the new one, from 0 to 1. Only an exact match has 1."""
    source: str
    target: str
    origin: str = ""
    """The name of its file."""

    def to_json(self) -> dict[str, Any]:
        return {"similarity": round(self.similarity, 4), "source": self.source, "target": self.target}


@dataclass(frozen=True)
class Alternative:
    translation: str
    score: float
    warnings: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        record = {"translation": self.translation, "score": round(self.score, 4)}
        return record | {"warnings": list(self.warnings)} if self.warnings else record


@dataclass(frozen=True)
class Translation:
    source: str
    translation: str
    score: float = 0.0
    """The mean log-probability of a token; 0 where the model was not asked."""
    warnings: tuple[Problem, ...] = ()
    alternatives: tuple[Alternative, ...] = ()
    """The runners-up of an n-best search, best first."""
    alignment: tuple[Link, ...] | None = None
    """Word links, if they were asked for."""
    sentences: tuple[Link, ...] = ()
    """Where each sentence of the source stands in the translation. The weight is its confidence, or 1."""
    kept: tuple[Span | None, ...] = ()
    """Where each span of `Passage.keep` stands in the translation; None if it was lost."""
    from_memory: bool = False
    """Whether all that was translated came from the translation memory."""
    remembered: tuple[Link, ...] = ()
    """Those of `sentences` that did."""
    recalled: tuple[tuple[Match, ...], ...] = ()
    """For each sentence that the memory had a part in, its exact match or its near ones, the best first."""
    is_message: bool = False
    """Whether it is the stored translation of `Passage.message`, with its own breaks and placeholders."""
    confidence: float | None = None
    """That of the least certain sentence, from 0 to 1 (docs/translating.md). None if it was not asked for."""
    doubts: tuple[Doubt, ...] = ()

    @property
    def matches(self) -> list[Match]:
        """The near matches that were used."""
        near = (match for found in self.recalled for match in found if match.similarity < 1)
        return list(dict.fromkeys(near))

    def to_json(self) -> dict[str, Any]:
        record: dict[str, Any] = {
            "source": self.source,
            "translation": self.translation,
            "score": round(self.score, 4),
            "warnings": [problem.message for problem in self.warnings],
        }
        if self.confidence is not None:
            record["confidence"] = round(self.confidence, 4)
            record["doubts"] = [doubt.to_json() for doubt in self.doubts]
        if self.confidence is not None and len(self.sentences) > 1:
            record["sentences"] = [
                {"source": list(one.source), "target": list(one.target), "confidence": round(one.weight, 4)}
                for one in self.sentences
            ]
        if self.alternatives:
            record["alternatives"] = [other.to_json() for other in self.alternatives]
        if self.alignment is not None:
            record["alignment"] = [link.to_json() for link in self.alignment]
        if self.matches:
            record["matches"] = [match.to_json() for match in self.matches]
        if self.from_memory:
            record["memory"] = True
        elif self.remembered:
            record["memory_sentences"] = [
                {"source": list(link.source), "target": list(link.target)} for link in self.remembered
            ]
        return record
