"""From attention between words to links.

Each pair of words gets a few clues, and a logistic model weighs them: a very small alignment head.
No clue belongs to one language. Matrices are [target words, source words].
"""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

# Fitted on the gold links of the Hansards trial set, by `benchmarks/alignment.py fit`.
WEIGHTS = {
    "always": -8.1,
    "share of the target word's attention": 3.8,
    "share of the source word's attention": 5.2,
    "strong diagonal neighbours": 1.2,
    "strong links nearby": 0.5,
    "spelt alike": 3.2,
    "punctuation with a word": -4.7,
}
_STEM = 4  # Letters. Cognates share their beginnings, and differ in their endings.


def extract(
    attention: np.ndarray,
    source_words: Sequence[str],
    target_words: Sequence[str],
    reverse: np.ndarray | None = None,
) -> list[tuple[int, int, float]]:
    """(source word, target word, probability) for each link. `reverse` is from the other direction."""
    if not attention.size:
        return []
    odds = _log_odds(attention, source_words, target_words)
    if reverse is not None:
        odds = (odds + _log_odds(reverse, target_words, source_words).T) / 2
    return [(i, j, float(1 / (1 + np.exp(-odds[j, i])))) for i, j in np.argwhere(odds.T > 0).tolist()]


def link_chances(
    attention: np.ndarray, source_words: Sequence[str], target_words: Sequence[str]
) -> np.ndarray:
    """The probability of a link for every pair of words."""
    return 1 / (1 + np.exp(-_log_odds(attention, source_words, target_words)))


def _log_odds(attention: np.ndarray, source_words: Sequence[str], target_words: Sequence[str]) -> np.ndarray:
    return clues(attention, source_words, target_words) @ np.array(list(WEIGHTS.values()))


def clues(attention: np.ndarray, source_words: Sequence[str], target_words: Sequence[str]) -> np.ndarray:
    """[target words, source words, clues], in the order of WEIGHTS."""
    a = attention.astype(np.float64) + 1e-9
    of_target, of_source = (a / np.linalg.norm(a, axis=axis, keepdims=True) for axis in (1, 0))
    # Near 1 where two words are each other's first choice. Links come in runs, so these vouch for neighbours.
    strong = np.pad((a * a / a.max(1, keepdims=True) / a.max(0)) ** 2, 2)

    def neighbours(*offsets: tuple[int, int]) -> np.ndarray:
        return np.sum(
            [strong[2 + down :, 2 + right :][: len(a), : a.shape[1]] for down, right in offsets], axis=0
        )

    diagonal = neighbours((-1, -1), (1, 1))
    nearby = neighbours(*((down, right) for down in (-2, -1, 1, 2) for right in (-2, -1, 1, 2)))
    source_stems, target_stems = np.array(_stems(source_words)), np.array(_stems(target_words))[:, None]
    alike = (source_stems == target_stems) & (source_stems != "")
    mixed = _is_word(source_words) != _is_word(target_words)[:, None]
    return np.stack([np.ones_like(a), of_target, of_source, diagonal, nearby, alike, mixed], axis=-1)


def _stems(words: Sequence[str]) -> list[str]:
    return list(map(_beginning, words))


@lru_cache(maxsize=1 << 14)
def _beginning(word: str) -> str:
    """Without case or accents. A short word gets none: "on" and "a" are false friends."""
    bare = "".join(c for c in unicodedata.normalize("NFD", word.casefold()) if not unicodedata.combining(c))
    return "" if bare.isalpha() and len(bare) < _STEM else bare[:_STEM] if bare.isalpha() else bare


def _is_word(words: Sequence[str]) -> np.ndarray:
    return np.array([any(map(str.isalnum, word)) for word in words])
