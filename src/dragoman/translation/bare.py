"""One sentence in, the model's own hypotheses out, with nothing checked or repaired."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dragoman.alignment.extraction import extract
from dragoman.alignment.links import Link, Span
from dragoman.alignment.words import Side, word_attention
from dragoman.engines.directed import DirectedEngine
from dragoman.engines.engine import Engine
from dragoman.engines.request import Hypothesis, Ids, Phrase, Request, Search
from dragoman.models.config import Direction
from dragoman.models.lexicon import Dictionary
from dragoman.models.model import Model


@dataclass(frozen=True)
class Draft:
    source: str
    text: str
    hypothesis: Hypothesis


class BareTranslator:
    def __init__(self, model: Model, direction: Direction, engine: Engine) -> None:
        self.model, self.direction, self.engine = model, direction, engine
        self.frame = model.frame(direction)
        self._directed = DirectedEngine(engine, self.frame)

    @cached_property
    def dictionary(self) -> Dictionary | None:
        return self.model.read_lexicon().dictionary(self.direction) if self.model.read_lexicon else None

    def source_ids(self, sentence: str) -> Ids:
        return self.frame.source(self.model.source.encode(sentence))

    def fits(self, sentence: str) -> bool:
        return len(self.source_ids(sentence)) <= self.model.config.max_source_tokens

    def translate(
        self,
        sentences: Sequence[str],
        search: Search,
        beginnings: Sequence[Ids] = (),
        barred: Sequence[Phrase] = (),
    ) -> list[list[Draft]]:
        """`beginnings` has, for each sentence, the target tokens that its drafts must start with."""
        asked = list(zip(sentences, map(tuple, beginnings or [[]] * len(sentences)), strict=True))
        requests = {one: Request(self.source_ids(one[0]), prefix=[*one[1]], barred=barred) for one in asked}
        found = dict(zip(requests, self._directed.search(list(requests.values()), search), strict=True))
        return [
            [Draft(sentence, self.model.target.decode(one.ids), one) for one in found[sentence, prefix]]
            for sentence, prefix in asked
        ]

    def as_drafts(self, pairs: Sequence[tuple[str, str]], search: Search) -> list[Draft]:
        """Each (source, target) pair, as if `search` had found that target."""
        sources, targets = self._framed([(source, self.model.target.encode(text)) for source, text in pairs])
        drafts = []
        for pair, ids, one in zip(pairs, targets, self._directed.force(sources, targets), strict=True):
            score = search.score(float(one.log_probabilities.sum()), len(ids) + 1)
            drafts.append(Draft(*pair, Hypothesis(ids, score, one.log_probabilities, True, one.attention)))
        return drafts

    def likelihoods(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """The mean log-probability of a token of each (source, target) pair."""
        return [
            float(row.mean()) for row in self.scores([(a, self.model.target.encode(b)) for a, b in pairs])
        ]

    def surprises(self, pairs: Sequence[tuple[str, str]]) -> list[list[tuple[Span, float]]]:
        """For each (source, target) pair, each word of the target and minus its log-probability."""
        # A model knows mostly one apostrophe, and the other would surprise it wherever it stood.
        vocabulary, targets = self.model.target, [target.replace("’", "'") for _, target in pairs]
        scores = self.scores(
            [(pair[0], vocabulary.encode(one)) for pair, one in zip(pairs, targets, strict=True)]
        )
        sides = (Side.of(target, vocabulary.cut(target)) for target in targets)
        return [
            list(zip(side.words, (-side.membership() @ row[:-1]).tolist(), strict=True))
            for side, row in zip(sides, scores, strict=True)
        ]

    def scores(self, pairs: Sequence[tuple[str, Sequence[int]]]) -> list[np.ndarray]:
        """For each source and the tokens of a target, the log-probability of each token and of the end."""
        return [one.log_probabilities for one in self._directed.force(*self._framed(pairs))]

    def next_tokens(self, pairs: Sequence[tuple[str, Sequence[int]]]) -> list[np.ndarray]:
        """For each source and the first tokens of a target, every token's log-probability as the next."""
        return self._directed.predict(*self._framed(pairs))

    def _framed(self, pairs: Sequence[tuple[str, Sequence[int]]]) -> tuple[list[Ids], list[Ids]]:
        return [self.source_ids(source) for source, _ in pairs], [list(ids) for _, ids in pairs]

    def links(self, draft: Draft) -> list[Link]:
        """A draft's word links; none if the model has no attention."""
        if (read := self.word_attention(draft)) is None:
            return []
        source, target, attention = read
        return [
            Link(source.words[i], target.words[j], weight)
            for i, j, weight in extract(attention, source.word_texts, target.word_texts)
        ]

    def word_attention(self, draft: Draft) -> tuple[Side, Side, np.ndarray] | None:
        """The source, the target, and the attention between their words: [target words, source words]."""
        model, attention = self.model, draft.hypothesis.attention
        if attention is None or model.heads is None or not draft.text:
            return None
        source, target = Side.of(draft.source, model.source.cut(draft.source)), self.target_side(draft)
        own = self.frame.own_attention(attention, model.heads.step)
        return source, target, word_attention(own, source, target)

    def target_side(self, draft: Draft) -> Side:
        return Side.of(draft.text, self.model.target.pieces_of(draft.hypothesis.ids))
