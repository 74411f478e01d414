"""The unpaired text that a run will back-translate itself, and the direction that each part teaches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from dragoman.text.subwords import normalize
from dragoman.training.data.directions import Languages
from dragoman.training.data.mixture import Example, Section, given_weights
from dragoman.training.data.reading import TextReader
from dragoman.training.data.selection import Selection
from dragoman.training.data.shuffled import TextSize
from dragoman.training.request import TrainingRequest


@dataclass(frozen=True)
class _Part:
    name: str
    direction: int
    sentences: list[str]
    tokens: float


class SelfStudy:
    def __init__(
        self,
        request: TrainingRequest,
        text: TextReader,
        selection: Selection,
        validation: Sequence[Example],
        most_tokens: float,
    ) -> None:
        self._request, self._most_tokens = request, most_tokens
        self._held_out = {normalize(side) for one in validation for side in one[:2]}
        self._wanted = {
            languages
            for origin, is_related in zip(text.origins, selection.related, strict=True)
            for languages in (origin.languages, origin.languages[::-1])
            if not is_related
        }
        self._parts: list[_Part] = []
        for unpaired in request.unpaired:
            self._add(str(unpaired.path), unpaired.language, unpaired.sentences)
        if request.unpaired:
            for name, language, sentences in _borrowed(text, selection):
                self._add(name, language, sentences)

    def sections(self) -> list[Section]:
        """By default, each part's share follows the square root of its size."""
        tokens, names = np.array([one.tokens for one in self._parts]), [one.name for one in self._parts]
        given = self._request.weights
        weights = given_weights(names, given) if given else np.sqrt(tokens.max(initial=0) / tokens)
        return [
            Section(
                name=one.name, direction=one.direction, back_translated=True, unpaired=True, weight=weight
            )
            for one, weight in zip(self._parts, weights, strict=True)
        ]

    def examples(self, first_section: int, tokens: float = np.inf) -> Iterator[Example]:
        """Each sentence on both sides, up to about so many tokens in all."""
        share = min(1, tokens / max(1, sum(one.tokens for one in self._parts)))
        for section, part in enumerate(self._parts, first_section):
            for sentence in islice(part.sentences, round(share * len(part.sentences))):
                yield Example(sentence, sentence, section)

    def _add(self, name: str, language: str, sentences: Sequence[str]) -> None:
        size, kept = TextSize(), []
        for sentence in map(normalize, sentences):
            if size.tokens > self._most_tokens:
                break
            if sentence not in self._held_out:
                size.add(sentence)
                kept.append(sentence)
        pairs = self._request.language_pairs
        taught = [pair for pair in pairs if pair[1] == language and pair[::-1] in pairs]
        for pair in [pair for pair in taught if pair in self._wanted] or taught:
            if kept:
                self._parts.append(_Part(name, pairs.index(pair), kept, size.tokens))


def _borrowed(text: TextReader, selection: Selection) -> Iterator[tuple[str, str, list[str]]]:
    """The English of an English-Hindi corpus is unpaired text for English and Nepali."""
    if not selection.related.any():
        return
    wanted: Languages = text.origins[int(selection.related.argmin())].languages
    own_pairs = text.pairs.sample(selection.held_out, selection.taken * ~selection.related)
    own = {side for pair in own_pairs for side in pair[:2]}
    for number in np.flatnonzero(selection.related):
        origin, counts = text.origins[number], selection.taken * (np.arange(len(text.origins)) == number)
        for side, language in enumerate(origin.languages):
            if language in wanted and not origin.by_teacher:
                sentences = dict.fromkeys(
                    pair[side] for pair in text.pairs.sample(selection.held_out, counts)
                )
                yield origin.name, language, [str(one) for one in sentences if one not in own]
