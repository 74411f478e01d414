"""Cutting words differently each time that they are seen (after Provilkov et al. 2020).

With one fixed cut, a network never learns that "walking" has anything to do with "walk". Here each piece
may fall into two smaller ones, and those again. It works on ids, so it suits any kind of vocabulary.
"""

import numpy as np

from dragoman.text.subwords import Vocabulary, surfaces
from dragoman.training.data.store import TokenStore

_FALLS = 2  # A piece seldom has the chance of a third.
_LONGEST_SENTENCE = 500  # Tokens. A sentence that might grow past this is left whole.


class SubwordDropout:
    def __init__(self, source: Vocabulary, target: Vocabulary, rate: float) -> None:
        self._rate, self._target_offset = rate, len(source)
        halves = [*_halves(source), *_halves(target)]  # A target's pieces are numbered after a source's.
        self._counts = np.array([len(ways) for ways in halves])
        self._firsts = self._counts.cumsum() - self._counts
        self._halves = np.array([way for ways in halves for way in ways], np.uint32).reshape(-1, 2)

    def applied(self, store: TokenStore, random: np.random.Generator) -> TokenStore:
        tokens, lengths = store.tokens, store.lengths.ravel()
        may_fall = np.ones(len(tokens), bool)
        for _ in range(_FALLS):
            sentences = np.repeat(np.arange(len(lengths)), lengths)
            pieces = tokens + sentences % 2 * self._target_offset
            may_fall &= (self._counts[pieces] > 0) & (2 * lengths <= _LONGEST_SENTENCE)[sentences]
            falls = may_fall & (random.random(len(tokens)) < self._rate)
            ways = self._firsts[pieces[falls]] + random.integers(self._counts[pieces[falls]])
            tokens, may_fall = np.repeat(tokens, 1 + falls), np.repeat(falls, 1 + falls)
            tokens[may_fall] = self._halves[ways].ravel()
            lengths = lengths + np.bincount(sentences[falls], minlength=len(lengths))
        return TokenStore(tokens, lengths, store.sections)


def _halves(vocabulary: Vocabulary) -> list[list[list[int]]]:
    """For each piece, the ways to write it as two others. Tags and bytes are not text, and have none."""
    return [
        [
            vocabulary.ids(parts)
            for cut in range(1, len(piece))
            if all(map(vocabulary.__contains__, parts := (piece[:cut], piece[cut:])))
        ]
        if len(surfaces([piece])[0]) == len(piece)
        else []
        for piece in vocabulary.pieces
    ]
