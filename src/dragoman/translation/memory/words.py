"""Words as a memory compares them, and how alike two sentences are."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import product, takewhile
from operator import eq
from typing import NamedTuple
from zlib import crc32

import regex

from dragoman.alignment.links import Link
from dragoman.text.placeholders import IN_PROSE
from dragoman.text.rewriting import OBJECT, Span, blanked
from dragoman.text.words import UNSPACED, word_spans

ID_BITS = 21  # Three ids fit in one 64-bit number. Words that share an id only cost a look at their text.
NUMBER = "0"  # The key of every number, since a sentence is reused with other numbers.
_STEM = 6  # Letters. The forms of a word pool their evidence on what it translates.
_ALIKE = str.maketrans("’‘ʼ“”„«»‑", '\'\'\'"""""-')
_CHUNK = re.compile(r"(\S+)(\s*)")
_LITTLE = regex.compile(rf"(?!{UNSPACED})(?:\p{{L}}\p{{Ll}}*['’]?|\p{{Lo}}{{2}})")
_STOPS = frozenset(".:;,!?…。：；，、！？।؟؛،")
_PLACEHOLDER, _PLACEHOLDER_SIGN = re.compile(f"{IN_PROSE}|{OBJECT}"), re.compile(f"[%{{$~{OBJECT}]")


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

    @property
    def is_little(self) -> bool:
        """Whether it may be an article or the like."""
        return len(self.text) <= 3 and _is_little(self.text)

    @property
    def has_substance(self) -> bool:
        return self.text[0].isalnum() and not self.is_little

    @property
    def is_stop(self) -> bool:
        return self.text in _STOPS

    @property
    def is_placeholder(self) -> bool:
        return not self.text[0].isalnum() and bool(placeholder_spans(self.text))


@lru_cache(maxsize=1 << 12)
def _is_little(text: str) -> bool:
    return _LITTLE.fullmatch(text) is not None


def placeholder_spans(text: str) -> list[Span]:
    return [one.span() for one in _PLACEHOLDER.finditer(text)] if _PLACEHOLDER_SIGN.search(text) else []


def words_of(text: str, wholes: Sequence[Span] = ()) -> list[Word]:
    """`wholes` are spans in order, each of which is to be one word."""
    if wholes:
        return _with_wholes(text, wholes)
    words, before = [], ""
    for chunk in _CHUNK.finditer(text):
        start, found = chunk.start(), cut(chunk[1])
        for place, (word, form, key) in enumerate(found, 1):
            after = chunk[2] if place == len(found) else ""
            words.append(Word(word, start, before, after, form, key))
            start, before = start + len(word), after
    return words


def _with_wholes(text: str, wholes: Sequence[Span]) -> list[Word]:
    spans = sorted([*(word.span for word in words_of(blanked(text, wholes, " "))), *wholes])
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    return [
        Word(text[start:end], start, before, after, *_form_and_key(text[start:end]))
        for (start, end), before, after in zip(spans, gaps, gaps[1:], strict=False)
    ]


def numbered_links(links: Iterable[Link], source: list[Word], target: list[Word]) -> list[tuple[int, int]]:
    """Links between spans, as links between the numbers of the words that they touch."""
    sides = [([word.start for word in side], [word.span[1] for word in side]) for side in (source, target)]

    def touched(span: Span, starts: list[int], ends: list[int]) -> range:
        return range(bisect_right(ends, span[0]), bisect_left(starts, span[1]))

    return [
        pair
        for one in links
        for pair in product(touched(one.source, *sides[0]), touched(one.target, *sides[1]))
    ]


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


def stem_id(form: str) -> int:
    return word_id(form.casefold()[:_STEM])


def are_forms_of_one_word(first: str, second: str) -> bool:
    """By their spelling alone: a stem of three letters or more, and a short ending."""
    stem = sum(1 for _ in takewhile(bool, map(eq, first, second)))
    longer = max(len(first), len(second))
    return stem >= 3 and longer - stem <= min(3, stem - 2)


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
