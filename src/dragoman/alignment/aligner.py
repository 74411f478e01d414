"""Word links for given pairs, read from a decoder that is forced through each target."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np

from dragoman.alignment.extraction import extract
from dragoman.alignment.links import Doubt, Link, Span
from dragoman.alignment.words import Side, word_attention
from dragoman.engines.directed import DirectedEngine
from dragoman.engines.engine import Engine
from dragoman.models.config import Direction
from dragoman.models.model import Model

MAX_TOKENS = 1000  # On either side of a pair.


@dataclass(frozen=True)
class Alignment:
    source: str
    target: str
    source_words: list[str]
    target_words: list[str]
    pairs: list[tuple[int, int]]
    """Linked words, by their numbers from 0, the source first."""
    links: list[Link]
    """The same links, in characters."""
    too_long: bool = False
    confidence: float | None = None
    """From 0 to 1 (docs/translating.md). None if it was not asked for, or the pair is too long."""
    word_confidences: tuple[float, ...] = ()
    """One for each of `target_words`."""
    doubts: tuple[Doubt, ...] = ()
    omitted: tuple[Span, ...] = ()
    """The stretches of the source that the target seems to lack."""

    @classmethod
    def of(
        cls, source: Side, target: Side, found: list[tuple[int, int, float]], too_long: bool = False
    ) -> "Alignment":
        links = [Link(source.words[i], target.words[j], weight) for i, j, weight in found]
        return cls(
            source.text,
            target.text,
            source.word_texts,
            target.word_texts,
            [(i, j) for i, j, _ in found],
            links,
            too_long,
        )

    def to_json(self) -> dict[str, Any]:
        texts = {"source": self.source, "target": self.target}
        words = {"source_words": self.source_words, "target_words": self.target_words}
        links = {"links": self.pairs, "alignment": [link.to_json() for link in self.links]}
        review = {
            "confidence": None if self.confidence is None else round(self.confidence, 4),
            "word_confidences": [round(one, 4) for one in self.word_confidences],
            "doubts": [doubt.to_json() for doubt in self.doubts],
            "omitted": [list(span) for span in self.omitted],
        }
        return {**texts, **words, **links, **review}

    def pharaoh(self) -> str:
        return " ".join(f"{i}-{j}" for i, j in self.pairs)


@dataclass(frozen=True)
class Reading:
    source: Side
    target: Side
    attention: np.ndarray | None = None
    """[target words, source words]; None for a pair with an empty or over-long side."""
    log_probabilities: np.ndarray | None = None
    """Of the target's tokens and its end."""


class Aligner:
    def __init__(self, model: Model, direction: Direction, engine: Engine) -> None:
        self.frame, self.step = model.frame(direction), model.required_heads().step
        self.model, self.direction, self.engine = model, direction, DirectedEngine(engine, self.frame)

    def align(
        self, pairs: Sequence[tuple[str, str]], reverse: "Aligner | None" = None, pretokenized: bool = False
    ) -> list[Alignment]:
        backward = reverse.read([pair[::-1] for pair in pairs], pretokenized) if reverse else None
        return self.alignments(self.read(pairs, pretokenized), backward)

    def alignments(self, forward: list[Reading], backward: list[Reading] | None) -> list[Alignment]:
        alignments = []
        for there, back in zip_longest(forward, backward or ()):
            source, target = there.source, there.target
            if there.attention is None:
                alignments.append(
                    Alignment.of(source, target, [], too_long=bool(source.tokens and target.tokens))
                )
            else:
                found = extract(
                    there.attention, source.word_texts, target.word_texts, back.attention if back else None
                )
                alignments.append(Alignment.of(source, target, found))
        return alignments

    def read(self, pairs: Sequence[tuple[str, str]], pretokenized: bool = False) -> list[Reading]:
        model = self.model
        cuts = [(model.source.cut(source), model.target.cut(target)) for source, target in pairs]
        usable = [index for index, cut in enumerate(cuts) if all(0 < len(side) <= MAX_TOKENS for side in cut)]
        sources = [self.frame.source(model.source.ids(cuts[index][0])) for index in usable]
        found = dict(
            zip(
                usable,
                self.engine.force(sources, [model.target.ids(cuts[i][1]) for i in usable]),
                strict=True,
            )
        )
        readings = []
        for index, (pair, cut) in enumerate(zip(pairs, cuts, strict=True)):
            source, target = (
                Side.of(text, pieces, pretokenized) for text, pieces in zip(pair, cut, strict=True)
            )
            if (forced := found.get(index)) and forced.attention is not None:
                words = word_attention(self.frame.own_attention(forced.attention, self.step), source, target)
                readings.append(Reading(source, target, words, forced.log_probabilities))
            else:
                readings.append(Reading(source, target))
        return readings
