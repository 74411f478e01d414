"""Words as a memory compares them, and how alike two sentences are."""

import re
from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import takewhile
from operator import eq
from typing import NamedTuple
from zlib import crc32

from rapidfuzz.distance import Levenshtein

from dragoman.text.words import word_spans

ID_BITS = 21  # Three ids fit in one 64-bit number. Words that share an id only cost a look at their text.
NUMBER = "0"  # The key of every number, since a sentence is reused with other numbers.
_ALIKE = str.maketrans("’‘ʼ“”„«»‑", '\'\'\'"""""-')
_CHUNK = re.compile(r"\S+")


class Word(NamedTuple):
    text: str
    start: int
    form: str
    """With one spelling for the marks that have several."""
    key: str
    """Without case, too, and alike for all numbers."""

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.start + len(self.text)


def words_of(text: str) -> list[Word]:
    words = []
    for chunk in _CHUNK.finditer(text):
        start = chunk.start()
        for word, form, key in cut(chunk[0]):
            words.append(Word(word, start, form, key))
            start += len(word)
    return words


@lru_cache(maxsize=1 << 16)
def cut(chunk: str) -> tuple[tuple[str, str, str], ...]:
    """The text, form and key of each word between two spaces. Such chunks recur, so each is cut once."""
    return tuple((chunk[start:end], *_form_and_key(chunk[start:end])) for start, end in word_spans(chunk))


def _form_and_key(text: str) -> tuple[str, str]:
    form = text.translate(_ALIKE)
    return form, NUMBER if form[0].isdecimal() and form[-1].isdecimal() else form.casefold()


@lru_cache(maxsize=1 << 16)
def word_id(key: str) -> int:
    """Never 0, which stands between sentences."""
    return crc32(key.encode()) % ((1 << ID_BITS) - 1) + 1


def are_forms_of_one_word(first: str, second: str) -> bool:
    """By their spelling alone: a stem of three letters or more, and a short ending."""
    stem = sum(1 for _ in takewhile(bool, map(eq, first, second)))
    longer = max(len(first), len(second))
    return stem >= 3 and longer - stem <= min(3, stem - 2)


def similarity(first: Sequence[Hashable], second: Sequence[Hashable]) -> float:
    """One less the edit distance over the longer length."""
    return Levenshtein.normalized_similarity(first, second)


def shown_similarity(source: str, stored: str) -> float:
    """What the user is told of a match that is not exact. Case and punctuation cost one point."""
    first, second = (
        [word.form.casefold() for word in words_of(text) if word.text[0].isalnum()]
        for text in (source, stored)
    )
    return min(0.99, similarity(first, second))
