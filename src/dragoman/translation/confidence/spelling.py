"""What a word's spelling gives away. A model is often sure of a word that it has only copied."""

from collections.abc import Sequence
from enum import Enum, auto

from dragoman.models.config import Direction
from dragoman.text.subwords import Vocabulary
from dragoman.text.word_lists import all_words

_SHORTEST = 4  # Letters. Shorter words are spelt alike by chance, and lists leave out units and symbols.


class Spelling(Enum):
    ORDINARY = auto()
    SIGN = auto()
    NUMBER = auto()
    NAME = auto()
    """As in the source, where it has a capital."""
    SHARED = auto()
    """As in the source, and also a word of the target language: "table"."""
    COPIED = auto()
    """As in the source, and not known to be a word of the target language."""
    UNLISTED = auto()
    """Neither in the source nor in the target language's word list."""


def spellings(
    source: Sequence[str], target: Sequence[str], direction: Direction, vocabulary: Vocabulary
) -> list[Spelling]:
    """One for each word of `target`. `vocabulary` is the source's."""
    words = [word for word in source if word[0].isalpha()]
    # The form in lower case comes last and so wins: a word that also stands without a capital is no name.
    written = {word.lower(): word for word in sorted(words, key=str.islower)}

    def is_name(word: str) -> bool:
        if word.islower() or word.upper() == word.lower():
            return False
        is_only_first = word.istitle() and word not in words[1:]
        return not is_only_first or not _is_common(word, direction.source, vocabulary)

    def spelling(word: str) -> Spelling:
        if not any(map(str.isalnum, word)):
            return Spelling.SIGN
        if any(map(str.isdigit, word)):
            return Spelling.NUMBER
        if (original := written.get(word.lower())) is None or direction.source == direction.target:
            return Spelling.UNLISTED if _is_listed(word, direction.target) is False else Spelling.ORDINARY
        if len(words) == 1 and not word.isupper():  # With no other word, nothing was translated at all.
            return Spelling.COPIED
        if is_name(original):
            return Spelling.NAME
        return (
            Spelling.SHARED
            if len(word) < _SHORTEST or _is_listed(word, direction.target)
            else Spelling.COPIED
        )

    return list(map(spelling, target))


def _is_listed(word: str, language: str | None) -> bool | None:
    """None where a list cannot tell. The French one spells œ as oe."""
    if len(word) < _SHORTEST or not word.isalpha() or not (listed := all_words(language)):
        return None
    return word.lower() in listed or word.lower().replace("œ", "oe") in listed


def _is_common(word: str, language: str | None, vocabulary: Vocabulary) -> bool:
    """Of a sentence's first word. Lists hold names too, but those are cut best with their capital."""
    is_as_short = len(vocabulary.cut(word.lower())) <= len(vocabulary.cut(word))
    return is_as_short and bool(_is_listed(word, language))
