"""Which words of a corpus translate each other, judged by co-occurrence alone (IBM Model 1).

This needs no model and no gold links, so it can judge the heads of any model in any languages.
"""

from collections.abc import Sequence

import numpy as np

_ITERATIONS = 5
_MOST_CELLS = 1_500_000  # Pairs of words looked at, which bounds time and memory.
_DIAGONAL_PULL = 2.0
_SURE = 0.5
_STEM = 5  # Letters kept of a word, so that its inflections count together.

Sentence = Sequence[str]


def sure_links(pairs: Sequence[tuple[Sentence, Sentence]], wanted: int) -> list[np.ndarray]:
    """For the first `wanted` pairs, [target words, source words]: True where both directions agree."""
    cells = np.cumsum([len(source) * len(target) for source, target in pairs])
    pairs = pairs[: max(wanted, int(np.searchsorted(cells, _MOST_CELLS)))]
    sources, targets = (_numbered([pair[side] for pair in pairs]) for side in (0, 1))
    forward, backward = _posteriors(sources, targets, wanted), _posteriors(targets, sources, wanted)
    return [(there > _SURE) & (back.T > _SURE) for there, back in zip(forward, backward, strict=True)]


def _numbered(sentences: Sequence[Sentence]) -> list[np.ndarray]:
    numbers: dict[str, int] = {}
    return [
        np.array([numbers.setdefault(word.casefold()[:_STEM], len(numbers)) for word in sentence], np.int64)
        for sentence in sentences
    ]


def _posteriors(sources: list[np.ndarray], targets: list[np.ndarray], wanted: int) -> list[np.ndarray]:
    """p(source word | target word, pair), by expectation-maximisation over one flat array of cells."""
    widths, heights = (np.array(list(map(len, side)), np.int64) for side in (sources, targets))
    sentence = np.repeat(np.arange(len(widths)), widths * heights)
    j, i = np.divmod(np.arange(len(sentence)) - _starts(widths * heights)[sentence], widths[sentence])
    row = _starts(heights)[sentence] + j
    source_word, target_word = (
        np.concatenate(sources)[_starts(widths)[sentence] + i],
        np.concatenate(targets)[row],
    )
    keys, entry = np.unique(source_word << 32 | target_word, return_inverse=True)
    prior = np.exp(-_DIAGONAL_PULL * np.abs((i + 0.5) / widths[sentence] - (j + 0.5) / heights[sentence]))

    translation = np.ones(len(keys))  # t(target word | source word)
    for _ in range(_ITERATIONS):
        posterior = translation[entry] * prior
        posterior /= np.bincount(row, posterior)[row]
        counts = np.bincount(entry, posterior, len(keys))
        translation = counts / np.bincount(keys >> 32, counts)[keys >> 32]
    matrices = np.split(posterior, np.cumsum(widths * heights)[:wanted])[:-1]
    return [
        flat.reshape(height, width) for flat, height, width in zip(matrices, heights, widths, strict=False)
    ]


def _starts(lengths: np.ndarray) -> np.ndarray:
    return np.cumsum(lengths) - lengths
