"""Which words each sentence leads us to expect in its translation.

Three things tell: words that are spelt alike, word links in the pairs found so far, and a model's
translation of the sentence. A sentence's own links are left out of what it expects, or every pair that was
once believed would prove itself.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dragoman.alignment.cooccurrence import Lexicon, padded
from dragoman.pairing.paths import Bead
from dragoman.pairing.sides import Side

_MOST_WORD_PAIRS = 4_000_000  # To learn from, which is some 5,000 sentences of news. It bounds the memory.
_BATCH = 64
_LEAST_LINK = 0.1
_MOST_TRANSLATIONS = 12  # Of a word.
_DOUBT = 1.0  # Occurrences with an unknown translation that are added to each word's count.
_SPELLING = 2.0  # Being spelt alike counts as so many links.
_TRUST_IN_MODEL = 0.45  # The share of a sentence's expectation that goes to the words of its translation.


class Expectation(NamedTuple):
    """The expected count of each of some words. What is left of `size` may be any word."""

    words: np.ndarray
    counts: np.ndarray
    size: int


class Example(NamedTuple):
    """A pair to learn from. `bead` is None for a model's translation."""

    source: np.ndarray
    target: np.ndarray
    bead: Bead | None


class _Links(NamedTuple):
    source: np.ndarray
    target: np.ndarray
    weight: np.ndarray


def expectations(
    source: Side,
    target: Side,
    shared: Sequence[tuple[int, int, float]],
    beads: Sequence[Bead],
    translations: Mapping[int, np.ndarray],
) -> tuple[list[Expectation], list[Expectation]]:
    """What each source sentence expects, and each target sentence."""
    examples = [Example(source.words[i], words, None) for i, words in translations.items() if len(words)]
    examples += [Example(_words(source, one.sources), _words(target, one.targets), one) for one in beads]
    learnt = list(_linked(examples, max(len(source.vocabulary), len(target.vocabulary))))
    spelt = np.array(shared).reshape(-1, 3).T
    alike = _Links(spelt[0].astype(int), spelt[1].astype(int), _SPELLING * spelt[2])
    forward = _expected(
        source, alike, [(one.source, one.bead.sources if one.bead else (), links) for one, links in learnt]
    )
    backward = _expected(
        target,
        _swapped(alike),
        [(one.target, one.bead.targets if one.bead else (), _swapped(links)) for one, links in learnt],
    )
    for i, words in translations.items():
        forward[i] = _with_translation(forward[i], words)
    return forward, backward


def _words(side: Side, sentences: range) -> np.ndarray:
    return side.all_words[side.starts[sentences.start] : side.starts[sentences.stop]]


def _swapped(links: _Links) -> _Links:
    return _Links(links.target, links.source, links.weight)


def _linked(examples: list[Example], units: int) -> Iterator[tuple[Example, _Links]]:
    if not examples:
        return
    share = _MOST_WORD_PAIRS / sum(len(one.source) * len(one.target) for one in examples)
    sample = np.linspace(0, len(examples) - 1, int(min(share, 1) * len(examples))).round().astype(int)
    by_length = sorted((examples[at] for at in sample), key=lambda one: len(one.source) + len(one.target))
    batches = [by_length[start : start + _BATCH] for start in range(0, len(by_length), _BATCH)]
    parts = [padded([(one.source.tolist(), one.target.tolist()) for one in batch]) for batch in batches]
    lexicon = Lexicon(parts, units)
    for batch, part in zip(batches, parts, strict=True):
        for example, weights in zip(batch, lexicon.links(part), strict=True):
            targets, sources = np.nonzero(weights > _LEAST_LINK)
            yield example, _Links(example.source[sources], example.target[targets], weights[targets, sources])


def _expected(
    side: Side, alike: _Links, learnt: Sequence[tuple[np.ndarray, Sequence[int], _Links]]
) -> list[Expectation]:
    """`learnt` has each example's words on this side, the sentences that they came from, and their links."""
    table = _Table([alike, *(links for _, _, links in learnt)], len(side.vocabulary))
    seen = _DOUBT + np.bincount(alike.source, alike.weight, len(side.vocabulary)).astype(float)
    for words, _, _ in learnt:
        np.add.at(seen, words, 1)
    own = {sentence: (words, links) for words, sentences, links in learnt for sentence in sentences}
    expected = []
    for sentence, words in enumerate(side.words):
        entries = table.entries(words)
        given, counts = table.source[entries], table.weight[entries]
        occurrences = seen[given]
        if sentence in own:
            own_words, links = own[sentence]
            is_same = (given[:, None] == links.source) & (table.target[entries, None] == links.target)
            counts = np.maximum(counts - is_same @ links.weight, 0)
            occurrences = occurrences - (given[:, None] == own_words).sum(1)
        expected.append(Expectation(table.target[entries], counts / occurrences, len(words)))
    return expected


class _Table:
    """Each word's commonest translations with their summed links, in the order of the words."""

    def __init__(self, links: Sequence[_Links], units: int) -> None:
        source, target, weight = (np.concatenate(part) for part in zip(*links, strict=True))
        keys, places = np.unique(source << 32 | target, return_inverse=True)
        weight = np.bincount(places, weight)
        order = np.lexsort((-weight, keys >> 32))
        keys, weight = keys[order], weight[order]
        is_common = np.arange(len(keys)) - np.searchsorted(keys >> 32, keys >> 32) < _MOST_TRANSLATIONS
        self.source, self.target = np.divmod(keys[is_common], 1 << 32)
        self.weight = weight[is_common]
        self._starts = np.searchsorted(self.source, np.arange(units + 1))

    def entries(self, words: np.ndarray) -> np.ndarray:
        return runs(self._starts[words], self._starts[words + 1])


def runs(starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """The numbers from each start up to its stop, one run after another."""
    sizes = stops - starts
    return np.repeat(stops - np.cumsum(sizes), sizes) + np.arange(sizes.sum())


def _with_translation(expected: Expectation, words: np.ndarray) -> Expectation:
    each = _TRUST_IN_MODEL * expected.size / max(len(words), expected.size)
    return Expectation(
        np.concatenate([expected.words, words]),
        np.concatenate([expected.counts * (1 - _TRUST_IN_MODEL), np.full(len(words), each)]),
        expected.size,
    )
