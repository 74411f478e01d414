"""Noticing that a sentence is not in the language that it should be in.

The identifier is slow to load, so it is asked only about a sentence that a cheap sign makes suspect.
"""

import re

from dragoman.languages import all_common_words, facts
from dragoman.text import identification, languages
from dragoman.text.locales import base_language
from dragoman.text.subwords import Vocabulary

_WORD = re.compile(r"[^\W\d_]+")
_FEWEST_WORDS = 3
_LETTERS_IN_A_PIECE = 2.3  # A vocabulary cuts its own languages into pieces of three letters or more.
# How many times likelier than the expected language another must be. Text that is already translated is
# common, so the target language needs less.
_ODDS, _ODDS_OF_TARGET = 1000, 100
_LEAST_CHANCE = 0.5  # Below this it is not clear which other language to name.


def other_language(text: str, source: str | None, target: str | None, vocabulary: Vocabulary) -> str | None:
    """The language of a text that is plainly not in `source`."""
    text = text.lower() if text.isupper() else text
    words = _telling_words(text)
    if source is None or not _is_suspect(words, base_language(source), vocabulary):
        return None
    found = identified(text, source, target)
    # The identifier takes a dialect or a romanised text for anything, so the words must bear it out.
    if found and (_count(words, found) > _count(words, source) or _fits_badly(words, source, vocabulary)):
        return found
    return None


def identified(text: str, source: str | None, target: str | None) -> str | None:
    """The same without the cheap signs."""
    ranking = identification.rank_languages(text)
    if not ranking or source is None or not identification.is_identifiable(source):
        return None
    likeliest, chance = next(iter(ranking.items()))
    expected = identification.chance_of(source, ranking)
    if target and languages.matches(likeliest, target) and chance >= _ODDS_OF_TARGET * expected:
        return likeliest
    return likeliest if chance >= max(_LEAST_CHANCE, _ODDS * expected) else None


def _telling_words(text: str) -> list[str]:
    """Names may be of any language, so of the words with a capital only the first counts."""
    written = _WORD.findall(text)
    words = [word.lower() for word in written[:1]] + [word for word in written[1:] if not word[0].isupper()]
    return words if len(written) >= _FEWEST_WORDS and len(words) > 1 else []


def _is_suspect(words: list[str], language: str, vocabulary: Vocabulary) -> bool:
    own = _count(words, language)
    if own and 2 * own >= len(words):
        return False
    others = sum(word in all_common_words() for word in words) - own
    if "common_words" not in facts(language):
        return 4 * others >= len(words) > 0
    # Short words of one language turn up in others by chance, so a few of its own do not clear a text.
    return others > own or (6 * own <= len(words) and _fits_badly(words, language, vocabulary))


def _count(words: list[str], language: str) -> int:
    common = facts(language).words("common_words")
    return sum(word in common for word in words)


def _fits_badly(words: list[str], language: str, vocabulary: Vocabulary) -> bool:
    """Told only for a language whose common words are listed, since Chinese takes a piece for each letter."""
    if "common_words" not in facts(language):
        return False
    return sum(map(len, words)) < _LETTERS_IN_A_PIECE * len(vocabulary.cut(" ".join(words)))
