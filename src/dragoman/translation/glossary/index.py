"""Finding terms in a text, as whole words, in any of their forms."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.text.capitals import is_in_capitals
from dragoman.text.inflection.phrases import forms_of, is_verb
from dragoman.text.inflection.words import possible_forms
from dragoman.text.rewriting import Rewrite
from dragoman.text.spelling import tidying
from dragoman.text.word_lists import plain_words
from dragoman.text.words import word_spans

MAX_TERM_LENGTH = 500  # Characters. The index grows with the square of a term's length.
_LONGEST_ACRONYM = 5

_Words = tuple[str, ...]


class TermMatch(NamedTuple):
    start: int
    end: int
    source: str
    target: str
    is_inflected: bool


class TermIndex:
    def __init__(self, entries: Iterable[tuple[str, str | None]], source: str, target: str) -> None:
        self._languages = source, target
        # Terms that differ only in case, such as Apple and apple, share their words.
        self._entries: dict[_Words, dict[tuple[str, str], None]] = {}
        # Each term's first word, first two words, and so on: a search stops where no term can follow.
        self._beginnings: set[_Words] = set()
        # For each form that a word of a term might take, that word. A match is checked more closely later.
        self._bases: dict[str, tuple[str, ...]] = {}
        inflecting: set[str] = set()
        for term, translation in entries:
            words = self._add(tidy_term(term), tidy_term(translation or ""))
            inflecting.update(words if translation else ())
        for word in inflecting:
            for form in possible_forms(word, source) - {word}:
                self._bases[form] = (*self._bases.get(form, ()), word)

    def matches(self, text: str) -> Iterator[TermMatch]:
        spans = word_spans(text)
        words = [_folded(text[start:end]) for start, end in spans]
        is_shouted = len(words) > 2 and is_in_capitals(text)
        for first in range(len(words)):
            phrases: list[_Words] = [()]
            for last in range(first, len(words)):
                readings = (words[last], *self._bases.get(words[last], ()))
                longer = ((*phrase, word) for phrase in phrases for word in readings)
                if not (phrases := [phrase for phrase in longer if phrase in self._beginnings]):
                    break
                start, end = spans[first][0], spans[last][1]
                for phrase in phrases:
                    is_inflected = list(phrase) != words[first : last + 1]
                    for source, target in self._entries.get(phrase, ()):
                        match = TermMatch(start, end, source, target, is_inflected)
                        if self._holds(match, text[start:end], is_shouted):
                            yield match

    def _add(self, source: str, target: str) -> _Words:
        if max(len(source), len(target)) > MAX_TERM_LENGTH:
            raise DragomanError(
                f"The glossary term “{source[:30]}…” is past the limit of {MAX_TERM_LENGTH} characters."
            )
        if words := _words(source):
            self._entries.setdefault(words, {})[source, target] = None
            self._beginnings.update(words[:size] for size in range(1, len(words) + 1))
        return words

    def _holds(self, match: TermMatch, written: str, is_shouted: bool) -> bool:
        language = self._languages[0]
        if _is_acronym(match.source):
            is_word = is_shouted and match.source.lower() in plain_words(language)  # I FOUND IT
            return written.removesuffix("s") == match.source and not is_word
        if not match.is_inflected:
            return True
        if match.target in ("", match.source):  # A name.
            return False
        as_verb = are_verbs(match.source, match.target, *self._languages)
        return _words(written) in map(_words, forms_of(match.source.lower(), language, as_verb).sure)


def are_verbs(source: str, target: str, source_language: str, target_language: str) -> bool:
    """An English word does not show whether it is a verb, so its translation must."""
    sides = [(source, source_language), (target, target_language)]
    told = [is_verb(term, language) for term, language in sides if language != "en"]
    return bool(told) and all(told)


def _is_acronym(term: str) -> bool:
    """A longer term in capitals is more likely a word from a list that was typed so."""
    return term.isupper() and " " not in term and sum(map(str.isalpha, term)) <= _LONGEST_ACRONYM


def tidy_term(term: str) -> str:
    term = term.encode(errors="replace").decode()
    return " ".join(Rewrite(term, tidying(term)).text.split())


def _words(text: str) -> _Words:
    return tuple(_folded(text[start:end]) for start, end in word_spans(text))


def _folded(word: str) -> str:
    return word.replace("İ", "i").lower().replace("ß", "ss").replace("’", "'").replace("‑", "-")
