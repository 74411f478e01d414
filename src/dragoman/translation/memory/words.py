"""Words as a memory compares them, and how alike two sentences are."""

import re
from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from dragoman.text.words import word_spans

ID_BITS = 21  # Three ids fit in one 64-bit number. Words that share an id only cost a look at their text.
NUMBER = "0"  # The key of every number, since a sentence is reused with other numbers.
_STEM = 6  # Letters. The forms of a word pool their evidence on what it translates.
_ALIKE = str.maketrans("’‘ʼ“”„«»‑", '\'\'\'"""""-')
_CHUNK = re.compile(r"(\S+)(\s*)")


class Word(NamedTuple):
    text: str
    start: int
    before: str
    after: str
    """The space on each side."""
    form: str
    """With one spelling for the marks that have several."""
    key: str
    """Without case, too, and alike for all numbers."""

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.start + len(self.text)


def words_of(text: str) -> list[Word]:
    words, before = [], ""
    for chunk in _CHUNK.finditer(text):
        start, found = chunk.start(), cut(chunk[1])
        for place, (word, form, key) in enumerate(found, 1):
            after = chunk[2] if place == len(found) else ""
            words.append(Word(word, start, before, after, form, key))
            start, before = start + len(word), after
    return words


@lru_cache(maxsize=1 << 16)
def cut(chunk: str) -> tuple[tuple[str, str, str], ...]:
    """The text, form and key of each word between two spaces. Such chunks recur, so each is cut once."""
    texts = [chunk[start:end] for start, end in word_spans(chunk)]
    forms = [text.translate(_ALIKE) for text in texts]
    keys = [NUMBER if form[0].isdecimal() and form[-1].isdecimal() else form.casefold() for form in forms]
    return tuple(zip(texts, forms, keys, strict=True))


@lru_cache(maxsize=1 << 16)
def word_id(key: str) -> int:
    """Never 0, which stands between sentences."""
    return crc32(key.encode()) % ((1 << ID_BITS) - 1) + 1


def stem_id(form: str) -> int:
    return word_id(form.casefold()[:_STEM])


def similarity(first: Sequence[Hashable], second: Sequence[Hashable]) -> float:
    """One less the edit distance over the longer length, by Myers's (1999) algorithm on bit vectors."""
    if not (first and second):
        return float(len(first) == len(second))
    places: dict[Hashable, int] = {}
    for place, word in enumerate(first):
        places[word] = places.get(word, 0) | 1 << place
    whole = (1 << len(first)) - 1
    up, down = whole, 0  # Where a column of the table of distances grows, and where it shrinks.
    for word in second:
        same = places.get(word, 0) | down
        level = (((same & up) + up) ^ up) | same
        gain = (down | ~(level | up)) << 1 | 1
        up, down = ((up & level) << 1 | ~(level | gain)) & whole, gain & level & whole
    return 1 - (len(second) + up.bit_count() - down.bit_count()) / max(len(first), len(second))


def shown_similarity(source: str, stored: str) -> float:
    """What the user is told of a match that is not exact. Case and punctuation cost one point."""
    first, second = (
        [word.form.casefold() for word in words_of(text) if word.text[0].isalnum()]
        for text in (source, stored)
    )
    return min(0.99, similarity(first, second))
