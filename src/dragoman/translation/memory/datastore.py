"""Near matches inside the search (after SK-MT; Dai et al. 2023).

The model is led through each stored pair, and the decoder's state at each token is kept. At each step of the
search, the tokens that followed the most similar states get a share of the probability. Stored words that
translate changed words are withheld.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dragoman.alignment.words import Side, word_attention
from dragoman.engines.engine import Forced
from dragoman.engines.request import Hook, Phrase
from dragoman.translation.bare import Ask, BareTranslator
from dragoman.translation.memory.near import shared_words
from dragoman.translation.memory.words import words_of
from dragoman.translation.results import Match

# benchmarks/memory.py measures these on `valid`.
_NEAREST, _TEMPERATURE = 4, 0.05
_LEAST_COSINE, _MOST_SHARE = 0.6, 0.97  # The share grows from nothing at this cosine to all at 1.
# A distant match may use a word in another sense, so it decides only where the model is unsure.
_NEAR, _MOST_SHARE_IF_FAR = 0.5, 0.3
_FOR_MISSING_WORDS = 0.05  # Off each cosine, for a match that had none of the sentence's words.
_LINKED, _LINKED_IN_DOUBT = 0.6, 0.3  # The share of a stored word's attention that changed words may have.
# A stored word that was begun with this share is finished with that, but for an ending of so many letters.
_TO_BEGIN, _TO_FINISH, _ENDING = 0.15, 0.9, 2
_WITHHELD = -1


@dataclass(frozen=True)
class _Pair:
    """A stored pair as the model has read it."""

    words: list[str]
    tokens: np.ndarray
    """Those of its target, and the end."""
    attention: np.ndarray
    """[tokens, source words]: that of each token's word."""
    states: np.ndarray
    goes_on: list[bool]
    """For each token, whether the next is more of its word, and no mere ending."""

    @classmethod
    def of(cls, match: Match, read: Forced, bare: BareTranslator) -> "_Pair":
        model, heads = bare.model, bare.model.required_heads()
        assert read.attention is not None and read.states is not None
        source, target = (
            Side.of(match.source, model.source.cut(match.source)),
            Side.of(match.target, model.target.cut(match.target)),
        )
        attention = word_attention(bare.frame.own_attention(read.attention, heads.step), source, target)
        attention = target.membership().T @ attention
        attention = np.pad(attention / (attention.sum(1, keepdims=True) + 1e-6), ((0, 1), (0, 0)))
        tokens = np.array([*model.target.encode(match.target), model.target.end])
        goes_on = [piece.isalpha() and len(piece) > _ENDING for piece in model.target.cut(match.target)[1:]]
        return cls(
            [word.casefold() for word in source.word_texts],
            tokens,
            attention,
            read.states,
            [*goes_on, False, False],
        )


class Datastore:
    """The states of one sentence's matches, each standardised and of length 1."""

    def __init__(self, source: str, pairs: Sequence[_Pair], similarity: float) -> None:
        self._limit = _MOST_SHARE if similarity >= _NEAR else _MOST_SHARE_IF_FAR
        self._words = [word.text.casefold() for word in words_of(source)]
        self._pairs = [replace(pair, states=np.empty(0)) for pair in pairs]
        states = np.concatenate([pair.states for pair in pairs])
        self._mean, self._scale = states.mean(0), 1 / (states.std(0) + 1e-6)
        self._keys = (states - self._mean) * self._scale
        self._keys /= np.linalg.norm(self._keys, axis=1, keepdims=True) + 1e-6

    def hook(self, in_doubt: Collection[int] = ()) -> Hook:
        """`in_doubt` has the places of source words that count as changed in every match."""
        words = ["" if place in in_doubt else word for place, word in enumerate(self._words)]
        tokens, offsets = [], []
        for pair in self._pairs:
            is_changed = np.ones(len(pair.words), bool)
            is_changed[[place for _, place in shared_words(words, pair.words)]] = False
            is_withheld = pair.attention[:, is_changed].sum(1) > (_LINKED_IN_DOUBT if in_doubt else _LINKED)
            tokens += np.where(is_withheld, _WITHHELD, pair.tokens).tolist()
            offsets += [_FOR_MISSING_WORDS * (1 - (~is_changed).sum() / len(words))] * len(pair.tokens)
        penalties = np.array(offsets, np.float32)

        goes_on = [one for pair in self._pairs for one in pair.goes_on]
        # The paths that would have begun a stored word, each with the place of the word's next token.
        begun: dict[tuple[int, ...], int] = {}

        def shares(ids: Phrase, state: np.ndarray) -> dict[int, float]:
            query = (state - self._mean) * self._scale
            # A matrix product would wake the threads of BLAS, which the engine's own must then wait for.
            cosines = np.vecdot(self._keys, query) / (np.sqrt(query @ query) + 1e-6) - penalties
            nearest = cosines.argsort()[-_NEAREST:]
            share = min(self._limit, float(cosines[nearest[-1]] - _LEAST_COSINE) / (1 - _LEAST_COSINE))
            if (place := begun.get(tuple(ids))) is not None:  # A model is lost in the middle of a rare word.
                nearest, share = np.array([place]), max(share, _TO_FINISH)
            if share <= 0:
                return {}
            weights, found = np.exp(cosines[nearest] / _TEMPERATURE), dict[int, float]()
            for place, weight in zip(nearest.tolist(), (weights / weights.sum()).tolist(), strict=True):
                found[tokens[place]] = found.get(tokens[place], 0) + share * weight
                if goes_on[place] and share * weight > _TO_BEGIN:
                    begun[*ids, tokens[place]] = place + 1
            found.pop(_WITHHELD, None)  # Its share is left to the model.
            return found

        return shares


def datastores(
    bare: BareTranslator, asks: Sequence[Ask], matches: Sequence[Sequence[Match]]
) -> dict[int, Datastore]:
    distinct = {(one.source, one.target): one for some in matches for one in some}
    read = bare.force(
        [(source, bare.model.target.encode(target)) for source, target in distinct], states=True
    )
    pairs = {
        key: _Pair.of(match, one, bare) for (key, match), one in zip(distinct.items(), read, strict=True)
    }
    return {
        n: Datastore(ask.source, [pairs[one.source, one.target] for one in some], some[0].similarity)
        for n, (ask, some) in enumerate(zip(asks, matches, strict=True))
        if some
    }
