"""The forms of a term of one word or several. "Red wine" and "vin rouge" change in different places."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from dragoman.languages import facts
from dragoman.text.inflection.words import (
    WordForms,
    changes_for_number_only,
    may_be_noun,
    nominal_forms,
    verbal_forms,
)
from dragoman.text.rewriting import Edit, Rewrite
from dragoman.text.word_lists import all_words
from dragoman.text.words import word_spans

_MOST_WRITTEN, _MOST_RECOGNISED = 32, 400
_MOST_CHANGING = 3  # Words. A longer term is a title or a sentence, and stays as it is.
_ONLY_LAST_CHANGES = ("en", "nl")


class Forms(NamedTuple):
    """The forms of a term, besides the one that a dictionary gives."""

    sure: tuple[str, ...] = ()
    """Those that may be written for it. Where nouns change only for number, a noun has one: its plural."""
    doubtful: tuple[str, ...] = ()
    """Those that are also taken for it when a model writes them."""


def is_verb(term: str, language: str) -> bool:
    """In English, nearly any word could be one, so the answer is no."""
    if language == "en" or (facts(language).get("capitalises_nouns") and term.split()[-1][0].isupper()):
        return False
    return bool(verbal_forms(term[slice(*_verb(term, language))].lower(), language))


@lru_cache(maxsize=4096)
def forms_of(term: str, language: str, as_verb: bool = False) -> Forms:
    if as_verb:
        span = _verb(term, language)
        verb = term[slice(*span)].lower()
        plural = forms_of(term, language).sure if may_be_noun(verb, language) else ()
        forms = (*plural, *(_changed(term, [span], [form]) for form in verbal_forms(verb, language)))
        return Forms(forms[:_MOST_WRITTEN], forms[_MOST_WRITTEN:])
    spans = _changing(term, language)
    words = [term[start:end].lower() for start, end in spans]
    each = [nominal_forms(word, language) for word in words]
    if language == "de":
        each[:-1] = map(_german_adjective, words[:-1])
    sure = _plural(words, each, language) if changes_for_number_only(language) else _declined(words, each)
    mixed = product(*((word, *one.sure, *one.doubtful) for word, one in zip(words, each, strict=True)))
    written = dict.fromkeys(_changed(term, spans, one) for one in islice(sure, _MOST_WRITTEN))
    recognised = dict.fromkeys(_changed(term, spans, one) for one in islice(mixed, _MOST_RECOGNISED))
    return Forms(
        tuple(form for form in written if form != term),
        tuple(form for form in recognised if form != term and form not in written),
    )


def _verb(term: str, language: str) -> tuple[int, int]:
    return word_spans(term)[-1 if language in ("de", "nl") else 0]


def _changing(term: str, language: str) -> list[tuple[int, int]]:
    """The head of the phrase, and the words that agree with it."""
    links, spans = facts(language).words("links"), list[tuple[int, int]]()
    for start, end in word_spans(term):
        word = term[start:end]
        if spans and word.lower().replace("’", "'") in links:
            break
        if word != "-":
            spans.append((start, end))
    spans = spans[-1:] if language in _ONLY_LAST_CHANGES else spans
    is_plain = [term[start:end].isalpha() and term[start + 1 : end].islower() for start, end in spans]
    spans = [span for span, plain in zip(spans, is_plain, strict=True) if plain]
    return spans if len(spans) <= _MOST_CHANGING else []


def _plural(words: list[str], each: list[WordForms], language: str) -> list[list[str]]:
    """A borrowed word after the head has no plural in the word list, and stays: "sites web"."""
    plurals = [(*one.sure, word)[0] for word, one in zip(words, each, strict=True)]
    for place in range(1, len(words)):
        if language == "fr" and plurals[place] not in all_words(language):
            plurals[place] = words[place]
    return [plurals]


def _german_adjective(word: str) -> WordForms:
    stem = re.sub("e[mnrs]?$", "", word)
    return WordForms(tuple(stem + ending for ending in ("e", "en", "er", "em", "es") if stem != word))


def _declined(words: list[str], each: list[WordForms]) -> Iterable[Sequence[str]]:
    """The fewest letters first, since the commonest endings are the shortest."""
    mixed = product(*((word, *one.sure) for word, one in zip(words, each, strict=True)))
    return sorted(islice(mixed, _MOST_RECOGNISED), key=lambda one: sum(map(len, one)))


def _changed(term: str, spans: Sequence[tuple[int, int]], words: Sequence[str]) -> str:
    cased = (
        word.capitalize() if term[at[0]].isupper() else word for at, word in zip(spans, words, strict=True)
    )
    return Rewrite(term, [Edit(*at, word) for at, word in zip(spans, cased, strict=True)]).text
