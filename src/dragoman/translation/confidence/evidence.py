"""What is known of one translation, word by word."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dragoman.alignment.words import Side
from dragoman.models.config import Direction
from dragoman.models.model import Model
from dragoman.text.rewriting import Span, overlap
from dragoman.text.words import word_spans
from dragoman.translation.confidence.spelling import Spelling, spellings


@dataclass(frozen=True)
class Evidence:
    target: Side
    scores: np.ndarray
    """The log-probability of each token of the target, and of its end."""
    spellings: Sequence[Spelling]

    @classmethod
    def of(
        cls, source: str, target: Side, scores: np.ndarray, model: Model, direction: Direction
    ) -> "Evidence":
        words = [source[start:end] for start, end in word_spans(source)]
        return cls(target, scores, spellings(words, target.word_texts, direction, model.source))

    def trusting(self, spans: Sequence[Span]) -> "Evidence":
        """As if the words in these spans were ordinary ones, of which the model was certain."""
        if not spans:
            return self
        is_trusted = np.array(
            [any(overlap(word, span) for span in spans) for word in self.target.words], bool
        )
        scores = np.where(np.append(self.tokens[is_trusted].any(0), False), 0, self.scores)
        kinds = zip(self.spellings, is_trusted, strict=True)
        return Evidence(
            self.target, scores, [Spelling.ORDINARY if trusted else kind for kind, trusted in kinds]
        )

    @cached_property
    def tokens(self) -> np.ndarray:
        """[words, tokens]: 1 where they overlap."""
        return self.target.membership()

    @cached_property
    def surprise(self) -> np.ndarray:
        """Of each word: minus its log-probability."""
        return np.maximum(-self.tokens @ self.scores[:-1], 0)

    @cached_property
    def first_surprise(self) -> np.ndarray:
        """Of each word's first token. It measures the choice of the word, and the rest its spelling."""
        return np.minimum(np.maximum(-self.scores[self.tokens.argmax(1)], 0), self.surprise)

    def spelt(self, spelling: Spelling) -> np.ndarray:
        return np.array([one is spelling for one in self.spellings])
