"""The words of a language, from pyspellchecker's lists, counted in subtitles.

A list takes up to a second to load, so it is asked only what nothing else can tell.
"""

from collections.abc import Mapping
from functools import lru_cache

from dragoman.text.locales import base_language

SHORT_WORD = 4  # Letters.
_EVERYDAY = 2000  # Occurrences. Few names have as many.


@lru_cache(maxsize=16)
def plain_words(language: str | None) -> frozenset[str]:
    """All the short words, and the longer ones in everyday use. Empty for a language that has no list."""
    counts = _counts(language).items()
    return frozenset(word for word, count in counts if len(word) <= SHORT_WORD or count >= _EVERYDAY)


def accented_words(language: str | None) -> list[str]:
    """The words with a letter beyond ASCII, the commonest first. The French list spells œ as oe."""
    counts = _counts(language)
    words = {word: count for word, count in counts.items() if not word.isascii()}
    if base_language(language) == "fr":
        words |= {word.replace("oe", "œ"): count for word, count in counts.items() if "oe" in word}
    # Copies, since the list's own strings lie scattered and would keep all of its memory in use.
    return "\n".join(sorted(words, key=lambda word: -words[word])).splitlines()


@lru_cache(maxsize=4)
def all_words(language: str | None) -> frozenset[str]:
    return frozenset(_counts(language))


def _counts(language: str | None) -> Mapping[str, int]:
    from spellchecker import SpellChecker

    if base_language(language) not in SpellChecker.languages():
        return {}
    return SpellChecker(language=base_language(language)).word_frequency.dictionary
