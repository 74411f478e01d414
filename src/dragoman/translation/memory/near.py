"""Translating with near matches: find them, have the model draft the sentence, and blend the two."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from dragoman.alignment.links import Link
from dragoman.models.config import Direction
from dragoman.translation.memory.blending.blend import Blend, Neighbour
from dragoman.translation.memory.blending.proofreading import Surprises, proofread
from dragoman.translation.memory.blending.wordings import Draft
from dragoman.translation.memory.entries import Entry, exact_key
from dragoman.translation.memory.index import LONGEST, Index
from dragoman.translation.memory.recalling import best_first
from dragoman.translation.memory.store import TranslationMemory
from dragoman.translation.memory.words import numbered_links, words_of
from dragoman.translation.sentence import Rendering, Sentence

_FARTHEST = 0.35  # With no match as similar as this, the draft stands.
_MOST_LINKED_BY_MODEL = 2  # Of a small memory's matches, since each costs a pass through the model.


class Translates(Protocol):
    """What the memory needs of a pipeline."""

    direction: Direction

    def renderings(self, sentences: list[Sentence], align: bool) -> list[list[Rendering]]: ...

    def given_links(self, pairs: list[tuple[Sentence, str]]) -> list[Sequence[Link]]: ...

    def surprises(self, pairs: list[tuple[Sentence, str]]) -> list[Surprises]: ...


class Near(NamedTuple):
    similarity: float
    entry: Entry
    home: Index


class NearMatches:
    def __init__(self, memory: TranslationMemory, model: Translates) -> None:
        self._indexes, self._model = memory.indexes, model
        large = [index for index in memory.indexes if index.linker]
        self._phrasing = max(large, key=len).phrasing if large else None

    def renderings(self, sentences: list[Sentence], align: bool) -> list[list[Rendering]]:
        found = {sentence: self.nearest(sentence) for sentence in dict.fromkeys(sentences)}
        matched = {sentence: near for sentence, near in found.items() if near}
        others = [sentence for sentence in found if sentence not in matched]
        results = dict(zip(others, self._model.renderings(others, align), strict=True))
        drafts = self._model.renderings(list(matched), True)
        results |= dict(zip(matched, drafts, strict=True))
        blends = [Blend(*one, self._phrasing, self._model.direction) for one in self.drafted(matched, drafts)]
        for blend, best in zip(blends, proofread(blends, self._model.surprises), strict=True):
            results[blend.sentence] = [best, *results[blend.sentence][1:]]
        return [results[sentence] for sentence in sentences]

    def nearest(self, sentence: Sentence) -> list[Near]:
        """The best first. Of entries with one source, only the one that an exact match would get."""
        keys = [word.key for word in words_of(sentence.revealed)]
        if len(keys) > LONGEST or sentence.begun or not sentence.has_words:
            return []
        rivals: dict[str, dict[Entry, Near]] = {}
        for index in reversed(self._indexes):
            found = index.nearest(keys, _FARTHEST)
            if index.linker is None:
                found = [one for one in found[:_MOST_LINKED_BY_MODEL] if one.similarity >= _FARTHEST]
            for similarity, number in found:
                entry = index[number]
                rivals.setdefault(exact_key(entry.source), {}).setdefault(
                    entry, Near(similarity, entry, index)
                )
        return sorted(
            (same[best_first(same, "")[0]] for same in rivals.values()), key=lambda one: -one.similarity
        )

    def drafted(
        self, matched: dict[Sentence, list[Near]], drafts: list[list[Rendering]]
    ) -> Iterator[tuple[Draft, list[Neighbour]]]:
        """Without a sentence that the model left alone, or whose words it cannot link."""
        unlinked = list(
            {one.entry: None for near in matched.values() for one in near if one.home.linker is None}
        )
        links = self._model.given_links([(Sentence(entry.source), entry.target) for entry in unlinked])
        by_model = dict(zip(unlinked, links, strict=True))
        for (sentence, near), (best, *_) in zip(matched.items(), drafts, strict=True):
            if best.score is not None and best.links:
                draft = Draft(sentence, best)
                yield draft, _neighbours(draft, near, by_model)


def _neighbours(draft: Draft, near: list[Near], by_model: dict[Entry, Sequence[Link]]) -> list[Neighbour]:
    sides = [
        (draft.words_of_stored(one.entry.source), draft.words_of_stored(one.entry.target)) for one in near
    ]
    links: dict[int, list[tuple[int, int]]] = {}
    for linker in {one.home.linker for one in near}:
        own = [number for number, one in enumerate(near) if one.home.linker is linker]
        if linker:
            links |= dict(zip(own, linker.word_links([sides[number] for number in own]), strict=True))
        else:
            links |= {number: numbered_links(by_model[near[number].entry], *sides[number]) for number in own}
    return [
        Neighbour(one.entry, one.similarity, *sides[number], links[number]) for number, one in enumerate(near)
    ]
