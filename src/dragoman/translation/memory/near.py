"""Finding the stored pairs whose sources are nearest to a sentence, and how they differ from it."""

from collections.abc import Iterator, Sequence

from rapidfuzz.distance import LCSseq

from dragoman.translation.memory.entries import Entry, exact_key
from dragoman.translation.memory.index import LONGEST, Index
from dragoman.translation.memory.recalling import best_first
from dragoman.translation.memory.words import are_forms_of_one_word, shown_similarity, words_of
from dragoman.translation.results import Match
from dragoman.translation.sentence import Sentence

_MOST = 12
_SPARE_WORDS = (
    250  # Up to so many stored words are read even if they add no phrase, for their other wordings.
)


def near_matches(sentence: Sentence, indexes: Sequence[Index], least: float) -> tuple[Match, ...]:
    """The best first. Of entries with one source, only the one that an exact match would get."""
    source = sentence.revealed
    keys = [word.key for word in words_of(source)]
    if len(keys) > LONGEST or not sentence.has_words:
        return ()
    rivals: dict[str, list[Entry]] = {}
    for index in reversed(indexes):
        for found in index.nearest(keys, least / 2):
            rivals.setdefault(exact_key((entry := index[found.number]).source), []).append(entry)
    entries = (best_first(same, "")[0] for same in rivals.values())
    matches = [
        Match(shown_similarity(source, one.source), one.source, one.target, one.origin) for one in entries
    ]
    near = sorted((one for one in matches if one.similarity >= least), key=lambda one: -one.similarity)
    return tuple(_worth_reading(keys, near))[:_MOST]


def shared_words(new: Sequence[str], stored: Sequence[str]) -> list[tuple[int, int]]:
    """The places of the words that two sentences have in common, in the same order, in any form."""
    forms = {word[:3]: word for word in new if word.isalpha()}
    known = set(new)
    stored = [
        form
        if word not in known and (form := forms.get(word[:3])) and are_forms_of_one_word(form, word)
        else word
        for word in stored
    ]
    blocks = LCSseq.opcodes(new, stored).as_matching_blocks()
    return [(block.a + step, block.b + step) for block in blocks for step in range(block.size)]


def _worth_reading(keys: list[str], matches: list[Match]) -> Iterator[Match]:
    """Each costs a pass through the model, so a long one must have a phrase that the nearer ones lack."""
    covered: set[tuple[int, int]] = set()
    read = 0
    for match in matches:
        stored = [word.key for word in words_of(match.source)]
        places = {place for place, _ in shared_words(keys, stored)}
        phrases = {(place, last) for place in places for last in (place, place + 1) if last in places}
        if read + len(stored) <= _SPARE_WORDS or not phrases <= covered:
            covered, read = covered | phrases, read + len(stored)
            yield match
