"""The confidence of each word and of the sentence, by two logistic models fitted on people's judgements."""

from dataclasses import dataclass

import numpy as np

from dragoman.alignment.links import Doubt
from dragoman.translation.confidence.evidence import Evidence
from dragoman.translation.confidence.spelling import Spelling
from dragoman.translation.confidence.weights import Clues, chance, log_odds

_DOUBTFUL = 0.83  # People changed one word in six, so a word below this is worse than most.
_DOUBTFUL_COPY = 0.5  # For a sign or a name, which is seldom worth a look.
_WORDS_PER_DOUBT = 6  # If most words were marked, the marks would no longer say where to look.
# The system that people judged seldom copied or made up a word. A small model often does, so it is a rule.
_OF_NO_WORD = 0.3
_HESITANT_SPELLING = (
    0.7  # Surprise. A model that knows a word writes the rest of it at better than even odds.
)
_SHORTEST = 8
_LONGEST = 40  # Words. The judged sentences were no longer, so length counts up to here.


@dataclass(frozen=True)
class Rating:
    confidence: float
    words: np.ndarray
    """For each word, the chance that a post-editor would keep it."""
    doubts: tuple[Doubt, ...]


def rate(evidence: Evidence) -> Rating:
    if not (evidence.target.words and evidence.target.tokens):
        return Rating(0.0, np.zeros(len(evidence.target.words)), ())
    words = word_confidence(evidence)
    sentence = float(chance(log_odds("sentence", sentence_clues(evidence, words))))
    is_sign = evidence.spelt(Spelling.SIGN)
    is_doubt = words < np.where(is_sign | evidence.spelt(Spelling.NAME), _DOUBTFUL_COPY, _DOUBTFUL)
    is_doubt &= words <= max(np.sort(words)[len(words) // _WORDS_PER_DOUBT], _OF_NO_WORD)
    doubts = (Doubt(evidence.target.words[at], float(words[at])) for at in np.flatnonzero(is_doubt))
    # A label of one word is no surer than that word.
    ceiling = 1.0 if is_sign.all() else float(words[~is_sign].mean())
    return Rating(min(sentence, ceiling), words, tuple(doubts))


def word_confidence(evidence: Evidence) -> np.ndarray:
    fitted = chance(log_odds("word", word_clues(evidence)))
    is_hesitant = evidence.surprise - evidence.first_surprise > _HESITANT_SPELLING
    is_no_word = evidence.spelt(Spelling.COPIED) | (evidence.spelt(Spelling.UNLISTED) & is_hesitant)
    return np.where(is_no_word, np.minimum(fitted, _OF_NO_WORD), fitted)


def word_clues(evidence: Evidence) -> Clues:
    # Without the logarithm, one word that the model thought impossible would outweigh all else.
    surprise, count = np.log1p(evidence.surprise), len(evidence.surprise)
    around, is_sign = np.pad(surprise, 1), evidence.spelt(Spelling.SIGN)
    return {
        "probability": np.exp(-evidence.surprise),
        "surprise at its first token": np.log1p(evidence.first_surprise),
        "surprise at its other tokens": np.log1p(evidence.surprise - evidence.first_surprise),
        "surprise at the word before": around[:-2],
        "surprise at the word after": around[2:],
        "mean surprise in the sentence": surprise.mean(),
        "number of tokens": np.log(np.maximum(evidence.tokens.sum(1), 1)),
        "length of the sentence": _length(count),
        "place in the sentence": np.arange(count) / count,
        "sign": is_sign,
        "sign at the end": is_sign & (np.arange(count) == count - 1),
        "number": evidence.spelt(Spelling.NUMBER),
        "name": evidence.spelt(Spelling.NAME),
        "shared with the source": evidence.spelt(Spelling.SHARED),
        "copied": evidence.spelt(Spelling.COPIED),
        "unlisted": evidence.spelt(Spelling.UNLISTED),
    }


def sentence_clues(evidence: Evidence, words: np.ndarray) -> Clues:
    """`words` has the confidence of each word."""
    return {
        "mean surprise of a token": np.log1p(-evidence.scores.mean()),
        "mean confidence of a word": words.mean(),
        "least confidence of a word": words.min(),
        "length": _length(len(words)),
        "share of names": _share(evidence, Spelling.NAME),
        "share of copied words": _share(evidence, Spelling.COPIED),
        "share of shared words": _share(evidence, Spelling.SHARED),
        "share of unlisted words": _share(evidence, Spelling.UNLISTED),
    }


def _share(evidence: Evidence, spelling: Spelling) -> float:
    """No judged sentence was a single word, so a short one counts as part of a longer."""
    return evidence.spelt(spelling).sum() / max(len(evidence.spellings), _SHORTEST)


def _length(words: int) -> float:
    return float(np.log(np.clip(words, 5, _LONGEST)))
