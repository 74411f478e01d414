"""Translating through English, with one model into it and another out of it.

A text is taken apart and put together once, as for one model: its syntax, its sentences, the memory and the
glossary are all read for the source and the final target. Only the sentences between go through two models,
each under its own guards.
"""

from collections.abc import Sequence
from dataclasses import replace

from dragoman.alignment.links import Link, Span
from dragoman.text.rewriting import overlap
from dragoman.translation.bare import BareTranslator
from dragoman.translation.guards.masking import Masker
from dragoman.translation.options import Options
from dragoman.translation.pipeline import Pipeline
from dragoman.translation.results import Passage, Translation
from dragoman.translation.sentence import KEPT, TERM, Fault, Rendering, Sentence, mean_score

_LEFT_ALONE = ("language", "unreadable")  # The faults of a sentence that never became English.


class Pivot(Pipeline):
    """The first model's pipeline, whose sentences go on through `onward`, the second's."""

    def __init__(self, bare: BareTranslator, masker: Masker, options: Options, onward: Pipeline) -> None:
        super().__init__(bare, masker, replace(options, n_best=1), onward.direction.target)
        self._onward = onward

    def renderings(self, sentences: list[Sentence], align: bool) -> list[list[Rendering]]:
        english = self._in_english(list(map(_for_first_model, sentences)), align)
        # The second model takes the matches, with their sources in English.
        stored = [Sentence(match.source) for one in sentences for match in one.matches]
        sources = {
            one.text: halfway.text
            for one, halfway in zip(stored, self._in_english(stored, False), strict=True)
        }
        passages = [
            replace(
                _for_second_model(sentence, halfway),
                matches=tuple(replace(one, source=sources[one.source]) for one in sentence.matches),
            )
            for sentence, halfway in zip(sentences, english, strict=True)
            if not _is_final(sentence, halfway)
        ]
        results = iter(self._onward.translate_plain(passages, align))
        return [
            [halfway] if _is_final(sentence, halfway) else _end_to_end(sentence, halfway, next(results))
            for sentence, halfway in zip(sentences, english, strict=True)
        ]

    def given_links(self, pairs: list[tuple[Sentence, str]]) -> list[Sequence[Link]]:
        """Neither model knows both languages, so the source is linked to its English, and that onward."""
        english = self._in_english([sentence for sentence, _ in pairs], align=True)
        onward = self._onward.given_links(
            [(Sentence(halfway.text), target) for halfway, (_, target) in zip(english, pairs, strict=True)]
        )
        return [composed(halfway.links, links) for halfway, links in zip(english, onward, strict=True)]

    def _in_english(self, sentences: list[Sentence], align: bool) -> list[Rendering]:
        return [best for best, *_ in super().renderings(sentences, align)]


def composed(first: Sequence[Link], second: Sequence[Link]) -> tuple[Link, ...]:
    """Two words are linked if they share an English word. A chain is as strong as its weaker link."""
    weights: dict[tuple[Span, Span], float] = {}
    for inward in first:
        for outward in second:
            if overlap(inward.target, outward.source):
                ends = inward.source, outward.target
                weights[ends] = max(weights.get(ends, 0.0), min(inward.weight, outward.weight))
    return tuple(Link(*ends, weight) for ends, weight in sorted(weights.items()))


def _for_first_model(sentence: Sentence) -> Sentence:
    """Without what is in the final language. A sentence that the user has finished needs neither model."""
    is_finished = sentence.begun and sentence.begun.is_finished
    return Sentence(sentence.text, sentence.placeables, sentence.begun if is_finished else None)


def _for_second_model(sentence: Sentence, halfway: Rendering) -> Passage:
    passage, begun = Passage(halfway.text, tuple(_final_places(sentence, halfway).values())), sentence.begun
    return replace(passage, prefix=begun.text, choice=begun.choice) if begun else passage


def _is_final(sentence: Sentence, halfway: Rendering) -> bool:
    if sentence.begun and sentence.begun.is_finished:
        return True
    return halfway.score is None and any(fault.kind in _LEFT_ALONE for fault in halfway.faults)


def _final_places(sentence: Sentence, halfway: Rendering) -> dict[int, Span]:
    """By placeable, what the second model must not touch. A glossary's term has its final form already."""
    places = enumerate(zip(sentence.placeables, halfway.places, strict=False))
    return {number: place for number, (one, place) in places if place and one.kind in (KEPT, TERM)}


def _end_to_end(sentence: Sentence, halfway: Rendering, result: Translation) -> list[Rendering]:
    """The best rendering, and then the second model's alternatives."""
    arrived = dict(zip(_final_places(sentence, halfway), result.kept, strict=True))
    best = replace(
        _continued(halfway, result.translation, result.score, [(p.kind, p.message) for p in result.warnings]),
        places=tuple(arrived.get(number) for number in range(len(sentence.placeables))),
        links=composed(halfway.links, result.alignment or ()),
        confidence=min([halfway.confidence, *(one.weight for one in result.sentences)]),
        doubts=result.doubts,
        matches=sentence.matches if result.recalled else (),
    )
    others = (
        _continued(halfway, other.translation, other.score, [("", message) for message in other.warnings])
        for other in result.alternatives
    )
    return [best, *others]


def _continued(halfway: Rendering, text: str, score: float, faults: list[tuple[str, str]]) -> Rendering:
    """The second model's warnings quote English that the user has not seen, so they say whose they are."""
    later = (Fault(kind, f"On the way from English: {message}") for kind, message in faults)
    scores = (one for one in (halfway.score, score) if one)
    return Rendering(text, score=mean_score(scores), faults=(*halfway.faults, *later))
